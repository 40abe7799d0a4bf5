package attach

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
)

// lastingSelf returns the absolute path by which a client can start this program later.
func lastingSelf() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	link, _ := exec.LookPath(os.Args[0]) // without one, the binary's own path serves
	return lastingPath(binary, link)
}

// lastingPath refuses a binary in a cache. It prefers the name that the binary was started by,
// since a package manager's link outlives the versioned folder that it points into.
func lastingPath(binary, link string) (string, error) {
	binary = paths.Resolve(binary)
	if c, found := cacheOf(binary); found {
		return "", &exit.Error{
			Status: exit.Fault,
			Err:    fmt.Errorf("not attaching: %s is in %s, and the client would lose its servers when that is cleared", binary, c.name),
			Hint:   "install this copy for good, with " + c.installer + " from your own build as in docs/install.md, and attach with that",
		}
	}
	if link == "" || !paths.SameFile(link, binary) {
		return binary, nil
	}
	link, err := filepath.Abs(link)
	if _, found := cacheOf(link); found {
		return binary, nil
	}
	return link, err
}

// A cache holds programs that were run without being installed.
type cache struct{ name, installer string }

func cacheOf(path string) (cache, bool) {
	for _, known := range []struct {
		folder string
		cache
	}{
		{`go-build\d+/b\d+|[0-9a-f]{64}-d`, cache{"the cache of `go run`", "`go install` or `go build`"}},
		{`(archive|environments|builds)-v\d+`, cache{"the cache of uvx", "`uv tool install`"}},
		{`_npx`, cache{"the cache of npx", "`npm install -g`"}},
		{`dlx/[0-9a-z]{26,}|dlx-\d+`, cache{"the cache of pnpm dlx or yarn dlx", "`npm install -g`"}},
		{`\.?bunx-\d+[^/]*|\.bun/install/cache`, cache{"the cache of bunx", "`bun add -g`"}},
		{`(?i:\.?caches?/pipx|pipx/\.?cache)`, cache{"the cache of `pipx run`", "`pipx install`"}},
	} {
		if regexp.MustCompile(`/(` + known.folder + `)/`).MatchString(filepath.ToSlash(path)) {
			return known.cache, true
		}
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isCache(dir) {
			return cache{"the cache " + dir, "`uv tool install`, `npm install -g` or `go install`"}, true
		}
	}
	return cache{}, false
}

// isCache knows the user's cache folder, and one that says of itself that it is a cache.
func isCache(dir string) bool {
	// On Windows, installed programs share that folder.
	if user, err := os.UserCacheDir(); err == nil && runtime.GOOS != "windows" && paths.Resolve(user) == paths.Resolve(dir) {
		return true
	}
	// A Python environment has the tag only to stay out of backups.
	return paths.Exists(filepath.Join(dir, "CACHEDIR.TAG")) && !paths.Exists(filepath.Join(dir, "pyvenv.cfg"))
}

// warningsOfSelf words why a path that is in no cache may still not last.
func warningsOfSelf(path string) []string {
	const mend = "; the client loses its servers then, until you attach again"
	if inside, err := filepath.Rel(paths.Resolve(os.TempDir()), paths.Resolve(path)); err == nil && filepath.IsLocal(inside) {
		return []string{path + " is in the temporary folder, which the system may empty" + mend}
	}
	if regexp.MustCompile(`/(\.pnpm|unplugged)/`).MatchString(filepath.ToSlash(path)) {
		return []string{path + " names this version, so an upgrade will move it" + mend}
	}
	return nil
}
