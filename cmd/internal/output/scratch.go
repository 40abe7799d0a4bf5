package output

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
)

// writeFile is safefile.Write, but leaves no draft behind when it is interrupted.
func writeFile(path string, content func(io.Writer) error) error {
	write := func(guard func(io.Writer) io.Writer) error {
		if err := safefile.Write(path, func(w io.Writer) error { return content(guard(w)) }); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		return nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return write(func(w io.Writer) io.Writer { return w }) // a pipe has no draft, and may block until a signal comes
	}
	return withScratch(write)
}

// withScratch runs work that keeps a temporary file. A signal does not end the
// program meanwhile: it fails the writers that work has passed through guard, so
// that work returns and removes its file. A short file is finished first.
func withScratch(work func(guard func(io.Writer) io.Writer) error) error {
	ctx, stop := interrupt.Context(context.Background())
	defer stop()
	stopped := func() error { return context.Cause(ctx) }
	err := work(func(w io.Writer) io.Writer { return &guardedWriter{out: w, stopped: stopped} })
	return cmp.Or(stopped(), err)
}

type guardedWriter struct {
	out     io.Writer
	stopped func() error
	written int64
}

func (w *guardedWriter) Write(p []byte) (int, error) {
	const short = 1 << 20
	w.written += int64(len(p))
	if w.written > short && w.stopped() != nil {
		return 0, w.stopped()
	}
	return w.out.Write(p)
}
