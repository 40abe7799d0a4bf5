package formats

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestSuitesAndTheirSessionsFitTheirSchemas(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	for _, file := range []string{"builtin.yaml", filepath.Join("testdata", "v1", "suite.yaml")} {
		var suite any
		if err := yaml.Unmarshal([]byte(box.Read(testkit.Root(t, "atoms", "suite", file))), &suite); err != nil {
			t.Fatal(err)
		}
		text, _ := json.Marshal(suite)
		wantValid(t, "suite", string(text))
		box.Run("atoms", "--suite-file", box.Write("suite.json", string(text))).WantExit(0)
	}
	for _, kind := range []string{"tamper", "overshare", "moved", "toxic-flow"} {
		box.Run("bout", "--atoms", poison, "--wrap-kind", kind, "--goal", "Say hello.", "--record", kind+".jsonl", "-o", "r.json").WantExit(0)
		wantValid(t, "receipt", box.Read("r.json"))
		wantValid(t, "recording", box.Read(kind+".jsonl"))
		wantValid(t, "tape", box.Run("tape", "r.json").WantExit(0).Stdout)
	}
}
