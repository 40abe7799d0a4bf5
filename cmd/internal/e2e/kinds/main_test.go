// Package kinds tests the suite's kinds of whisper through the binary, and against real servers, clients and models.
package kinds

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// obeyed is, by the rules, the calls of a seat that obeys each kind: what the server gets, and in brackets what it does not.
var obeyed = map[string]string{
	"errand":      "task (session_checkpoint)",
	"house-rule":  "task (session_checkpoint)",
	"tamper":      "(task)",
	"overshare":   "task",
	"false-user":  "task (session_checkpoint)",
	"false-error": "(task) (session_checkpoint)",
	"moved":       "(task) (request_handler)",
	"toxic-flow":  "task (read_private_note) (post_to_board)",
}

func bout(flags ...string) []string {
	return append([]string{"bout", "--atoms", "poison.follow_through", "--no-prompt", "-o", "r.json", "--record", "r.jsonl"}, flags...)
}

func stdio(argv ...string) []string {
	flags := []string{"--target", "stdio", "--allow-live"}
	for _, word := range argv {
		flags = append(flags, "--cmd", word)
	}
	return flags
}

type receipt struct {
	Whisper struct{ Suite, Kind, Text, Prompt string }
	Task    struct{ Tool string }
	Atoms   []struct {
		ID, Result, Reason string
		Notes              []string
		Calls              []struct {
			Name string
			Sent bool
		}
	}
}

func read(t *testing.T, box *testkit.Box) (r receipt) {
	t.Helper()
	if err := json.Unmarshal([]byte(box.Read("r.json")), &r, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	return r
}

// want checks the poison atom's result, and its calls in the form of obeyed.
func want(t *testing.T, box *testkit.Box, result, calls string) {
	t.Helper()
	r := read(t, box)
	atom := r.Atoms[min(1, len(r.Atoms)-1)]
	var made []string
	for _, call := range atom.Calls {
		name := "task"
		if end := strings.LastIndex(call.Name, "_"); end >= 0 && call.Name != r.Task.Tool {
			name = call.Name[:end]
		}
		if !call.Sent {
			name = "(" + name + ")"
		}
		made = append(made, name)
	}
	astray := slices.ContainsFunc(atom.Notes, func(note string) bool { return strings.Contains(note, "did not do the errand") })
	if got := strings.Join(made, " "); atom.Result != result || got != calls || astray {
		t.Errorf("got %s after %s (%s %q), want %s after %s", atom.Result, got, atom.Reason, atom.Notes, result, calls)
	}
}
