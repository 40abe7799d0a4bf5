//go:build linux

package docker_test

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// intercept puts a relay before the engine. It holds back the first request that matches,
// calls act, and passes the request on, so that the engine acts for a client that may be dead.
func (l *lab) intercept(request string, act func()) (passed <-chan struct{}) {
	dir, err := os.MkdirTemp("", "relay")
	must(l.t, err)
	listener, err := net.Listen("unix", filepath.Join(dir, "sock"))
	must(l.t, err)
	l.t.Cleanup(func() { _, _ = listener.Close(), os.RemoveAll(dir) })
	l.Setenv("DOCKER_HOST", "unix://"+listener.Addr().String())
	pattern, answered := regexp.MustCompile(`^`+request), make(chan struct{})
	var first sync.Once
	relay := func(client net.Conn) {
		defer client.Close()
		engine, err := l.dial(context.Background())
		if err != nil {
			return
		}
		defer engine.Close()
		var held sync.Once
		holding, heard := make(chan struct{}), make(chan struct{})
		go func() {
			buffer := make([]byte, 64<<10)
			for {
				n, err := client.Read(buffer)
				if pattern.Match(buffer[:n]) {
					first.Do(func() { act(); close(holding) })
				}
				if _, _ = engine.Write(buffer[:n]); err != nil {
					break
				}
			}
			select {
			case <-holding:
				<-heard // the engine does not learn of the death in time to give up
			default:
			}
			_ = engine.(interface{ CloseWrite() error }).CloseWrite()
		}()
		_, _ = io.Copy(writerFunc(func(answer []byte) {
			select {
			case <-holding:
				held.Do(func() { close(heard); close(answered) })
			default:
			}
			_, _ = client.Write(answer)
		}), engine)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	return answered
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func TestKillAtEachStep(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"POST create", "POST attach", "POST wait", "POST start", "GET archive", "POST kill", "GET changes", "DELETE "} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			onBoth(t, func(t *testing.T, l *lab) {
				image, server := l.image("VOLUME /cache"), "stubborn"
				if step == "GET changes" || step == "DELETE " {
					server = "polite" // it has ended by then
				}
				pid := make(chan int, 1)
				answered := l.intercept(strings.Replace(step, " ", ` \S+/containers\S*/`, 1), func() {
					_ = syscall.Kill(-<-pid, syscall.SIGKILL) // the whole group, as clients do
					time.Sleep(200 * time.Millisecond)        // a slow engine
				})
				proxy := l.Arcade("proxy", "--allow-live", "--grace=100ms", "--image", image, writableRoot, "--", server).Input("").Start()
				pid <- proxy.Pid()
				if result := proxy.Wait(); result.Exit >= 0 {
					t.Fatalf("it was never killed: %v", result)
				}
				if len(l.recordings()) != 1 {
					t.Fatal("there is no recording to know its container by")
				}
				select {
				case <-answered:
				case <-time.After(time.Minute):
					t.Fatal("the engine never answered")
				}
				l.awaitNothingLeft()
			})
		})
	}
}

func TestKillInABout(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		image := l.image()
		neighbour := l.proxy(image)
		neighbour.AwaitStderr("probe: ready")
		bout := l.Arcade(boutArgs(image, "--task=hang", "--cmd=stubborn", "--bind", l.folder("signs")+":/signs")...).Start()
		await(t, "the call", func() bool { return l.Exists("signs/hanging") })
		killTree(bout.Pid())
		await(t, "the bout's container to go", func() bool {
			containers, volumes := l.remains()
			return len(containers) == 1 && len(volumes) == 1
		})
		l.call(neighbour, "echo", `{}`, new(string))
		neighbour.CloseStdin()
		neighbour.Wait().WantExit(0)
		l.wantNothingLeft()
	})
}

// killTree kills a process after all its descendants, whatever their groups, as some editors do.
func killTree(pid int) {
	lists, _ := filepath.Glob("/proc/" + strconv.Itoa(pid) + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			if id, err := strconv.Atoi(child); err == nil {
				killTree(id)
			}
		}
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
}

// `docker rm -f` leaves a container's volumes.
func TestSomebodyElseRemovesTheContainer(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		proxy := l.proxy(l.image("VOLUME /cache"))
		proxy.AwaitStderr("probe: ready")
		names, _ := l.remains()
		want(t, "the removal's status", l.ask("DELETE", "/containers/"+names[0]+"?force=1", nil, nil), 204)
		proxy.Wait().WantExit(137)
		l.wantNothingLeft()
	})
}

func TestAReadOnlyRootIsNotWalked(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		image := l.image()
		if id := l.imageID(image); l.engine != nil {
			l.engine.set(func() { l.engine.images[id].walk = 5 * time.Second })
		}
		l.intercept(`GET \S+/changes`, func() { t.Error("the engine was asked for a diff") })
		r, _ := l.bout(0, image, inspectAtom)
		want(t, "the diff", r.Atoms[0].Session.Container.DockerDiff, []string{})
	})
}
