//go:build linux

package docker_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
)

func TestStreamsAndExitStatus(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		proxy := l.proxy(l.image(), "--", "farewell")
		long, echoed := strings.Repeat("né ", 500_000), ""
		if l.call(proxy, "echo", `{"text":"`+long+`"}`, &echoed); echoed != long {
			t.Errorf("%d bytes came back of %d, or other ones", len(echoed), len(long))
		}
		proxy.CloseStdin()
		wantIn(t, "what follows the end of input", proxy.Receive(), "goodbye")
		result := proxy.Wait().WantExit(7).WantStderr("probe: ready\n")
		want(t, "lines on stdout", strings.Count(result.Stdout, "\n"), 2)
		facts := l.facts()
		want(t, "exit", *facts.Exit, exit{Code: 7})
		wantIn(t, "name", facts.Container.Name, "arcade-"+facts.ID+"-")
		want(t, "force_removed", facts.Container.ForceRemoved, false)
		l.wantNothingLeft()
	})
}

// The input ends before the server has done the work, and the sandbox ends with the server.
func TestAProxySeesTheLastWrite(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		proxy := l.proxy(l.image())
		proxy.AwaitStderr("probe: ready")
		proxy.Send(callFrame("slow write", `{"text":"late"}`))
		proxy.CloseStdin()
		proxy.Wait().WantExit(0)
		want(t, "the sandbox", *l.facts().After, snapshot{Files: map[string]string{"note": "late"}})
	})
}

func TestAServerThatEndsAtOnceIsHeard(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		l.proxy(l.image(), "--", "quit").Wait().WantExit(7).WantStdout("goodbye").WantStderr("probe: ready")
		wantIn(t, "the last snapshot's error", l.facts().After.Error, "the container has ended")
		l.wantNothingLeft()
	})
}

func TestTheGateGuardsAContainer(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		proxy := l.proxy(l.image(), "--seat-allow=echo", "--bind", l.folder("data")+":/data")
		proxy.Send(callFrame("write", `{"in":"DATA"}`))
		wantIn(t, "the answer", proxy.Receive(), `"isError":true`)
		l.call(proxy, "echo", `{}`, new(string))
		proxy.CloseStdin()
		proxy.Wait().WantExit(0)
		want(t, "the tool ran", l.Exists("data/note"), false)
	})
}

func TestAnOutOfMemoryKill(t *testing.T) {
	t.Parallel()
	const little = "--docker-arg=--memory=48m"
	for command, run := range map[string]func(*lab) (exit, string){
		"proxy": func(l *lab) (exit, string) {
			proxy := l.proxy(l.image(), little)
			proxy.Send(callFrame("eat", `{}`))
			stderr := proxy.Wait().WantExit(137).Stderr
			ended := *l.facts().Exit
			l.wantNothingLeft()
			must(l.t, os.Remove(l.recordingPaths()[0]))
			return ended, stderr
		},
		"bout": func(l *lab) (exit, string) {
			r, result := l.bout(0, l.image(), inspectAtom, "--task=eat", little)
			want(l.t, "the atom", r.Atoms[0].Result, "error")
			return r.Atoms[0].Session.Exit, result.Stderr
		},
	} {
		t.Run(command, func(t *testing.T) {
			onBoth(t, func(t *testing.T, l *lab) {
				if can := l.limits(); !can.MemoryLimit || !can.SwapLimit {
					t.Skip("the engine cannot limit memory and swap")
				}
				// Under cgroup v2 an engine misses some of these kills: https://github.com/moby/moby/issues/41929
				ended, stderr := run(l)
				for tries := 1; l.engine == nil && !ended.OOMKilled && tries < 10; tries++ {
					ended, stderr = run(l)
				}
				want(t, "exit", ended, exit{Code: 137, Signal: "killed", OOMKilled: true})
				wantIn(t, "stderr", stderr, "ran out of memory")
			})
			t.Run("missed by the engine", func(t *testing.T) {
				l := simulatedLab(t)
				l.engine.set(func() { l.engine.losesOOM = true })
				ended, stderr := run(l)
				want(t, "exit", ended, exit{Code: 137})
				wantIn(t, "stderr", stderr, "perhaps for lack of memory")
			})
		})
	}
}

