package view

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// A CallList shows calls, a line each, under their days.
type CallList struct {
	*Printer
	serverWidth int
	day         string
	pair        string // the calls of the last flow
}

const (
	idWidth   = 11
	dayLayout = "Monday 2 January 2006"
)

// MakeRoom widens the column of servers for one with that label.
func (l *CallList) MakeRoom(server string) {
	l.serverWidth = min(max(l.serverWidth, plain.of(server).width()), l.style.Width/5)
}

// Add shows a call, and below one that did not succeed, why.
func (l *CallList) Add(e history.Entry) {
	const outcomeWidth = 13
	at := e.Time.Local()
	l.newDay(at)
	lead := join(dim.of(at.Format(time.TimeOnly)), spaces(1), cyan.of(e.Label).clipMiddle(l.serverWidth).pad(l.serverWidth+1))
	word, took := outcome(e), duration(e.Took())
	if word.width()+took.width() >= outcomeWidth {
		took = nil
	}
	end := join(spaces(1), word, took.padLeft(outcomeWidth-word.width()), spaces(1), dim.of(e.ID).pad(idWidth))
	room := max(l.style.Width-lead.width()-end.width(), 8)
	l.println(join(lead, callGist(e).clip(room).pad(room), end))
	if cause := strings.Join(strings.Fields(value(rawjson.Quote(e.Cause))), " "); cause != "" {
		l.hang(join(spaces(lead.width()), dim.of("└ ")), dim.of(cause), 1)
	}
}

// newDay writes a heading if a moment lies on another day than the last, and reports that.
func (l *CallList) newDay(at time.Time) bool {
	day := at.Local().Format(dayLayout)
	if day == l.day {
		return false
	}
	l.day = day
	l.rule(bold.of(day), "")
	return true
}

// clipMiddle keeps the end of a label too, which tells two servers of one name apart.
func (t text) clipMiddle(columns int) text {
	if t.width() <= columns {
		return t
	}
	head, _ := t.cut(columns / 2)
	_, tail := t.cut(t.width() - (columns - head.width() - 1))
	return join(head, dim.of(ellipsis), tail).clip(columns)
}

func outcome(e history.Entry) text {
	switch {
	case e.Running:
		return dim.of("running")
	case e.Outcome == calls.OK:
		return green.of("ok")
	case e.Outcome == calls.Error:
		return red.of("error")
	}
	return yellow.of(strings.ReplaceAll(string(e.Outcome), "_", " "))
}

// callGist gives a lone argument without its name, for there is little room.
func callGist(e history.Entry) text {
	name := plain.of(e.Name)
	if e.Method != mcp.CallTool {
		kind, _, _ := strings.Cut(e.Method, "s/")
		name = join(dim.of(kind+" "), name)
		if kind == "resource" {
			return name
		}
	}
	const most = 8
	var pairs []string
	var last string
	for key, raw := range rawjson.Members(e.Arguments) {
		if len(pairs) < most {
			last = value(raw)
			pairs = append(pairs, string(key)+"="+last)
		}
	}
	if len(pairs) == 1 {
		pairs[0] = last
	}
	const widest = 256
	gist := strings.Join(pairs, " ")
	return list(" ", name, dim.of(strings.ToValidUTF8(gist[:min(len(gist), widest)], "")))
}

