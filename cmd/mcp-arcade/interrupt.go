package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// stopSignals are those that end a session. Under nohup a hangup is not one, and the target inherits that.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// interruptible returns a context that ends with the first signal. A second one ends the program.
func interruptible(ctx context.Context) (_ context.Context, stop func()) {
	signalled, stop := signal.NotifyContext(ctx, stopSignals()...)
	ctx, cancel := context.WithCancelCause(ctx)
	context.AfterFunc(signalled, func() {
		stop()
		cancel(errInterrupted)
	})
	return ctx, stop
}

var errInterrupted = errors.New("interrupted; what was recorded is kept")

// withScratch runs work that keeps a temporary file. A signal does not end the
// program meanwhile: it fails the writers that work has passed through guard, so
// that work returns and removes its file. A short file is finished first.
func withScratch(work func(guard func(io.Writer) io.Writer) error) error {
	ctx, stop := interruptible(context.Background())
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
	if w.written += int64(len(p)); w.written > short && w.stopped() != nil {
		return 0, w.stopped()
	}
	return w.out.Write(p)
}
