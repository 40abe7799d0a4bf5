// Package interrupt turns Ctrl-C and the like into the end of a context.
package interrupt

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// Err is the cause of a context that a signal has ended.
var Err = errors.New("interrupted; what was recorded is kept")

// Signals are those that end a session. Under nohup a hangup is not one, and the target inherits that.
func Signals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// Context returns a context that ends with the first signal, or soon after stop. A second signal ends the program.
func Context(ctx context.Context) (_ context.Context, stop func()) {
	signalled, stop := signal.NotifyContext(ctx, Signals()...)
	ctx, cancel := context.WithCancelCause(ctx)
	context.AfterFunc(signalled, func() {
		stop()
		cancel(Err)
	})
	return ctx, stop
}

// SurviveBrokenPipe makes a write to a stdout or stderr that nobody reads fail, where it would end the program.
// Unlike an ignored signal, that is not passed on to a server.
func SurviveBrokenPipe() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
