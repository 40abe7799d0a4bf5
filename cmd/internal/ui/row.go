package ui

import (
	"cmp"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/page"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// lineBytes is as much as a row holds of any text.
const lineBytes = 200

// A row is a call in a list. Its texts are cut to a line.
type row struct {
	Key       key           `json:"key"`
	ID        string        `json:"id"`
	Time      time.Time     `json:"time"`
	Server    string        `json:"server"` // its label
	Method    string        `json:"method"`
	Name      string        `json:"name"`
	Arguments string        `json:"arguments"`
	Outcome   calls.Outcome `json:"outcome"`
	Waiting   bool          `json:"waiting"`
	Duration  *int64        `json:"duration_us"`
	Answer    string        `json:"answer"`         // the start of the result, or why there is none
	Found     string        `json:"found,omitzero"` // what surrounds the text that was searched for
}

// newRow takes the entry masked.
func newRow(call history.Call, e history.Entry) row {
	r := row{
		Key: keyOf(call.Call), ID: e.ID, Time: e.Time, Server: e.Label, Method: e.Method, Name: clip(e.Name, lineBytes),
		Outcome: e.Outcome, Waiting: e.Running, Duration: e.Duration, Answer: oneLine(answerOf(e)),
	}
	if e.Method != mcp.ReadResource { // whose one argument is its name
		r.Arguments = argumentLine(e.Arguments)
	}
	return r
}

// answerOf is why a call did not succeed, or else its result's content, which structured content mostly repeats.
func answerOf(e history.Entry) string {
	if e.Cause != "" && e.Cause != e.Content.Text {
		return e.Cause
	}
	var parts []string
	if at := lastReply(e.Content.Messages); at >= 0 {
		for part := range rawjson.Elements(rawjson.Get(e.Content.Messages[at].Raw, "result", "content")) {
			if rawjson.Text(part, "type") == "text" {
				parts = append(parts, clip(rawjson.Text(part, "text"), 4*lineBytes))
			} else {
				parts = append(parts, "["+clip(rawjson.Text(part, "type"), lineBytes)+"]")
			}
		}
	}
	return cmp.Or(strings.Join(parts, " "), e.Content.Text)
}

// argumentLine gives each argument a share of the line, so that a long one does not hide the rest.
func argumentLine(arguments []byte) string {
	if !rawjson.IsObject(arguments) {
		return clip(string(arguments), lineBytes)
	}
	var words []string
	size := 0
	for name, value := range rawjson.Members(arguments) {
		if size > lineBytes {
			break
		}
		word := clip(string(name), lineBytes/4) + ": " + clip(string(value[:min(len(value), lineBytes)]), lineBytes/2)
		words, size = append(words, word), size+len(word)
	}
	return strings.Join(words, ", ")
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return page.Prefix(text, most) + "…"
}

// oneLine is the start of a text, with one space for each run of plain white space.
func oneLine(text string) string {
	words := strings.FieldsFunc(clip(text, 4*lineBytes), func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) })
	return clip(strings.Join(words, " "), lineBytes)
}
