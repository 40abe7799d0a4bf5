package docker

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/docker/docker/api/types/container"
)

// traits are the ways in which an engine differs from a plain, rootful Docker.
type traits struct {
	name      string // with its version
	podman    bool
	snap      bool
	silent    bool // it would not describe itself
	noCgroups bool // it takes every limit, and then drops it without a word
	rootless  bool
	remapped  bool // userns-remap
	selinux   bool
	local     bool // it is reached by a socket or a pipe, and so most likely sees this machine's folders
	// writesAsUs marks an engine in a virtual machine, whose file sharing writes with our own rights.
	writesAsUs bool
}

// A podmanSpotter notes the header by which Podman tells itself from Docker, and which the client drops.
type podmanSpotter struct {
	http.RoundTripper
	version atomic.Pointer[string]
}

func (s *podmanSpotter) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := s.RoundTripper.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if version := response.Header.Get("Libpod-Api-Version"); version != "" {
		s.version.Store(&version)
	}
	return response, nil
}

func (e *Engine) traits(ctx context.Context) traits {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	info, err := e.api.Info(ctx)
	has := func(option string) bool { return slices.Contains(info.SecurityOptions, "name="+option) }
	t := traits{
		name: strings.TrimSpace("Docker " + info.ServerVersion), silent: err != nil,
		snap: strings.HasPrefix(info.DockerRootDir, "/var/snap/docker/"), noCgroups: info.CgroupDriver == "none",
		rootless: has("rootless"), remapped: has("userns"), selinux: has("selinux"),
		local: !strings.HasPrefix(e.api.DaemonHost(), "tcp://"),
	}
	if version := e.podman.version.Load(); version != nil {
		t.name, t.podman = "Podman "+*version, true
	}
	desktop := strings.Contains(info.OperatingSystem, "Docker Desktop") || info.OperatingSystem == "OrbStack"
	t.writesAsUs = t.local && runtime.GOOS != "linux" && desktop
	return t
}

// A plan is one container: what the engine is asked for, and the record of what it gives.
type plan struct {
	request
	name   string
	words  []string // the `docker run` flags of the box as it is
	weaker []string // where that falls short of the box that was asked for

	movedHome  bool   // HOME is of our choosing
	unwritable string // why the server cannot write to its sandbox, or ""
}

// weaken records a shortfall, and takes the flags that do not hold, with their values, out of the record.
func (p *plan) weaken(why string, flags ...string) {
	for _, flag := range flags {
		if i := slices.Index(p.words, flag); i >= 0 {
			p.words = slices.Delete(p.words, i, i+2)
		}
	}
	p.weaker = append(p.weaker, why)
}

// fit allows for what is known of the engine beforehand.
func (p *plan) fit(t traits) {
	if t.silent {
		p.weaken("the Docker engine would not describe itself, so the container may lack its limits")
	}
	if t.noCgroups {
		p.weaken("the Docker engine runs without cgroups, so the container has no limit on memory, processes or CPU; rootless Docker needs cgroup v2 and systemd for them",
			"--memory", "--memory-swap", "--pids-limit", "--cpus")
	}
	if t.snap {
		p.host.SecurityOpt = nil
		p.weaken("Docker from the snap starts nothing under no-new-privileges, so a set-user-id program in the container can become its root; Docker's own packages have no such gap",
			"--security-opt")
	}
	if i := slices.Index(p.words, sandboxMount+sandboxInMemory); t.podman && i >= 0 {
		p.words[i] = sandboxMount
		p.weaken("Podman keeps " + sandboxPath + " on disk, without a size limit")
	}
	if t.podman && p.host.ReadonlyRootfs {
		p.weaken("Podman leaves /run and /var/tmp writable")
	}
}

// compare drops the limits that the engine has not kept.
func (p *plan) compare(kept container.Resources) {
	for _, limit := range []struct {
		flag string
		kept bool
	}{
		{"--memory", kept.Memory > 0},
		{"--memory-swap", kept.MemorySwap > 0},
		{"--pids-limit", kept.PidsLimit != nil && *kept.PidsLimit > 0},
		{"--cpus", kept.NanoCPUs > 0 || kept.CPUQuota > 0},
	} {
		if !limit.kept && slices.Contains(p.words, limit.flag) {
			p.weaken(fmt.Sprintf("the Docker engine cannot enforce %s, so the container has no such limit", limit.flag), limit.flag)
		}
	}
}
