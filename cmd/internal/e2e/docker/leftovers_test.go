//go:build linux

package docker_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"golang.org/x/sys/unix"
)

// gone is no process's id.
const gone = 999999999

// abandon makes what a run leaves when it is killed together with its watchdog.
func (l *lab) abandon(name string, owner int) (labels map[string]string) {
	host, _ := os.Hostname()
	labels = map[string]string{"mcp-arcade.container": name, "mcp-arcade.owner": strconv.Itoa(owner) + "@" + host}
	body, _ := json.Marshal(container.CreateRequest{
		Config: &container.Config{Image: l.image(), Cmd: []string{"stubborn"}, Labels: labels},
		HostConfig: &container.HostConfig{Mounts: []mount.Mount{
			{Type: mount.TypeVolume, Target: "/sandbox", VolumeOptions: &mount.VolumeOptions{Labels: labels}},
		}},
	})
	l.ask("POST", "/containers/create?name="+name, body, new(any))
	want(l.t, "the status of starting "+name, l.ask("POST", "/containers/"+name+"/start", nil, nil), 204)
	return labels
}

func TestLeftovers(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		l.willSweep()
		want(t, "at first", l.Run("docker", "leftovers").WantExit(0).Stdout, "none\n")
		image := l.image()
		live := l.proxy(image)
		live.AwaitStderr("probe: ready")
		prefix := "arcade-" + l.facts().ID + "-"
		labels := l.abandon(prefix+"killed", gone)

		unreaped := exec.Command("true")
		must(t, unreaped.Start())
		t.Cleanup(func() { _ = unreaped.Wait() })
		must(t, unix.Waitid(unix.P_PID, unreaped.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil))
		l.abandon(prefix+"unreaped", unreaped.Process.Pid)

		l.abandon(prefix+"without_container", gone)
		l.ask("DELETE", "/containers/"+prefix+"without_container?force=1", nil, nil)
		var orphans struct{ Volumes [1]struct{ Name string } }
		l.ask("GET", "/volumes?filters="+labelled("mcp-arcade.container="+prefix+"without_container"), nil, &orphans)

		// One stranger has a name like ours; the other has inherited our labels.
		strangers := map[string]map[string]string{"arcade-" + newID()[:12] + "-poison": nil, "copy-of-" + prefix + "killed": labels}
		for name, labels := range strangers {
			body, _ := json.Marshal(container.Config{Image: image, Labels: labels})
			l.ask("POST", "/containers/create?name="+name, body, new(any))
			t.Cleanup(func() { l.ask("DELETE", "/containers/"+name+"?v=1", nil, nil) })
		}

		left := prefix + "killed\n" + prefix + "unreaped\n" + prefix + "without_container (volume " + orphans.Volumes[0].Name + ")\n"
		want(t, "listed", l.Run("docker", "leftovers").WantExit(0).Stdout, left)
		want(t, "running after the listing", l.inspect(prefix+"killed").State.Running, true)
		want(t, "removed", l.Run("docker", "leftovers", "--remove").WantExit(0).Stdout, left)
		want(t, "afterwards", l.Run("docker", "leftovers").WantExit(0).Stdout, "none\n")
		l.call(live, "echo", `{}`, new(string))
		live.CloseStdin()
		live.Wait().WantExit(0)
		for name := range strangers {
			want(t, "the status of removing "+name, l.ask("DELETE", "/containers/"+name+"?v=1", nil, nil), 204)
		}
		l.wantNothingLeft()
	})
}

func TestLeftoversOfAnotherMachine(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	body, _ := json.Marshal(container.Config{Image: l.image(), Labels: map[string]string{
		"mcp-arcade.container": "arcade-far", "mcp-arcade.owner": "999999999@elsewhere",
	}})
	l.ask("POST", "/containers/create?name=arcade-far", body, new(any))
	want(t, "just made", l.Run("docker", "leftovers").WantExit(0).Stdout, "none\n")
	far := l.engine.processes()[0]
	far.mu.Lock()
	far.created = far.created.Add(-time.Hour)
	far.mu.Unlock()
	want(t, "long stopped", l.Run("docker", "leftovers").WantExit(0).Stdout, "arcade-far\n")
}

func TestLeftoversSparesOtherVolumes(t *testing.T) {
	t.Parallel()
	for _, podman := range []bool{false, true} {
		l := simulatedLab(t)
		l.engine.set(func() { l.engine.podman, l.engine.volumes["database"] = podman, &volume{} })
		want(t, "removed", l.Run("docker", "leftovers", "--remove").WantExit(0).Stdout, "none\n")
		want(t, "the volume stays", l.engine.holdsAny(), true)
	}
}

func TestTheWatchdogSparesOtherContainers(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	image := l.image()
	for name, labels := range map[string]map[string]string{
		"plain":    nil,
		"namesake": {"mcp-arcade.container": "namesake", "mcp-arcade.owner": "2@here"},
		"copy":     {"mcp-arcade.container": "ours", "mcp-arcade.owner": "1@here"},
		"ours":     {"mcp-arcade.container": "ours", "mcp-arcade.owner": "1@here"},
	} {
		body, _ := json.Marshal(container.Config{Image: image, Labels: labels})
		l.ask("POST", "/containers/create?name="+name, body, new(any))
	}
	journal := "made namesake 1@here\nmade copy 1@here\nmade ours 1@here\nmade plain" // the last line was cut
	l.Arcade("docker", "watchdog", "detached").Input(journal).Run().WantExit(0)
	for name, status := range map[string]int{"plain": 200, "namesake": 200, "copy": 200, "ours": 404} {
		want(t, name, l.ask("GET", "/containers/"+name+"/json", nil, nil), status)
	}
}
