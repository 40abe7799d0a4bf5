package docker

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
)

const (
	sandboxPath  = "/sandbox"
	tmpPath      = "/tmp"
	tmpfsOptions = "size=64m,mode=1777"
	// tmpOptions let a one-file program run what it unpacks.
	tmpOptions = tmpfsOptions + ",exec"

	// The sandbox, as --mount spells it.
	sandboxMount    = "type=volume,dst=" + sandboxPath
	sandboxInMemory = `,volume-nocopy,volume-opt=type=tmpfs,volume-opt=device=tmpfs,"volume-opt=o=` + tmpfsOptions + `"`
)

// A Box is the confinement of a container: the defaults, and the operator's changes to them.
type Box struct {
	settings []setting
	binds    []mount.Mount
}

// NewBox checks the values of --docker-arg and --bind. It contacts no engine.
func NewBox(dockerArgs, binds []string) (Box, error) {
	defaults := []string{"--network=none", "--read-only", "--memory=256m", "--pids-limit=128", "--cpus=1"}
	settings, err := parseFlags(slices.Concat(defaults, dockerArgs))
	if err != nil {
		return Box{}, err
	}
	// Left alone, the engine allows as much swap again as memory.
	if _, chosen := lookUp(settings, "--memory-swap"); !chosen {
		memory, _ := lookUp(settings, "--memory")
		swap, err := parseFlags([]string{"--memory-swap", memory})
		if err != nil {
			return Box{}, err
		}
		settings = append(settings, swap...)
	}
	b := Box{settings: settings}
	for _, text := range binds {
		bind, err := parseBind(text)
		if err == nil && b.bound(bind.Target) {
			err = fmt.Errorf("%s is bound twice", bind.Target)
		}
		if err != nil {
			return Box{}, fmt.Errorf("--bind %q: %w", text, err)
		}
		b.binds = append(b.binds, bind)
	}
	return b, nil
}

func lookUp(settings []setting, name string) (string, bool) {
	for _, s := range settings {
		if s.name == name {
			return s.value, true
		}
	}
	return "", false
}

// parseBind reads from the right, since SRC may hold a drive letter. SRC is
// always a path, never the name of a volume.
func parseBind(text string) (mount.Mount, error) {
	text, readOnly := strings.CutSuffix(text, ":ro")
	if !readOnly {
		text = strings.TrimSuffix(text, ":rw")
	}
	colon := strings.LastIndexByte(text, ':')
	destination := path.Clean(text[colon+1:])
	if colon <= 0 || !path.IsAbs(destination) || destination == "/" {
		return mount.Mount{}, errors.New("want SRC:DST or SRC:DST:ro, where DST is an absolute path below /")
	}
	source, err := text[:colon], error(nil)
	if !path.IsAbs(source) {
		source, err = filepath.Abs(source)
	}
	return mount.Mount{Type: mount.TypeBind, Source: source, Target: destination, ReadOnly: readOnly}, err
}

func (b Box) bound(destination string) bool {
	return slices.ContainsFunc(b.binds, func(m mount.Mount) bool { return m.Target == destination })
}

// configure returns the request for one container, and the `docker run` flags that mean the same.
func (b Box) configure(name string) (request, []string) {
	labels := ownLabels(name)
	r := request{
		config: container.Config{
			// Without StdinOnce, a half-close would cut stdout and never reach the server.
			OpenStdin: true, StdinOnce: true,
			AttachStdin: true, AttachStdout: true, AttachStderr: true,
			Labels:      maps.Clone(labels),
			Healthcheck: &container.HealthConfig{Test: []string{"NONE"}},
		},
		host: container.HostConfig{
			CapDrop:     []string{"ALL"},
			SecurityOpt: []string{"no-new-privileges"},
			LogConfig:   container.LogConfig{Type: "none"}, // or every frame lands in the engine's logs
			Mounts:      slices.Clone(b.binds),
		},
	}
	words := []string{
		"-i", "--name", name, "--pull", "never", "--log-driver", "none", "--no-healthcheck",
		"--cap-drop", "ALL", "--security-opt", "no-new-privileges",
	}
	for _, s := range b.settings {
		_ = s.apply(&r, s.value) // parseFlags has tried it
		words = append(words, s.words()...)
	}
	if !b.bound(tmpPath) {
		r.host.Tmpfs = map[string]string{tmpPath: tmpOptions}
		words = append(words, "--tmpfs", tmpPath+":"+tmpOptions)
	}
	if !b.bound(sandboxPath) {
		// The archive endpoint shows a tmpfs mount as empty, but it sees into a volume that is one.
		r.host.Mounts = append(r.host.Mounts, mount.Mount{
			Type: mount.TypeVolume, Target: sandboxPath,
			VolumeOptions: &mount.VolumeOptions{NoCopy: true, Labels: labels, DriverConfig: &mount.Driver{
				Name:    "local",
				Options: map[string]string{"type": "tmpfs", "device": "tmpfs", "o": tmpfsOptions},
			}},
		})
		words = append(words, "--mount", sandboxMount+sandboxInMemory)
	}
	for _, bind := range b.binds {
		word := bind.Source + ":" + bind.Target
		if bind.ReadOnly {
			word += ":ro"
		}
		words = append(words, "-v", word)
	}
	return r, words
}
