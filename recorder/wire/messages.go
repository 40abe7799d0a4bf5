package wire

import (
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Messages returns one message for each event that a frame gives in a log, for
// a reader that numbers the rows of a recording while it grows.
func Messages(f *recorder.Frame) []*framing.Message {
	if f.Blank() || f.Action == recorder.Answered || f.Reason == recorder.HouseTraffic {
		return nil
	}
	whole := new(framing.Message)
	whole.Parse(f.Body)
	return readings(nil, f, whole)
}
