package junit

import (
	"io"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/replayed"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// WriteReplayed writes a case for each recorded call, and one that fails if the check compared nothing or broke off.
func WriteReplayed(w io.Writer, r replayed.Result) error {
	s := suite{Name: inert.Line("mcp-arcade replay " + r.File), Time: "0"}
	for _, call := range r.Calls {
		result := score.Pass
		if call.Fate.Fails() {
			result = score.Fail
		} else if call.Fate == replayed.Skipped {
			result = score.Skip
		}
		s.add(testCase{Name: inert.Line(call.Tool + " (" + call.Where + ")")}, result, explainCall(call, r.Shape))
	}
	whole := testCase{Name: "replay", Stdout: inert.Block("", strings.Join(append([]string{r.Summary()}, r.Notes...), "\n"))}
	switch {
	case r.Problem != "":
		s.add(testCase{Name: whole.Name}, score.Error, &outcome{Message: inert.Line(r.Problem)})
	case r.Empty() != "":
		s.add(whole, score.Fail, &outcome{Message: r.Empty()})
	default:
		s.add(whole, score.Pass, nil)
	}
	return suites{counts: s.counts, Suites: []suite{s}}.write(w)
}

func explainCall(call replayed.Call, shape bool) *outcome {
	if len(call.Differences) == 0 {
		return &outcome{Message: inert.Line(call.Why)}
	}
	lines := []string{inert.Line(call.Tool + " " + call.Arguments)}
	for _, d := range call.Differences {
		lines = append(lines, "", inert.Line(replayed.Heading(d)), view.DifferingWords(d, shape))
		if flag := call.Excuse(d); flag != "" {
			lines = append(lines, "to excuse it: "+inert.Line(flag))
		}
	}
	return &outcome{Message: "the answer differs from the recorded one", Text: strings.Join(lines, "\n")}
}
