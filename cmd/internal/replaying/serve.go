// Package replaying runs the replay command: it serves a recording, or sends its calls to a server and compares the answers.
package replaying

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/input"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/loopback"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/fixture/replay"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// Serve serves a file on stdio, or at an address, until the client or a signal ends it.
func Serve(ctx context.Context, out *output.Output, name string, rules replay.Rules, address string) error {
	var socket net.Listener
	if address != "" {
		var err error
		if socket, err = loopback.Listen(address); err != nil {
			return err
		}
		defer socket.Close()
	}
	limitMemory(name)
	file, server, err := open(out, name, rules, input.OpenEvents)
	if err != nil {
		return err
	}
	defer file.Close()
	// A client may stop reading either stream before it ends us.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	tell := func(line string) { out.Infof("%s", line) }
	if socket != nil {
		out.Infof("listening on http://%s/mcp", socket.Addr())
		err = loopback.Serve(ctx, socket, server.Handler(tell))
	} else {
		err = serveStdio(ctx, out, server, tell)
	}
	if misses := server.Misses(); misses > 0 && err == nil {
		return &exit.Error{Status: exit.Check, Err: fmt.Errorf("%s could not answer %d request(s)", name, misses)}
	}
	return err
}

func serveStdio(ctx context.Context, out *output.Output, server *replay.Server, tell func(string)) error {
	stdin, stdout, _ := out.Unmasked()
	if out.IsTerminal() {
		out.Infof("serving on stdio: give this command to a client, or add --listen or --check")
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(stdin, mayHaveLeft{stdout}, tell) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

// mayHaveLeft is a client that need not take its last answers. The end of its input follows.
type mayHaveLeft struct{ io.Writer }

func (w mayHaveLeft) Write(p []byte) (int, error) {
	_, _ = w.Writer.Write(p)
	return len(p), nil
}

// limitMemory has garbage collected early. The index of a long recording is most of the heap, and by default as much again would be garbage.
func limitMemory(name string) {
	const perGiB = 270 << 20
	path, _ := store.Find(name) // the error comes again, when the file is opened
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(perGiB * max(1, float64(info.Size())/(1<<30))))
	}
}

func open(out *output.Output, name string, rules replay.Rules, read func(*output.Output, string) (*input.File, error)) (*input.File, *replay.Server, error) {
	file, err := read(out, name)
	if err != nil {
		return nil, nil, err
	}
	server, err := replay.NewServer(file.Log, rules)
	if err != nil {
		_ = file.Close()
		return nil, nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return file, server, nil
}
