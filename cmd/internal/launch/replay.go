package launch

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/fixture/replay"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Replay is a recording that stands in for its server.
type Replay struct {
	Server *replay.Server
	Path   string
}

// fromRecording counts as live, since the gate and the whisper treat it as they would the real server.
func fromRecording(out *output.Output, o Options) (Server, error) {
	if len(o.Command) > 0 || o.wantsContainer() || o.Remote.given() || len(o.Env) > 0 || o.Dir != "" || o.CleanEnv || o.Sandbox != "" {
		return Server{}, exit.Usagef("--target replay starts and reaches nothing, so it takes no command, image, URL, folder, environment or sandbox")
	}
	return Server{
		Target:   recorder.Target{Kind: recorder.Replay, Command: []string{filepath.Base(o.Replay.Path)}},
		Launcher: &replayLauncher{server: o.Replay.Server, out: out, shown: map[string]bool{}}, Live: true,
	}, nil
}

// A replayLauncher serves within this process, so that a long recording is read once for all trials.
type replayLauncher struct {
	server *replay.Server
	out    *output.Output

	mu    sync.Mutex
	shown map[string]bool
}

func (l *replayLauncher) Launch(context.Context, target.Spec) (target.Target, error) {
	t := &replayTarget{launcher: l, done: make(chan struct{})}
	in, stdin := io.Pipe()
	stdout, out := io.Pipe()
	stderr, diagnostics := io.Pipe()
	t.PipeReader, t.PipeWriter, t.stderr = stdout, stdin, stderr
	go func() {
		defer close(t.done)
		tell := func(line string) {
			t.told = append(t.told, line)
			_, _ = io.WriteString(diagnostics, line+"\n") // it fails only once the target is closed
		}
		if err := l.server.Serve(in, out, tell); err != nil {
			tell(err.Error())
			t.exit.Code = exit.Fault
		}
		_, _, _ = in.Close(), out.Close(), diagnostics.Close()
	}()
	return t, nil
}

// show passes on what bears on the seat's calls, once each. The recording has every line.
func (l *replayLauncher) show(lines []string) {
	const most = 20
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range lines {
		if !strings.Contains(line, mcp.CallTool) || l.shown[line] || len(l.shown) > most {
			continue
		}
		l.shown[line] = true
		if len(l.shown) > most {
			line = "there is more of this, in the server's stderr in each recording"
		}
		l.out.Warnf("replay: %s", line)
	}
}

type replayTarget struct {
	*io.PipeReader
	*io.PipeWriter
	stderr   *io.PipeReader
	launcher *replayLauncher

	done chan struct{} // the two below are final
	exit recorder.Exit
	told []string
}

func (t *replayTarget) CloseWrite() error { return t.PipeWriter.Close() }
func (t *replayTarget) Stderr() io.Reader { return t.stderr }
func (t *replayTarget) Signal(os.Signal)  { _ = t.CloseWrite() }

func (t *replayTarget) Wait() recorder.Exit {
	<-t.done
	return t.exit
}

func (*replayTarget) Snapshot(context.Context) *recorder.Snapshot { return nil }

func (t *replayTarget) Close() (*recorder.Container, error) {
	_, _, _ = t.PipeWriter.Close(), t.PipeReader.Close(), t.stderr.Close()
	<-t.done
	t.launcher.show(t.told)
	return nil, nil
}
