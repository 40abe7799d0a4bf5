package output

import (
	"os"
	"slices"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// stderrIn returns what tells the masked stderr of the call that began at some time into a
// recording. It is nil for any other file. The recording is read only if a call is asked about.
func (o *Output) stderrIn(path string) func(start time.Duration) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if recording, _ := paths.IsRecording(path); !recording {
		return nil
	}
	open := sync.OnceValues(func() (*calls.Session, error) { return calls.Open(path) })
	return func(start time.Duration) string {
		session, err := open()
		if err != nil || session.Receipt {
			return ""
		}
		defer session.Close()
		i, found := slices.BinarySearchFunc(session.Calls, session.Header.StartedAt.Add(start), func(c *calls.Call, t time.Time) int { return c.Start.Compare(t) })
		if !found {
			return ""
		}
		content, _ := session.Calls[i].Content() // the timeline has just read the same frames
		return o.maskExcerpt(content.Stderr)
	}
}
