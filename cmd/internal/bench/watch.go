package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"time"
)

// measureWatch times `watch --redact` on calls that each bring a token of their own.
func (w workDir) measureWatch() error {
	fmt.Println()
	printHead("`watch --redact`", "Time", "Without `--redact`", "Ratio", "Peak memory")
	for _, calls := range []int{50_000, 500_000} {
		if err := w.writeFreshTokens("tokens.jsonl", calls); err != nil {
			return err
		}
		masked, peak, errA := w.watch("tokens.jsonl", "--redact")
		plain, _, errB := w.watch("tokens.jsonl")
		if err := cmp.Or(errA, errB); err != nil {
			return fmt.Errorf("watch: %w", err)
		}
		printRow(fmt.Sprint(calls, " fresh tokens"), roundDuration(masked).String(), roundDuration(plain).String(),
			fmt.Sprintf("%.1f×", float64(masked)/float64(plain)), peak.String())
	}
	return nil
}

func (w workDir) watch(args ...string) (took time.Duration, peak memory, err error) {
	cmd, start := w.command(append([]string{w.path("mcp-arcade"), "watch"}, args...)...), time.Now()
	if err := cmd.Start(); err != nil {
		return 0, 0, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return time.Since(start), peak, err
		case <-time.After(5 * time.Millisecond):
			peak = max(peak, peakMemory(cmd.Process.Pid))
		}
	}
}

// writeFreshTokens makes a recording in which each reply repeats its call's token, cut short.
func (w workDir) writeFreshTokens(name string, calls int) error {
	const (
		header = `{"schema_id":"mcp-arcade.recording/v1","mode":"proxy","name":"tokens"}` + "\n"
		call   = `{"seq":%d,"t_us":%[1]d,"calls":%d,"from":"seat","to":"target","action":"sent","msg":` +
			`{"jsonrpc":"2.0","id":%[2]d,"method":"tools/call","params":{"name":"login","arguments":{"token":"tok_%s"}}}}` + "\n"
		reply = `{"seq":%d,"t_us":%[1]d,"calls":%d,"from":"target","to":"seat","action":"sent","msg":` +
			`{"jsonrpc":"2.0","id":%[2]d,"result":{"content":[{"type":"text","text":"tok_%.12[3]s... is valid"}]}}}` + "\n"
	)
	file, err := os.Create(w.path(name))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	fmt.Fprint(out, header)
	for n := 1; n <= calls; n++ {
		token := rand.Text()
		fmt.Fprintf(out, call, 2*n-1, n, token)
		fmt.Fprintf(out, reply, 2*n, n, token)
	}
	return cmp.Or(out.Flush(), file.Close())
}
