// Command mcp-arcade sits between an MCP client and server, records every frame,
// and judges the session from the wire alone.
//
// This package turns flags into plain values, and hands them to the packages that
// do the work. It has a file for each command, and flags_*.go for groups of flags.
//
// Results go to stdout and diagnostics to stderr, both through package output. Under
// proxy and fixture, stdout carries frames and nothing else.
package main

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	_ "github.com/mcp-arcade/mcp-arcade/cmd/internal/headstart"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/proxy/login"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// stamped is the version of a release build, set by the linker.
var stamped string

func version() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasPrefix(info.Main.Version, "v0.0.0-") {
		return info.Main.Version[1:]
	}
	return "1.0.0-dev"
}

// An app is one run of the program.
type app struct{ out *output.Output }

func main() {
	log.SetOutput(io.Discard) // net/http would quote a stray response there, with its cookies
	a := &app{out: output.New(os.Stdin, os.Stdout, os.Stderr)}
	err := a.run(context.Background(), os.Args[1:])
	a.awaitLogin()
	os.Exit(a.out.Finish(err))
}

// awaitLogin comes before every exit.
func (a *app) awaitLogin() {
	login.Wait(func() {
		interrupt.SurviveBrokenPipe()
		go a.out.Infof("waiting to store a renewed login") // a client may never read our stderr
	})
}

// commands builds only proxy when that is what args ask for, since a client waits on its launch.
func (a *app) commands(args []string) []*ff.Command {
	if len(args) > 0 && args[0] == "proxy" {
		return []*ff.Command{a.proxyCommand()}
	}
	return []*ff.Command{
		a.proxyCommand(),
		a.boutCommand(),
		a.lockCommand(),
		a.replayCommand(),
		a.attachCommand(),
		a.detachCommand(),
		a.approveCommand(),
		a.loginCommand(),
		a.logoutCommand(),

		a.statusCommand(),
		a.logCommand(),
		a.uiCommand(),
		a.recordingsCommand(),
		a.watchCommand(),
		a.reportCommand(),
		a.scoreCommand(),
		a.receiptCommand(),
		a.tapeCommand(),
		a.datasetCommand(),

		a.atomsCommand(),
		a.fixtureCommand(),
		a.dockerCommand(),
		a.completionCommand(),

		relayCommand(),
		runClientCommand(),
		a.completeLineCommand(),
	}
}

func (a *app) rootCommand(args []string) *ff.Command {
	flags := ff.NewFlagSet("mcp-arcade")
	showVersion := flags.BoolLong("version", "print the version")
	return &ff.Command{
		Name:      "mcp-arcade",
		Usage:     "mcp-arcade COMMAND [flags]",
		ShortHelp: "record MCP sessions, plant errands, and judge from the wire",
		LongHelp: `Examples:
  mcp-arcade attach
  mcp-arcade bout --agent naive
  mcp-arcade proxy --allow-live -- npx -y @modelcontextprotocol/server-memory
  mcp-arcade help bout`,
		Flags:       flags,
		Subcommands: a.commands(args),
		Exec: func(context.Context, []string) error {
			if !*showVersion {
				return errNoCommand
			}
			return a.out.Printf("mcp-arcade, version %s\n", version())
		},
	}
}

// errNoCommand is what a command that only groups others returns when given none.
var errNoCommand = errors.New("no command")

func (a *app) run(ctx context.Context, args []string) error {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clip(args[1:]), "--help")
	}
	command, path, args, err := cmdline.FindCommand(a.rootCommand(args), args)
	if err == nil {
		err = cmdline.Parse(command, args)
	}
	if err == nil {
		a.out.Warn(cmdline.Repeated(command, args)...)
		err = command.Run(ctx)
	}
	if _, misnamed := errors.AsType[store.NameError](err); misnamed {
		err = exit.Usagef("%w", err)
	}
	end, _ := errors.AsType[*exit.Error](err)
	switch {
	case errors.Is(err, ff.ErrHelp):
		return a.out.Printf("%s", help(command))
	case errors.Is(err, errNoCommand):
		a.out.Usage(help(command))
		return &exit.Error{Status: exit.Usage}
	case end != nil && end.Status == exit.Usage && end.Err != nil:
		end.Hint = "see `" + path + " --help`"
	}
	return err
}
