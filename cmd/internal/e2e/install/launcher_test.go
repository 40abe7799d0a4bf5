package install_test

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// testLauncher holds the npm launcher to what a client sees of the binary itself, in both of its ways to start it.
func testLauncher(t *testing.T, launcher string) {
	box := testkit.New(t)
	node := func(setUp string) command {
		return command{testkit.Real(t, testkit.Node), "--import", "data:text/javascript," + setUp, launcher}
	}
	result := box.Command(node(`Object.defineProperty(process, "arch", {value: "s390x"})`)...).Run().WantExit(1)
	if result.WantStderr("no build for", "-s390x", "linux-x64", "from source"); result.Stdout != "" {
		t.Errorf("the refusal reached the client's stream: %s", result)
	}

	for name, arcade := range map[string]command{"replacing Node": {launcher}, "as Node's child": node("delete process.execve")} {
		t.Run(name, func(t *testing.T) {
			box := testkit.New(t)
			proxy := arcade.with("proxy", "--allow-live", "--grace", "600", "--", "sh", "-c")
			testStreams(t, box, proxy)
			testSignals(box, proxy)
			testKill(t, box, proxy)
		})
	}
}

func testStreams(t *testing.T, box *testkit.Box, proxy command) {
	input := strings.Repeat("not UTF-8: \xff, and more than a pipe holds\n", 5000)
	box.Setenv("KEPT", "a=b c")
	result := box.Command(proxy.with(`cat; printf '[%s]' "$KEPT" "$@" >&2; exit 7`, "sh", "", "two words", "--é")...).Input(input).Run().WantExit(7)
	if result.WantStderr("[a=b c][][two words][--é]"); result.Stdout != input {
		t.Errorf("%d bytes went in, and %d others came out", len(input), len(result.Stdout))
	}
}

func testSignals(box *testkit.Box, proxy command) {
	const server = `trap 'exit 41' HUP; trap 'exit 42' INT; trap 'exit 43' TERM; echo {}; while :; do sleep 0.05; done`
	for signal, status := range map[syscall.Signal]int{syscall.SIGHUP: 41, syscall.SIGINT: 42, syscall.SIGTERM: 43} {
		running := box.Command(proxy.with(server)...).Start()
		running.Receive()
		running.Signal(signal)
		running.Wait().WantExit(status)
	}
	box.Command(proxy.with(`kill -KILL $PPID; sleep 600`)...).Run().WantExit(-1)
}

// testKill keeps stdin open, so only the launcher's death can end the proxy. Stdout ends when the last process that holds it does.
func testKill(t *testing.T, box *testkit.Box, proxy command) {
	stdout, writeEnd, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()
	stdin, keptOpen, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer keptOpen.Close()
	launcher := box.Command(proxy.with(`echo {}; cat`)...)
	launcher.Stdin, launcher.Stdout = stdin, writeEnd
	running := launcher.Start()
	_, _, _ = stdin.Close(), writeEnd.Close(), stdout.SetReadDeadline(time.Now().Add(box.Timeout/2))

	if _, err := io.ReadFull(stdout, make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	running.Signal(os.Kill)
	if _, err := io.ReadAll(stdout); err != nil {
		t.Errorf("the proxy outlives its launcher: %v", err)
	}
}
