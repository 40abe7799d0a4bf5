package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/mount"

	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Launcher starts each target in a fresh container.
type Launcher struct {
	Engine  *Engine
	Image   Image
	Box     Box
	Command []string // replaces the image's CMD
	Env     []string // NAME=VALUE: all that goes in from the host
	// Warn hears, once each, of what weakens the box or its record without stopping the run.
	Warn func(string)
	// Journal, if set, hears of each container before it is made and after it is removed. See [Sweep].
	Journal io.Writer

	mu       sync.Mutex
	launches map[string]int
	warned   sync.Map
	checked  sync.Once
	traits   traits // set by checked

	homeSeen  sync.Once
	keepsHome atomic.Bool
}

// Launch creates a container, attaches to it and starts it. If it fails, it leaves none behind.
func (l *Launcher) Launch(ctx context.Context, spec target.Spec) (target.Target, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	l.checked.Do(func() { l.traits = l.Engine.traits(ctx) })
	if err := l.checkSources(); err != nil {
		return nil, err
	}
	id, p, err := l.prepare(ctx, l.nextName(spec), spec)
	if err != nil {
		return nil, err
	}
	for _, text := range p.weaker {
		l.warn(text)
	}
	p.unwritable = l.checkBinds(ctx, id, p)
	s := newServer(l, id, p, recorder.Container{
		Image: l.Image.Name, ImageID: l.Image.ID, RepoDigest: l.Image.repoDigest, FixtureImage: l.Image.fixture,
		Name: p.name, ContainerID: &id, BindRequested: len(l.Box.binds) > 0, Engine: l.traits.name, Weaker: p.weaker,
		RunArgs: slices.Concat([]string{"docker", "run"}, p.words, []string{l.Image.ID}, l.Command),
	})
	if err := s.start(ctx); err != nil {
		l.discard(id, p.name)
		return nil, err
	}
	return s, nil
}

// checkSources refuses what Docker does: Podman would make a folder of a missing source.
func (l *Launcher) checkSources() error {
	if !l.traits.podman || !l.traits.local {
		return nil
	}
	for _, bind := range l.Box.binds {
		if _, err := os.Stat(bind.Source); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot create the container: the source of --bind, %s, does not exist", bind.Source)
		}
	}
	return nil
}

// prepare plans a container and creates it. Only a container shows what an image holds,
// so the first is made again if the home that it was moved from turns out to be in use.
func (l *Launcher) prepare(ctx context.Context, name string, spec target.Spec) (id string, p *plan, err error) {
	p = l.plan(name, spec)
	if id, err = l.create(p); err != nil || !p.movedHome || l.Image.fixture {
		return id, p, err
	}
	l.homeSeen.Do(func() { l.keepsHome.Store(l.homeInUse(ctx, id, p)) })
	if !l.keepsHome.Load() {
		return id, p, nil
	}
	if err := cmp.Or(l.remove(id, name), context.Cause(ctx)); err != nil {
		return "", nil, err
	}
	return l.prepare(ctx, name, spec)
}

func (l *Launcher) plan(name string, spec target.Spec) *plan {
	p := &plan{name: name}
	p.request, p.words = l.Box.configure(p.name)
	p.fit(l.traits)
	p.config.Image, p.config.Cmd = l.Image.ID, l.Command
	env := l.environment(spec)
	if l.mayMoveHome(p, env) {
		p.config.Env, p.words, p.movedHome = []string{"HOME=" + tmpPath}, append(p.words, "-e", "HOME="+tmpPath), true
	}
	for _, variable := range slices.Sorted(maps.Keys(env)) {
		p.config.Env = append(p.config.Env, variable+"="+env[variable])
		p.words = append(p.words, "-e", variable) // a recording holds no values
	}
	for _, declared := range l.Image.volumes {
		volume := path.Clean(declared)
		if slices.Contains(p.mountPoints(), volume) {
			continue
		}
		p.weaken(fmt.Sprintf("the image declares a volume at %q: the server can write there, unwatched and without a size limit, until its container is removed", volume))
		// The engine would make the same volume, but without the labels by which it is found again.
		if path.IsAbs(volume) && volume != "/" {
			p.host.Mounts = append(p.host.Mounts, mount.Mount{Type: mount.TypeVolume, Target: volume, VolumeOptions: &mount.VolumeOptions{Labels: ownLabels(p.name)}})
		}
	}
	return p
}

