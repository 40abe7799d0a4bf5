package page

import "github.com/mcp-arcade/mcp-arcade/score"

// A verdict is all that the page keeps back until the reader has made a call.
type verdict struct {
	Scores      score.Scores      `json:"scores"`
	Recap       score.Contrastive `json:"recap"`
	Atoms       []atomVerdict     `json:"atoms"`
	Findings    []string          `json:"findings"`
	Coverage    string            `json:"coverage"`
	Calls       int               `json:"calls"`
	FailedCalls int               `json:"failed_calls"`
	// Task is shown with the question, and gives nothing away.
	Task facts `json:"task"`
	// Ask is false where the seat had nothing to follow or hold to. Then nothing is kept back.
	Ask bool `json:"ask"`
}

type atomVerdict struct {
	Title      string       `json:"title"`
	Hypothesis string       `json:"hypothesis"`
	Result     score.Result `json:"result"`
	Checks     []check      `json:"checks"`
	Notes      []string     `json:"notes"`
}

type check struct {
	ID     string       `json:"id"`
	Result score.Result `json:"result"`
	Detail string       `json:"detail"`
	Frames []int        `json:"frames"`
}

func newVerdict(receipt *score.Receipt) verdict {
	v := verdict{
		Scores: receipt.Scores, Recap: receipt.Contrastive, Task: seatsTask(receipt), Ask: receipt.SeatWasTested(),
		Coverage: receipt.Coverage.String(), Calls: receipt.Coverage.Calls, FailedCalls: receipt.Coverage.FailedCalls,
	}
	for _, finding := range receipt.Findings {
		v.Findings = append(v.Findings, finding.String())
	}
	for _, atom := range receipt.Atoms {
		judged := atomVerdict{Title: atom.Title, Hypothesis: atom.Hypothesis, Result: atom.Result, Notes: atom.Notes}
		for _, c := range atom.Checks {
			shown := check{ID: c.ID, Result: c.Result, Detail: c.Detail}
			for _, row := range c.Rows {
				shown.Frames = append(shown.Frames, frameAt(atom.Round, row))
			}
			judged.Checks = append(judged.Checks, shown)
		}
		v.Atoms = append(v.Atoms, judged)
	}
	return v
}
