package main

import (
	"context"
	"crypto/rand"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/loopback"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	defaultIdle = 30 * time.Minute
	// secretVariable keeps the listener's address the same from one start to the next.
	secretVariable = "MCP_ARCADE_LISTEN_SECRET"
)

// listenFlags make proxy serve HTTP in place of stdio.
type listenFlags struct {
	address string
	idle    time.Duration
}

func addListenFlags(flags *ff.FlagSet) *listenFlags {
	f := new(listenFlags)
	flags.StringVar(&f.address, 0, "listen", "", "with --url, serve clients at this loopback `[HOST:]PORT` instead of on stdio; port 0 picks one")
	flags.DurationVar(&f.idle, 0, "idle", defaultIdle, "with --listen, end a session after this `TIME` with no request and no open stream")
	return f
}

func (f *listenFlags) check(server launch.Remote) error {
	switch {
	case f.address == "" && f.idle != defaultIdle:
		return exit.Usagef("--idle needs --listen")
	case f.address != "" && server.URL == "" && server.URLEnv == "":
		return exit.Usagef("--listen stands in front of a server at a URL; add --url")
	case f.idle <= 0:
		return exit.Usagef("--idle must be a time above zero, such as 90s or 2h")
	}
	return nil
}

// listen serves until a signal comes, which is its usual end.
func (a *app) listen(ctx context.Context, f *listenFlags, server remote.Server, options launch.Options,
	header func() recorder.Header, lock func(recorder.Header) *proxy.Lock,
) error {
	socket, err := loopback.Listen(f.address)
	if err != nil {
		return err
	}
	defer socket.Close()
	secret := os.Getenv(secretVariable)
	if secret == "" && options.Remote.URLEnv != "" {
		secret = rand.Text() // the URL itself is a credential
	}
	// Whoever started us may stop reading stderr once it has the address.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	return server.Listen(ctx, remote.Listening{
		Header: header, Lock: lock, Record: options.Record, Idle: f.idle, Secret: secret, Log: a.out.Infof,
		Serve: func(ctx context.Context, path string, handler http.Handler) error {
			a.out.Infof("listening on http://%s%s", socket.Addr(), path)
			return loopback.Serve(ctx, socket, handler)
		},
	})
}
