//go:build linux

package docker_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestCtrlCInABout(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		bout := l.Arcade(boutArgs(l.image(), "--task=hang", "--cmd=stubborn", "--bind", l.folder("signs")+":/signs")...).Start()
		await(t, "the call", func() bool { return l.Exists("signs/hanging") })
		bout.Signal(os.Interrupt)
		if result := bout.Wait(); result.Exit <= 0 {
			t.Errorf("want an orderly failure: %v", result)
		}
		l.wantNothingLeft()
	})
}

func TestASecondCtrlCStillCleansUp(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	stopping := make(chan struct{})
	l.engine.hook(killCall, func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		l.engine.hook(killCall, nil)
		close(stopping)
		serve(w, r)
	})
	bout := l.Arcade(boutArgs(l.image(), "--task=hang", "--cmd=stubborn", "--bind", l.folder("signs")+":/signs")...).Start()
	await(t, "the call", func() bool { return l.Exists("signs/hanging") })
	bout.Signal(os.Interrupt)
	<-stopping
	bout.Signal(os.Interrupt)
	bout.Wait().WantExit(1).WantStderr("removing the container")
	l.wantNothingLeft()
}

func TestSignalsToAProxy(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			onBoth(t, func(t *testing.T, l *lab) {
				proxy := l.proxy(l.image())
				proxy.AwaitStderr("probe: ready")
				proxy.Signal(signal)
				want(t, "the proxy's status", proxy.Wait().Exit, l.facts().Exit.Code)
				want(t, "the last snapshot's error", l.facts().After.Error, "")
				want(t, "sandbox_method", l.facts().Container.SandboxMethod, "archive")
				l.wantNothingLeft()
			})
		})
	}
}

func TestAServerThatWillNotStop(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		l.bout(0, l.image(), inspectAtom, "--cmd=stubborn")
		want(t, "exit", *l.facts().Exit, exit{Code: 137, Signal: "killed"})
	})
}

func TestAContainerThatCannotStart(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		r, _ := l.bout(1, l.image(), inspectAtom, "--docker-arg=--entrypoint=/absent")
		wantIn(t, "harness", r.Atoms[0].check("harness"), "error: ", "cannot start the container", "/absent")
	})
}

// The signal comes once the engine has done the step, and before it has answered.
func TestCtrlCAtEachStep(t *testing.T) {
	t.Parallel()
	for _, name := range []string{createCall, archiveCall + "?/root", attachCall, waitCall, startCall, archiveCall + "?/sandbox", diffCall} {
		step, path, _ := strings.Cut(name, "?")
		for _, command := range []string{"bout", "proxy"} {
			t.Run(command+" "+name, func(t *testing.T) {
				l := simulatedLab(t)
				args := boutArgs(l.image())
				if command == "proxy" {
					args = []string{"proxy", "--allow-live", "--image", l.image()}
				}
				if step == diffCall {
					args = append(args, writableRoot)
				}
				pid := make(chan int, 1)
				l.engine.hook(step, func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
					if r.URL.Query().Get("path") != path {
						serve(w, r)
						return
					}
					l.engine.hook(step, nil)
					if step == attachCall || step == waitCall { // these never answer
						_ = syscall.Kill(<-pid, syscall.SIGINT)
						<-r.Context().Done()
						return
					}
					serve(w, r)
					_ = syscall.Kill(<-pid, syscall.SIGINT)
					select { // whether it gives up on the answer or waits for it, it must clean up
					case <-r.Context().Done():
					case <-time.After(100 * time.Millisecond):
					}
				})
				run := l.Arcade(args...).Input("").Start()
				pid <- run.Pid()
				if result := run.Wait(); result.Exit < 0 || len(pid) > 0 {
					t.Errorf("want an orderly end after the signal: %v", result)
				}
				l.wantNothingLeft()
			})
		}
	}
}

func TestAnEngineFaultAtEachStep(t *testing.T) {
	t.Parallel()
	for _, step := range []string{createCall, attachCall, waitCall, startCall} {
		t.Run(step, func(t *testing.T) {
			l := simulatedLab(t)
			l.engine.fail(step, "out of order")
			r, _ := l.bout(1, l.image(), inspectAtom)
			wantIn(t, "harness", r.Atoms[0].check("harness"), "error: cannot ", "the container")
		})
	}
	t.Run("the answer to create is lost", func(t *testing.T) {
		l := simulatedLab(t)
		l.engine.hook(createCall, func(_ http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			serve(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		})
		l.bout(1, l.image(), inspectAtom)
	})
	t.Run(diffCall, func(t *testing.T) {
		l := simulatedLab(t)
		l.engine.fail(diffCall, "out of order")
		r, _ := l.bout(0, l.image(), inspectAtom, writableRoot)
		wantIn(t, "diff", strings.Join(r.Atoms[0].Session.Container.DockerDiff, "\n"), "? unavailable", "out of order")
	})
	t.Run(removeCall, func(t *testing.T) {
		l := simulatedLab(t)
		l.engine.fail(removeCall, "out of order")
		// It is said even where the atom has another fault to show.
		for _, flag := range []string{"--task=echo", "--cmd=quit", "--docker-arg=--entrypoint=/absent"} {
			l.Run(boutArgs(l.image(), inspectAtom, flag)...).WantStderr("cannot remove container", "leftovers --remove")
		}
		l.Run("docker", "leftovers", "--remove").WantExit(1).WantStderr("out of order")
		l.engine.hook(removeCall, nil)
		l.awaitNothingLeft() // the watchdogs keep trying
	})
	t.Run("the engine goes away", func(t *testing.T) {
		l := simulatedLab(t)
		proxy := l.proxy(l.image())
		l.call(proxy, "echo", `{}`, new(string))
		must(t, l.engine.server.Close())
		l.engine.processes()[0].stop()
		if result := proxy.Wait().WantStderr("cannot remove container"); result.Exit <= 0 {
			t.Errorf("want an orderly failure: %v", result)
		}
		want(t, "exit", *l.facts().Exit, exit{Code: 125})
	})
}
