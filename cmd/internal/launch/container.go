package launch

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/proxy/target/docker"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func (o Options) wantsContainer() bool { return o.Image != "" || len(o.DockerArgs)+len(o.Binds) > 0 }

// inContainer checks the options, and only then finds the engine and pins the image.
// Without an image the server is the fixture. env holds NAME=VALUE pairs.
func inContainer(ctx context.Context, out *output.Output, o Options, argv, env []string) (Server, error) {
	live := o.Image != ""
	box, err := docker.NewBox(o.DockerArgs, o.Binds)
	switch {
	case err != nil:
		return Server{}, err
	case !live && len(argv) > 0:
		return Server{}, errors.New("the fixture image takes no --cmd; add --image and --allow-live to run that command")
	case live && !o.AllowLive:
		return Server{}, needAllowLive(o.Image)
	case o.wantsContainer() && !o.AllowLive:
		return Server{}, errors.New("--bind and --docker-arg open up the container; add --allow-live")
	case o.Sandbox != "":
		out.Warn("--sandbox does nothing for a container, whose sandbox is /sandbox; to watch a host folder, use --bind DIR:/sandbox")
	}

	ctx, stop := interrupt.Context(ctx)
	defer stop()
	engine, err := docker.Connect(ctx)
	if err != nil {
		return Server{}, err
	}
	launcher := &docker.Launcher{Engine: engine, Box: box, Command: argv, Env: env, Warn: func(text string) { out.Warn(text) }}
	recorded := recorder.Target{Kind: recorder.Docker, Command: argv, DockerArgs: o.DockerArgs, Binds: o.Binds}
	if live {
		recorded.Image = &o.Image
		launcher.Image, err = engine.Image(ctx, o.Image)
	} else {
		launcher.Image, err = engine.Fixture(ctx, o.Version, "")
	}
	if err != nil {
		return Server{}, err
	}
	if launcher.Journal, err = startWatchdog(); err != nil {
		out.Warnf("cannot start the watchdog: %v; if this run is killed, use `mcp-arcade docker leftovers --remove`", err)
	}
	return Server{Target: recorded, Launcher: launcher, Live: live, HasSandbox: true}, nil
}

// runsContainer tells `docker run`, also behind sudo or with flags between the two words.
func runsContainer(argv []string) bool {
	engine := slices.IndexFunc(argv, func(word string) bool {
		name := strings.TrimSuffix(filepath.Base(word), ".exe")
		return name == "docker" || name == "podman"
	})
	return engine >= 0 && slices.Contains(argv[engine:], "run")
}

// A removingLauncher survives a second Ctrl-C while it has a container, which would
// otherwise end the program before the removal. A third leaves that to the watchdog.
type removingLauncher struct {
	target.Launcher
	out *output.Output
}

func (l removingLauncher) Launch(ctx context.Context, spec target.Spec) (target.Target, error) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, interrupt.Signals()...)
	held, release := context.WithCancel(context.Background())
	go func() {
		for range 2 {
			select {
			case <-signals:
			case <-held.Done():
			}
		}
		signal.Stop(signals)
		if held.Err() == nil {
			l.out.Infof("removing the container; interrupt once more to have that done in the background")
		}
	}()
	running, err := l.Launcher.Launch(ctx, spec)
	if err != nil {
		release()
		return nil, err
	}
	return removingTarget{running, l.out, release}, nil
}

type removingTarget struct {
	target.Target
	out     *output.Output
	release func()
}

// Close says at once what went wrong, since the atom records only its first fault.
func (t removingTarget) Close() (*recorder.Container, error) {
	defer t.release()
	container, err := t.Target.Close()
	if err != nil {
		t.out.Warn(err.Error())
	}
	return container, err
}
