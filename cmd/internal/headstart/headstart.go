// Package headstart shortens the proxy's launch, on which a client waits. Import it for that effect.
//
// Before main, libraries spend milliseconds on one thread. This package imports
// little, so Go initializes it before them, and a second thread can use that time.
package headstart

import (
	"os"
	"os/signal"
	"syscall"
)

func init() { //nolint:gochecknoinits // main would be too late
	if len(os.Args) > 1 && os.Args[1] == "proxy" {
		go prepare()
	}
}

// prepare does what Go would otherwise do just before the server starts: it probes
// how the system names processes, and starts the thread for signals.
func prepare() {
	if self, err := os.FindProcess(os.Getpid()); err == nil {
		_ = self.Release()
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a proxy outlives a broken pipe in any case
}
