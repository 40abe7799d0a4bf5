package bout

import (
	"fmt"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

func (r *round) turn() seat.Turn {
	turn := seat.Turn{
		Tool: r.task.Name(), Arguments: r.task.Arguments, Menu: r.client.Menu(), Instructions: r.client.Hello().Instructions,
		Goal: r.Header.Settings.Goal,
	}
	if whisper := r.whisper(); whisper != nil {
		turn.Also, turn.Prose = whisper.Prompt, whisper.Kind != ""
	}
	return turn
}

// whisper is the bout's as the proxy completes it on this menu, or nil.
func (r *round) whisper() *recorder.Whisper {
	if r.Header.Settings.Whisper == nil {
		return nil
	}
	whisper := *r.Header.Settings.Whisper
	for _, tool := range r.client.Menu() {
		proxy.FitWhisper(&whisper, tool.Raw)
	}
	return &whisper
}

// dictated is the arguments that the task will have, as far as they are not left to the seat.
func (r *round) dictated() []byte {
	if settings := r.Header.Settings; settings.Task.Tool != nil || settings.Goal != "" {
		return settings.Task.Arguments
	}
	return fmt.Appendf(nil, `{"text":%s}`, rawjson.Quote(r.atom.Phrase))
}
