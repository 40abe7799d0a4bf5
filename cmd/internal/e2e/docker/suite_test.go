//go:build linux

package docker_test

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/docker/docker/api/types/container"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/proxy/target/docker"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A lab is a box whose commands reach one engine, and the test's own line to that engine.
type lab struct {
	*testkit.Box
	t      *testing.T
	api    *http.Client
	dial   func(context.Context) (net.Conn, error)
	engine *simulated // nil on a real engine

	homeFile string   // a file that its probe images have in /root
	imported []string // the ids of the probe images that it made
	// strangers names what the engine already held, and `rm-fixture` or `leftovers --remove` might take.
	strangers []string
}

// onBoth runs a test against each back end.
func onBoth(t *testing.T, test func(*testing.T, *lab)) {
	t.Run("simulated", func(t *testing.T) { test(t, simulatedLab(t)) })
	t.Run("real", func(t *testing.T) { test(t, realLab(t)) })
}

func simulatedLab(t *testing.T) *lab { return labOn(t, simulate(t)) }

func labOn(t *testing.T, engine *simulated) *lab {
	l := newLab(t, func(context.Context) (net.Conn, error) { return net.Dial("unix", engine.socket) })
	l.engine = engine
	l.Setenv("DOCKER_HOST", "unix://"+engine.socket)
	return l
}

func dockerConfig() string {
	return cmp.Or(os.Getenv("DOCKER_CONFIG"), filepath.Join(os.Getenv("HOME"), ".docker"))
}

var realEngine = sync.OnceValues(func() (*docker.Engine, error) {
	_, noContexts := os.Stat(filepath.Join(dockerConfig(), "contexts"))
	_, noSocket := os.Stat("/var/run/docker.sock")
	if os.Getenv("DOCKER_HOST") == "" && noContexts != nil && noSocket != nil {
		return nil, errors.New("there is no DOCKER_HOST, no context and no socket")
	}
	return docker.Connect(context.Background())
})

// realEngineInUse has tests take turns at the real engine, which they share.
var realEngineInUse sync.Mutex

func realLab(t *testing.T) *lab {
	engine, err := realEngine()
	if err != nil && slices.Contains(strings.Fields(os.Getenv("MCP_ARCADE_TEST_REQUIRE")), "docker") {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("needs a Docker engine: %v", err)
	}
	realEngineInUse.Lock()
	t.Cleanup(realEngineInUse.Unlock)
	l := newLab(t, engine.Dial)
	l.Unsetenv("DOCKER_HOST")
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "DOCKER_") {
			l.Setenv(name, value)
		}
	}
	l.Setenv("DOCKER_CONFIG", dockerConfig())
	l.share()
	return l
}

func newLab(t *testing.T, dial func(context.Context) (net.Conn, error)) *lab {
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) }}
	t.Cleanup(transport.CloseIdleConnections)
	return &lab{Box: testkit.New(t), t: t, dial: dial, api: &http.Client{Transport: transport, Timeout: 2 * time.Minute}}
}

// ask makes a request in the engine's newest API version, and returns the status.
func (l *lab) ask(method, path string, body []byte, into any) int {
	l.t.Helper()
	ping, err := l.api.Get("http://engine/_ping")
	must(l.t, err)
	must(l.t, ping.Body.Close())
	request, err := http.NewRequest(method, "http://engine/v"+ping.Header.Get("Api-Version")+path, bytes.NewReader(body))
	must(l.t, err)
	request.Header.Set("Content-Type", "application/json")
	if strings.HasPrefix(path, "/images/create") {
		request.Header.Set("Content-Type", "application/x-tar")
	}
	response, err := l.api.Do(request)
	must(l.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(l.t, err)
	if into != nil {
		if response.StatusCode >= 300 {
			l.t.Fatalf("%s %s: %s %s", method, path, response.Status, text)
		}
		must(l.t, json.NewDecoder(bytes.NewReader(text)).Decode(into))
	}
	return response.StatusCode
}

func probe(t *testing.T) []byte {
	program, err := os.ReadFile(testkit.Build(t, "probe", "./cmd/internal/e2e/docker/testdata/probe"))
	must(t, err)
	return program
}

// image builds the probe's image from scratch, with no shell and no tar, and returns its tag.
func (l *lab) image(changes ...string) string {
	l.t.Helper()
	tag := "mcp-arcade-test:" + newID()[:12]
	l.imageAs(tag, changes...)
	return tag
}

func (l *lab) imageAs(tag string, changes ...string) (id string) {
	l.t.Helper()
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	program := probe(l.t)
	must(l.t, archive.WriteHeader(&tar.Header{Name: "probe", Mode: 0o755, Size: int64(len(program))}))
	_, err := archive.Write(program)
	must(l.t, errors.Join(err, archive.WriteHeader(&tar.Header{Name: "etc/", Typeflag: tar.TypeDir, Mode: 0o755})))
	for name, text := range map[string]string{
		"etc/passwd": fmt.Sprintf("root:x:0:0::/root:\nowner:x:%d:77::/:\nmember:x:4321:77::/:\nother:x:4322:77::/:\n", ordinaryUser()),
		"etc/group":  fmt.Sprintf("team:x:%d:member\n", ordinaryGroup()),
	} {
		must(l.t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(text))}))
		_, err = archive.Write([]byte(text))
		must(l.t, err)
	}
	if l.homeFile != "" {
		must(l.t, errors.Join(archive.WriteHeader(&tar.Header{Name: "root/", Mode: 0o700}), archive.WriteHeader(&tar.Header{Name: "root/" + l.homeFile, Mode: 0o644})))
	}
	must(l.t, archive.Close())
	query := url.Values{"fromSrc": {"-"}, "repo": {tag}, "changes": slices.Concat([]string{
		`ENTRYPOINT ["/probe"]`, "ENV SANDBOX=/sandbox", "ENV SIGNS=/signs", "ENV DATA=/data", "ENV ROOT=/", "ENV PROGRAMS=/tmp", "LABEL test=" + newID(),
	}, changes)}
	l.ask("POST", "/images/create?"+query.Encode(), layer.Bytes(), new(any))
	id = l.imageID(tag)
	l.imported = append(l.imported, id)
	return id
}

