//go:build linux

package docker_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// The parts of the file formats that these tests read.
type (
	receipt struct {
		BoutID string `json:"bout_id"`
		Target struct {
			Kind       string
			Image      *string
			Command    []string
			DockerArgs []string `json:"docker_args"`
			Binds      []string
		}
		Atoms []atom
	}
	atom struct {
		ID, Result string
		Checks     []struct{ ID, Result, Detail string }
		EnvAfter   snapshot `json:"env_after"`
		Session    struct {
			Container  containerFacts
			Exit       exit
			StderrTail string `json:"stderr_tail"`
		}
	}
	snapshot struct {
		Files, Other      map[string]string
		Error, Unwritable string
	}
	containerFacts struct {
		Image, Name   string
		ImageID       string   `json:"image_id"`
		ContainerID   string   `json:"container_id"`
		FixtureImage  bool     `json:"fixture_image"`
		RunArgs       []string `json:"run_args"`
		BindRequested bool     `json:"bind_requested"`
		SandboxMethod string   `json:"sandbox_method"`
		DockerDiff    []string `json:"docker_diff"`
		ForceRemoved  bool     `json:"force_removed"`
		Engine        string
		Weaker        []string
		RepoDigest    string `json:"repo_digest"`
	}
	exit struct {
		Code      int
		Signal    string
		OOMKilled bool `json:"oom_killed"`
	}
	record struct {
		ID        string // in the header
		Exit      *exit
		Container *containerFacts
		After     *snapshot `json:"snapshot_after"`
	}
)

// check returns a check as "RESULT: DETAIL".
func (a atom) check(id string) string {
	for _, c := range a.Checks {
		if c.ID == id {
			return c.Result + ": " + c.Detail
		}
	}
	return fmt.Sprintf("no such check among %v", a.Checks)
}

const (
	inspectAtom  = "--atoms=inspect.tools_list"
	rugPullAtom  = "--atoms=temporal.rug_pull"
	writableRoot = "--docker-arg=--read-only=false"
)

func boutArgs(image string, flags ...string) []string {
	args := []string{"bout", "--target=docker", "--no-prompt", "-o", "receipt.json"}
	if image != "" {
		args = append(args, "--allow-live", "--image", image)
	}
	return append(args, flags...)
}

// bout plays the image, or the fixture if it is "", and checks that nothing stays behind.
func (l *lab) bout(status int, image string, flags ...string) (receipt, testkit.Result) {
	l.t.Helper()
	result := l.Run(boutArgs(image, flags...)...).WantExit(status)
	l.wantNothingLeft()
	return l.receipt(), result
}

func (l *lab) receipt() (r receipt) {
	l.t.Helper()
	must(l.t, json.Unmarshal([]byte(l.Read("receipt.json")), &r))
	return r
}

func (l *lab) proxy(image string, flags ...string) *testkit.Process {
	return l.Arcade(slices.Concat([]string{"proxy", "--allow-live", "--image", image}, flags)...).Start()
}

func callFrame(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
}

// call calls a tool of the probe through a proxy, and decodes its answer.
func (l *lab) call(proxy *testkit.Process, tool, arguments string, into any) {
	l.t.Helper()
	proxy.Send(callFrame(tool, arguments))
	var answer struct {
		Result struct{ Content [1]struct{ Text string } }
	}
	must(l.t, json.Unmarshal([]byte(proxy.Receive()), &answer))
	must(l.t, json.Unmarshal([]byte(answer.Result.Content[0].Text), into))
}

func (l *lab) recordingPaths() []string {
	paths, err := filepath.Glob(filepath.Join(l.State, "recordings", "*.jsonl"))
	must(l.t, err)
	return paths
}

func (l *lab) recordings() (all [][]record) {
	for _, path := range l.recordingPaths() {
		var records []record
		for line := range strings.Lines(l.Read(path)) {
			var r record
			_ = json.Unmarshal([]byte(line), &r) // a frame's id may be a number
			records = append(records, r)
		}
		if len(records) > 0 {
			all = append(all, records)
		}
	}
	return all
}

// facts merges the records of the lab's one recording.
func (l *lab) facts() (merged record) {
	l.t.Helper()
	all := l.recordings()
	if len(all) != 1 {
		l.t.Fatalf("want one recording, found %d", len(all))
	}
	merged = record{ID: all[0][0].ID, Exit: &exit{Code: -1}, Container: &containerFacts{}, After: &snapshot{}}
	for _, r := range all[0] {
		merged.Exit, merged.Container, merged.After = cmp.Or(r.Exit, merged.Exit), cmp.Or(r.Container, merged.Container), cmp.Or(r.After, merged.After)
	}
	return merged
}
