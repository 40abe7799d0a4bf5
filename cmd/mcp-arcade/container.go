package main

import (
	"context"
	"errors"
	"os"
	"os/signal"

	"github.com/peterbourgon/ff/v4"
	"github.com/rs/zerolog"

	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/proxy/target/docker"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// containerFlags put the target of bout or proxy in a container.
type containerFlags struct {
	flags             *ff.FlagSet
	image             *string
	dockerArgs, binds *[]string
}

func addContainerFlags(flags *ff.FlagSet) *containerFlags {
	return &containerFlags{
		flags:      flags,
		image:      flags.StringLong("image", "", "run the server in a locked-down container of this `IMAGE`, which is never pulled"),
		dockerArgs: flags.StringListLong("docker-arg", "a `FLAG` of docker run, such as --memory=1g; repeats"),
		binds:      flags.StringListLong("bind", "mount a host path in the container, as `SRC:DST[:ro]`; repeats"),
	}
}

// given reports whether any of them is on the command line. An empty --image
// counts: an unset shell variable must not run the command outside its box.
func (f *containerFlags) given() bool {
	return isSet(f.flags, "image") || len(*f.dockerArgs)+len(*f.binds) > 0
}

// containerVenue checks the flags, and only then finds the engine and pins the image.
// Without --image the target is the fixture. env holds NAME=VALUE pairs.
func (a *app) containerVenue(ctx context.Context, f *containerFlags, session *sessionFlags, argv, env []string) (venue, error) {
	v := venue{
		Target: recorder.Target{Kind: recorder.Docker, Command: argv, DockerArgs: *f.dockerArgs, Binds: *f.binds},
		live:   *f.image != "", sandbox: true,
	}
	box, err := docker.NewBox(*f.dockerArgs, *f.binds)
	switch {
	case err != nil:
		return v, err
	case !v.live && isSet(f.flags, "image"):
		return v, usagef("--image names no image")
	case !v.live && len(argv) > 0:
		return v, errors.New("the fixture image takes no --cmd; add --image and --allow-live to run that command")
	case v.live && !*session.allowLive:
		return v, needAllowLive(*f.image)
	case f.given() && !*session.allowLive:
		return v, errors.New("--bind and --docker-arg open up the container; add --allow-live")
	case *session.sandbox != "":
		a.log.Warn().Msg("--sandbox does nothing for a container, whose sandbox is /sandbox; to watch a host folder, use --bind DIR:/sandbox")
	}

	launcher := &docker.Launcher{Box: box, Command: argv, Env: env, Warn: func(text string) { a.log.Warn().Msg(text) }}
	ctx, stop := interruptible(ctx)
	defer stop()
	if launcher.Engine, err = docker.Connect(ctx); err != nil {
		return v, err
	}
	if v.launcher = launcher; v.live {
		v.Image = f.image
		launcher.Image, err = launcher.Engine.Image(ctx, *f.image)
	} else {
		launcher.Image, err = launcher.Engine.Fixture(ctx, version(), "")
	}
	return v, err
}

// A tidyLauncher survives a second Ctrl-C while it has a container, which would
// otherwise end the program before the removal. A third does end it.
type tidyLauncher struct {
	target.Launcher
	log zerolog.Logger
}

func (l tidyLauncher) Launch(ctx context.Context, spec target.Spec) (target.Target, error) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, stopSignals()...)
	held, release := context.WithCancel(context.Background())
	go func() {
		for range 2 {
			select {
			case <-signals:
			case <-held.Done():
			}
		}
		if signal.Stop(signals); held.Err() == nil {
			l.log.Info().Msg("removing the container; interrupt once more to leave it for `mcp-arcade docker leftovers`")
		}
	}()
	running, err := l.Launcher.Launch(ctx, spec)
	if err != nil {
		release()
		return nil, err
	}
	return tidyTarget{running, l.log, release}, nil
}

type tidyTarget struct {
	target.Target
	log     zerolog.Logger
	release func()
}

// Close says at once what went wrong, since the atom records only its first fault.
func (t tidyTarget) Close() (*recorder.Container, error) {
	defer t.release()
	container, err := t.Target.Close()
	if err != nil {
		t.log.Warn().Msg(err.Error())
	}
	return container, err
}
