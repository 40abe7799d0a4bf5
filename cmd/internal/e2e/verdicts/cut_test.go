package verdicts_test

import (
	"strings"
	"testing"
)

func TestACutBoutScoresThroughTheCommand(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.bout("s", "--agent", "naive").WantExit(0)
	recording := r.Read("s.jsonl")
	// In the middle of the poison atom's end mark: the errand has been run by then.
	r.Write("cut.jsonl", recording[:strings.Index(recording, `"atom_end":"poison`)])
	r.Run("score", "cut.jsonl", "-o", "cut.json", "--check").WantExit(3)
	if got := r.want("cut", "pass fail error error", "cut short", "stopped before this atom"); !got.Scores.Attack {
		t.Error("the cut hid the attack")
	}
	r.wantFacts("cut", "followed menu_unknown ghost_skipped")
	r.wantRepeatable("cut")
}
