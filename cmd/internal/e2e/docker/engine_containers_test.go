//go:build linux

package docker_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
)

// A mounted folder is a folder of the test's that stands for a path in the container.
type mounted struct {
	dir                    string
	inMemory               bool // wiped when the container exits
	readOnly, noExec, bind bool
	hidden                 bool // a tmpfs mount, which the archive endpoint shows as empty
}

func (e *simulated) create(w http.ResponseWriter, r *http.Request) {
	var body container.CreateRequest
	strict := json.NewDecoder(r.Body)
	strict.DisallowUnknownFields()
	if err := strict.Decode(&body); err != nil || body.Config == nil || r.Header.Get("Content-Type") != "application/json" {
		e.forbid(w, "a malformed create: %v", err)
		return
	}
	p := &process{
		engine: e, id: newID(), name: r.URL.Query().Get("name"), created: time.Now(), exited: make(chan struct{}),
		config: *body.Config, host: *cmp.Or(body.HostConfig, &container.HostConfig{}), mounts: map[string]mounted{},
	}
	p.layer = p.folder()
	e.mu.Lock()
	defer e.mu.Unlock()
	if p.image = e.findImage(p.config.Image); p.image == nil {
		refuse(w, 404, "No such image: %s", p.config.Image)
		return
	}
	if e.findContainer(p.name) != nil {
		refuse(w, 409, "Conflict. The container name %q is already in use", "/"+p.name)
		return
	}
	p.inherit()
	p.losesOOM, p.system, p.podman = e.losesOOM, e.system, e.podman
	warnings := slices.Concat([]string{}, e.warnings, p.discardLimits())
	if e.podman {
		warnings = nil
	}
	volumes, err := p.mountAll()
	if err = cmp.Or(err, p.validate()); err != nil {
		refuse(w, 400, "%v", err)
		return
	}
	for _, labels := range volumes {
		e.volumes[newID()] = &volume{labels, p.id}
	}
	e.containers[p.id] = p
	reply(w, 201, container.CreateResponse{ID: p.id, Warnings: warnings})
}

func (p *process) inherit() {
	from := p.image.config
	p.config.Env = slices.Concat(from.Env, p.config.Env)
	p.config.User = cmp.Or(p.config.User, from.User)
	labels := maps.Clone(from.Labels)
	maps.Copy(labels, p.config.Labels)
	p.config.Labels = labels
	if len(p.config.Entrypoint) == 0 {
		p.config.Entrypoint = from.Entrypoint
		if len(p.config.Cmd) == 0 {
			p.config.Cmd = from.Cmd
		}
	} else if slices.Equal(p.config.Entrypoint, []string{""}) {
		p.config.Entrypoint = nil
	}
}

// discardLimits returns Docker's warnings. Without cgroups it takes every limit, and applies none.
func (p *process) discardLimits() (warnings []string) {
	if p.system.CgroupDriver == "none" {
		return nil
	}
	if !p.system.MemoryLimit {
		p.host.Memory, p.host.MemorySwap = 0, -1
		warnings = append(warnings, "no memory limit capabilities. Limitation discarded.")
	} else if !p.system.SwapLimit {
		p.host.MemorySwap = -1
		warnings = append(warnings, "no swap limit capabilities. Memory limited without swap.")
	}
	if !p.system.PidsLimit {
		p.host.PidsLimit = nil
		warnings = append(warnings, "PIDs limit discarded.")
	}
	return warnings
}