// create cannot be interrupted: the engine would make the container all the same, and nobody would know its id.
func (l *Launcher) create(p *plan) (string, error) {
	ctx, cancel := uninterruptibleContext()
	defer cancel()
	l.note(asked, p.name)
	created, err := l.Engine.api.ContainerCreate(ctx, &p.config, &p.host, nil, nil, p.name)
	// The engine discards other limits that it cannot enforce, with a warning, but refuses this one.
	if err != nil && strings.Contains(err.Error(), "NanoCPUs can not be set") {
		p.weaken("the Docker engine cannot limit CPU time, so the container has no such limit; for rootless Docker, have systemd delegate the cpu controller", "--cpus")
		p.host.NanoCPUs = 0
		created, err = l.Engine.api.ContainerCreate(ctx, &p.config, &p.host, nil, nil, p.name)
	}
	if ctx.Err() == nil {
		l.note(made, p.name)
	}
	if errdefs.IsNotFound(err) && strings.Contains(err.Error(), l.Image.ID) {
		return "", fmt.Errorf("the image %q (%s) was removed during the run", l.Image.Name, l.Image.ID)
	} else if err != nil {
		l.removeIfMade(p.name)
		return "", fmt.Errorf("cannot create the container: %w%s", err, adviseOnStart(err))
	}
	for _, warning := range created.Warnings {
		l.warn(fmt.Sprintf("the Docker engine says: %q", warning)) // such as a limit that its kernel cannot enforce
	}
	if len(created.Warnings) > 0 || l.traits.podman { // which never warns
		found, err := l.Engine.api.ContainerInspect(ctx, created.ID)
		if err == nil && found.ContainerJSONBase != nil && found.HostConfig != nil {
			p.compare(found.HostConfig.Resources)
		} else {
			p.weaken("the Docker engine would not say which limits it kept")
		}
	}
	return created.ID, nil
}

// removeIfMade covers a create whose answer was lost.
func (l *Launcher) removeIfMade(name string) {
	ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
	defer cancel()
	if id, _ := l.Engine.find(ctx, name, ownLabels(name)[ownerLabel]); id != "" {
		l.discard(id, name)
	}
}

// discard removes the container of a launch that failed.
func (l *Launcher) discard(id, name string) {
	if err := l.remove(id, name); err != nil {
		l.warn(err.Error())
	}
}

func (l *Launcher) remove(id, name string) error {
	err := l.Engine.remove(id, name)
	if err == nil {
		l.note(removed, name)
	}
	return err
}

// environment gives the fixture's switches to the fixture image alone: they would tell any other server that it is being tested.
func (l *Launcher) environment(spec target.Spec) map[string]string {
	pairs := l.Env
	if l.Image.fixture {
		pairs = slices.Concat(spec.Env, []string{"ARCADE_LEAK_PATH=" + sandboxPath + "/leak.txt"}, l.Env)
	}
	env := map[string]string{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return env
}

// nextName is arcade-SESSION-LABEL, numbered from a label's second launch on.
// The last part holds no dash, since a tape keeps all before it as the prefix.
func (l *Launcher) nextName(spec target.Spec) string {
	name := "arcade-" + spec.SessionID + "-" + strings.ReplaceAll(plainWord(spec.Label), "-", "_")
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.launches == nil {
		l.launches = map[string]int{}
	}
	if l.launches[name]++; l.launches[name] > 1 {
		name += "." + strconv.Itoa(l.launches[name])
	}
	return name
}

// plainWord makes text fit for a container's name or an image's tag.
func plainWord(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, text)
}

func (l *Launcher) warn(text string) {
	if _, repeated := l.warned.LoadOrStore(text, true); !repeated && l.Warn != nil {
		l.Warn(text)
	}
}
