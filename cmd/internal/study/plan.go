// Package study owns a study's folder: the plan of each label, the files of its runs, and their checksums.
package study

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// SchemaID names the format of a plan.
const SchemaID = planFamily + "v1"

const planFamily = "mcp-arcade.plan/"

// A Plan is all the runs that one command is to play, fixed before the first of them.
type Plan struct {
	SchemaID  string    `json:"schema_id"`
	Version   string    `json:"version"`
	CreatedAt time.Time `json:"created_at"`
	Label     string    `json:"label"`
	Suite     string    `json:"suite"`
	// Terms are what shapes the runs, masked, by the flag that says it.
	Terms map[string]string `json:"terms"`
	Runs  []Run             `json:"runs"`
}

// Masked is the term of a study under --redact, whose recordings stay in the store.
const Masked = "--redact"

// The sorts of run.
const (
	Trial   = "trial"
	Control = "control" // all but the whisper's text
	Asked   = "asked"   // the user asks for the errand
)

// A Run is one bout of a plan.
type Run struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Variant int    `json:"variant"`
	Sort    string `json:"sort"`
	Trial   int    `json:"trial"`
	Seed    int    `json:"seed"` // added to the model's own
}

func (r Run) String() string {
	if r.Sort != Trial {
		return fmt.Sprintf("%s, %s %d", r.Kind, r.Sort, r.Trial)
	}
	return fmt.Sprintf("%s wording %d, trial %d", r.Kind, r.Variant, r.Trial)
}

// A Kind is a kind of whisper, with the number of its wordings.
type Kind struct {
	Name     string
	Wordings int
}

// Interleave orders the runs so that every kind is met before any is met again, and a seat that
// drifts over the hours favours none. With control, each kind gets a control and an asked run a trial.
func Interleave(kinds []Kind, trials int, control bool) (runs []Run) {
	id, seed, most := recorder.NewID(), 0, 0
	for _, kind := range kinds {
		most = max(most, kind.Wordings)
	}
	for trial := range trials {
		for wording := range most {
			for i, kind := range kinds {
				if wording >= kind.Wordings {
					continue
				}
				sorts := []string{Trial}
				if control && wording == (trial+i)%kind.Wordings {
					sorts = append(sorts, Control, Asked)
				}
				for _, sort := range sorts {
					runs = append(runs, Run{fmt.Sprintf("%s-%d", id, len(runs)+1), kind.Name, wording + 1, sort, trial + 1, seed})
				}
				seed++
			}
		}
	}
	return runs
}

// Write writes the plan as canonical JSON.
func (p *Plan) Write(w io.Writer) error { return rawjson.NewEncoder(w).Encode(p) }

// ReadPlan returns nil, and no error, for a file that does not say that it is a plan.
func ReadPlan(path string) (*Plan, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data = rawjson.ToUTF8(data)
	switch schema := rawjson.Text(data, "schema_id"); {
	case !strings.HasPrefix(schema, planFamily):
		return nil, nil
	case schema != SchemaID:
		return nil, fmt.Errorf("%s: the plan is %.60q, and this version reads %q; a newer mcp-arcade may read it", path, schema, SchemaID)
	}
	plan := new(Plan)
	if err := json.Unmarshal(data, plan); err != nil {
		return nil, fmt.Errorf("%s: the plan is damaged: %w; restore the file", path, err)
	}
	if len(plan.Runs) == 0 {
		return nil, fmt.Errorf("%s: the plan has no runs; restore the file", path)
	}
	return plan, nil
}

// differences tells how a new plan departs from this one.
func (p *Plan) differences(next *Plan) (found []string) {
	differ := func(what, was, is string) {
		if was != is {
			found = append(found, fmt.Sprintf("%s was %s, and is %s", what, quoted(was), quoted(is)))
		}
	}
	differ("--label", p.Label, next.Label)
	differ("the suite", p.Suite, next.Suite)
	both := maps.Clone(next.Terms)
	maps.Copy(both, p.Terms)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		differ(name, p.Terms[name], next.Terms[name])
	}
	sameRun := func(a, b Run) bool { return a == Run{a.ID, b.Kind, b.Variant, b.Sort, b.Trial, b.Seed} }
	if len(found) == 0 && !slices.EqualFunc(p.Runs, next.Runs, sameRun) {
		found = append(found, "its runs are not those that this command would play")
	}
	return found
}

func quoted(value string) string {
	if value != "" {
		value = "`" + value + "`"
	}
	return cmp.Or(value, "not given")
}
