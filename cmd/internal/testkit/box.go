package testkit

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A Box is one test's surroundings: an empty working folder, an empty home, and
// an environment that inherits only PATH. It is deleted when the test ends.
type Box struct {
	Dir   string // the working directory
	Home  string // $HOME
	State string // $MCP_ARCADE_HOME, which does not exist yet

	// Timeout bounds the life of each command. It is there to end a hang, never
	// to measure speed, and starts at two minutes.
	Timeout time.Duration

	t   testing.TB
	env []string
}

// New makes a box. On its PATH come first the programs that the kit has built,
// and in the second tier the installed ones.
func New(t testing.TB) *Box {
	t.Helper()
	// Not t.TempDir: its names are too long for the paths of unix sockets.
	root, err := os.MkdirTemp("", "box")
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(root)) })
	resolved, err := filepath.EvalSymlinks(root)
	check(t, err)
	in := func(name string) string { return filepath.Join(resolved, name) }
	for _, name := range []string{"work", "home", "tmp"} {
		check(t, os.Mkdir(in(name), 0o700))
	}

	b := &Box{Dir: in("work"), Home: in("home"), State: in("state"), Timeout: 2 * time.Minute, t: t}
	b.Setenv("PATH", searchPath(t))
	b.Setenv("HOME", b.Home)
	b.Setenv("TMPDIR", in("tmp"))
	b.Setenv("MCP_ARCADE_HOME", b.State)
	// No test reaches the developer's own engine unless it asks to.
	b.Setenv("DOCKER_HOST", "unix://"+filepath.ToSlash(in("no-engine.sock")))
	if runtime.GOOS == "windows" {
		b.Setenv("SystemRoot", os.Getenv("SystemRoot"))
		b.Setenv("USERPROFILE", b.Home)
		b.Setenv("TMP", in("tmp"))
	}
	if Race {
		b.failOnRaces(in("race"))
	}
	return b
}

// NewOffline makes a box for real clients, some of which contact their vendors:
// its proxy variables send all HTTP but loopback's to a server that refuses it.
func NewOffline(t testing.TB) *Box {
	t.Helper()
	refuser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "tests stay on loopback", http.StatusForbidden)
	}))
	t.Cleanup(refuser.Close)
	b := New(t)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		b.Setenv(name, refuser.URL)
	}
	for _, name := range []string{"NO_PROXY", "no_proxy"} {
		b.Setenv(name, "127.0.0.1,localhost,::1")
	}
	b.Setenv("npm_config_offline", "true")
	// Inspector would otherwise open the desktop's keyring.
	b.Setenv("MCP_INSPECTOR_SECRET_STORE", "memory")
	return b
}

func searchPath(t testing.TB) string {
	t.Helper()
	var dirs []string
	if buildDir != "" {
		dirs = append(dirs, buildDir)
	}
	if secondTier() {
		dirs = append(dirs, cacheDir(t, "bin"))
	}
	return strings.Join(append(dirs, os.Getenv("PATH")), string(os.PathListSeparator))
}

// failOnRaces has the detector write to files, since a test may never read the
// stderr of the process that raced. It also turns off a second's sleep at exit.
func (b *Box) failOnRaces(prefix string) {
	b.Setenv("GORACE", `atexit_sleep_ms=0 log_path="`+prefix+`"`)
	b.t.Cleanup(func() {
		reports, _ := filepath.Glob(prefix + ".*")
		for _, report := range reports {
			b.t.Errorf("a command had a data race:\n%s", b.Read(report))
		}
	})
}

// Env returns the environment that commands get.
func (b *Box) Env() []string { return slices.Clone(b.env) }

// Setenv sets a variable for the commands made from now on.
func (b *Box) Setenv(name, value string) {
	b.Unsetenv(name)
	b.env = append(b.env, name+"="+value)
}

// Unsetenv removes a variable for the commands made from now on.
func (b *Box) Unsetenv(name string) {
	b.env = slices.DeleteFunc(b.env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

// Path resolves a name as the box's commands would: against Dir, unless it is absolute.
func (b *Box) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(b.Dir, name)
}

// Write creates a file, and the folders above it, and returns its path.
func (b *Box) Write(name, content string) string {
	b.t.Helper()
	path := b.Path(name)
	check(b.t, os.MkdirAll(filepath.Dir(path), 0o700))
	// A fork while the file is open for writing would make it "text file busy" to run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	check(b.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Read returns the content of a file that must exist.
func (b *Box) Read(name string) string {
	b.t.Helper()
	content, err := os.ReadFile(b.Path(name))
	check(b.t, err)
	return string(content)
}

// Exists reports whether anything, even a broken link, has that name.
func (b *Box) Exists(name string) bool {
	_, err := os.Lstat(b.Path(name))
	return err == nil
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
