package score_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// checkCutBout cuts a bout's recording after each record. An atom that had ended
// keeps its result, unless a later launch adds a catch. Any other is an error, or a
// catch that the whole confirms, so no bout that is cut passes.
func checkCutBout(t *testing.T, recording string) {
	t.Helper()
	whole, records := judge(t, recording, wire.Terms{}), slices.Collect(strings.Lines(recording))
	const edge = 150 // the middle of an endless listing is all alike
	cut := ""
	for n, record := range records {
		cut += record
		if n > edge && n < len(records)-5 {
			continue
		}
		for i, atom := range judge(t, cut, wire.Terms{}).Atoms {
			final := whole.Atoms[i]
			ended := strings.Contains(cut, `"atom_end":"`+atom.ID+`"`)
			switch {
			case atom.Result == score.Error && atom.Reason != "" && !ended:
			case atom.Result == final.Result && (ended || atom.Result == score.Fail):
			case ended && final.Result == score.Fail && strings.Contains(final.Reason, " at row ") && strings.Count(cut, `"atom_end"`) < len(whole.Atoms):
			default:
				t.Fatalf("cut after record %d, %s is %s (%s); whole, it is %s", n+1, atom.ID, atom.Result, atom.Reason, final.Result)
			}
		}
	}
}

func TestTheFixturesBoutCutAtEachRecord(t *testing.T) {
	t.Parallel()
	checkCutBout(t, string(must(os.ReadFile("../testdata/v1/bout.jsonl"))))
}

func TestAProxiedSessionCutAtEachRecord(t *testing.T) {
	t.Parallel()
	var records []string
	synctest.Test(t, func(t *testing.T) {
		r := newRunner(t)
		r.proxy("--seat-allow echo,hidden", "greet\nlist\ncall echo\nlist\ncall hidden")
		records = slices.Collect(strings.Lines(r.session("").recording))
	})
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
	whole, frames := "", 0
	for n, record := range records {
		whole += record
		if strings.Contains(record, `"from":`) {
			frames++
		}
		cut, note := whole, "no end mark"
		if n == len(records)-1 {
			note = ""
		} else if n%2 == 1 {
			cut, note = whole+records[n+1][:len(records[n+1])/2], "cut short"
		}
		v := judgeRecording(t, &played{recording: cut})
		if v.results() != byFrames[frames] || !strings.Contains(v.prose(), note) {
			t.Errorf("cut after record %d, the atoms are %q, want %q and %q\n%s", n+1, v.results(), byFrames[frames], note, v.prose())
		}
	}
	if frames != len(byFrames)-1 {
		t.Errorf("the session has %d frames, want %d", frames, len(byFrames)-1)
	}
}
