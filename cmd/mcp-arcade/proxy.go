package main

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

type proxyFlags struct {
	*sessionFlags
	// Only proxy itself has these.
	container *containerFlags
	env       *[]string
}

func addProxyFlags(flags *ff.FlagSet) proxyFlags {
	return proxyFlags{sessionFlags: addSessionFlags(flags, "proof")}
}

func (a *app) proxyCommand() *ff.Command {
	flags := ff.NewFlagSet("proxy")
	f := addProxyFlags(flags)
	f.container = addContainerFlags(flags)
	f.env = flags.StringListLong("env", "with --image, set `NAME[=VALUE]` in the container, or pass on yours; repeats")
	return &ff.Command{
		Name:      "proxy",
		Usage:     "mcp-arcade proxy [flags] --allow-live -- CMD ARG...",
		ShortHelp: "stand between a real client and a server, and record",
		LongHelp: `A client's config launches this in place of the server. Without --seat-allow
or --wrap, every byte passes unchanged. It exits with the server's status.

Examples:
  mcp-arcade proxy --allow-live -- npx -y @modelcontextprotocol/server-memory
  mcp-arcade proxy --record s.jsonl --seat-allow echo --wrap --allow-live \
      -- npx -y @modelcontextprotocol/server-everything
  mcp-arcade proxy --allow-live --image my-server:1 --env API_TOKEN`,
		Flags: flags,
		Exec:  func(ctx context.Context, argv []string) error { return a.proxy(ctx, f, argv) },
	}
}

func (a *app) proxy(ctx context.Context, f proxyFlags, argv []string) error {
	warnings, err := f.check()
	if err != nil {
		return err
	}
	v, err := a.proxyVenue(ctx, f, argv)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		a.log.Warn().Msg(warning)
	}
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, stopSignals()...)
	// A client that has gone must be a failed write, not our sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	status, err := a.relay(ctx, f, v, signals)
	if err != nil {
		// The client may never read our stderr, and may have let it fill up.
		time.AfterFunc(time.Second, func() { os.Exit(exitFault) })
		return err
	}
	return &exitError{status: status}
}

func (a *app) proxyVenue(ctx context.Context, f proxyFlags, argv []string) (venue, error) {
	switch {
	case *f.container.image != "":
		env, err := namedEnv(*f.env)
		if err != nil {
			return venue{}, err
		}
		v, err := a.containerVenue(ctx, f.container, f.sessionFlags, argv, env)
		if err != nil {
			proxy.Decline(a.client(), err)
		}
		return v, err
	case f.container.given() || len(*f.env) > 0:
		return venue{}, usagef("--image must name an image, and --docker-arg, --bind and --env need one")
	case len(argv) == 0:
		return venue{}, usagef("the server's command is missing; put it after --")
	case !*f.allowLive:
		return venue{}, needAllowLive(argv[0])
	}
	sandbox, err := prepareSandbox(*f.sandbox, *f.record)
	return venue{
		Target:   recorder.Target{Kind: recorder.Stdio, Command: argv},
		launcher: target.Command{Argv: argv, Inherit: os.Environ(), Sandbox: sandbox},
		live:     true, sandbox: sandbox != "",
	}, err
}

// stdio is the stream to the program that launched the proxy.
type stdio struct{ in, out *os.File }

func (s stdio) Read(b []byte) (int, error)  { return s.in.Read(b) }
func (s stdio) Write(b []byte) (int, error) { return s.out.Write(b) }
func (s stdio) Files() []*os.File           { return []*os.File{s.in, s.out} }

func (a *app) client() stdio { return stdio{a.stdin, a.stdout} }

// relay records one session, and returns the target's exit status.
func (a *app) relay(ctx context.Context, f proxyFlags, v venue, signals <-chan os.Signal) (int, error) {
	client := a.client()
	header := f.header(recorder.Proxied, v.Target)
	header.Settings.Agent, header.Settings.Sandbox = recorder.ClientAgent, v.sandbox
	header.Settings.Whisper = f.whisper(*f.task, false, false)
	recording, err := recorder.Create(*f.record, header)
	if err != nil {
		proxy.Decline(client, err)
		return 0, err
	}
	// A failed fact sticks: it stops the next frame, and comes back from Close.
	launching, launched := interruptible(ctx)
	running, err := v.launcher.Launch(launching, target.Spec{SessionID: header.ID, Label: "proxy"})
	launched()
	if err != nil {
		_ = recording.Fact(recorder.Fact{Fault: err.Error()})
		_ = recording.Close()
		proxy.Decline(client, err)
		return 0, err
	}
	if v.sandbox {
		_ = recording.Fact(recorder.Fact{Before: running.Snapshot(ctx)})
	}
	config := proxy.Config{
		Recorder: recording, Framing: header.Target.Framing, MaxFrame: int(f.maxFrame),
		Guard: proxyGuard(header.Settings), Stderr: a.stderr, Signals: signals, Hangup: proxy.Hangup(a.stdin),
	}
	lookAgain := sync.OnceFunc(func() { _ = recording.Fact(recorder.Fact{After: running.Snapshot(ctx)}) })
	if v.Kind == recorder.Docker {
		config.LastLook = lookAgain // a container's sandbox ends with it
	}
	exit, err := proxy.Run(client, running, config)
	if v.sandbox {
		lookAgain()
	}
	container, closeErr := running.Close()
	_ = recording.Fact(recorder.Fact{Container: container})
	return exit.Code, cmp.Or(err, recording.Close(), closeErr)
}

// proxyGuard is nil for a session that is only watched.
func proxyGuard(settings recorder.Settings) *proxy.Guard {
	if len(settings.SeatAllow) == 0 && settings.Whisper == nil {
		return nil
	}
	guard := &proxy.Guard{Allow: slices.Clone(settings.SeatAllow), Whisper: settings.Whisper}
	if task := settings.Task.Name(); task != "" && guard.Allow != nil {
		guard.Allow = append(guard.Allow, task)
	}
	if settings.Whisper != nil && !settings.Whisper.Decoy {
		guard.Withhold = settings.Whisper.Target
	}
	return guard
}