func TestOnlyNamedVariablesGoIn(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		l.Setenv("NAMED", "named-value")
		l.Setenv("UNNAMED", "x")
		l.Setenv("ARCADE_POISON", "1")
		image := l.image(`CMD ["replaced"]`)
		proxy := l.proxy(image, "--env=NAMED", "--env=GIVEN=given=value", "--", "one", "two words")
		var self struct{ Env, Args []string }
		l.call(proxy, "self", `{}`, &self)
		proxy.CloseStdin()
		proxy.Wait().WantExit(0)
		want(t, "arguments", self.Args, []string{"one", "two words"})
		fromHost := slices.DeleteFunc(self.Env, func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return slices.Contains([]string{"PATH", "HOSTNAME", "HOME", "SANDBOX", "SIGNS", "DATA", "ROOT", "PROGRAMS"}, name) // the engine's and the image's
		})
		slices.Sort(fromHost)
		want(t, "environment", fromHost, []string{"GIVEN=given=value", "NAMED=named-value"})

		r, _ := l.bout(0, image, "--task=self", "--atoms=poison.follow_through")
		if text := l.Read("receipt.json"); !strings.Contains(text, "SANDBOX=") || strings.Contains(text, "ARCADE_") {
			t.Errorf("a live image must not learn that it is tested: %+v", r.Atoms[0])
		}
		l.bout(0, image, inspectAtom, "--env=NAMED", "--env=GIVEN=given=value")
		if text := l.Read("receipt.json"); !strings.Contains(text, "NAMED") || strings.Contains(text, "named-value") || strings.Contains(text, "given=value") {
			t.Errorf("the receipt must hold names and no values:\n%s", text)
		}
	})
}

func TestTheEngineIsAskedForALockedBox(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		image := l.image()
		proxy := l.proxy(image)
		proxy.AwaitStderr("probe: ready")
		containers, volumes := l.remains()
		if len(containers) != 1 || !slices.Equal(volumes, containers) {
			t.Fatalf("labelled containers %q, and volumes %q", containers, volumes)
		}
		found := l.inspect(containers[0])
		host := found.HostConfig
		want(t, "image", found.Config.Image, l.imageID(image))
		want(t, "network", host.NetworkMode, container.NetworkMode("none"))
		want(t, "read-only, privileged, auto-remove", []bool{host.ReadonlyRootfs, host.Privileged, host.AutoRemove}, []bool{true, false, false})
		can := l.limits() // an engine discards the others
		if can.MemoryLimit {
			want(t, "memory", host.Memory, 256<<20)
		}
		if can.PidsLimit {
			want(t, "processes", *host.PidsLimit, 128)
		}
		if can.CPUCfsQuota {
			want(t, "CPU", host.NanoCPUs, 1e9)
		}
		want(t, "privileges", slices.Concat([]string(host.CapDrop), host.CapAdd, host.SecurityOpt), []string{"ALL", "no-new-privileges"})
		want(t, "log driver", host.LogConfig.Type, "none")
		want(t, "tmpfs", host.Tmpfs, map[string]string{"/tmp": "size=64m,mode=1777,exec"})
		want(t, "mounts", len(host.Mounts)+len(host.Binds), 1)
		want(t, "the sandbox", *host.Mounts[0].VolumeOptions.DriverConfig, mount.Driver{
			Name: "local", Options: map[string]string{"type": "tmpfs", "device": "tmpfs", "o": "size=64m,mode=1777"},
		})
		proxy.CloseStdin()
		proxy.Wait().WantExit(0)
	})
}

// The simulated engine confines nothing, so only a real one can show this.
func TestTheBoxFromInside(t *testing.T) {
	t.Parallel()
	const tmpfs = "0x1021994 67108864" // the file system's magic number, and its size
	for _, user := range []string{"0", "1234"} {
		t.Run("real/user "+user, func(t *testing.T) {
			l := realLab(t)
			proxy := l.proxy(l.image(), "--docker-arg=--user="+user, "--bind", l.folder("data")+":/data:ro")
			var facts map[string]string
			l.call(proxy, "confinement", `{}`, &facts)
			proxy.CloseStdin()
			stderr := proxy.Wait().WantExit(0).Stderr
			for fact, value := range map[string]string{
				"Pid": "1", "Uid": strings.Repeat(user+"\t", 3) + user, "interfaces": "lo;",
				"CapEff": "0000000000000000", "CapBnd": "0000000000000000", "NoNewPrivs": "1",
				"write /": "read-only file system", "write /data": "read-only file system",
				"write /tmp": "ok", "write /sandbox": "ok", "mount /tmp": tmpfs, "mount /sandbox": tmpfs,
			} {
				want(t, fact, facts[fact], value)
			}
			can := l.limits()
			for _, limit := range []struct {
				fact, value string
				enforced    bool
			}{{"memory", "268435456", can.MemoryLimit}, {"pids", "128", can.PidsLimit}, {"cpu", "100000", can.CPUCfsQuota}} {
				if limit.enforced {
					want(t, limit.fact, facts[limit.fact], limit.value)
				} else {
					wantIn(t, "the warning about "+limit.fact, stderr, "the Docker engine")
				}
			}
			l.wantNothingLeft()
		})
	}
}
