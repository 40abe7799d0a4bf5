//go:build unix

package testkit_test

import (
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestRunIsolatesTheCommand(t *testing.T) {
	t.Setenv("SECRET", "from outside")
	box := testkit.New(t)
	script := `pwd; echo "$HOME $MCP_ARCADE_HOME ${SECRET-unset}"; cat >&2; exit 3`
	got := box.Command("sh", "-c", script).Input("input").Run().WantExit(3).WantStderr("input")
	if diff := cmp.Diff(box.Dir+"\n"+box.Home+" "+box.State+" unset\n", got.Stdout); diff != "" {
		t.Error(diff)
	}
}

func TestAConversation(t *testing.T) {
	p := testkit.New(t).Command("sh", "-c", "echo ready >&2; exec cat").Start()
	p.AwaitStderr("ready")
	p.SendRaw("one\r\n\ntw")
	got := []string{p.Receive(), p.Receive()}
	p.Send("o\nthree")
	got = append(got, p.Receive(), p.ReceiveContaining("hr"))
	if diff := cmp.Diff([]string{"one\r", "", "two", "three"}, got); diff != "" {
		t.Error(diff)
	}
	p.Signal(syscall.SIGTERM)
	p.Wait().WantExit(-1).WantStdout("one\r\n\ntwo\nthree\n")
}

func TestFailuresSayWhatHappened(t *testing.T) {
	sh := func(t testing.TB, script string) *testkit.Command { return testkit.New(t).Command("sh", "-c", script) }
	wantOutcome(t, func(t testing.TB) { sh(t, "echo $((6*7)) >&2; exit 1").Run().WantExit(0) }, "FAIL", "exit status 1", "42")
	wantOutcome(t, func(t testing.TB) { sh(t, "echo a").Run().WantStdout("a", "b") }, "FAIL", `lacks "b"`)
	wantOutcome(t, func(t testing.TB) { sh(t, "printf half").Start().Receive() }, "FAIL", "stdout ended")
	wantOutcome(t, func(t testing.TB) { sh(t, "echo a").Terminal().Await("b") }, "FAIL", `never showed "b"`)
	wantOutcome(t, func(t testing.TB) {
		box := testkit.New(t)
		box.Timeout = 500 * time.Millisecond
		box.Command("cat").Start().Wait()
	}, "FAIL", "timeout")
}

func TestATerminal(t *testing.T) {
	script := `stty size; printf '\033]0;title\007\033[1mname\033[0m? '; read name; echo "hello $name"; printf 'name? '; read name`
	term := testkit.New(t).Command("sh", "-c", script).Terminal()
	term.Await("name? ")
	term.Type("you\r")
	if diff := cmp.Diff("24 80\nname? you\nhello you\nname? ", term.Await("name? ")); diff != "" {
		t.Error(diff)
	}
	term.Type("\x03")
	term.Wait().WantExit(-1)
}
