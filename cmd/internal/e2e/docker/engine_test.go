//go:build linux

package docker_test

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/system"
	"github.com/docker/docker/api/types/versions"
)

// A simulated engine serves the part of the Engine API that Arcade may use, as
// Docker 28.5's swagger.yaml and daemon define it, and as Docker 20.10 was seen to. Any
// other request fails the test. Its containers are plain child processes: it confines nothing.
type simulated struct {
	t      *testing.T
	dir    string
	socket string
	routes *http.ServeMux
	server *http.Server

	mu         sync.Mutex
	version    string // the newest API version that it speaks
	osType     string
	arch       string
	system     system.Info // the limits that it can enforce, and how it is set up
	podman     bool        // it answers as Podman's source says
	containerd bool        // it has the containerd image store
	losesOOM   bool        // it never hears of an out-of-memory kill
	warnings   []string    // what it says to every create
	calls      []string    // the pattern of each request so far
	hooks      map[string]hook
	images     map[string]*storedImage // by id
	tags       map[string]string
	containers map[string]*process // by id
	volumes    map[string]*volume  // by name
}

// A hook stands before a route, to delay it or make it fail. serve is the route itself.
type hook func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc)

// The routes.
const (
	createCall  = "POST /containers/create"
	attachCall  = "POST /containers/{id}/attach"
	waitCall    = "POST /containers/{id}/wait"
	startCall   = "POST /containers/{id}/start"
	killCall    = "POST /containers/{id}/kill"
	inspectCall = "GET /containers/{id}/json"
	archiveCall = "GET /containers/{id}/archive"
	diffCall    = "GET /containers/{id}/changes"
	removeCall  = "DELETE /containers/{id}"
	importCall  = "POST /images/create"
	loadCall    = "POST /images/load"
)

func simulate(t *testing.T) *simulated {
	t.Helper()
	dir, err := os.MkdirTemp("", "engine") // t.TempDir is too long for a socket
	must(t, err)
	e := &simulated{
		t: t, dir: dir, socket: filepath.Join(dir, "sock"), routes: http.NewServeMux(),
		version: "1.51", osType: "linux", arch: runtime.GOARCH, hooks: map[string]hook{},
		system: system.Info{CgroupDriver: "systemd", MemoryLimit: true, SwapLimit: true, PidsLimit: true, CPUCfsQuota: true},
		images: map[string]*storedImage{}, tags: map[string]string{}, containers: map[string]*process{}, volumes: map[string]*volume{},
	}
	for pattern, serve := range map[string]http.HandlerFunc{
		"GET /version": e.describe, "GET /info": e.info, "GET /volumes": e.listVolumes, "DELETE /volumes/{name}": e.removeVolume,
		importCall: e.importImage, loadCall: e.loadImage, "GET /images/json": e.listImages,
		"GET /images/{path...}": e.inspectImage, "DELETE /images/{name...}": e.removeImage, "POST /images/{id}/tag": e.tagImage,
		createCall: e.create, "GET /containers/json": e.listContainers,
		attachCall: e.on((*process).attach), waitCall: e.on((*process).wait), startCall: e.on((*process).start),
		killCall: e.on((*process).kill), inspectCall: e.on((*process).inspect), archiveCall: e.on((*process).archive),
		diffCall: e.on((*process).diff), removeCall: e.on((*process).remove),
	} {
		e.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			e.mu.Lock()
			e.calls = append(e.calls, pattern)
			before := e.hooks[pattern]
			e.mu.Unlock()
			if before != nil {
				before(w, r, serve)
			} else {
				serve(w, r)
			}
		})
	}
	listener, err := net.Listen("unix", e.socket)
	must(t, err)
	e.server = &http.Server{Handler: e}
	go func() { _ = e.server.Serve(listener) }()
	t.Cleanup(func() {
		_ = e.server.Close()
		for _, p := range e.processes() {
			p.stop()
		}
		must(t, os.RemoveAll(dir))
	})
	return e
}

func (e *simulated) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	newest, osType := e.version, e.osType
	if e.podman {
		w.Header().Set("Libpod-Api-Version", "5.4.2")
	}
	if r.URL.Path == "/_ping" {
		e.calls = append(e.calls, "ping")
	}
	e.mu.Unlock()
	w.Header().Set("Api-Version", newest)
	w.Header().Set("Ostype", osType)
	if r.URL.Path == "/_ping" {
		fmt.Fprint(w, "OK")
		return
	}
	version, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/v"), "/")
	if versions.GreaterThan(version, newest) {
		refuse(w, 400, "client version %s is too new. Maximum supported API version is %s", version, newest)
		return
	}
	r.URL.Path = "/" + rest
	if _, pattern := e.routes.Handler(r); pattern == "" || versions.LessThan(version, "1.24") {
		e.forbid(w, "%s %s", r.Method, r.RequestURI)
		return
	}
	e.routes.ServeHTTP(w, r)
}

// set changes the engine under its lock.
func (e *simulated) set(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

func (e *simulated) hook(pattern string, h hook) { e.set(func() { e.hooks[pattern] = h }) }

// fail makes a route answer 500.
func (e *simulated) fail(pattern, message string) {
	e.hook(pattern, func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) { refuse(w, 500, "%s", message) })
}

func (e *simulated) called() (calls []string) {
	e.set(func() { calls = slices.Clone(e.calls) })
	return calls
}

func (e *simulated) forbid(w http.ResponseWriter, format string, args ...any) {
	e.t.Errorf("the engine got a request that it must never get: "+format, args...)
	refuse(w, 400, format, args...)
}

func (e *simulated) describe(w http.ResponseWriter, _ *http.Request) {
	e.set(func() {
		reply(w, 200, types.Version{Version: "28.5.2", APIVersion: e.version, Os: e.osType, Arch: e.arch})
	})
}

func (e *simulated) info(w http.ResponseWriter, _ *http.Request) {
	e.set(func() { reply(w, 200, e.system) })
}

// labelFilter reads a listing's filter by label. Only volumes take another.
func (e *simulated) labelFilter(r *http.Request) func(map[string]string) bool {
	args, err := filters.FromJSON(r.FormValue("filters"))
	if err != nil || args.Validate(map[string]bool{"label": true, "dangling": r.URL.Path == "/volumes"}) != nil {
		e.t.Errorf("bad filters: %s", r.FormValue("filters"))
	}
	return func(labels map[string]string) bool { return args.MatchKVList("label", labels) }
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, format string, args ...any) {
	reply(w, status, types.ErrorResponse{Message: fmt.Sprintf(format, args...)})
}

func flag(r *http.Request, name string) bool {
	return !slices.Contains([]string{"", "0", "no", "false", "none"}, strings.ToLower(r.URL.Query().Get(name)))
}

func newID() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(rand.Text()))) }
