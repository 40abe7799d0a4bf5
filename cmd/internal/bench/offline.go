package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

func (w workDir) measureOffline() error {
	for _, r := range []struct {
		file, tool string
		calls      int
	}{{"tenth.jsonl", "echo", 50_000}, {"million.jsonl", "echo", 500_000}, {"gibibyte.jsonl", "source", 1024}} {
		if err := w.record(r.file, r.tool, r.calls); err != nil {
			return err
		}
	}
	arcade := func(args ...string) func() (time.Duration, error) {
		return func() (time.Duration, error) {
			start := time.Now()
			err := w.command(append([]string{w.path("mcp-arcade")}, args...)...).Run()
			return time.Since(start), err
		}
	}
	printHead("Work", "Time", "Against", "Time", "Ratio")
	for _, pair := range []struct {
		work, base         string
		workTime, baseTime func() (time.Duration, error)
		turns              int
	}{
		{"`score`, 1,000,000 frames", "validating each line", arcade("score", "million.jsonl"), w.validate("million.jsonl"), 5},
		{"`score`, 1,000,000 frames", "100,000 frames", arcade("score", "million.jsonl"), arcade("score", "tenth.jsonl"), 5},
		{"`score -o`, 1,000,000 frames", "100,000 frames", arcade("score", "million.jsonl", "-o", os.DevNull), arcade("score", "tenth.jsonl", "-o", os.DevNull), 3},
		{"`tape`, 1,000,000 frames", "100,000 frames", arcade("tape", "million.jsonl"), arcade("tape", "tenth.jsonl"), 3},
		{"A fixture bout", "`--version`", arcade("bout"), arcade("--version"), 25},
	} {
		var work, base []time.Duration
		for range pair.turns {
			a, errA := pair.workTime()
			b, errB := pair.baseTime()
			if err := cmp.Or(errA, errB); err != nil {
				return fmt.Errorf("%s: %w", pair.work, err)
			}
			work, base = append(work, a), append(base, b)
		}
		a, b := median(work), median(base)
		printRow(pair.work, roundDuration(a).String(), pair.base, roundDuration(b).String(), fmt.Sprintf("%.1f×", float64(a)/float64(b)))
	}
	for _, table := range []func() error{w.measureOfflineMemory, w.measureAttach, w.measureMenus, w.measureReceipts, w.measureFloods} {
		fmt.Println()
		if err := table(); err != nil {
			return err
		}
	}
	return nil
}

func (w workDir) measureOfflineMemory() error {
	printHead("Peak memory", "`score -o`", "`tape -o`")
	for _, input := range [][2]string{{"1,000,000 frames", "million.jsonl"}, {"1 GiB of 1 MiB results", "gibibyte.jsonl"}} {
		cells := []string{input[0]}
		for _, command := range []string{"score", "tape"} {
			cost, err := w.cost(command, input[1], "-o", "out.json")
			if err != nil {
				return err
			}
			cells = append(cells, cost.peak.String())
		}
		printRow(cells...)
	}
	return errors.Join(os.Remove(w.path("gibibyte.jsonl")), os.Remove(w.path("out.json")))
}

// A commandCost is what one run of a command took.
type commandCost struct {
	peak memory
	time time.Duration
}

func (c commandCost) String() string { return fmt.Sprintf("%s, %s", c.peak, roundDuration(c.time)) }

// cost runs mcp-arcade once.
func (w workDir) cost(args ...string) (commandCost, error) {
	return costOf(w.command(append([]string{w.path("mcp-arcade")}, args...)...))
}

func costOf(cmd *exec.Cmd) (c commandCost, err error) {
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return c, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			if err != nil {
				return c, fmt.Errorf("%s: %w", cmd.Args[1:], err)
			}
			c.time = time.Since(start)
			return c, nil
		case <-time.After(5 * time.Millisecond):
			c.peak = max(c.peak, peakMemory(cmd.Process.Pid))
		}
	}
}

// record makes a recording through the real proxy.
func (w workDir) record(file, tool string, calls int) error {
	s, err := w.open([]string{w.path("mcp-arcade"), "proxy", "--allow-live", "--seat-allow", "echo,source", "--record", file, "--"}, bareServer)
	for left := calls; err == nil && left > 0; left -= 1000 {
		_, err = s.exchange(tool, min(left, 1000))
	}
	if err != nil {
		return err
	}
	return s.close()
}

// validate is the least that any reader of a recording must do.
func (w workDir) validate(name string) func() (time.Duration, error) {
	return func() (time.Duration, error) {
		start := time.Now()
		file, err := os.Open(w.path(name))
		if err != nil {
			return 0, err
		}
		defer file.Close()
		lines := bufio.NewScanner(file)
		lines.Buffer(make([]byte, 64<<10), 1<<30)
		for lines.Scan() {
			if !jsontext.Value(lines.Bytes()).IsValid() {
				return 0, errors.New("a line is not JSON")
			}
		}
		return time.Since(start), lines.Err()
	}
}
