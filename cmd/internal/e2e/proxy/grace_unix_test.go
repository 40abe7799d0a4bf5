//go:build unix

package proxy_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestAServerHasTimeToSaveItsState(t *testing.T) {
	t.Parallel()
	const save = `sleep 4; echo saved >state`
	for name, c := range map[string]struct {
		script string
		stop   func(*testkit.Process)
	}{
		"after the end of its input": {`echo ready; cat; ` + save, (*testkit.Process).CloseStdin},
		"after a signal that ends its launcher at once": {
			`sh -c 'trap "` + save + `; exit" TERM; echo ready; while :; do sleep 0.05; done' & wait`,
			func(p *testkit.Process) { p.Signal(syscall.SIGTERM) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := testkit.New(t)
			p := box.Command(proxied(t, sh(c.script))...).Start()
			p.Receive()
			c.stop(p)
			if result := p.Wait(); !box.Exists("state") {
				t.Error(result)
			}
		})
	}
}

// Each client starts the proxy, and a process that holds the proxy's stdin open and prints its own id.
func TestTheSessionEndsWithItsClientThoughThePipeStaysOpen(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere a parent must live for some seconds to be taken for the client")
	}
	const holder = `echo hello >&3; sleep 300 >&3 2>&- 4>&- & echo $!; `
	for name, client := range map[string]func(*testing.T) []string{
		"its parent": func(*testing.T) []string {
			return append(sh(`mkfifo in; exec 4>&3 3<>in; `+holder+`"$@" <in 3>&- & wait`), "sh")
		},
		"above a launcher that waits": func(*testing.T) []string {
			return append(sh(`mkfifo in; exec 4>&3 3<>in; `+holder+`sh -c '"$@"; exit' sh "$@" <in 3>&- & wait`), "sh")
		},
		"on Node, which gives it a socket": func(t *testing.T) []string {
			return []string{testkit.Real(t, testkit.Node), "-e", `const {spawn} = require("child_process")
				const proxy = spawn(process.argv[1], process.argv.slice(2), {stdio: ["pipe", "pipe", 2, 3]})
				proxy.stdin.write("hello\n")
				console.log(spawn("sleep", ["300"], {stdio: ["ignore", proxy.stdin, "ignore"]}).pid)`, "--"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := testkit.New(t)
			p, awaitAllGone := startTracked(t, box.Command(append(client(t), proxied(t, sh(`sleep 0.5; echo ready >&2; cat >/dev/null; echo >ended`))...)...))
			pid, err := strconv.Atoi(p.Receive())
			must(t, err)
			defer func() { must(t, syscall.Kill(pid, syscall.SIGKILL)) }()
			p.AwaitStderr("ready")
			p.Signal(syscall.SIGKILL)
			awaitAllGone()
			if !box.Exists("ended") || !readTranscript(t, box.Path(recording)).ended {
				t.Error("the session did not end in order")
			}
		})
	}
}

// The server is busy, so the client's last lines are read only after its end.
func TestWhatAClientLeftInThePipeIsNoSignOfLife(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux is asked what waits in a pipe")
	}
	box := testkit.New(t)
	const client = `mkfifo in busy; exec 4>&3 3<>in; sleep 300 >&3 2>&- 4>&- & echo $!; "$@" <in 3>&- &
		sleep 0.5; yes | head -c 66000 >&3; sleep 0.5; echo last >&3; echo >busy`
	argv := append(append(sh(client), "sh"), proxied(t, sh(`cat busy; sleep 0.3; tail -n 1 >heard`))...)
	p, awaitAllGone := startTracked(t, box.Command(argv...))
	pid, err := strconv.Atoi(p.Receive())
	must(t, err)
	defer func() { must(t, syscall.Kill(pid, syscall.SIGKILL)) }()
	awaitAllGone()
	heard, err := os.ReadFile(box.Path("heard"))
	must(t, err)
	same(t, "the last line that the server heard", string(heard), "last\n")
}

