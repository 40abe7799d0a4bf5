// Package replaying runs the replay command: it serves a recording, or sends its calls to a server and compares the answers.
package replaying

import (
	"context"
	"crypto/subtle"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/input"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/loopback"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/fixture/replay"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// Serve serves a file on stdio, or at an address, until the client or a signal ends it.
// Any user can reach an address, so its path has a secret.
func Serve(ctx context.Context, out *output.Output, name string, rules replay.Rules, address string) error {
	var socket net.Listener
	var secret string
	if address != "" {
		var err error
		if secret, err = loopback.Secret(true); err != nil {
			return err
		}
		if socket, err = loopback.Listen(address); err != nil {
			return err
		}
		defer socket.Close()
	}
	readyToRead(out, name)
	file, server, err := open(out, name, rules, input.OpenEvents)
	if err != nil {
		return err
	}
	defer file.Close()
	// A client may stop reading either stream before it ends us.
	interrupt.SurviveBrokenPipe()
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	tell := func(line string) { out.Infof("%s", line) }
	if socket != nil {
		path := "/" + secret + "/mcp"
		out.Infof("listening on http://%s%s", socket.Addr(), path)
		err = loopback.Serve(ctx, socket, onlyAt(path, server.Handler(tell)))
	} else {
		err = serveStdio(ctx, out, server, tell)
	}
	if misses := server.Misses(); misses > 0 && err == nil {
		return &exit.Error{Status: exit.Check, Err: fmt.Errorf("%s could not answer %d request(s)", name, misses)}
	}
	return err
}

func onlyAt(path string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(strings.TrimSuffix(r.URL.Path, "/")), []byte(path)) != 1 {
			http.Error(w, "mcp-arcade replay: nothing is here; use the address that was printed", http.StatusNotFound)
			return
		}
		next.ServeHTTP(w, r)
	})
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

// readyToRead tells of a long wait, and has garbage collected early. The index of a
// long recording is most of the heap, and by default as much again would be garbage.
func readyToRead(out *output.Output, name string) {
	const large, perGiB = 32 << 20, 270 << 20
	path, _ := store.Find(name) // the error comes again, when the file is opened
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	if info.Size() >= large {
		out.Infof("reading the %d MiB of %s before the first reply; if a client gives up, serve it with --listen", info.Size()>>20, name)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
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
