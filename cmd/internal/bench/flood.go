package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
)

// measureFloods plays a bout against a server that says a great deal before its first answer.
func (w workDir) measureFloods() error {
	notification := func(size int) string {
		return `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"` + strings.Repeat("x", size) + "\"}}\n"
	}
	printHead("`bout`, peak memory and the recording's size", "The flood", "Ten times that")
	for _, row := range []struct {
		title, line string
		lines       int
	}{
		{"100,000 lines of a log", "INFO still waiting for the database\n", 100_000},
		{"100,000 notifications of 2 KiB", notification(2 << 10), 100_000},
		{"200 notifications of 1 MiB", notification(1 << 20), 200},
	} {
		const blocks = 100
		if err := os.WriteFile(w.path("block"), []byte(strings.Repeat(row.line, row.lines/blocks)), 0o600); err != nil {
			return err
		}
		usual, errUsual := w.flood(blocks)
		tenfold, errTenfold := w.flood(10 * blocks)
		if err := cmp.Or(errUsual, errTenfold); err != nil {
			return err
		}
		printRow(row.title, usual, tenfold)
	}
	return nil
}

// flood has the server write the file "block" that many times, and describes the cost.
func (w workDir) flood(blocks int) (string, error) {
	const recording = "flood.jsonl"
	server := fmt.Sprintf(`sh -c 'for i in $(seq %d); do cat block || exit; done; exec ./mcp-arcade fixture'`, blocks)
	bout := w.command(w.path("mcp-arcade"), "bout", "--target", "stdio", "--allow-live", "--cmd", server, "--task", "echo",
		"--atoms", "inspect.tools_list", "--timeout", "600", "--record", recording)
	var stderr strings.Builder
	bout.Stderr = &stderr
	cost, err := costOf(bout)
	if strings.Contains(stderr.String(), "the recording is full") {
		err = nil
	}
	info, errStat := os.Stat(w.path(recording))
	if err := cmp.Or(err, errStat, os.Remove(w.path(recording))); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s; %d MiB", cost.peak, info.Size()>>20), nil
}
