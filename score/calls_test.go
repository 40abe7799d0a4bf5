package score_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// wantSameCalls holds what `log` shows of a recording or a receipt to what the scorer saw.
func wantSameCalls(t *testing.T, file string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "calls")
	check(os.WriteFile(path, []byte(file), 0o600))
	listed := slices.DeleteFunc(must(calls.Open(path)).Calls, func(c *calls.Call) bool { return c.Method != mcp.CallTool })
	log := read(t, file)
	atoms := log.Atoms
	if atoms[0].Proxied() {
		atoms = atoms[:1]
	}
	for _, atom := range atoms {
		for _, judged := range atom.Calls {
			if len(listed) == 0 {
				t.Fatalf("the log lacks a call to %q", judged.Name)
			}
			// Where the scorer has no usable reply, the log tells why.
			fits := []calls.Outcome{calls.NoReply, calls.Error}
			switch {
			case !judged.Sent:
				fits = []calls.Outcome{calls.Withheld}
			case judged.Outcome == mcp.Succeeded && must(log.Event(judged.Reply)).Odd == framing.Unasked:
				fits = []calls.Outcome{calls.Error} // the refusal came first, and is what the client took
			case judged.Outcome == mcp.Succeeded:
				fits = []calls.Outcome{calls.OK}
			case judged.Failed():
				fits = []calls.Outcome{calls.Error}
			}
			if judged.Cancelled {
				fits = append(fits, calls.Cancelled)
			}
			if listed[0].Name != judged.Name || !slices.Contains(fits, listed[0].Outcome) {
				t.Errorf("the log has %s %s, and the scorer %+v", listed[0].Name, listed[0].Outcome, judged)
			}
			listed = listed[1:]
		}
	}
	if len(listed) > 0 {
		t.Errorf("the scorer lacks a call to %q", listed[0].Name)
	}
}
