package view

import (
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// AddFlow shows a flow's two calls, unless the one before had them too, and the start of its text.
func (l *CallList) AddFlow(f history.Flow) {
	if pair := f.From.ID + " " + f.To.ID; pair != l.pair {
		l.pair = pair
		if !l.newDay(f.To.Time) {
			l.blank()
		}
		l.flowEnd("from", f.From)
		l.flowEnd("to", f.To)
	}
	const widest = 1 << 10
	words := strings.Join(strings.Fields(strings.ToValidUTF8(f.Text[:min(len(f.Text), widest)], "")), " ")
	l.hang(join(spaces(len(time.TimeOnly)+6), dim.of("└ ")), yellow.of(words), 3)
}

func (l *CallList) flowEnd(word string, call history.FlowEnd) {
	end := dim.of(call.ID).pad(idWidth)
	if call.Outcome != calls.OK {
		end = join(outcome(history.Entry{Outcome: call.Outcome}), spaces(1), end)
	}
	room := l.style.Width - end.width() - 1
	line := list(" ", dim.of(call.Time.Local().Format(time.TimeOnly)), dim.of(word).pad(4), cyan.of(call.Label), plain.of(call.Name))
	l.println(join(line.clip(room).pad(room+1), end))
}