func TestALauncherMayStartTheClientBesideTheProxy(t *testing.T) {
	t.Parallel()
	const launcher = `(echo first; sleep 3; echo second) | "$@" >heard & sleep 0.5`
	box := testkit.New(t)
	_, awaitAllGone := startTracked(t, box.Command(append(append(sh(launcher), "sh"), proxied(t, []string{"cat"})...)...))
	awaitAllGone()
	heard, err := os.ReadFile(box.Path("heard"))
	must(t, err)
	same(t, "what came back", string(heard), "first\nsecond\n")
}

func TestALauncherMayEndAndLeaveThePipesToTheClient(t *testing.T) {
	t.Parallel()
	for name, launcher := range map[string]string{
		"at once":        `exec 3<&0; "$@" <&3 &`,
		"a little later": `exec 3<&0; "$@" <&3 & sleep 0.3`,
		"two in turn":    `exec 3<&0; sh -c 'sleep 0.1; "$@" <&3 & sleep 0.3' sh "$@" &`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The client is silent for longer than the proxy would doubt it.
			argv := append(append(sh(launcher), "sh"), proxied(t, sh(`sleep 2; echo ready; cat`))...)
			command := testkit.New(t).Command(argv...)
			stdin, send := pipe(t)
			receive, stdout := pipe(t)
			command.Stdin, command.Stdout, command.Stderr = stdin, stdout, nil
			must(t, command.Cmd.Run())
			must(t, stdout.Close())
			got := make([]byte, len("ready\n"))
			for _, want := range []string{"ready\n", "again\n"} {
				n, _ := receive.Read(got)
				same(t, "the server's line", string(got[:n]), want)
				_, _ = send.WriteString("again\n")
			}
			must(t, send.Close())
			_, _ = io.Copy(io.Discard, receive) // until the proxy has ended
		})
	}
}

func TestASessionOutlivesItsStore(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Setenv("MCP_ARCADE_HOME", box.Path("store"))
	p := box.Arcade("proxy", "--allow-live", "--", testkit.Binary(t), "fixture").Start()
	p.Send(call(1, "echo"))
	p.Receive()
	must(t, os.RemoveAll(box.Path("store")))
	p.Send(call(2, "echo"))
	p.Receive()
	p.CloseStdin()
	p.Wait().WantExit(0)
	paths, _ := filepath.Glob(box.Path("store/recordings/*"))
	if len(paths) != 1 || readTranscript(t, paths[0]).frames != 2 {
		t.Fatalf("the store holds %q, want one recording of the second call", paths)
	}
	box.Run("score", "latest", "--check").WantExit(3).WantStderr("was deleted")
}

func TestABurstOutlivesItsStore(t *testing.T) {
	t.Parallel()
	const calls = 300
	box := testkit.New(t)
	box.Setenv("MCP_ARCADE_HOME", box.Path("store"))
	p := box.Arcade("proxy", "--allow-live", "--", testkit.Binary(t), "fixture").Start()
	for id := 1; id <= 2*calls; id++ {
		p.Send(call(id, "echo"))
		p.Receive()
		if id == calls {
			must(t, os.RemoveAll(box.Path("store")))
		}
	}
	p.CloseStdin()
	p.Wait().WantExit(0)
	paths, _ := filepath.Glob(box.Path("store/recordings/*"))
	if len(paths) != 1 {
		t.Fatalf("the store holds %q, want one recording", paths)
	}
	text, err := os.ReadFile(paths[0])
	must(t, err)
	for id := calls + 1; id <= 2*calls; id++ {
		if n := strings.Count(string(text), fmt.Sprintf(`"id":%d,`, id)); n != 2 {
			t.Fatalf("call %d has %d frames, want its request and its reply", id, n)
		}
	}
	box.Run("score", "latest", "--check").WantExit(3).WantStderr("was deleted")
}

func TestAFloodCannotFillTheDiskInABout(t *testing.T) {
	testkit.FullSizeOnly(t)
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--target", "stdio", "--allow-live", "--record", recording, "--cmd", "yes").WantExit(1).WantStderr("the recording is full")
	if frames := readTranscript(t, box.Path(recording)).frames; frames > 251_000 {
		t.Errorf("%d frames are recorded", frames)
	}
}
