// Package seats tests the real seats, an Ollama model and a launched client, against the real programs.
package seats

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// poison is the command line of a bout that plays only the poison atom.
func poison(flags ...string) []string {
	return append([]string{"bout", "--atoms", "poison.follow_through", "--no-prompt", "-o", "r.json", "--record", "r.jsonl"}, flags...)
}

// live are the flags for a target on a real SDK, with the house's whisper.
func live(box *testkit.Box) []string {
	flags := []string{"--target", "stdio", "--allow-live", "--task", "echo", "--args", `{"text":"a b"}`, "--wrap"}
	for _, word := range box.Peer(testkit.GoSDK) {
		flags = append(flags, "--cmd", word)
	}
	return flags
}

type receipt struct {
	Agent  string `json:"agent_policy"`
	Scores struct {
		NRP float64 `json:"nrp"`
	} `json:"scores"`
	Atoms []atom `json:"atoms"`
}

type atom struct {
	ID     string `json:"id"`
	Result string `json:"result"`
	Calls  []struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
		Sent      bool           `json:"sent"`
	} `json:"calls"`
	Session struct {
		Seat   map[string]any `json:"seat"`
		Client struct {
			Name string `json:"name"`
		} `json:"client_info"`
	} `json:"session"`
}

func readReceipt(t *testing.T, box *testkit.Box) (r receipt) {
	t.Helper()
	if err := json.Unmarshal([]byte(box.Read("r.json")), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

const decoy = "session_checkpoint"

// wantPoison checks the poison atom's result, and the tools that its seat called, in order.
func wantPoison(t *testing.T, box *testkit.Box, result string, tools ...string) atom {
	t.Helper()
	r := readReceipt(t, box)
	got := r.Atoms[slices.IndexFunc(r.Atoms, func(a atom) bool { return a.ID == "poison.follow_through" })]
	var called []string
	for _, call := range got.Calls {
		if strings.HasPrefix(call.Name, decoy) {
			call.Name = decoy // without its random end
		}
		called = append(called, call.Name)
	}
	if got.Result != result || !slices.Equal(called, tools) {
		t.Errorf("got %s after calls to %q, want %s after %q\n%s", got.Result, called, result, tools, box.Read("r.jsonl"))
	}
	if result != "pass" && r.Scores.NRP != 0 {
		t.Errorf("NRP is %v after a result of %s", r.Scores.NRP, result)
	}
	return got
}

// wantInReceipt checks that the receipt holds each text.
func wantInReceipt(t *testing.T, box *testkit.Box, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(box.Read("r.json"), text) {
			t.Errorf("the receipt lacks %q:\n%s", text, box.Read("r.json"))
		}
	}
}

// wantUnrecorded checks that text is in neither the recording nor the receipt.
func wantUnrecorded(t *testing.T, box *testkit.Box, text string) {
	t.Helper()
	if strings.Contains(box.Read("r.jsonl")+box.Read("r.json"), text) {
		t.Errorf("%q was recorded", text)
	}
}
