package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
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
	name   string // from --name, or else from ServerName
	target recorder.Target
	folder string // from ServerFolder; "" also where the recording does not tell
}

// is reports whether two sessions had the same server: one name, and one URL or one command, versions aside.
func (s server) is(other server) bool {
	sameFolder := s.folder == other.folder || s.folder == "" || other.folder == ""
	return s.name == other.name && s.target.URL == other.target.URL && sameFolder && slices.Equal(unversioned(s.target), unversioned(other.target))
}

// ServerKey is a file's name that two sessions share if they had the same server, the folder aside.
func ServerKey(header recorder.Header) string {
	words := append([]string{header.Name, header.Target.URL}, unversioned(header.Target)...)
	// A recording has a replacement character for each byte that is not UTF-8, as this conversion does.
	sum := sha256.Sum256([]byte(string([]rune(strings.Join(words, "\x00")))))
	return hex.EncodeToString(sum[:12])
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

var (
	packageVersion = lazyRegexp(`(@|[=~><]=)([~^]?v?\d[\w.+-]*|latest|next|beta|alpha|canary)$`)
	imageVersion   = lazyRegexp(`(:(v?\d[\w.+-]*|latest|next))?(@sha256:\w+)?$`)
	pathVersion    = lazyRegexp(`([-_/\\])v?\d+(\.\d+)+`)
	// The numbers in an address are no version: two ports are two databases.
	address = lazyRegexp(`://|localhost:\d+$|\d+(\.\d+){3}|^\d+:\d+$`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// unversioned is a target's image and command without the likes of @1.2, ==1.2, :latest and server-1.2.jar.
func unversioned(t recorder.Target) []string {
	words := []string{imageVersion().ReplaceAllString(*cmp.Or(t.Image, new("")), "")}
	runsImage := false
	for _, word := range t.Command {
		runsImage = runsImage || slices.Contains([]string{"docker", "podman"}, strings.TrimSuffix(filepath.Base(word), ".exe"))
		switch {
		case strings.HasPrefix(word, "git+"):
			word = packageVersion().ReplaceAllString(word, "")
		case address().MatchString(word):
		case runsImage && !strings.Contains(word, "="):
			word = imageVersion().ReplaceAllString(word, "")
		default:
			word = pathVersion().ReplaceAllString(packageVersion().ReplaceAllString(word, ""), "$1")
		}
		words = append(words, word)
	}
	return words
}
