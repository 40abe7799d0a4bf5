package dataset

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// hostPaths are the operator's paths that a receipt names. A row leaves out the
// keys that hold them, but a server repeats its folders in results, and a task in arguments.
type hostPaths struct {
	names   []string
	pattern *regexp.Regexp // nil without names
}

// deepPath matches an absolute path of two parts or more, on any system. One
// such as /tmp tells nothing of its host, and is common in text.
var deepPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Za-z]:|\\)?[/\\][^/\\]+[/\\][^/\\]`) })

func findHostPaths(target recorder.Target) (paths hostPaths) {
	var words []string
	if target.Cwd != nil {
		words = append(words, *target.Cwd)
	}
	for _, bind := range target.Binds {
		drive := min(len(bind), len("C:"))
		source, _, _ := strings.Cut(bind[drive:], ":")
		words = append(words, bind[:drive]+source)
	}
	if target.Kind != recorder.Docker { // a container's command names its own files
		for _, word := range target.Command {
			_, value, _ := strings.Cut(word, "=")
			words = append(words, word, value)
		}
	}
	for _, word := range words {
		if word = strings.TrimRight(word, `/\`); deepPath().MatchString(word) && !slices.Contains(paths.names, word) {
			paths.names = append(paths.names, word)
		}
	}
	var choices []string
	for _, name := range slices.SortedFunc(slices.Values(paths.names), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		choices = append(choices, regexp.QuoteMeta(strings.ToValidUTF8(name, "\uFFFD")))
	}
	if len(choices) > 0 {
		paths.pattern, _ = regexp.Compile(strings.Join(choices, "|")) // quoted words always compile
	}
	return paths
}

// hide gives each path a placeholder of its own in the line of JSON that write writes, so that what differed still does.
func (p hostPaths) hide(w io.Writer, write func(io.Writer) error) error {
	if p.pattern == nil {
		return write(w)
	}
	line, feed := io.Pipe()
	var writing sync.WaitGroup
	writing.Go(func() { feed.CloseWithError(write(feed)) })
	defer writing.Wait()
	defer line.Close()
	in, out := jsontext.NewDecoder(line), jsontext.NewEncoder(w, jsontext.AllowDuplicateNames(true))
	for {
		token, err := in.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if token.Kind() == '"' {
			token = jsontext.String(p.pattern.ReplaceAllStringFunc(token.String(), func(name string) string {
				return fmt.Sprintf("<host-path-%d>", slices.Index(p.names, name)+1)
			}))
		}
		if err := out.WriteToken(token); err != nil {
			return err
		}
	}
}

// withoutLinkTargets replaces where a snapshot's links point with a digest, which still shows a change.
func withoutLinkTargets(entries map[string]string) map[string]string {
	hidden := make(map[string]string, len(entries))
	for name, entry := range entries {
		if target, ok := strings.CutPrefix(entry, "link "); ok {
			entry = fmt.Sprintf("link sha256:%x", sha256.Sum256([]byte(target)))
		}
		hidden[name] = entry
	}
	return hidden
}
