// Package launch decides whether and how bout, lock and proxy start their server: the
// fixture, a command, a container or a URL, with its environment and its sandbox.
package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// FixtureSandbox is the fixture's sandbox, unless one is given.
const FixtureSandbox = ".arcade-sandbox"

var errURLAsCommand = exit.Usagef("a URL is no command; give it with --url")

// Options are what a command line says of the server.
type Options struct {
	Command []string
	Env     []string // NAME or NAME=VALUE

	Grace time.Duration // only the proxy has one

	Image             string
	DockerArgs, Binds []string

	Remote Remote

	// Only a bout has these.
	Kind     string // of recorder.Target
	Dir      string
	CleanEnv bool
	Replay   *Replay // the recording that is the server, if Kind says so

	AllowLive       bool
	Sandbox, Record string
	MaxFrame        int
	Version         string // of this program, which tags the fixture's image
}

// A Server is ready to be launched.
type Server struct {
	Target     recorder.Target
	Launcher   target.Launcher
	Live       bool // it is not the fixture
	HasSandbox bool
}

// ForProxy readies the server of a real client. If a container cannot be had, it tells the client why.
func ForProxy(ctx context.Context, out *output.Output, o Options, client io.ReadWriter) (Server, error) {
	switch {
	case o.Remote.given():
		server, err := atURL(o)
		if err != nil {
			proxy.Decline(client, err)
		}
		return server, err
	case o.Image != "":
		env, err := namedEnv(o.Env)
		if err != nil {
			return Server{}, err
		}
		server, err := inContainer(ctx, out, o, o.Command, env)
		if err != nil {
			proxy.Decline(client, err)
		}
		return server, err
	case o.wantsContainer() || len(o.Env) > 0:
		return Server{}, exit.Usagef("--image must name an image, and --docker-arg, --bind and --env need one")
	case len(o.Command) == 0:
		return Server{}, exit.Usagef("the server's command is missing; put it after --, or give --url")
	case startsWithURL(o.Command):
		return Server{}, errURLAsCommand
	case !o.AllowLive:
		return Server{}, needAllowLive(o.Command[0])
	}
	sandbox, err := PrepareSandbox(o.Sandbox, o.Record)
	if err != nil {
		return Server{}, err
	}
	return Server{
		Target:   recorder.Target{Kind: recorder.Stdio, Command: o.Command},
		Launcher: target.Prepare(target.Command{Argv: o.Command, Inherit: os.Environ(), Sandbox: sandbox, Grace: o.Grace}),
		Live:     true, HasSandbox: sandbox != "",
	}, nil
}

// ForBout readies the server of a bout, whose command may be one quoted string.
func ForBout(ctx context.Context, out *output.Output, o Options) (Server, error) {
	argv, err := cmdline.CommandWords("--cmd", o.Command)
	if err != nil {
		return Server{}, err
	}
	env, err := namedEnv(o.Env)
	if err != nil {
		return Server{}, err
	}
	if o.Image == "" && runsContainer(argv) {
		out.Warn("a container that the command runs is neither locked down, watched nor removed; give its image to --image instead (in a bout, with --target docker)")
	}
	switch {
	case o.Kind == recorder.Replay:
		return fromRecording(o)
	case o.Kind == recorder.HTTP:
		return atURL(o)
	case o.Remote.given():
		return Server{}, exit.Usagef("--url, --url-env, --header and --header-env need --target http")
	case startsWithURL(argv):
		return Server{}, exit.Usagef("a URL is no command; give it with --target http --url")
	case o.Kind == recorder.Docker && o.Dir != "":
		return Server{}, exit.Usagef("--cwd is a folder of this machine; for a container use --docker-arg=--workdir=DIR")
	case o.Kind == recorder.Docker:
		server, err := inContainer(ctx, out, o, argv, env)
		server.Launcher = removingLauncher{server.Launcher, out}
		return server, err
	case o.wantsContainer():
		return Server{}, exit.Usagef("--image, --docker-arg and --bind need --target docker")
	}
	return onThisMachine(o, argv, env)
}

// ForCheck readies the server that lock or replay --check asks, whose kind follows from the flags.
func ForCheck(ctx context.Context, out *output.Output, o Options) (Server, error) {
	switch {
	case o.Remote.given():
		o.Kind = recorder.HTTP
	case o.Image != "":
		o.Kind = recorder.Docker
	case o.wantsContainer():
		return Server{}, exit.Usagef("--docker-arg and --bind need --image")
	case len(o.Command) == 0:
		return Server{}, exit.Usagef("the server's command is missing; put it after --, or give --url or --image")
	case startsWithURL(o.Command):
		return Server{}, errURLAsCommand
	default:
		o.Kind = recorder.Stdio
	}
	return ForBout(ctx, out, o)
}

// onThisMachine readies a bout's fixture or command. env holds NAME=VALUE pairs.
func onThisMachine(o Options, argv, env []string) (Server, error) {
	live, sandbox := o.Kind != recorder.Fixture, o.Sandbox
	recorded := recorder.Target{Kind: o.Kind, Command: argv}
	switch {
	case !live && len(argv) > 0:
		return Server{}, errors.New("the fixture takes no --cmd; add --target stdio --allow-live to test that command")
	case live && len(argv) == 0:
		return Server{}, errors.New("--target stdio needs the server's command; add --cmd and --allow-live")
	case live && !o.AllowLive:
		return Server{}, needAllowLive(argv[0])
	case !live:
		self, err := os.Executable()
		if err != nil {
			return Server{}, fmt.Errorf("cannot find this program's own file, to start the fixture: %w", err)
		}
		recorded.Command, argv = []string{"mcp-arcade", "fixture"}, []string{self, "fixture"}
		sandbox = cmp.Or(sandbox, FixtureSandbox)
	}
	if o.Dir != "" {
		if info, err := os.Stat(o.Dir); err != nil || !info.IsDir() {
			return Server{}, exit.Usagef("--cwd %s is not a folder", o.Dir)
		}
		recorded.Cwd = &o.Dir
	}
	sandbox, err := PrepareSandbox(sandbox, o.Record)
	if err != nil {
		return Server{}, err
	}
	command := target.Command{Argv: argv, Inherit: inherited(os.Environ(), live, o.CleanEnv), Env: env, Dir: o.Dir, Sandbox: sandbox}
	server := Server{Target: recorded, Launcher: command, Live: live, HasSandbox: sandbox != ""}
	if !live {
		server.Launcher = target.Lab{Command: command}
	}
	return server, nil
}

func needAllowLive(what string) error {
	return fmt.Errorf("not starting %q: add --allow-live to start a server other than the fixture", what)
}
