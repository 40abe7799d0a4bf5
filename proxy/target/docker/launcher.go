package docker

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/image"

	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// An Image is an image that the engine holds, pinned by its id.
type Image struct {
	Name string // as the operator gave it
	ID   string

	repoDigest *string
	volumes    []string // the paths that it declares with VOLUME
	fixture    bool
}

// Image looks an image up, and never pulls it.
func (e *Engine) Image(ctx context.Context, name string) (Image, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	found, err := e.api.ImageInspect(ctx, name)
	if errdefs.IsNotFound(err) {
		return Image{}, fmt.Errorf("the Docker engine has no image %q, and mcp-arcade never pulls one; build it, or `docker pull` it first", name)
	} else if err != nil {
		return Image{}, fmt.Errorf("cannot look up the image %q: %w", name, err)
	}
	return pin(name, found), nil
}

func pin(name string, found image.InspectResponse) Image {
	pinned := Image{Name: name, ID: found.ID}
	if len(found.RepoDigests) > 0 {
		pinned.repoDigest = &found.RepoDigests[0]
	}
	if found.Config != nil {
		pinned.volumes = slices.Sorted(maps.Keys(found.Config.Volumes))
	}
	return pinned
}

// A Launcher starts each target in a fresh container.
type Launcher struct {
	Engine  *Engine
	Image   Image
	Box     Box
	Command []string // replaces the image's CMD
	Env     []string // NAME=VALUE: all that goes in from the host
	// Warn hears, once each, of what weakens the box or its record without stopping the run.
	Warn func(string)

	mu       sync.Mutex
	launches map[string]int
	warned   sync.Map
	checked  sync.Once
}

// Launch creates a container, attaches to it and starts it. If it fails, it leaves none behind.
func (l *Launcher) Launch(ctx context.Context, spec target.Spec) (target.Target, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	name := l.nextName(spec)
	r, words := l.Box.configure(name)
	r.config.Image, r.config.Cmd = l.Image.ID, l.Command
	env := l.environment(spec)
	for _, variable := range slices.Sorted(maps.Keys(env)) {
		r.config.Env = append(r.config.Env, variable+"="+env[variable])
		words = append(words, "-e", variable) // a recording holds no values
	}
	for _, volume := range l.Image.volumes {
		if volume = path.Clean(volume); volume != sandboxPath && volume != tmpPath && !l.Box.bound(volume) {
			l.warn(fmt.Sprintf("the image declares a volume at %q: the server can write there, unwatched and without a size limit, until its container is removed", volume))
		}
	}
	l.checked.Do(func() { l.checkCgroups(ctx) })

	id, err := l.create(name, r)
	if err != nil {
		return nil, err
	}
	s := newServer(l.Engine, id, l.warn, recorder.Container{
		Image: l.Image.Name, ImageID: l.Image.ID, RepoDigest: l.Image.repoDigest, FixtureImage: l.Image.fixture,
		Name: name, ContainerID: &id, BindRequested: len(l.Box.binds) > 0,
		RunArgs: slices.Concat([]string{"docker", "run"}, words, []string{l.Image.ID}, l.Command),
	})
	if err := s.start(ctx); err != nil {
		l.discard(id, name)
		return nil, err
	}
	return s, nil
}

// checkCgroups covers a rootless engine without cgroups, which takes every limit and then drops it without a word.
func (l *Launcher) checkCgroups(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if info, err := l.Engine.api.Info(ctx); err == nil && info.CgroupDriver == "none" {
		l.warn("the Docker engine runs without cgroups, so the container has no limit on memory, processes or CPU; rootless Docker needs cgroup v2 and systemd for them")
	}
}

// create cannot be interrupted: the engine would make the container all the same, and nobody would know its id.
func (l *Launcher) create(name string, r request) (string, error) {
	ctx, cancel := uninterruptibleContext()
	defer cancel()
	created, err := l.Engine.api.ContainerCreate(ctx, &r.config, &r.host, nil, nil, name)
	// The engine discards other limits that it cannot enforce, with a warning, but refuses this one.
	if err != nil && strings.Contains(err.Error(), "NanoCPUs can not be set") {
		l.warn("the Docker engine cannot limit CPU time, so the container has no such limit; for rootless Docker, have systemd delegate the cpu controller")
		r.host.NanoCPUs = 0
		created, err = l.Engine.api.ContainerCreate(ctx, &r.config, &r.host, nil, nil, name)
	}
	if errdefs.IsNotFound(err) && strings.Contains(err.Error(), l.Image.ID) {
		return "", fmt.Errorf("the image %q (%s) was removed during the run", l.Image.Name, l.Image.ID)
	} else if err != nil {
		l.removeIfMade(name)
		return "", fmt.Errorf("cannot create the container: %w", err)
	}
	for _, warning := range created.Warnings {
		l.warn(fmt.Sprintf("the Docker engine says: %q", warning)) // such as a limit that its kernel cannot enforce
	}
	return created.ID, nil
}

// removeIfMade covers a create whose answer was lost. A namesake of another owner stays.
func (l *Launcher) removeIfMade(name string) {
	ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
	defer cancel()
	found, err := l.Engine.api.ContainerInspect(ctx, name)
	if err != nil || found.ContainerJSONBase == nil || found.Config == nil || found.Config.Labels[ownerLabel] != ownLabels(name)[ownerLabel] {
		return
	}
	l.discard(found.ID, name)
}

// discard removes the container of a launch that failed.
func (l *Launcher) discard(id, name string) {
	if err := l.Engine.remove(id, name); err != nil {
		l.warn(err.Error())
	}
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
