package main

import (
	"context"
	"os"
	"os/signal"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/stdio"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/proxy/session"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// proxySplit keeps a real client's sessions out of datasets, unless --split says otherwise.
const proxySplit = "proof"

func (a *app) proxyCommand() *ff.Command {
	flags := ff.NewFlagSet("proxy")
	f := addProxyFlags(flags)
	flags.BoolVar(&f.wrapHidden, 0, "wrap-hidden", "the client's own list of tools hides the whisper's target from its model")
	var server launch.Options
	addContainerFlags(flags, &server)
	flags.StringListVar(&server.Env, 0, "env", "with --image, set `NAME[=VALUE]` in the container, or pass on yours; repeats")
	addRemoteFlags(flags, &server.Remote)
	listen := addListenFlags(flags)
	addHomeFlag(flags)
	return &ff.Command{
		Name:      "proxy",
		Usage:     "mcp-arcade proxy [flags] --allow-live -- CMD ARG...",
		ShortHelp: "stand between a real client and a server, and record",
		LongHelp: `A client's config launches this in place of the server. Without a lock,
--seat-allow or --wrap, every byte passes unchanged. It exits with the server's
status.

Examples:
  mcp-arcade proxy --allow-live -- npx -y @modelcontextprotocol/server-memory
  mcp-arcade proxy --record s.jsonl --seat-allow echo --wrap --allow-live \
      -- npx -y @modelcontextprotocol/server-everything
  mcp-arcade proxy --allow-live --image my-server:1 --env API_TOKEN
  mcp-arcade proxy --allow-live --url https://example.com/mcp \
      --header-env Authorization=MY_TOKEN
  mcp-arcade proxy --allow-live --url https://example.com/mcp --listen 8931`,
		Flags: flags,
		Exec:  func(ctx context.Context, argv []string) error { return a.proxy(ctx, f, listen, server, argv) },
	}
}

func (a *app) proxy(ctx context.Context, f *sessionFlags, listen *listenFlags, options launch.Options, argv []string) error {
	whisper, warnings, err := f.checkForProxy()
	if err != nil {
		return err
	}
	if err := listen.check(options.Remote); err != nil {
		return err
	}
	stdin, stdout, stderr := a.out.Unmasked()
	client := stdio.New(stdin, stdout)
	newLock, err := f.hold.locks(func(err error) { a.out.Errorf("%v", err) })
	if err != nil {
		if listen.address == "" {
			proxy.Decline(client, err)
		}
		return err
	}
	options.Command, options.Grace = argv, time.Duration(f.grace)
	server, err := launch.ForProxy(ctx, a.out, f.launchOptions(options), client)
	if err != nil {
		return err
	}
	a.out.Warn(warnings...)
	if f.keep != (cmdline.Keep{}) {
		// It starts now, since many clients kill their servers, and nothing waits for it.
		go store.Keep(ctx, f.keep.Age, f.keep.Size, approval.Prune, func(err error) { a.out.Warnf("--keep cannot prune the store: %v", err) })
	}
	newHeader := func() recorder.Header {
		header := f.header(recorder.Proxied, server)
		header.Settings.Agent = recorder.ClientAgent
		f.hold.mark(&header.Settings)
		if listen.address == "" { // a listener's clients did not launch it
			header.ClientRun = store.ClientRun()
		}
		if whisper != nil {
			header.Settings.Whisper = proxyWhisper(*whisper)
		}
		return header
	}
	if listen.address != "" {
		return a.listen(ctx, listen, server.Launcher.(remote.Server), f.launchOptions(options), newHeader, newLock)
	}
	if server.Target.Kind == recorder.HTTP {
		client.UseOneThread()
	} else {
		stdio.KeepThreadSpare()
	}
	header := newHeader()
	var held *proxy.Lock
	if newLock != nil {
		held = newLock(header)
	}

	signals := make(chan os.Signal, 4)
	signal.Notify(signals, interrupt.Signals()...)
	interrupt.SurviveBrokenPipe() // a client may go at any time
	launching, stop := interrupt.Context(ctx)
	defer stop()
	end, err := session.Relay(launching, client, session.Options{
		Header: header, Lock: held, Record: f.record, Launcher: server.Launcher, MaxFrame: int(f.maxFrame),
		Stderr: stderr, Signals: signals, Hangup: proxy.Hangup(stdin), Orphaned: proxy.Orphaned(stdin), Grace: options.Grace,
	})
	if err != nil {
		// The client may never read our stderr, and may have let it fill up.
		time.AfterFunc(time.Second, func() {
			a.awaitLogin()
			os.Exit(exit.Fault)
		})
		return err
	}
	return &exit.Error{Status: end.Code}
}
