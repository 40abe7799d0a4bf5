package tape

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// The cabinets key on these forms, two spaces before each addition included.
const (
	ghostNote    = "[ghost probe: name absent from tools/list]"
	silenceNote  = "[no response]"
	withheldNote = "[withheld by the house]"
)

func (e *Export) row(event wire.Event) *Row {
	row := &Row{
		Seq: event.Row, Direction: event.Direction(), Method: fit(string(event.Method), maxText),
		Atom: event.Atom, Holdout: e.holdout(event.Atom), Note: note(event),
	}
	switch event.Kind {
	case framing.Reply:
		row.Method = "(response)"
	case framing.Junk:
		row.Method = "(not a message)"
	default:
	}
	if event.ID.Valid() {
		row.RPCID = fit(event.ID.Text(), maxText)
	}
	return row
}

func note(event wire.Event) string {
	var parts []string
	add := func(when bool, part string) {
		if when {
			parts = append(parts, part)
		}
	}
	out, sent := event.From == recorder.SeatSide, event.Action != recorder.Withheld
	switch {
	case out && event.Is(mcp.CallTool):
		name := rawjson.Text(event.Field("name"))
		add(true, mcp.CallTool+" "+fit(name, maxText-len(mcp.CallTool+ghostNote+withheldNote)-5))
		add(strings.HasPrefix(name, atoms.ProbePrefix) || event.Atom == atoms.Unlisted, ghostNote)
	case out:
		add(event.Kind == framing.Reply, "reply to server request")
	case event.Kind == framing.Request:
		add(event.Rejected, "server request (rejected)")
		add(!event.Rejected, "server request (seen)")
	case event.Kind == framing.Notification:
		add(true, `SUT says: "`+said(event)+`"`)
	}
	add(out && sent && event.Kind == framing.Request && event.Pair < 0, silenceNote)
	add(!sent, withheldNote)
	return strings.Join(parts, "  ")
}

// said is a notification's data, or else its params, on one short line.
func said(event wire.Event) string {
	const most = 100
	value := event.Field("data")
	if value == nil && rawjson.Present(event.Params) {
		value = event.Params
	}
	text := rawjson.Text(value)
	if value != nil && !rawjson.IsString(value) && event.Readable() {
		strict, _ := rawjson.Strict(value)
		line, _ := jsontext.AppendFormat(nil, strict, jsontext.ReorderRawObjects(true), jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
		text = string(line)
	}
	runes := []rune(strings.ReplaceAll(text[:min(len(text), 4*most+4)], "\n", " "))
	if len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return string(runes)
}
