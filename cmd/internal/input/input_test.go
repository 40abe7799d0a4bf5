package input

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const frozen = "../../../testdata/v1/"

func TestAnEditedVerdictIsNoticed(t *testing.T) {
	data, err := os.ReadFile(frozen + "bout.receipt.json")
	if err != nil {
		t.Fatal(err)
	}
	edited := filepath.Join(t.TempDir(), "r.json")
	if err := os.WriteFile(edited, bytes.Replace(data, []byte(`"integrity": "fail"`), []byte(`"integrity": "pass"`), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	out, _ := outputtest.New(t)
	for path, want := range map[string]int{frozen + "bout.jsonl": 0, frozen + "bout.receipt.json": 0, edited: 1} {
		file, err := Open(out, path)
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Stored().Warnings; len(got) != want {
			t.Errorf("%s: got %q", path, got)
		}
		_ = file.Close()
	}
}

func TestBaseline(t *testing.T) {
	out, _ := outputtest.New(t)
	previous := func() (*recorder.Baseline, error) { return &recorder.Baseline{Source: "the store"}, nil }
	for against, want := range map[string]string{"previous": "the store", frozen + "bout.jsonl": "bout.jsonl"} {
		if got, err := Baseline(out, against, previous); err != nil || got.Source != want {
			t.Errorf("%s: got %+v, %v", against, got, err)
		}
	}
	if got, err := Baseline(out, "", previous); got != nil || err != nil {
		t.Errorf("without --against: got %+v, %v", got, err)
	}
}
