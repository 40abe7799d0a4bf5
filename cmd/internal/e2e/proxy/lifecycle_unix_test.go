//go:build unix

package proxy_test

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const (
	// stubborn outlives any test unless it is killed.
	stubborn = `trap "" TERM INT HUP; echo ready; exec sleep 300`
	// launcher dies of any signal, and leaves its stubborn child behind.
	launcher = `sh -c '` + stubborn + `' & wait`
)

var shortGrace = []string{"--grace", "0.3"}

func TestRepliesStillPendingAtTheEndOfInputAreDelivered(t *testing.T) {
	t.Parallel()
	const reply = `{"jsonrpc":"2.0","id":1,"result":{"content":[]}}`
	for mode, flags := range modes {
		p := testkit.New(t).Command(proxied(t, sh(`echo ready >&2; cat >/dev/null; sleep 0.2; echo '`+reply+`'; exit 5`), flags...)...).Start()
		p.AwaitStderr("ready")
		p.Send(call(1, "safe"))
		p.CloseStdin()
		same(t, mode, p.Wait().WantExit(5).Stdout, reply+"\n")
	}
}

// Package proxy tests each wait of a shutdown on a fake clock. Here real processes get the signals.
func TestAServerThatLingersGetsTermAndThenKill(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script, request string
		exit            int
		answered        bool
	}{
		"kill":                   {"exec 4>&1 >&2; " + stubborn, notification(1), 137, false},
		"a launcher's child":     {"exec 4>&1 >&2; " + launcher, notification(1), 143, false},
		"a request never met":    {`echo ready >&2; exec sleep 300`, call(1, "safe"), 143, true},
		"input that is not read": {`echo ready >&2; exec sleep 300`, notification(1 << 20), 143, false},
	} {
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); len(c.request) > 4096 && runtime.GOOS != "linux" {
				t.Skip("only Linux tells of an end of input that has not been reached")
			}
			p, awaitAllGone := startTracked(t, testkit.New(t).Command(proxied(t, sh(c.script), append(shortGrace, modes["guarding"]...)...)...))
			p.AwaitStderr("ready")
			p.Send(c.request)
			p.CloseStdin()
			result := p.Wait()
			if result.WantExit(c.exit); strings.Contains(result.Stdout, "before it answered") != c.answered {
				t.Error(result)
			}
			awaitAllGone()
		})
	}
}

func TestSignalsReachTheServersHandler(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]os.Signal{"TERM": syscall.SIGTERM, "INT": syscall.SIGINT, "HUP": syscall.SIGHUP} {
		box := testkit.New(t)
		p := box.Command(proxied(t, sh(`trap 'sleep 0.1; echo got `+name+`; exit 9' `+name+`; echo ready; while :; do sleep 0.05; done`))...).Start()
		p.Receive()
		p.Signal(signal)
		p.Wait().WantExit(9).WantStdout("got " + name)
		if all := readTranscript(t, box.Path(recording)); !all.ended || all.frames != 2 {
			t.Errorf("after %s the recording has %d frames, and ended is %v", name, all.frames, all.ended)
		}
	}
}

func TestUnderNohupTheServerIgnoresHangupsToo(t *testing.T) {
	t.Parallel()
	argv := append([]string{"sh", "-c", `trap "" HUP; exec "$@"`, "sh"}, proxied(t, sh(`kill -s HUP $$; echo alive`))...)
	testkit.New(t).Command(argv...).Start().Wait().WantExit(0).WantStdout("alive")
}

func TestADeadServerIsDrainedThoughAGrandchildHoldsItsPipes(t *testing.T) {
	t.Parallel()
	for ending, exit := range map[string]int{"exit 7": 7, "kill -9 $$": 137} {
		box := testkit.New(t)
		said := box.Read(box.Write("said", strings.Repeat(notification(100)+"\n", 5000)))
		p, awaitAllGone := startTracked(t, box.Command(proxied(t, sh(`trap "" TERM; sleep 300 & cat said; echo why >&2; `+ending))...))
		same(t, "stdout", p.Wait().WantExit(exit).WantStderr("why").Stdout, said)
		awaitAllGone()
	}
}

func TestTheHousesLastAnswersStartOnALineOfTheirOwn(t *testing.T) {
	t.Parallel()
	p := testkit.New(t).Command(proxied(t, sh(`read line; printf %s '`+notification(1)+`'; exit 3`), modes["guarding"]...)...).Start()
	p.Send(call(1, "safe"))
	same(t, "the server's last line", p.Receive(), notification(1))
	p.Wait().WantExit(3).WantStdout(`"id":1,"error"`, "ended with status 3")
}

func TestAClientThatHasGoneEndsTheSession(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	command := box.Command(proxied(t, sh(`while :; do echo chatter; sleep 0.01; done`), shortGrace...)...)
	r, w := pipe(t)
	must(t, r.Close())
	command.Stdout = w
	command.Start().Wait().WantExit(143)
	if !readTranscript(t, box.Path(recording)).ended {
		t.Error("the recording has no end mark")
	}
}

func TestNoProcessOfTheTargetOutlivesTheProxy(t *testing.T) {
	t.Parallel()
	for kind, server := range map[string][]string{"a launcher": sh(launcher), "a launcher that leaves the group": append([]string{"setsid"}, sh(launcher)...)} {
		for name, stop := range map[string]func(pid int) error{
			"TERM":              func(pid int) error { return syscall.Kill(pid, syscall.SIGTERM) },
			"KILL":              func(pid int) error { return syscall.Kill(pid, syscall.SIGKILL) },
			"KILL to its group": func(pid int) error { return syscall.Kill(-pid, syscall.SIGKILL) },
		} {
			t.Run(kind+"/"+name, func(t *testing.T) {
				t.Parallel()
				if _, err := exec.LookPath(server[0]); err != nil {
					t.Skip(err)
				}
				p, awaitAllGone := startTracked(t, testkit.New(t).Command(proxied(t, server, shortGrace...)...))
				p.Receive()
				must(t, stop(p.Pid()))
				p.Wait()
				awaitAllGone()
			})
		}
	}
}

func TestAGrandchildThatEscapesDoesNotHoldTheProxy(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip(err)
	}
	p := testkit.New(t).Command(proxied(t, sh(`setsid sh -c 'echo $$; exec sleep 300' & read line; exit 4`))...).Start()
	pid, err := strconv.Atoi(p.Receive())
	must(t, err)
	defer func() { must(t, syscall.Kill(pid, syscall.SIGKILL)) }()
	p.Send("go")
	p.Wait().WantExit(4)
}

func TestCtrlCInABoutLeavesNoProcessAndKeepsTheRecording(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	p, awaitAllGone := startTracked(t, box.Arcade("bout", "--target", "stdio", "--allow-live", "--record", recording,
		"--cmd", "sh", "--cmd", "-c", "--cmd", "read line; "+launcher))
	eventually(t, "the server to start", func() bool {
		return box.Exists(recording) && strings.Contains(box.Read(recording), `"msg_text":"ready"`)
	})
	must(t, syscall.Kill(-p.Pid(), syscall.SIGINT))
	if result := p.Wait(); result.Exit == 0 {
		t.Error(result)
	}
	awaitAllGone()
	if r := judge(t, box); len(r.Wire) < 2 || r.poison() != "error" {
		t.Errorf("the recording gives %+v", r)
	}
}
