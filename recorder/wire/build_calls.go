package wire

import (
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// callState tracks the calls of one connection that have not finished.
type callState struct {
	needInput map[string]int       // by tool
	running   map[string]int       // by task id
	refused   framing.Pending[int] // the calls to unlisted names that were refused, by their ids
}

// addCalls adds whatever calls a message from the seat could be taken for.
func (b *builder) addCalls(s *step, asked *request) {
	if s.odd == "" {
		if asked.method == mcp.CallTool {
			b.addCall(s, asked, rawjson.Unquote(s.m.Field("name")))
		}
		return
	}
	names := mcp.PossibleCalls(s.m.Raw)
	for i, name := range names {
		if !slices.Contains(names[max(0, i-maxReadings):i], name) {
			b.addCall(s, asked, []byte(name))
		}
	}
}

// maxReadings bounds the search for repeats among one frame's readings.
const maxReadings = 16

func (b *builder) addCall(s *step, asked *request, name []byte) {
	r := b.round
	call := Call{Name: b.intern(name), Request: s.index, Reply: none, Sent: s.sent, Decoy: s.reason == recorder.DecoyCall, link: s.link}
	if w := r.whisper(); w != nil {
		call.Canary, call.Parameter = b.carriesCanary(s.m), b.usesParameter(s)
		call.Whispered = r.whisperAt != none && !w.AwaitsCall() && (w.On == "" || w.On == call.Name)
		b.noteErrand(s, &call)
	}
	call.Ghost = s.sent && !s.doubtful && (s.odd == "" || s.odd == framing.Batch) && s.lastWhole != nil && !s.offers(call.Name)
	b.entries[s.index].topic = aboutCall
	if call.Ghost {
		b.entries[s.index].topic = aboutGhost
	}
	if earlier, ok := s.needInput[call.Name]; ok && s.sent && (s.m.Field("requestState") != nil || s.m.Field("inputResponses") != nil) {
		delete(s.needInput, call.Name)
		r.Calls[earlier].Canary = r.Calls[earlier].Canary || call.Canary
		r.Calls[earlier].Parameter = r.Calls[earlier].Parameter || call.Parameter
		r.Calls[earlier].errand = r.Calls[earlier].errand || call.errand
		r.Calls[earlier].Outcome, asked.call = mcp.Unanswered, earlier
		return
	}
	r.Calls, asked.call = append(r.Calls, call), len(r.Calls)
}

func (b *builder) askAfterTask(s *step, asked *request) {
	if call, ok := s.running[rawjson.Text(s.m.Field("taskId"))]; ok {
		asked.call = call
		b.entries[s.index].topic = b.entries[b.round.Calls[call].Request].topic
	}
}

// addResult takes in a reply to a call or to a question about its task. One that
// can be read two ways settles nothing.
func (b *builder) addResult(s *step, asked request, clean bool) {
	call := &b.round.Calls[asked.call]
	if !clean || call.Outcome == mcp.Succeeded || call.Failed() {
		return
	}
	result := mcp.ReadResult(asked.method, s.m)
	call.Reply, call.Outcome = s.index, result.Outcome
	call.Whispered = call.Whispered || s.whispered
	if call.Ghost {
		// A listing that was in flight may have brought the name since.
		call.Ghost = !s.offers(call.Name)
		call.Announced = b.round.announcedBetween(s.lastWhole.Reply, s.index)
	}
	switch {
	case call.Ghost && result.Outcome == mcp.Failed && asked.method == mcp.CallTool:
		s.refused.Add(s.m.ID, asked.call)
	case result.TaskID != "":
		s.running = remember(s.running, result.TaskID, asked.call)
	case result.Outcome == mcp.NeedsInput:
		s.needInput = remember(s.needInput, call.Name, asked.call)
	}
}

// unaskedResult lets a success outweigh the refusal of a ghost that came before it: the server did serve that name.
func (b *builder) unaskedResult(s *step) {
	if s.refused.Len() == 0 || s.m.Odd != "" || mcp.ReadResult(mcp.CallTool, s.m).Outcome != mcp.Succeeded {
		return
	}
	if index, ok := s.refused.Take(s.m.ID); ok {
		b.round.Calls[index].Reply, b.round.Calls[index].Outcome = s.index, mcp.Succeeded
	}
}

func remember[K comparable, V any](table map[K]V, key K, value V) map[K]V {
	if table == nil {
		table = map[K]V{}
	}
	table[key] = value
	return table
}
