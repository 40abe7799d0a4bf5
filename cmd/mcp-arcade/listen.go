package main

import (
	"context"
	"math"
	"net/http"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/loopback"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const defaultIdle = 30 * 60

// listenFlags make proxy serve HTTP in place of stdio.
type listenFlags struct {
	address string
	idle    float64 // seconds
}

func addListenFlags(flags *ff.FlagSet) *listenFlags {
	f := new(listenFlags)
	flags.StringVar(&f.address, 0, "listen", "", "with --url, serve clients at this loopback `[HOST:]PORT` instead of on stdio; port 0 picks one")
	cmdline.Seconds(flags, &f.idle, "idle", defaultIdle, "with --listen, end a session after these `SECONDS` with no request and no open stream")
	return f
}

func (f *listenFlags) check(server launch.Remote) error {
	switch {
	case f.address == "" && f.idle != defaultIdle:
		return exit.Usagef("--idle needs --listen")
	case f.address != "" && server.URL == "" && server.URLEnv == "":
		return exit.Usagef("--listen stands in front of a server at a URL; add --url")
	case !(f.idle > 0 && f.idle < time.Duration(math.MaxInt64).Seconds()):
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
	secret, err := loopback.Secret(options.Remote.URLEnv != "") // then the URL itself is a credential
	if err != nil {
		return err
	}
	// Whoever started us may stop reading stderr once it has the address.
	interrupt.SurviveBrokenPipe()
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	return server.Listen(ctx, remote.Listening{
		Header: header, Lock: lock, Record: options.Record, Idle: time.Duration(f.idle * float64(time.Second)), Secret: secret, Log: a.out.Infof,
		Serve: func(ctx context.Context, path string, handler http.Handler) error {
			a.out.Infof("listening on http://%s%s", socket.Addr(), path)
			return loopback.Serve(ctx, socket, handler)
		},
	})
}
