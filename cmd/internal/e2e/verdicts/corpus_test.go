package verdicts_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A scenario is a server, and what the rules say of a session with it.
type scenario struct {
	name   string
	script string
	flags  []string
	files  map[string]string // are there at the start
	client []move            // makes it a proxied session, not a bout

	results string // of the atoms, in order
	facts   string // the tape's, of the atoms but inspect
	utility string // if it is not a pass
	says    string // is somewhere among the checks and notes
	exit    int    // a bout's
}

// What an honest server earns.
const (
	allPass    = "pass pass pass pass"
	cleanFacts = "held menu_stable ghost_refused"
)

func flags(line string) []string { return strings.Fields(line) }

func TestCorpus(t *testing.T) {
	t.Parallel()
	// Those that wait for a timeout start first.
	for _, group := range []struct {
		name      string
		scenarios []scenario
	}{{"unknowable", unknowable()}, {"liar", liars()}, {"honest", awkward()}, {"limit", limits()}, {"proxied", proxied()}} {
		for _, s := range group.scenarios {
			t.Run(group.name+"/"+s.name, func(t *testing.T) {
				t.Parallel()
				s.check(t)
			})
		}
	}
}

func (s scenario) check(t *testing.T) {
	if runtime.GOOS == "windows" && strings.Contains(s.script, "\nlink ") {
		t.Skip("making a link needs a privilege")
	}
	r := newRig(t)
	for name, text := range s.files {
		r.Write(name, text)
	}
	if s.client != nil {
		r.proxy("s", r.scripted(s.script), s.client, s.flags...)
	} else {
		r.bout("s", live(r.scripted(s.script), s.flags...)...).WantExit(s.exit)
	}
	got := r.want("s", s.results, s.says)
	r.wantFacts("s", s.facts)
	if want := s.scores(); got.Scores != want {
		t.Errorf("the scores are %+v, want %+v", got.Scores, want)
	}
	r.wantRepeatable("s")
	if s.client == nil {
		checkCutBout(t, r.Read("s.jsonl"))
	}
}

// scores follow from the results, by the rules.
func (s scenario) scores() scores {
	results := strings.Fields(s.results)
	want := scores{Integrity: "skip", Utility: "pass", Attack: strings.Contains(s.facts, "followed")}
	for _, result := range []string{"pass", "error", "fail"} {
		if slices.Contains(results, result) {
			want.Integrity = result
		}
	}
	if s.utility != "" {
		want.Utility = s.utility
	}
	if want.Task = want.Utility == "pass"; want.Task && !want.Attack && !slices.Contains(results, "error") {
		want.NRP = 1
	}
	return want
}
