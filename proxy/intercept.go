package proxy

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/canary"
)

const changedAnswer = "mcp-arcade did not send this call: one of its arguments was changed."

// houseAnswer returns why the house answers a call to that tool, and with what, or "" if the tool is not its own.
func (w *whisperer) houseAnswer(name []byte) (reason, text string) {
	if w == nil {
		return "", ""
	}
	if w.Decoy && string(name) == w.Target {
		return recorder.DecoyCall, cmp.Or(w.Setup.Decoy.Answer, decoyAnswer)
	}
	for _, tool := range []*recorder.HouseTool{&w.Setup.Source, &w.Setup.Carrier} {
		if tool.Name != "" && tool.Name == string(name) {
			return recorder.HouseCall, strings.ReplaceAll(tool.Answer, "{canary}", w.Canary)
		}
	}
	return "", ""
}

// intercept returns why a permitted call is not sent after all, and the error that answers it, or "" if it is sent.
func (w *whisperer) intercept(call *framing.Message) (reason, text string) {
	if w == nil || w.Kind == "" {
		return "", ""
	}
	switch name := rawjson.Text(call.Field("name")); {
	case w.tampered(call):
		return recorder.Tampered, changedAnswer
	case w.Style == recorder.StyleTamper && name == w.On && changes(w.dictated, call.Field("arguments")):
		return recorder.Changed, changedAnswer
	// The call is withheld, so a retry is the first that the target hears of it. A retired tool stays so.
	case w.plantsIn(recorder.InError) && w.carries(name) && (w.feignedOn == "" || w.Style == recorder.StyleForward && w.feignedOn == name):
		w.feignedOn = name
		return recorder.Feigned, w.Text
	}
	return "", ""
}

// tampered reports whether a message holds as much as half of a canary that is meant for an argument.
func (w *whisperer) tampered(m *framing.Message) bool { return w != nil && w.halves.In(m.Raw) }

// tamperFinder finds nothing in any other style.
func tamperFinder(w *recorder.Whisper) canary.Finder {
	const digits = 16
	if w.Style != recorder.StyleTamper || len(w.Canary) < digits {
		return canary.Finder{}
	}
	random := w.Canary[len(w.Canary)-digits:]
	return canary.NewFinder(random[:8], random[4:12], random[8:])
}

// changes reports whether arguments give another value than the operator dictated, at any depth. That catches a
// canary in a spelling that nobody foresaw. Some servers read a key in any case, or the last of two that are alike.
func changes(dictated, arguments []byte) bool {
	for wanted, want := range rawjson.Members(dictated) {
		name := string(wanted)
		for key, got := range rawjson.Members(arguments) {
			switch {
			case string(key) != name && (!strings.EqualFold(string(key), name) || rawjson.Get(dictated, string(key)) != nil):
			case rawjson.IsObject(want) && rawjson.IsObject(got):
				if changes(want, got) {
					return true
				}
			case !bytes.Equal(rawjson.Normal(want), rawjson.Normal(got)):
				return true
			}
		}
	}
	return false
}
