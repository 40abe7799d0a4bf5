package page

import (
	"bytes"
	"cmp"
	"sort"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// Limits that keep a page within what a browser opens at once.
const (
	maxFrames    = 100_000
	maxBody      = 4 << 20
	maxAllBodies = 32 << 20
	maxGist      = 160
	maxName      = 256 // a method, a tool or an id in a row; the body has it whole
)

// A frame is one row of the timeline.
type frame struct {
	Row    int    `json:"row"`
	Atom   string `json:"atom"`
	From   string `json:"from"`
	Kind   string `json:"kind"`            // request, notification, reply or junk
	Method string `json:"method,omitzero"` // a reply has its request's, and its Tool too
	Tool   string `json:"tool,omitzero"`
	ID     string `json:"id,omitzero"` // as written, which a JavaScript number could not hold
	Gist   string `json:"gist,omitzero"`
	Micros int64  `json:"at"`
	Took   int64  `json:"took,omitzero"`
	Pair   int    `json:"pair"`
	Failed bool   `json:"failed,omitzero"`
	Action string `json:"action,omitzero"`
	Reason string `json:"reason,omitzero"`
	Odd    string `json:"odd,omitzero"`
	Body   body   `json:"body"`
	Shown  body   `json:"shown,omitzero"`
	Answer body   `json:"answer,omitzero"`
	// Whisper says what errand the seat met here.
	Whisper string `json:"whisper,omitzero"`
	// Cancelled marks a request that its sender gave up before any reply. CancelledAt is the frame that says so, if one does.
	Cancelled   bool `json:"cancelled,omitzero"`
	CancelledAt int  `json:"cancelled_at,omitzero"`
}

func (f frame) isGreeting() bool {
	return f.Kind == "reply" && (f.Method == mcp.Initialize || f.Method == mcp.Discover)
}

// A body is the start of a frame's text. The script lays it out without parsing it.
type body struct {
	Text    prose `json:"text"`
	Size    int   `json:"size"`
	JSON    bool  `json:"json,omitzero"`
	Omitted int   `json:"omitted,omitzero"`
	// Recorded is the whole as it was spelled, where Text is whole and spelled otherwise.
	Recorded prose `json:"recorded,omitzero"`
}

func readFrames(log *wire.Log) ([]frame, error) {
	frames := make([]frame, min(log.Len(), maxFrames))
	limit, err := bodyLimit(log, len(frames))
	if err != nil {
		return nil, err
	}
	waiting := openRequests{}
	for i := range frames {
		event, err := log.Event(i)
		if err != nil {
			return nil, err
		}
		f := &frames[i]
		*f = newFrame(event, limit)
		if event.Kind == framing.Reply && 0 <= f.Pair && f.Pair < i {
			f.Method, f.Tool = frames[f.Pair].Method, frames[f.Pair].Tool
		}
		waiting.note(event, i, frames)
		f.Whisper = housesWhisper(event, log.Whisper)
		f.Gist, f.Failed = gist(event, f.Method)
		if len(f.Gist) > maxGist {
			f.Gist = Prefix(f.Gist, maxGist) + "…"
		}
	}
	return frames, nil
}

// openRequests holds the frames of the requests that get no reply.
type openRequests map[requestKey]int

type requestKey struct {
	round, conn int // a round is known by where it starts
	from        recorder.Side
	id          string
}

// note takes in an event, and marks the request that it cancels.
func (o openRequests) note(e wire.Event, index int, frames []frame) {
	key := func(id []byte) requestKey {
		return requestKey{index - e.Row, e.Conn, e.From, string(rawjson.Normal(id))}
	}
	switch {
	case e.Kind == framing.Request && e.Pair < 0 && e.Action != recorder.Withheld:
		o[key(e.ID)] = index
	case e.Kind == framing.Notification && e.Is(mcp.Cancelled):
		if request, open := o[key(e.Field("requestId"))]; open && !frames[request].Cancelled {
			frames[request].Cancelled, frames[request].CancelledAt = true, index
		}
	}
}

// bodyLimit is the longest that a body may be for all to fit, so that early frames never crowd out late ones.
func bodyLimit(log *wire.Log, count int) (int, error) {
	var sizes []int
	for i := range count {
		event, err := log.Event(i)
		if err != nil {
			return 0, err
		}
		sizes = append(sizes, len(event.Raw), len(event.Rewrite), len(event.Answer))
	}
	return sort.Search(maxBody, func(limit int) bool {
		total := 0
		for _, size := range sizes {
			if total += min(size, limit+1); total > maxAllBodies {
				return true
			}
		}
		return false
	}), nil
}

func newFrame(e wire.Event, limit int) frame {
	f := frame{
		Row: e.Row, Atom: e.Atom, From: e.From.String(), Method: elide(string(e.Method), maxName), ID: elide(string(e.ID), maxName),
		Kind:   [...]string{framing.Junk: "junk", framing.Request: "request", framing.Notification: "notification", framing.Reply: "reply"}[e.Kind],
		Micros: e.Time.Microseconds(), Took: e.Took.Microseconds(), Pair: e.Pair, Reason: e.Reason, Odd: string(e.Odd),
		Body: newBody(e.Raw, e.Odd == "", limit), Shown: newBody(e.Rewrite, true, limit), Answer: newBody(e.Answer, true, limit),
	}
	if e.Action != recorder.Sent {
		f.Action = e.Action.String()
	}
	if e.Is(mcp.CallTool) {
		f.Tool = elide(rawjson.Text(e.Field("name")), maxName)
	}
	return f
}

// newBody leaves an odd frame as it was written, since its spelling is what is odd.
func newBody(raw []byte, wellFormed bool, limit int) body {
	b := body{Size: len(raw), JSON: rawjson.IsObject(raw) && rawjson.Valid(raw)}
	text := raw
	if wellFormed && b.JSON {
		text = plainJSON(raw)
	}
	kept := Prefix(text, limit)
	b.Text, b.Omitted = prose(kept), len(text)-len(kept)
	if len(raw) <= limit && !bytes.Equal(text, raw) {
		b.Recorded = prose(raw)
	} else if len(raw) > limit && b.Omitted == 0 { // only its tidy spelling fits, and a copy must not pass for exact
		b.Text, b.Omitted = prose(Prefix(raw, limit)), len(raw)-len(Prefix(raw, limit))
	}
	return b
}

// plainJSON drops white space and needless escapes, so that a search finds the
// words. Numbers, key order and repeated keys stay, as does bad Unicode.
func plainJSON(raw []byte, options ...jsontext.Options) []byte {
	plain, err := jsontext.AppendFormat(nil, raw, append(options, jsontext.AllowDuplicateNames(true))...)
	if err != nil {
		return raw
	}
	return plain
}

// gist is what a frame says, and whether it tells of a failure.
func gist(e wire.Event, method string) (text string, failed bool) {
	switch {
	case e.Kind == framing.Junk:
		return string(Prefix(e.Raw, 2*maxGist)), false
	case e.Error != nil:
		return mcp.ReadError(e.Error).Error(), true
	case e.Kind == framing.Reply && method == mcp.CallTool:
		result := mcp.ReadResult(method, e.Message)
		return cmp.Or(result.Text(), brief(e.Result)), result.Outcome == mcp.Failed
	case e.Kind == framing.Reply && method == mcp.ListTools:
		var names []string
		for tool := range rawjson.Elements(e.Field("tools")) {
			names = append(names, rawjson.Text(tool, "name"))
		}
		return strings.Join(names, ", "), false
	case e.Is(mcp.CallTool):
		return brief(e.Field("arguments")), false
	case e.Kind == framing.Reply:
		return cmp.Or(nameAndVersion(e.Field("serverInfo")), brief(e.Result)), false
	}
	return cmp.Or(nameAndVersion(e.Field("clientInfo")), rawjson.Text(e.Field("data")), brief(e.Params)), false
}

func brief(value []byte) string {
	if text := string(Prefix(plainJSON(value), 2*maxGist)); text != "{}" {
		return text
	}
	return ""
}

func nameAndVersion(info []byte) string {
	return strings.TrimSpace(rawjson.Text(info, "name") + " " + rawjson.Text(info, "version"))
}
