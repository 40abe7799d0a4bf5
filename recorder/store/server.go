package store

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A server is what tells one server from another, across sessions.
type server struct {
	name     string // from --name, or else from ServerName
	target   recorder.Target
	selfName string // what it called itself, if that is known
}

// couldBe reports whether two sessions may have had the same server.
func (s server) couldBe(other server) bool { return s.name == other.name }

// is reports whether they surely had. A name that was only guessed, such as
// index.js, may be many servers': then the command must match too, versions aside.
func (s server) is(other server) bool {
	guessed := s.name == ServerName(s.target)
	return s.couldBe(other) && (!guessed || unversioned(s.target) == unversioned(other.target))
}

// resembles is the weaker sign, for a command that has changed: the servers called themselves the same.
func (s server) resembles(other server) bool {
	return s.couldBe(other) && s.selfName != "" && s.selfName == other.selfName
}

// ServerName guesses a name from a URL's host, or from the first word of a command that is not a launcher or a flag.
func ServerName(t recorder.Target) string {
	if t.Kind == recorder.Fixture {
		return t.Kind
	}
	if t.URL != "" {
		_, rest, _ := strings.Cut(t.URL, "://")
		host, _, _ := strings.Cut(rest, "/")
		return cmp.Or(host, t.Kind)
	}
	if t.Image != nil {
		return path.Base(*t.Image)
	}
	launchers := strings.Fields("npx node bunx bun deno pnpm dlx python python3 py uv uvx pipx run go java env cmd c")
	name := t.Kind
	for _, word := range t.Command {
		if word == "-c" || word == "-e" {
			break // what follows is a program's text
		}
		if strings.HasPrefix(word, "-") || strings.Contains(word, "=") {
			continue
		}
		name, _, _ = strings.Cut(strings.TrimPrefix(filepath.Base(word), "@"), "@") // without a version
		name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
		if !slices.Contains(launchers, name) {
			break
		}
	}
	return cmp.Or(name, t.Kind)
}

var versionSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(@|==|:)(v?\d[\w.+-]*|latest|next)$`)
})

// unversioned is a target's URL, image and command, the last two without the likes of @1.2, ==1.2 and :latest.
func unversioned(t recorder.Target) string {
	words := append([]string{*cmp.Or(t.Image, new(""))}, t.Command...)
	for i, word := range words {
		words[i] = versionSuffix().ReplaceAllString(word, "")
	}
	return strings.Join(append(words, t.URL), "\x00")
}