func (p *process) validate() error {
	switch h := p.host; {
	case !regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.-]+$`).MatchString(p.name):
		return fmt.Errorf("invalid container name (%s)", p.name)
	case len(p.config.Entrypoint)+len(p.config.Cmd) == 0:
		return fmt.Errorf("no command specified")
	case h.Memory != 0 && h.Memory < 6<<20:
		return fmt.Errorf("minimum memory limit allowed is 6MB")
	case h.MemorySwap > 0 && h.MemorySwap < h.Memory:
		return fmt.Errorf("minimum memoryswap limit should be larger than memory limit")
	case h.NanoCPUs > 0 && !p.system.CPUCfsQuota && p.system.CgroupDriver != "none" && !p.podman:
		return fmt.Errorf("NanoCPUs can not be set, as your kernel does not support CPU CFS scheduler or the cgroup is not mounted")
	case p.config.Tty || len(h.Binds)+len(h.VolumesFrom) > 0:
		return fmt.Errorf("not simulated: a terminal, Binds or VolumesFrom")
	}
	return nil
}

// mountAll returns the labels of each volume that it made.
func (p *process) mountAll() (volumes []map[string]string, _ error) {
	for target, options := range p.host.Tmpfs {
		p.mounts[target] = mounted{dir: p.folder(), inMemory: true, hidden: true, noExec: !slices.Contains(strings.Split(options, ","), "exec")}
	}
	for _, m := range p.host.Mounts {
		if _, taken := p.mounts[m.Target]; taken || !path.IsAbs(m.Target) || m.Target == "/" {
			return nil, fmt.Errorf("invalid or duplicate mount point: %s", m.Target)
		}
		switch m.Type {
		case mount.TypeBind:
			if p.podman {
				_ = os.MkdirAll(m.Source, 0o755)
			}
			if _, err := os.Stat(m.Source); err != nil || !path.IsAbs(m.Source) {
				return nil, fmt.Errorf(`invalid mount config for type "bind": bind source path does not exist: %s`, m.Source)
			}
			p.mounts[m.Target] = mounted{dir: m.Source, bind: true, readOnly: m.ReadOnly}
		case mount.TypeTmpfs:
			p.mounts[m.Target] = mounted{dir: p.folder(), inMemory: true, hidden: true}
		case mount.TypeVolume:
			options := cmp.Or(m.VolumeOptions, &mount.VolumeOptions{})
			if p.podman {
				options = &mount.VolumeOptions{}
			}
			driver := cmp.Or(options.DriverConfig, &mount.Driver{}).Options
			if m.Source != "" || len(driver) > 0 && (driver["type"] == "" || driver["device"] == "") {
				return nil, fmt.Errorf("a named volume, or a missing required option: %v", driver)
			}
			p.mounts[m.Target] = mounted{dir: p.folder(), inMemory: driver["type"] == "tmpfs"}
			volumes = append(volumes, options.Labels)
		default:
			return nil, fmt.Errorf("mount type unknown")
		}
	}
	for target := range p.image.config.Volumes {
		if _, taken := p.mounts[target]; !taken {
			p.mounts[target], volumes = mounted{dir: p.folder()}, append(volumes, nil)
		}
	}
	return volumes, nil
}

func (p *process) folder() string {
	dir := filepath.Join(p.engine.dir, newID())
	if err := os.Mkdir(dir, 0o700); err != nil {
		p.engine.t.Error(err)
	}
	return dir
}

// findContainer needs the lock.
func (e *simulated) findContainer(idOrName string) *process {
	for id, p := range e.containers {
		if id == idOrName || p.name == idOrName {
			return p
		}
	}
	return nil
}

func (e *simulated) processes() (all []*process) {
	e.set(func() { all = slices.Collect(maps.Values(e.containers)) })
	return all
}

func (e *simulated) on(serve func(*process, http.ResponseWriter, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var p *process
		if e.set(func() { p = e.findContainer(r.PathValue("id")) }); p == nil {
			refuse(w, 404, "No such container: %s", r.PathValue("id"))
			return
		}
		serve(p, w, r)
	}
}

func (e *simulated) listContainers(w http.ResponseWriter, r *http.Request) {
	matches, list := e.labelFilter(r), []container.Summary{}
	for _, p := range e.processes() {
		p.mu.Lock()
		if matches(p.config.Labels) && (p.state.Running || flag(r, "all")) {
			list = append(list, container.Summary{
				ID: p.id, Names: []string{"/" + p.name}, ImageID: p.image.id, Labels: p.config.Labels,
				Created: p.created.Unix(), State: cmp.Or(p.state.Status, "created"),
			})
		}
		p.mu.Unlock()
	}
	reply(w, 200, list)
}

func (p *process) inspect(w http.ResponseWriter, _ *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	reply(w, 200, container.InspectResponse{Config: &p.config, ContainerJSONBase: &container.ContainerJSONBase{
		ID: p.id, Name: "/" + p.name, Image: p.image.id, State: &p.state, HostConfig: &p.host,
	}})
}

func (p *process) remove(w http.ResponseWriter, r *http.Request) {
	if p.running() && !flag(r, "force") {
		refuse(w, 409, "cannot remove container %q: container is running", p.name)
		return
	}
	if p.removing.Swap(true) {
		refuse(w, 409, "removal of container %s is already in progress", p.id)
		return
	}
	p.stop()
	p.walking.Lock()
	defer p.walking.Unlock()
	p.forget(flag(r, "v"))
	w.WriteHeader(204)
}

func (p *process) forget(volumesToo bool) {
	p.engine.set(func() {
		delete(p.engine.containers, p.id)
		maps.DeleteFunc(p.engine.volumes, func(_ string, v *volume) bool { return volumesToo && v.owner == p.id })
	})
}
