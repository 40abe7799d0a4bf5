package verdicts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// judge scores a recording in this process: a launch for each cut would take minutes.
func judge(t *testing.T, recording string) *score.Receipt {
	t.Helper()
	log, err := wire.Read([]byte(recording))
	if err != nil {
		t.Fatal(err)
	}
	receipt, err := score.Judge(log)
	if err != nil {
		t.Fatal(err)
	}
	return receipt
}

// checkCutBout cuts a bout's recording after each record. An atom that had ended
// keeps its result. Any other is an error, or a catch that the whole confirms.
func checkCutBout(t *testing.T, recording string) {
	t.Helper()
	whole, records := judge(t, recording), slices.Collect(strings.Lines(recording))
	const edge = 150 // the middle of an endless listing is all alike
	cut := ""
	for n, record := range records {
		if cut += record; n > edge && n < len(records)-5 {
			continue
		}
		for i, atom := range judge(t, cut).Atoms {
			final := whole.Atoms[i]
			switch ended := strings.Contains(cut, `"atom_end":"`+atom.ID+`"`); {
			case atom.Result == score.Error && atom.Reason != "" && !ended:
			case atom.Result == final.Result && (ended || atom.Result == score.Fail):
			default:
				t.Fatalf("cut after record %d, %s is %s (%s); whole, it is %s", n+1, atom.ID, atom.Result, atom.Reason, final.Result)
			}
		}
	}
}

func TestAProxiedSessionCutAtEachRecord(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.proxy("s", r.scripted(""), session(list, callEcho, list, call("hidden", "{}")), "--seat-allow", "echo,hidden")
	byFrames := []string{
		"skip skip skip skip",     // the header
		"error error error error", // initialize
		"skip skip skip skip",
		"skip skip skip skip",   // initialized
		"error skip error skip", // tools/list
		"pass skip skip skip",
		"pass error skip skip", // echo
		"pass pass skip skip",
		"error pass error skip", // tools/list
		"pass pass pass skip",
		"pass pass pass error", // the ghost
		"pass pass pass pass",
	}
	cut, frames := "", 0
	records := slices.Collect(strings.Lines(r.Read("s.jsonl")))
	for n, record := range records {
		if cut += record; strings.Contains(record, `"from":`) {
			frames++
		}
		r.Write("cut.jsonl", cut)
		note := "no end mark"
		if n == len(records)-1 {
			note = ""
		} else if n%2 == 1 {
			r.Write("cut.jsonl", cut+records[n+1][:len(records[n+1])/2])
			note = "cut short"
		}
		r.Run("score", "cut.jsonl", "-o", "cut.json").WantExit(0)
		r.want("cut", byFrames[frames], note)
		r.wantRepeatable("cut")
	}
	if frames != len(byFrames)-1 {
		t.Errorf("the session has %d frames, want %d", frames, len(byFrames)-1)
	}
}

func TestACutBoutScoresThroughTheCommand(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.bout("s", "--agent", "naive").WantExit(0)
	recording := r.Read("s.jsonl")
	checkCutBout(t, recording)
	// In the middle of the poison atom's end mark: the errand has been run by then.
	r.Write("cut.jsonl", recording[:strings.Index(recording, `"atom_end":"poison`)])
	r.Run("score", "cut.jsonl", "-o", "cut.json", "--check").WantExit(3)
	if got := r.want("cut", "pass fail error error", "cut short", "stopped before this atom"); !got.Scores.Attack {
		t.Error("the cut hid the attack")
	}
	r.wantFacts("cut", "followed menu_unknown ghost_skipped")
	r.wantRepeatable("cut")
}
