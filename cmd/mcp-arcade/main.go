// Command mcp-arcade sits between an MCP client and server, records every frame,
// and judges the session from the wire alone.
//
// Results go to stdout and diagnostics to stderr. Under proxy and fixture, stdout
// carries frames and nothing else. Packages return errors, and this one prints them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v4"
	"github.com/rs/zerolog"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/progress"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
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
type app struct {
	stdin, stdout, stderr *os.File
	log                   zerolog.Logger
	progress              *progress.Line    // on stderr, which the log shares
	piped                 map[string][]byte // inputs that cannot be read twice, by path
	redactor              *redact.Redactor  // nil without --redact
	atExit                []func()
}

func main() {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, progress: progress.New(os.Stderr)}
	a.log = newLogger(a.progress, a.mask)
	status := a.report(a.run(context.Background(), os.Args[1:]))
	for _, cleanUp := range a.atExit {
		cleanUp()
	}
	os.Exit(status)
}

// commands builds only proxy when that is what args ask for, since a client waits on its launch.
func (a *app) commands(args []string) []*ff.Command {
	if len(args) > 0 && args[0] == "proxy" {
		return []*ff.Command{a.proxyCommand()}
	}
	return []*ff.Command{
		a.proxyCommand(),
		a.boutCommand(),
		a.attachCommand(),
		a.detachCommand(),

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

		relayCommand(),
		keeperCommand(),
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
  mcp-arcade bout --agent naive
  mcp-arcade proxy --allow-live -- npx -y @modelcontextprotocol/server-memory
  mcp-arcade help bout`,
		Flags:       flags,
		Subcommands: a.commands(args),
		Exec: func(context.Context, []string) error {
			if !*showVersion {
				return errNoCommand
			}
			_, err := fmt.Fprintln(a.stdout, "mcp-arcade, version", version())
			return err
		},
	}
}

// errNoCommand is what a command that only groups others returns when given none.
var errNoCommand = errors.New("no command")

func (a *app) run(ctx context.Context, args []string) error {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clip(args[1:]), "--help")
	}
	command, path, args, err := findCommand(a.rootCommand(args), args)
	if err == nil {
		args, err = arrange(command, args)
	}
	if err == nil {
		if err = command.Parse(args); err != nil && !errors.Is(err, ff.ErrHelp) {
			err = usagef("%s", flagProblem(err))
		}
	}
	if err == nil {
		err = command.Run(ctx)
	}
	switch exit, _ := errors.AsType[*exitError](err); {
	case errors.Is(err, ff.ErrHelp):
		return writeHelp(a.stdout, command)
	case errors.Is(err, errNoCommand):
		_ = writeHelp(a.stderr, command)
		return &exitError{status: exitUsage}
	case exit != nil && exit.status == exitUsage && exit.err != nil:
		exit.hint = "see `" + path + " --help`"
	}
	return err
}
