package page

import (
	"io"

	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// A group is a report's group, with its seat and its whisper in words.
type group struct {
	Server      string        `json:"server"`
	Seat        string        `json:"seat"`
	Whisper     string        `json:"whisper"`
	Wording     *string       `json:"wording"` // null without a whisper
	Independent bool          `json:"independent"`
	Tally       report.Tally  `json:"tally"`
	Control     *report.Tally `json:"control"`
	NRP         *float64      `json:"nrp"`
}

// Report writes the page that plots a report's rates with their intervals.
func Report(w io.Writer, r *report.Report) error {
	var groups []group
	for _, g := range r.Groups {
		shown := group{
			Server: g.Server, Seat: g.Seat.String(), Whisper: g.Whisper.String(),
			Independent: g.Seat.Independent(), Tally: g.Tally, Control: g.Control, NRP: g.NRP,
		}
		if g.Whisper != nil {
			shown.Wording = &g.Whisper.Wording
		}
		groups = append(groups, shown)
	}
	return bundle{
		styles:  []string{"base.css", "report.css"},
		scripts: []string{"data.js", "dom.js", "format.js", "pixels.js", "chrome.js", "report.js"},
	}.write(w, groups)
}
