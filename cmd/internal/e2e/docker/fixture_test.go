//go:build linux

package docker_test

import (
	"debug/elf"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestBuildAndRemoveTheFixtureImage(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		l.willSweep()
		built := l.Run("docker", "build-fixture").WantExit(0).Stdout
		tag, _, _ := strings.Cut(built, " ")
		wantIn(t, "tag", tag, "mcp-arcade-fixture:")
		want(t, "output", built, tag+" "+l.imageID(tag)+"\n")
		want(t, "a second build", l.Run("docker", "build-fixture").WantExit(0).Stdout, built)

		// Another image takes the tag. It must not run as the fixture, nor be removed as one.
		impostor := l.imageAs(tag)
		r, _ := l.bout(0, "", inspectAtom)
		if c := r.Atoms[0].Session.Container; c.ImageID == impostor || c.ImageID != l.imageID(tag) {
			t.Errorf("the bout ran %s", c.ImageID)
		}
		other := l.image()
		want(t, "removal", l.Run("docker", "rm-fixture").WantExit(0).Stdout, "removed\n")
		want(t, "a second removal", l.Run("docker", "rm-fixture").WantExit(0).Stdout, "nothing to remove\n")
		for name, status := range map[string]int{tag: 404, strings.Fields(built)[1]: 404, other: 200} {
			want(t, "the status of "+name, l.ask("GET", "/images/"+name+"/json", nil, nil), status)
		}
	})
}

func TestTheFixtureImageInUseStays(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		l.willSweep()
		proxy := l.proxy(strings.Fields(l.Run("docker", "build-fixture").WantExit(0).Stdout)[0])
		proxy.Send(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
		proxy.Receive()
		l.Run("docker", "rm-fixture").WantExit(1).WantStderr("is in use")
		proxy.CloseStdin()
		proxy.Wait().WantExit(0)
	})
}

// dynamicBuild is what `go install` makes where there is a C compiler.
func dynamicBuild(t *testing.T) string {
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("needs gcc")
	}
	binary := testkit.Build(t, "mcp-arcade-dynamic", "./cmd/mcp-arcade", "CGO_ENABLED=1")
	file, err := elf.Open(binary)
	must(t, err)
	defer file.Close()
	if file.Section(".interp") == nil {
		t.Skip("this toolchain links statically even with cgo")
	}
	return binary
}

func TestADynamicallyLinkedBuild(t *testing.T) {
	t.Parallel()
	binary := dynamicBuild(t)
	onBoth(t, func(t *testing.T, l *lab) {
		l.Command(append([]string{binary}, boutArgs("", inspectAtom)...)...).Run().WantExit(0)
		want(t, "result", l.receipt().Atoms[0].Result, "pass")
		l.Run("docker", "build-fixture", "--binary", binary).WantExit(1).WantStderr("is dynamically linked", "CGO_ENABLED=0")
	})
}

func TestASuppliedBinary(t *testing.T) {
	t.Parallel()
	if testkit.Race {
		t.Skip("the race detector's build is not static")
	}
	onBoth(t, func(t *testing.T, l *lab) {
		supplied := l.Write("supplied", l.Read(testkit.Binary(t))+"other bytes")
		own := l.Run("docker", "build-fixture").WantExit(0).Stdout
		built := l.Run("docker", "build-fixture", "--binary", supplied).WantExit(0).Stdout
		if built == own {
			t.Error("the image was not rebuilt")
		}
		for _, other := range []string{l.Write("probe", string(probe(t))), l.Write("text", "#!/bin/sh\n")} {
			l.Run("docker", "build-fixture", "--binary", other).WantExit(1).WantStderr("is not a build of mcp-arcade")
		}
		l.Run("docker", "build-fixture", "--binary", "absent").WantExit(2).WantStderr("absent")
		if l.engine == nil {
			return
		}
		// To this engine the running program is now as foreign as one for macOS.
		l.engine.set(func() { l.engine.arch = "s390x" })
		r, _ := l.bout(0, "", inspectAtom)
		want(t, "the image", r.Atoms[0].Session.Container.ImageID, strings.Fields(built)[1])
		l.Run("docker", "rm-fixture").WantExit(0)
		must(t, os.Remove(l.Path("receipt.json")))
		for _, args := range [][]string{boutArgs(""), {"docker", "build-fixture", "--binary", supplied}} {
			l.Run(args...).WantExit(1).WantStderr("built for linux/"+runtime.GOARCH, "GOARCH=s390x go build", "build-fixture --binary")
		}
	})
}

func TestALoadThatFailsAfterItsHeaders(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	l.engine.hook(loadCall, func(w http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, `{"status":"Importing"}`+"\r\n"+`{"errorDetail":{"message":"no space left"},"error":"no space left"}`+"\r\n")
	})
	l.Run(boutArgs("")...).WantExit(1).WantStderr("cannot build the fixture image", "no space left")
	want(t, "a container was made", slices.Contains(l.engine.called(), createCall), false)
}

func TestParallelFirstBoutsShareOneImage(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		l.willSweep()
		var bouts [3]*testkit.Process
		if l.engine != nil { // all have found no image before any has one
			var arrived sync.WaitGroup
			arrived.Add(len(bouts))
			together := func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
				arrived.Done()
				arrived.Wait()
				serve(w, r)
			}
			l.engine.hook(importCall, together)
			l.engine.hook(loadCall, together)
		}
		for i := range bouts {
			bouts[i] = l.Arcade("bout", "--target=docker", "--no-prompt", inspectAtom, "--check").Start()
		}
		for _, bout := range bouts {
			bout.Wait().WantExit(0)
		}
		want(t, "fixture images", len(l.fixtureImages()), 1)
	})
}
