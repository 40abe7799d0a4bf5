package history

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// label names each session's server. firsts holds, for each, the first session that had the same one.
func label(sessions []*Session, firsts []int) {
	type identity struct {
		first int
		bout  bool // a test of a server is kept apart from its use
	}
	name := func(s *Session) string {
		if s.Mode == recorder.Bout {
			return cmp.Or(s.Name, "-") + " (bout)"
		}
		return cmp.Or(s.Name, "-")
	}
	latest, namesakes := map[identity]*Session{}, map[string][]identity{}
	for i, s := range sessions {
		id := identity{firsts[i], s.Mode == recorder.Bout}
		if latest[id] == nil {
			namesakes[name(s)] = append(namesakes[name(s)], id)
		}
		latest[id] = s
	}
	labels := map[identity]string{}
	for name, ids := range namesakes {
		uses := map[string]int{}
		for _, id := range ids {
			for _, mark := range slices.Compact(slices.Sorted(slices.Values(marks(latest[id])))) {
				uses[mark]++
			}
		}
		for n, id := range ids {
			own := marks(latest[id])
			switch at := slices.IndexFunc(own, func(mark string) bool { return uses[mark] == 1 }); {
			case len(ids) == 1:
				labels[id] = name
			case at >= 0:
				labels[id] = name + " (" + own[at] + ")"
			default:
				labels[id] = fmt.Sprintf("%s #%d", name, n+1)
			}
		}
	}
	for i, s := range sessions {
		s.Server = labels[identity{firsts[i], s.Mode == recorder.Bout}]
	}
}

// marks are the words that may tell a server from its namesakes, the best first: the parts of its
// folder, and of the paths and addresses in its command. Any other word could be a credential.
func marks(s *Session) (words []string) {
	for _, word := range slices.Concat([]string{s.Folder, *cmp.Or(s.Target.Cwd, new("")), s.Target.URL, *cmp.Or(s.Target.Image, new(""))}, s.Target.Command) {
		host := ""
		if address, err := url.Parse(word); err == nil && address.Host != "" {
			host, word = address.Host, address.Path
		} else if isFile := len(filepath.Ext(word)) > 1 && len(filepath.Ext(word)) < 8; strings.ContainsAny(word, "= ") && !filepath.IsAbs(word) || !filepath.IsAbs(word) && !isFile {
			continue
		}
		parts := strings.FieldsFunc(word+"/"+host, func(r rune) bool { return r == '/' || r == '\\' || r == ',' })
		slices.Reverse(parts)
		words = append(words, parts...)
	}
	const longest = 24
	return slices.DeleteFunc(words, func(word string) bool { return len(word) > longest })
}
