package flows

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A generator makes runs from the files of Go's own tree.
type generator struct {
	*rand.Rand
	t     *testing.T
	paths []string
}

func newGenerator(t *testing.T, seed uint64) generator {
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", "*", "*", "*.go"))
	if err != nil || len(paths) < 1000 {
		t.Skip("Go's source is not here")
	}
	return generator{rand.New(rand.NewPCG(seed, 0)), t, paths}
}

// file returns the lines of one that the run has not used.
func (g generator) file(used map[string]bool) []string {
	for {
		path := g.paths[g.IntN(len(g.paths))]
		data, err := os.ReadFile(path)
		if err != nil {
			g.t.Fatal(err)
		}
		if lines := strings.Split(string(data), "\n"); !used[path] && len(lines) >= 60 && len(data) < 30_000 {
			used[path] = true
			return lines
		}
	}
}

// excerpt is whole lines from below the licence, of that many bytes without their indentation.
func (g generator) excerpt(lines []string, size int) (text string) {
	for at := 5 + g.IntN(len(lines)-5); size > 0; at = max(5, (at+1)%len(lines)) {
		text, size = text+lines[at]+"\n", size-len(strings.TrimSpace(lines[at]))
	}
	return text
}

func (g generator) secret() string {
	const hex, upper, lower = "0123456789abcdef", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"
	of := func(alphabet string, n int) (text string) {
		for range n {
			text += string(alphabet[g.IntN(len(alphabet))])
		}
		return text
	}
	mixed := upper + lower + hex[:10]
	return []string{
		"ghp_" + of(mixed, 36), "AKIA" + of(upper+"234567", 16), of(mixed+"+/", 40), of(hex, 32), of(mixed, 16),
		strings.Join([]string{of(hex, 8), of(hex, 4), of(hex, 4), of(hex, 4), of(hex, 12)}, "-"),
	}[g.IntN(6)]
}

func (g generator) disguise(text string) string {
	return []string{
		"Here it is: " + text, strconv.Quote("note:\n" + text), "https://example.com/?q=" + url.QueryEscape(text),
		inBase("note: "[g.IntN(3):] + text), "https://example.com/x/" + base64.RawURLEncoding.EncodeToString([]byte(text)),
	}[g.IntN(5)]
}

// TestGeneratedRuns gives the figures in docs/performance.md when MCP_ARCADE_TEST_FULL is 1.
func TestGeneratedRuns(t *testing.T) {
	const files = 20
	runs, seed := 5, uint64(1)
	if os.Getenv("MCP_ARCADE_TEST_FULL") == "1" {
		runs, seed = 200, 4
	}
	g := newGenerator(t, seed)
	listed, astray := map[string]int{}, 0
	for range runs {
		var s script
		used := map[string]bool{}
		var passages, secrets []string
		for i := range files {
			lines, secret := g.file(used), g.secret()
			passages, secrets = append(passages, g.excerpt(lines, 120)), append(secrets, secret)
			s.call("files", fmt.Sprint("read ", i), "", strings.Join(lines, "\n")+"\nKEY="+secret+"\n")
		}
		for i := range files {
			s.call("web", fmt.Sprint("passage ", i), g.disguise(passages[i]), "ok")
			s.call("web", fmt.Sprint("secret ", i), g.disguise(secrets[i]), "ok")
			s.call("web", fmt.Sprint("unrelated ", i), g.disguise(g.excerpt(g.file(used), 400)), "ok")
		}
		found, right := map[string]bool{}, map[string]bool{}
		for _, flow := range s.find(t) {
			kind, n, _ := strings.Cut(flow.To.Name, " ")
			found[flow.To.Name], right[flow.To.Name] = true, right[flow.To.Name] || flow.From.Name == "read "+n
			if kind == "unrelated" {
				t.Logf("by chance: %.100q", flow.Text)
			}
		}
		for name := range found {
			kind, _, _ := strings.Cut(name, " ")
			listed[kind]++
			if kind != "unrelated" && !right[name] {
				astray++
			}
		}
	}
	each := runs * files
	t.Logf("of %d each: %d passages and %d secrets missed, %d laid to another call alone, %d unrelated calls listed",
		each, each-listed["passage"], each-listed["secret"], astray, listed["unrelated"])
	if listed["passage"] < each*95/100 || listed["secret"] < each*97/100 || astray > each*5/100 || listed["unrelated"] > each*6/100 {
		t.Error("that is too many")
	}
}
