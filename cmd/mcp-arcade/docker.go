package main

import (
	"context"
	"errors"
	"os"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/proxy/target/docker"
)

func (a *app) dockerCommand() *ff.Command {
	return &ff.Command{
		Name:      "docker",
		Usage:     "mcp-arcade docker build-fixture|rm-fixture|leftovers",
		ShortHelp: "look after the Docker target's image and containers",
		LongHelp: `The engine is the one that DOCKER_HOST or the current Docker context names.

Example:
  mcp-arcade docker leftovers --remove`,
		Subcommands: []*ff.Command{a.buildFixtureCommand(), a.removeFixtureCommand(), a.leftoversCommand(), watchdogCommand()},
		Exec:        func(context.Context, []string) error { return errNoCommand },
	}
}

// watchdogCommand is hidden from the help.
func watchdogCommand() *ff.Command {
	return &ff.Command{Name: launch.WatchdogCommand, Usage: "mcp-arcade docker " + launch.WatchdogCommand, Exec: launch.Watchdog}
}

// withEngine makes the body of a command that takes no positionals.
func withEngine(run func(context.Context, *docker.Engine) error) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		if err := cmdline.WantArgs(args); err != nil {
			return err
		}
		engine, err := docker.Connect(ctx)
		if err != nil {
			return err
		}
		defer engine.Close()
		return run(ctx, engine)
	}
}

func (a *app) buildFixtureCommand() *ff.Command {
	flags := ff.NewFlagSet("build-fixture")
	binary := flags.StringLong("binary", "", "use this static Linux build of mcp-arcade (a `FILE`) instead of the running program")
	build := withEngine(func(ctx context.Context, engine *docker.Engine) error {
		image, err := engine.Fixture(ctx, version(), *binary)
		if err == nil {
			err = a.out.Printf("%s %s\n", image.Name, inert.Line(image.ID))
		}
		return err
	})
	return &ff.Command{
		Name:      "build-fixture",
		Usage:     "mcp-arcade docker build-fixture [--binary FILE]",
		ShortHelp: "build the lab server's image, and print its tag and id",
		LongHelp: `On Linux a bout does this by itself. Elsewhere, supply a Linux build once.

Example:
  CGO_ENABLED=0 GOOS=linux go build -o mcp-arcade-linux ./cmd/mcp-arcade
  mcp-arcade docker build-fixture --binary mcp-arcade-linux`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if _, err := os.Stat(*binary); err != nil && cmdline.IsSet(flags, "binary") {
				return exit.Usagef("--binary: %w", err)
			}
			return build(ctx, args)
		},
	}
}

func (a *app) removeFixtureCommand() *ff.Command {
	return &ff.Command{
		Name:      "rm-fixture",
		Usage:     "mcp-arcade docker rm-fixture",
		ShortHelp: "remove the lab server's images, of every version",
		LongHelp:  "Example:\n  mcp-arcade docker rm-fixture",
		Exec: withEngine(func(ctx context.Context, engine *docker.Engine) error {
			removed, err := engine.RemoveFixture(ctx)
			if err != nil {
				return err
			}
			outcome := "nothing to remove"
			if removed {
				outcome = "removed"
			}
			return a.out.Printf("%s\n", outcome)
		}),
	}
}

func (a *app) leftoversCommand() *ff.Command {
	flags := ff.NewFlagSet("leftovers")
	remove := flags.BoolLong("remove", "remove them too, with their sandboxes")
	return &ff.Command{
		Name:      "leftovers",
		Usage:     "mcp-arcade docker leftovers [--remove]",
		ShortHelp: "list the containers and volumes that runs left behind",
		LongHelp: `Containers of runs that are still going are left alone, as are all others.

Example:
  mcp-arcade docker leftovers --remove`,
		Flags: flags,
		Exec:  withEngine(func(ctx context.Context, engine *docker.Engine) error { return a.leftovers(ctx, engine, *remove) }),
	}
}

func (a *app) leftovers(ctx context.Context, engine *docker.Engine, remove bool) error {
	left, inUse, err := engine.Leftovers(ctx)
	if err != nil {
		return err
	}
	if inUse > 0 {
		a.out.Infof("not counting %d container(s) whose run may still be going", inUse)
	}
	if len(left) == 0 {
		return a.out.Printf("none\n")
	}
	var faults []error
	for _, leftover := range left {
		var err error
		if remove {
			err = engine.Remove(leftover)
		}
		if err == nil {
			err = a.out.Printf("%s\n", inert.Line(leftover.Name))
		}
		faults = append(faults, err)
	}
	if !remove {
		a.out.Infof("hint: add --remove to remove them")
	}
	return errors.Join(faults...)
}
