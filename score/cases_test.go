package score_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestCases runs the cases in testdata, whose README tells how to write one.
func TestCases(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		group := filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
		for _, section := range must(txtar.ParseFile(path)).Files {
			t.Run(group+"/"+section.Name, func(t *testing.T) {
				t.Parallel()
				if runtime.GOOS == "windows" && strings.Contains(string(section.Data), "\tlink ") {
					t.Skip("making a link needs a privilege")
				}
				synctest.Test(t, func(t *testing.T) { newRunner(t).run(string(section.Data)) })
			})
		}
	}
}

// A command is a line of a case, and the indented lines below it.
type command struct{ verb, rest, body string }

func commands(text string) (all []command) {
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "" || trimmed[0] == '#':
		case line[0] != trimmed[0] && all != nil:
			all[len(all)-1].body += trimmed + "\n"
		default:
			verb, rest, _ := strings.Cut(trimmed, " ")
			all = append(all, command{verb: verb, rest: rest})
		}
	}
	return all
}

// A runner holds what one case has played so far.
type runner struct {
	t        *testing.T
	dir      string
	server   *scriptedServer
	sessions map[string]*played // by the name that --record gave; "" is the latest
	verdicts []verdict          // those that the next want is about
}

func newRunner(t *testing.T) *runner {
	dir := t.TempDir()
	return &runner{t: t, dir: dir, server: &scriptedServer{t: t, dir: dir}, sessions: map[string]*played{}}
}

func (r *runner) run(text string) {
	all := commands(text)
	if len(all) == 0 || all[len(all)-1].verb != "want" {
		r.t.Fatal("a case must end with what it wants")
	}
	for _, c := range all {
		switch c.verb {
		case "file":
			name, content, _ := strings.Cut(c.rest, " ")
			path := filepath.Join(r.dir, name)
			check(os.MkdirAll(filepath.Dir(path), 0o700))
			check(os.WriteFile(path, []byte(content), 0o600))
		case "server":
			r.server = &scriptedServer{t: r.t, dir: r.dir, script: c.body}
		case "bout":
			r.bout(c.rest)
		case "proxy":
			r.proxy(c.rest, c.body)
		case "score":
			r.rescore(c.rest)
		case "want":
			if len(r.verdicts) == 0 {
				r.t.Fatal("want comes before any session")
			}
			for _, v := range r.verdicts {
				v.want(r.t, c.rest, commands(c.body))
			}
		default:
			r.t.Fatalf("unknown command %q", c.verb)
		}
	}
}

// must and check are for what fails only if the machine does.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
