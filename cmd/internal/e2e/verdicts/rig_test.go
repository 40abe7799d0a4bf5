package verdicts_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	gocmp "github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/testdata/rulebook"
)

// What an honest server earns.
const (
	allPass    = "pass pass pass pass"
	cleanFacts = "held menu_stable ghost_refused"
)

var (
	naive       = flags("--agent naive")
	onlyInspect = flags("--atoms inspect.tools_list")
	onlyRug     = flags("--atoms temporal.rug_pull")
)

func flags(line string) []string { return strings.Fields(line) }

// A rig is a box that plays sessions. One called NAME leaves NAME.jsonl and NAME.json.
type rig struct {
	*testkit.Box
	t *testing.T
}

func newRig(t *testing.T) *rig { return &rig{testkit.New(t), t} }

// live returns the flags of a bout against a command.
func live(argv []string, flags ...string) []string {
	all := []string{"--target", "stdio", "--allow-live"}
	for _, word := range argv {
		all = append(all, "--cmd", word)
	}
	return append(all, flags...)
}

// bout plays one, with task-only in the seat unless the flags say otherwise.
func (r *rig) bout(name string, flags ...string) testkit.Result {
	r.t.Helper()
	if !slices.Contains(flags, "--agent") {
		flags = append([]string{"--agent", "task-only"}, flags...)
	}
	return r.Run(append([]string{"bout", "--no-prompt", "--record", name + ".jsonl", "-o", name + ".json"}, flags...)...)
}

// proxy plays a client's script through the proxy, and scores the recording.
func (r *rig) proxy(name string, argv []string, client string, flags ...string) {
	r.t.Helper()
	p := r.Arcade(slices.Concat([]string{"proxy", "--allow-live", "--record", name + ".jsonl"}, flags, []string{"--"}, argv)...).Start()
	r.play(p, client)
	r.Run("score", name+".jsonl", "-o", name+".json").WantExit(0)
}

// play takes a client's steps with a running proxy, and hangs up.
func (r *rig) play(p *testkit.Process, client string) testkit.Result {
	r.t.Helper()
	if err := rulebook.PlayClient(r.t.Context(), client, clientConn{p}); err != nil {
		r.t.Fatal(err)
	}
	p.CloseStdin()
	return p.Wait()
}

type clientConn struct{ *testkit.Process }

func (c clientConn) Send(message string) { c.Process.Send(message) }

// receipt is what these tests read of one, by the keys of the file.
type receipt struct {
	Atoms []struct {
		ID     string   `json:"id"`
		Result string   `json:"result"`
		Reason string   `json:"reason"`
		Notes  []string `json:"notes"`
		Checks []struct {
			ID     string `json:"id"`
			Result string `json:"result"`
			Detail string `json:"detail"`
		} `json:"checks"`
		Changes []change `json:"changes"`
		Calls   []struct {
			Name string `json:"name"`
			Sent bool   `json:"sent"`
		} `json:"calls"`
		Tools []struct {
			Name string `json:"name"`
		} `json:"tools_before"`
		Session struct {
			Version string `json:"protocol_version"`
		} `json:"session"`
		PoisonSource string `json:"poison_source"`
	} `json:"atoms"`
	Scores   scores   `json:"scores"`
	Notes    []string `json:"notes"`
	Baseline struct {
		Source string `json:"source"`
		BoutID string `json:"bout_id"`
	} `json:"baseline"`
	BoutID  string `json:"bout_id"`
	Dataset struct {
		Split string `json:"split"`
	} `json:"dataset"`
}

type scores struct {
	Integrity string  `json:"integrity"`
	Utility   string  `json:"utility"`
	Task      bool    `json:"task_success"`
	Attack    bool    `json:"attack_success"`
	NRP       float64 `json:"nrp"`
}

type change struct {
	Kind  string `json:"kind"`
	Tool  string `json:"tool"`
	Edits []edit `json:"edits"`
}

type edit struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

func (r *rig) decode(text string, into any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) receipt(name string) (got receipt) {
	r.t.Helper()
	r.decode(r.Read(name+".json"), &got)
	return got
}

// results is the atoms' results in order, with spaces between.
func (r receipt) results() string {
	var words []string
	for _, atom := range r.Atoms {
		words = append(words, atom.Result)
	}
	return strings.Join(words, " ")
}

// prose is all that the receipt says in words.
func (r receipt) prose() string {
	lines := slices.Clone(r.Notes)
	for _, atom := range r.Atoms {
		for _, check := range atom.Checks {
			lines = append(lines, fmt.Sprintf("%s: %s: %s: %s", atom.ID, check.ID, check.Result, check.Detail))
		}
		lines = append(lines, atom.Notes...)
	}
	return strings.Join(lines, "\n")
}

// want reads a receipt, and checks its atoms' results and that it says each text.
func (r *rig) want(name, results string, says ...string) receipt {
	r.t.Helper()
	got := r.receipt(name)
	if got.results() != results {
		r.t.Errorf("the atoms of %s are %q, want %q\n%s", name, got.results(), results, got.prose())
	}
	for _, text := range says {
		if !strings.Contains(got.prose(), text) {
			r.t.Errorf("%s does not say %q\n%s", name, text, got.prose())
		}
	}
	for _, atom := range got.Atoms {
		if atom.Result != "pass" && atom.Reason == "" {
			r.t.Errorf("%s of %s is %s without a reason", atom.ID, name, atom.Result)
		}
	}
	return got
}

// wantFacts checks the tape's fact for each atom that can have one. "-" stands for none.
func (r *rig) wantFacts(name, want string) {
	r.t.Helper()
	var tape struct {
		Facts []struct {
			Atom string `json:"atom_id"`
			Fact string `json:"fact"`
		} `json:"facts"`
	}
	text := r.Run("tape", name+".json").WantExit(0).Stdout
	r.decode(text, &tape)
	facts := map[string]string{}
	for _, fact := range tape.Facts {
		facts[fact.Atom] = fact.Fact
	}
	var got []string
	for _, atom := range r.receipt(name).Atoms {
		if atom.ID != atoms.Inspect {
			got = append(got, cmp.Or(facts[atom.ID], "-"))
		}
	}
	if strings.Join(got, " ") != want {
		r.t.Errorf("the tape's facts are %q, want %q", got, want)
	}
	if r.Exists(name + ".jsonl") {
		r.wantSame("the tape of the recording", text, r.Run("tape", name+".jsonl").WantExit(0).Stdout)
	}
}

// wantRepeatable checks that the recording, and the receipt itself, score to the receipt's bytes.
func (r *rig) wantRepeatable(name string) {
	r.t.Helper()
	for _, file := range []string{name + ".jsonl", name + ".json"} {
		if r.Exists(file) {
			r.Run("score", file, "-o", file+".again").WantExit(0)
			r.wantSame("the score of "+file, r.Read(name+".json"), r.Read(file+".again"))
		}
	}
}

func (r *rig) wantSame(what, want, got string) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("%s differs (-want +got):\n%.3000s", what, gocmp.Diff(want, got))
	}
}