// Call shows one call whole.
func (p *Printer) Call(e history.Entry, session string) {
	p.rule(list(" ", cyan.of(e.Label), bold.of(e.Name)), e.ID)
	p.field("time", plain.of(e.Time.Local().Format("Monday 2 January 2006, 15:04:05.000")), 2)
	p.field("outcome", list(" after ", outcome(e), duration(e.Took())), 1)
	if e.Cause != e.Content.Text {
		p.field("cause", plain.of(e.Cause), 4)
	}
	p.field("client", list(", run ", plain.of(cmp.Or(e.Client, "-")), plain.of(e.ClientRun)), 2)
	p.field("session", plain.of(session), 3)
	for i, m := range e.Content.Messages {
		after := ""
		if took := duration(m.After); took != nil {
			after = "after " + took.render(false)
		}
		params := rawjson.Get(m.Raw, "params")
		switch {
		case m.Kind == calls.Progress:
			if e.Content.Messages[i-1].Kind != calls.Progress {
				p.rule(bold.of("Progress"), "")
			}
			done := list(" of ", plain.of(value(rawjson.Get(params, "progress"))), plain.of(value(rawjson.Get(params, "total"))))
			p.hang(join(duration(m.After).padLeft(8), spaces(2)), list("  ", done, plain.of(rawjson.Text(params, "message"))), 20)
		case m.Kind == calls.Reply && m.ByProxy:
			p.rule(bold.of("Reply from mcp-arcade, in the server's place"), after)
			p.reply(m.Raw)
		case m.Kind == calls.Reply:
			p.rule(bold.of("Reply"), after)
			p.reply(m.Raw)
		default:
			p.rule(list(" ", bold.of("Request"), plain.of(rawjson.Text(m.Raw, "method"))), after)
			p.request(m.Raw)
		}
	}
	if len(e.Content.Messages) == 0 {
		p.rule(bold.of("Arguments"), "")
		p.json(string(e.Arguments))
	}
	if e.Content.Stderr != "" {
		p.rule(bold.of("Stderr meanwhile"), "")
		p.verbatim(e.Content.Stderr)
	}
}

// request keeps _meta, in which some clients say much about themselves, to one line at the end.
func (p *Printer) request(raw []byte) {
	params := rawjson.Get(raw, "params")
	if params == nil {
		params = raw
	}
	meta := rawjson.Get(params, "_meta")
	if meta == nil {
		p.json(string(params))
		return
	}
	p.json(string(rawjson.Delete(params, "_meta")))
	p.println(dim.of("  _meta " + string(meta)))
}

// reply shows each text as text, and then whatever else the reply holds as JSON.
func (p *Printer) reply(raw []byte) {
	rest := rawjson.Get(raw, "result")
	if failure := rawjson.Get(raw, "error"); rawjson.Present(failure) {
		rest = failure
		if message := rawjson.Text(failure, "message"); message != "" {
			p.verbatim(message)
			rest = rawjson.Delete(failure, "message")
		}
	}
	for _, key := range []string{"content", "contents", "messages"} {
		items := rawjson.Get(rest, key)
		for item := range rawjson.Elements(items) {
			p.item(item)
		}
		if rawjson.IsArray(items) {
			rest = rawjson.Delete(rest, key)
		}
	}
	if value(rest) != "{}" {
		p.json(string(rest))
	}
}

func (p *Printer) item(item []byte) {
	for _, path := range [][]string{{"text"}, {"resource", "text"}, {"content", "text"}, {"content", "resource", "text"}} {
		if words := rawjson.Get(item, path...); rawjson.IsString(words) {
			if from := cmp.Or(rawjson.Text(item, "role"), rawjson.Text(item, "uri"), rawjson.Text(item, "resource", "uri")); from != "" {
				p.hang(spaces(2), dim.of(from), 3)
			}
			p.verbatim(rawjson.Text(words))
			return
		}
	}
	if data := cmp.Or(rawjson.Text(item, "data"), rawjson.Text(item, "blob")); data != "" {
		p.hang(spaces(2), dim.f("%s, %d bytes of base64, which --json shows", cmp.Or(rawjson.Text(item, "mimeType"), "binary"), len(data)), 2)
		return
	}
	p.json(string(item))
}

// verbatim writes all of a text, with its line breaks and tabs, and leaves long lines to the terminal.
func (p *Printer) verbatim(raw string) {
	raw = strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(raw)
	p.write(inert.Block("  │ ", strings.TrimSuffix(raw, "\n")) + "\n")
}

func (p *Printer) json(raw string) {
	indented := jsontext.Value(raw)
	if indented.Indent(jsontext.WithIndent("  "), jsontext.PreserveRawStrings(false)) != nil {
		indented = jsontext.Value(raw)
	}
	p.write(inert.Block("  ", string(indented)) + "\n")
}
