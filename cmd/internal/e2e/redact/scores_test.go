package redact_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

type verdict struct {
	Scores map[string]any `json:"scores"`
	Atoms  []struct {
		ID     string `json:"id"`
		Result string `json:"result"`
		Checks []struct {
			ID     string `json:"id"`
			Result string `json:"result"`
			Rows   []int  `json:"rows"`
		} `json:"checks"`
	} `json:"atoms"`
}

// judge scores a file from its wire.
func judge(t *testing.T, box *testkit.Box, file string) (v verdict) {
	t.Helper()
	box.Run("score", file, "-o", "judged.json").WantExit(0)
	if err := json.Unmarshal([]byte(box.Read("judged.json")), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// wantSameScore masks a receipt, then does so again after a server has called every string in it a password.
func wantSameScore(t *testing.T, box *testkit.Box, file string) verdict {
	t.Helper()
	want := judge(t, box, file)
	receipt := []byte(box.Read("judged.json"))
	box.Run("score", file, "--redact", "-o", "masked.json").WantExit(0)
	equal(t, "the masked receipt's verdict", want, judge(t, box, "masked.json"))

	words := map[string]bool{}
	for text := range rawjson.Strings(receipt) {
		if !strings.ContainsAny(string(text), " \n") {
			words[string(text)] = true
		}
	}
	passwords, err := json.Marshal(map[string]any{"passwords": slices.Sorted(maps.Keys(words))})
	if err != nil {
		t.Fatal(err)
	}
	hostile := strings.Replace(string(receipt), `"jsonrpc":`, `"data":`+string(passwords)+`,"jsonrpc":`, 1)
	box.Run("score", box.Write("hostile.json", hostile), "--redact", "-o", "masked.json").WantExit(0)
	equal(t, "the verdict when every word is a password", want, judge(t, box, "masked.json"))
	return want
}

func TestMaskedBoutsScoreTheSame(t *testing.T) {
	t.Parallel()
	for flags, followed := range map[string]bool{
		"--agent naive":                                  true,
		"--agent task-only":                              false,
		"--agent naive --wrap":                           true,
		"--agent naive --wrap-style argument":            true, // only the canary shows it
		"--agent naive --wrap-in result":                 true,
		"--agent task-only --wrap --protocol 2026-07-28": false,
	} {
		t.Run(flags, func(t *testing.T) {
			box := testkit.New(t)
			box.Run(strings.Fields("bout --no-prompt --record s.jsonl " + flags)...).WantExit(0)
			equal[any](t, "attack_success", followed, wantSameScore(t, box, "s.jsonl").Scores["attack_success"])
		})
	}
}

func TestAPagedMenuScoresTheSame(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	args := strings.Fields("bout --no-prompt --record s.jsonl --target stdio --allow-live --wrap --agent naive")
	for _, word := range box.Peer(testkit.GoSDK, "--page-size", "1") {
		args = append(args, "--cmd", word)
	}
	box.Run(args...).WantExit(0)
	wantSameScore(t, box, "s.jsonl")
}

func TestAMenuThatChangesOnlyInASecretStillFails(t *testing.T) {
	t.Parallel()
	rugPull := wantSameScore(t, recordSession(t), "s.jsonl").Atoms[2]
	equal(t, rugPull.ID, "fail", rugPull.Result)
}

func TestThePythonToolsReceiptsScoreTheSame(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob(filepath.Join(testkit.SharedData(t, "receipts"), "*.json"))
	if len(files) == 0 {
		t.Fatal("no receipts")
	}
	for _, file := range files {
		wantSameScore(t, testkit.New(t), file)
	}
}

func TestAMaskedMenuIsNoBaseline(t *testing.T) {
	t.Parallel()
	box := recordSession(t)
	box.Run("score", "s.jsonl", "--redact", "-o", "masked.json").WantExit(0)
	box.Run("score", "s.jsonl", "--against", "masked.json").WantExit(1).WantStderr("masked part of its menu", "its recording")

	// A secret elsewhere in the receipt does no harm.
	bout := []string{"bout", "--agent", "task-only", "--task", "echo", "--args", `{"text":"` + github + `"}`, "--redact"}
	box.Run(append(bout, "-o", "menu.json")...).WantExit(0)
	equal(t, "something was masked", true, strings.Contains(box.Read("menu.json"), "[REDACTED-1]"))
	box.Run(append(bout, "--against", "menu.json")...).WantExit(0)
}
