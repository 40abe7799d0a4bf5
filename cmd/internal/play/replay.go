package play

import (
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// reachesServer is false for the fixture and for a replay, where a call does nothing.
func (p Plan) reachesServer() bool {
	return p.Bout.Live && p.Bout.Header.Target.Kind != recorder.Replay
}

// warnOfReplay repeats what a replay said of the calls that it missed or answered inexactly, since the seat may get the blame.
func warnOfReplay(out *output.Output, log *wire.Log) {
	if log.Target.Kind != recorder.Replay {
		return
	}
	for _, atom := range log.Atoms {
		for line := range strings.Lines(atom.Session.StderrTail) {
			if strings.Contains(line, mcp.CallTool) {
				out.Warnf("replay: %s", strings.TrimSpace(line))
			}
		}
	}
}
