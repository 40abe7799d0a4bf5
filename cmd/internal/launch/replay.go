package launch

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/fixture/replay"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Replay is a recording that stands in for its server.
type Replay struct {
	Server *replay.Server
	Path   string
	Flags  []string // those that loosen its matching, for the new recording to name
}

// fromRecording counts as live, since the gate and the whisper treat it as they would the real server.
func fromRecording(o Options) (Server, error) {
	if len(o.Command) > 0 || o.wantsContainer() || o.Remote.given() || len(o.Env) > 0 || o.Dir != "" || o.CleanEnv || o.Sandbox != "" {
		return Server{}, exit.Usagef("--target replay starts and reaches nothing, so it takes no command, image, URL, folder, environment or sandbox")
	}
	return Server{
		Target:   recorder.Target{Kind: recorder.Replay, Command: append([]string{filepath.Base(o.Replay.Path)}, o.Replay.Flags...)},
		Launcher: replayLauncher{o.Replay.Server}, Live: true,
	}, nil
}

// A replayLauncher serves within this process, so that a long recording is read once for all trials.
type replayLauncher struct{ server *replay.Server }

func (l replayLauncher) Launch(context.Context, target.Spec) (target.Target, error) {
	t := &replayTarget{done: make(chan struct{})}
	in, stdin := io.Pipe()
	stdout, out := io.Pipe()
	stderr, diagnostics := io.Pipe()
	t.PipeReader, t.PipeWriter, t.stderr = stdout, stdin, stderr
	go func() {
		defer close(t.done)
		tell := func(line string) {
			_, _ = io.WriteString(diagnostics, inert.Line(line)+"\n") // it fails only once the target is closed
		}
		if err := l.server.Serve(in, out, tell); err != nil {
			tell(err.Error())
			t.exit.Code = exit.Fault
		}
		_, _, _ = in.Close(), out.Close(), diagnostics.Close()
	}()
	return t, nil
}

type replayTarget struct {
	*io.PipeReader
	*io.PipeWriter
	stderr *io.PipeReader

	done chan struct{} // exit is final
	exit recorder.Exit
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
	return nil, nil
}
