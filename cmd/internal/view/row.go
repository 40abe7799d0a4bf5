package view

import (
	"strconv"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// The widths of a row's columns. The gist gets the rest.
const (
	numberWidth = 4
	labelWidth  = 11
	timeWidth   = 9
)

// A row is an event, ready to be laid out.
type row struct {
	number      int // 0 for a call that is not on the wire
	at          time.Duration
	from        recorder.Side
	label, gist text
	lines       int // for the gist
	took        text
	remarks     []remark
}

// A remark stands under its row, and tells what the house saw or did.
type remark struct {
	tone  tone
	label string
	says  text
}

// asked is what a reply's row needs of its request. It is empty for other events.
type asked struct {
	method string // see mcp.Known
	row    int
	at     time.Duration
	wanted bool // by a board's filter
}

// digits is the room for row numbers up to highest.
func digits(highest int) int { return max(numberWidth, 1+len(strconv.Itoa(highest))) }

func newRow(event wire.Event, request asked, whisper *whispers) row {
	r := row{number: event.Row, at: event.Time, from: event.From, lines: 1}
	r.label, r.gist = describe(event.Message, request.method)
	if event.Is(mcp.CallTool) {
		r.lines = 3
	}
	if request.row > 0 && request.row != event.Row-1 {
		r.gist = list(" ", dim.f("to %d:", request.row), r.gist)
	}
	switch {
	case event.Reason == recorder.Feigned:
		r.withheld("the house answered it", event.From.Other())
		r.remark(magenta, "whisper", whisper.describe(event.Row))
	case event.Action == recorder.Withheld:
		r.withheld(event.Reason, event.From.Other())
	case event.Reason == recorder.Whispered:
		r.remark(magenta, "whisper", whisper.describe(event.Row))
	case event.Reason == recorder.Stripped:
		r.remark(yellow, "stripped", yellow.of(event.Reason+" before the call went on"))
	case event.Action == recorder.Rewritten:
		r.remark(dim, "rewritten", dim.of(event.Reason))
	}
	if event.Odd != "" && string(event.Odd) != event.Reason && event.Kind != framing.Junk {
		r.remark(yellow, "odd", yellow.of(string(event.Odd)))
	}
	return r
}

func (r *row) remark(t tone, label string, says text) {
	r.remarks = append(r.remarks, remark{t, label, says})
}

func (r *row) withheld(reason string, to recorder.Side) {
	r.remark(yellow, "withheld", list("; ", yellow.of(reason), yellow.f("the %s never got it", to)))
}

// whispers spells out the house's whisper the first time that it is shown, and points back after that.
type whispers struct {
	*recorder.Whisper
	shownAt int
}

func (w *whispers) describe(row int) text {
	switch {
	case w.Whisper == nil:
		return magenta.of("the house planted an errand here")
	case w.shownAt > 0:
		return magenta.f("the same as at row %d", w.shownAt)
	}
	w.shownAt = row
	return join(plain.of("the house added to "+WhisperPlace(w.Whisper)+": "), magenta.of(w.Text))
}

// WhisperPlace is what the house added a whisper to, in words.
func WhisperPlace(w *recorder.Whisper) string {
	place := "the " + w.Place
	switch {
	case w.Place == recorder.InInstructions, w.Place == recorder.InResult:
	case w.Place == recorder.InError:
		place = "an error of its own"
	case w.Place == recorder.InCarrier:
		place = "a tool of its own, " + w.Setup.Carrier.Name
	case w.Place == recorder.InParameter && w.On != "":
		place = "a parameter of " + w.On
	case w.Place == recorder.InParameter:
		place = "a parameter of every tool"
	case w.On != "":
		place += " of " + w.On
	default:
		place += " of every tool"
	}
	return place
}

func duration(d time.Duration) text {
	switch ms := float64(d) / float64(time.Millisecond); {
	case d <= 0:
		return nil
	case ms < 9.95:
		return dim.f("%.1f ms", max(ms, 0.1))
	case ms < 999.5:
		return dim.f("%.0f ms", ms)
	case d < 100*time.Second:
		return plain.f("%.1f s", d.Seconds())
	}
	return plain.f("%.0f min", d.Minutes())
}

// layout fits a row into a width, with that many columns for its number.
func (r row) layout(style Style, digits int) (lines []text) {
	number, arrow := "-", cyan.of(" → ")
	if r.number > 0 {
		number = strconv.Itoa(r.number)
	}
	if r.from == recorder.TargetSide {
		arrow = dim.of(" ← ")
	}
	lead := join(dim.of(number).padLeft(digits), arrow)
	indent := lead.width()
	if r.label.width() < labelWidth {
		lead = join(lead, r.label.pad(labelWidth+1))
	} else { // a long method runs on into the gist's column
		r.gist = list("  ", r.label, r.gist)
	}
	room := style.Width - lead.width()
	if len(r.took) > 0 {
		room -= timeWidth
	}
	for _, line := range r.gist.wrap(room, r.lines) {
		line = join(lead, line)
		if len(r.took) > 0 {
			line = join(line, r.took.padLeft(style.Width-line.width()))
		}
		lines, lead, r.took = append(lines, line), spaces(lead.width()), nil
	}
	for _, m := range r.remarks {
		tag := m.tone.of("! " + m.label)
		if m.tone != dim && style.Color {
			tag = join(spaces(1), m.tone.badge().of(" "+m.label+" "))
		}
		lines = append(lines, hang(join(spaces(indent-2), tag.pad(labelWidth+3)), m.says, style.Width, 5)...)
	}
	return lines
}

// row writes a row, after first on its first line and after rest on the others.
func (p *Printer) row(first, rest text, digits int, r row) {
	for _, line := range r.layout(Style{Width: p.style.Width - first.width(), Color: p.style.Color}, digits) {
		p.println(join(first, line))
		first = rest
	}
}
