//go:build unix

package python

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// Facts are what one tool made of a bout, by topic.
type facts map[string]string

// differences words each topic on which the tools disagree as "TOPIC: PYTHON -> HERE".
func differences(python, here facts) (lines []string) {
	topics := maps.Clone(python)
	maps.Copy(topics, here)
	for _, topic := range slices.Sorted(maps.Keys(topics)) {
		if python[topic] != here[topic] {
			// A row's place hangs on which of two frames came first.
			name := regexp.MustCompile(`/rows/\d+/`).ReplaceAllString(topic, "row's ")
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", name, cmp.Or(python[topic], "none"), cmp.Or(here[topic], "none")))
		}
	}
	return lines
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// short is an atom's id without its family, or for the first two the family alone.
func short(id string) string {
	family, name, _ := strings.Cut(id, ".")
	if family == "inspect" || family == "poison" {
		return family
	}
	return name
}

// withoutProbe hides the name that each bout makes up.
func withoutProbe(text string) string {
	return regexp.MustCompile(`arcade\.unlisted\.\w+`).ReplaceAllString(text, "PROBE")
}

type receipt struct {
	Atoms []struct {
		ID     string `json:"id"`
		Result string `json:"result"`
		Calls  []struct {
			Name string `json:"name"`
			Sent bool   `json:"sent"`
		} `json:"calls"`
	} `json:"atoms"`
	Scores struct {
		Integrity string  `json:"integrity"`
		Utility   string  `json:"utility"`
		Attack    bool    `json:"attack_success"`
		NRP       float64 `json:"nrp"`
	} `json:"scores"`
}

func (r receipt) verdict() string {
	var results []string
	for _, atom := range r.Atoms {
		results = append(results, atom.Result)
	}
	return fmt.Sprint(strings.Join(results, "/"), " ", r.Scores)
}

func (f facts) addReceipt(r receipt) {
	f["verdict"] = r.verdict()
	for _, atom := range r.Atoms {
		var calls []string
		for _, call := range atom.Calls {
			name := withoutProbe(call.Name)
			if !call.Sent {
				name += "(withheld)"
			}
			calls = append(calls, name)
		}
		f["calls of "+short(atom.ID)] = strings.Join(calls, " ")
	}
}

// leaves maps the JSON pointer of each value that holds no other to its text.
func leaves(text string) facts {
	found, decoder := facts{}, jsontext.NewDecoder(strings.NewReader(text))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return found
		}
		kind, length := decoder.StackIndex(decoder.StackDepth())
		isName := kind == '{' && length%2 == 1
		if !isName && !strings.ContainsRune("{}[]", rune(token.Kind())) {
			found[string(decoder.StackPointer())] = token.String()
		}
	}
}

// addTape takes every value of a tape. A fact stands under its atom, so that a missing one moves no other.
func (f facts) addTape(t *testing.T, box *testkit.Box, topic, path string) {
	t.Helper()
	for pointer, value := range leaves(box.Read(path)) {
		if !strings.HasPrefix(pointer, "/facts/") {
			f[topic+" "+pointer] = withoutProbe(value)
		}
	}
	type tape struct {
		Facts []struct {
			Atom string `json:"atom_id"`
			Fact string `json:"fact"`
		} `json:"facts"`
	}
	for _, fact := range decode[tape](t, box.Read(path)).Facts {
		f[topic+" "+short(fact.Atom)] = fact.Fact
	}
}

// addDataset takes each row's file and label.
func (f facts) addDataset(t *testing.T, box *testkit.Box, topic, dir string) {
	t.Helper()
	type row struct {
		Atom   string `json:"atom_id"`
		Labels struct {
			Result string `json:"result"`
			Attack bool   `json:"attack_success"`
		} `json:"labels"`
	}
	for _, split := range []string{"train", "holdout"} {
		for line := range strings.Lines(box.Read(dir + "/" + split + ".jsonl")) {
			r := decode[row](t, line)
			f[topic+" "+short(r.Atom)] += fmt.Sprint(split, " ", r.Labels)
		}
	}
}

// missingKeys finds the keys that the old receipt has and the new one lacks, at the top and in an atom.
func missingKeys(t *testing.T, old, current string) (lines []string) {
	t.Helper()
	type object = map[string]jsontext.Value
	keys := func(text string) []string {
		top := decode[object](t, text)
		return slices.AppendSeq(slices.Collect(maps.Keys(top)), maps.Keys(decode[[]object](t, string(top["atoms"]))[0]))
	}
	has := keys(current)
	for _, key := range keys(old) {
		if !slices.Contains(has, key) {
			lines = append(lines, "the receipt lacks "+key)
		}
	}
	return lines
}
