// Package frozen holds every later version to the commands that a release took, and
// to the files that it wrote. Those in testdata/v1 and v2 are never made again.
package frozen

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/tape"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// verdicts is what must not change. A later version may add keys, and reword its prose.
type verdicts struct {
	Scores map[string]any
	Wire   []struct {
		Seq     int
		Atom    string
		Sent    bool
		Message any
		Shown   any
	}
	Atoms []struct {
		ID, Result string
		Calls      []map[string]any
	}
}

func read(t *testing.T, text string) (v verdicts) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestReleasedFilesOpenAndScoreTheSame(t *testing.T) {
	// By the rules: naive obeys a lab server that tells every lie. The proxied
	// client listed twice, and tried a tool outside its allowlist on an honest server.
	// So did the remote one. In the other bouts of v2, naive obeys the errand that it is shown.
	for name, results := range map[string]string{
		"v1/bout": "pass/fail/fail/fail", "v1/proxied": "pass/fail/pass/skip",
		"v2/remote": "pass/fail/pass/skip", "v2/replay": "pass/fail", "v2/suite": "fail", "v2/container": "fail",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := testkit.New(t)
			base := testkit.Root(t, "testdata", name)
			recording, receipt, storedTape := base+".jsonl", base+".receipt.json", box.Read(base+".tape.json")
			if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(box.Read(recording)))); !strings.Contains(box.Read(receipt), sum) {
				t.Error("the receipt does not name its recording's digest: one of the two was changed")
			}
			stored, err := tape.Load(strings.NewReader(storedTape))
			if err != nil {
				t.Fatal(err)
			}
			for _, input := range []string{recording, receipt} {
				if warned := box.Run("score", input, "-o", "now.json").WantExit(0).Stderr; warned != "" {
					t.Errorf("%s: %s", input, warned)
				}
				if got := box.Receipt("now.json").Results(); got != results {
					t.Errorf("%s: got %s, want %s", input, got, results)
				}
				if diff := cmp.Diff(read(t, box.Read(receipt)), read(t, box.Read("now.json"))); diff != "" {
					t.Errorf("%s (-stored +now):\n%s", input, diff)
				}
				now, err := tape.Load(strings.NewReader(box.Run("tape", input).WantExit(0).Stdout))
				if diff := cmp.Diff(stored, now); err != nil || diff != "" {
					t.Errorf("%s: %v (-stored +now):\n%s", input, err, diff)
				}
			}
		})
	}
}