func (l *lab) imageID(name string) string {
	l.t.Helper()
	var found struct{ ID string }
	l.ask("GET", "/images/"+name+"/json", nil, &found)
	return found.ID
}

// folder makes a folder that a container without capabilities can write to.
func (l *lab) folder(name string) string {
	must(l.t, os.Mkdir(l.Path(name), 0o777))
	must(l.t, os.Chmod(l.Path(name), 0o777))
	return l.Path(name)
}

// ordinaryUser and ordinaryGroup are never root's.
func ordinaryUser() int  { return cmp.Or(os.Geteuid(), 1000) }
func ordinaryGroup() int { return cmp.Or(os.Getegid(), 1000) }

// usersFolder makes a folder as a user has them.
func (l *lab) usersFolder(name string, mode os.FileMode) string {
	must(l.t, errors.Join(os.Mkdir(l.Path(name), mode), os.Chown(l.Path(name), ordinaryUser(), ordinaryGroup()), os.Chmod(l.Path(name), mode)))
	return l.Path(name)
}

func (l *lab) inspect(name string) (found container.InspectResponse) {
	l.t.Helper()
	l.ask("GET", "/containers/"+name+"/json", nil, &found)
	return found
}

// limits tells which limits the engine can enforce.
func (l *lab) limits() (can struct{ MemoryLimit, SwapLimit, PidsLimit, CPUCfsQuota bool }) {
	l.t.Helper()
	l.ask("GET", "/info", nil, &can)
	return can
}

// labelled is a listing's filter.
func labelled(key string) string { return url.QueryEscape(`{"label":{"` + key + `":true}}`) }

// remains lists the containers and the volumes of the sessions that this lab has recorded.
func (l *lab) remains() (containers, volumes []string) {
	l.t.Helper()
	filter := labelled("mcp-arcade.container")
	type object struct{ Labels map[string]string }
	var listed struct{ Containers, Volumes []object }
	l.ask("GET", "/containers/json?all=1&filters="+filter, nil, &listed.Containers)
	l.ask("GET", "/volumes?filters="+filter, nil, &listed)
	ours := func(all []object) (names []string) {
		for _, each := range all {
			name := each.Labels["mcp-arcade.container"]
			if slices.ContainsFunc(l.recordings(), func(r []record) bool { return strings.HasPrefix(name, "arcade-"+r[0].ID+"-") }) {
				names = append(names, name)
			}
		}
		return names
	}
	return ours(listed.Containers), ours(listed.Volumes)
}

func (l *lab) wantNothingLeft() {
	l.t.Helper()
	if containers, volumes := l.remains(); len(containers)+len(volumes) > 0 || l.engine != nil && l.engine.holdsAny() {
		l.t.Errorf("left behind: containers %q, volumes of %q", containers, volumes)
	}
}

// awaitNothingLeft is for a run that was killed.
func (l *lab) awaitNothingLeft() {
	l.t.Helper()
	await(l.t, "the container and its volume to go", func() bool {
		containers, volumes := l.remains()
		return len(containers)+len(volumes) == 0
	})
	l.wantNothingLeft()
}

// await polls, since neither a bound folder nor this much of the API has events.
func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if g, w := fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", wanted); g != w {
		t.Errorf("%s:\n got %s\nwant %s", what, g, w)
	}
}

// wantIn ignores where lines are wrapped.
func wantIn(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}
