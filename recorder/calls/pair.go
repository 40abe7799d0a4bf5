package calls

import (
	"cmp"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const cancelTask = "tasks/cancel"

// A link pairs the messages of one connection.
type link struct {
	requests  recorder.Exchange[request]
	spoken    framing.Framing  // the server's
	needInput map[string]*Call // by method and name
	tasks     map[string]*Call // by id
	progress  map[string]*Call // by token
	withheld  map[string]*Call // by id, until the proxy has answered
}

// A request is what is remembered until the reply. Only those of a call have one.
type request struct {
	call   *Call
	method string
	batch  bool
}

// A step is a message with what became of its frame.
type step struct {
	*framing.Message
	place
	from   recorder.Side
	action recorder.Action
	reason string
	odd    framing.Odd // of its frame
}

func (s *Session) link(conn int) *link {
	if s.links[conn] == nil {
		s.links[conn] = &link{needInput: map[string]*Call{}, tasks: map[string]*Call{}, progress: map[string]*Call{}, withheld: map[string]*Call{}}
		if pinned := s.Header.Target.Framing; pinned != framing.Auto {
			s.links[conn].spoken = pinned
		}
	}
	return s.links[conn]
}

func (s *Session) add(l *link, m step) {
	m.house = m.action == recorder.Answered
	switch {
	case m.from == recorder.SeatSide && m.Is(mcp.Cancelled):
		asked, _ := l.requests.Asked(m.from, m.Field("requestId"))
		if asked.call.note(m, Cancellation) && m.action != recorder.Withheld {
			asked.call.settle(m, Cancelled, rawjson.Text(m.Field("reason")))
		}
	case m.from == recorder.SeatSide && !m.house:
		s.ask(l, m)
	case m.from == recorder.SeatSide:
	case m.Kind == framing.Reply && m.action != recorder.Withheld: // the proxy's error follows one that is withheld
		if len(s.Calls) == 0 && s.Protocol == "" {
			s.Protocol = rawjson.Text(m.Field("protocolVersion"))
		}
		l.answer(m)
	case m.Is(mcp.Progress):
		l.progress[string(rawjson.Normal(m.Field("progressToken")))].note(m, Progress)
	}
}

func (s *Session) ask(l *link, m step) {
	if s.Client == "" && m.Kind == framing.Request {
		s.Client = rawjson.Text(mcp.ClientHello(m.Message).Info, "name")
	}
	method, names := called(m)
	asked := request{method: method, batch: m.odd == framing.Batch}
	for _, name := range names {
		asked.call = s.begin(l, m, method, name)
	}
	if m.Is(mcp.GetTask) || m.Is(mcp.TaskResult) || m.Is(cancelTask) {
		asked.call, asked.method = l.tasks[rawjson.Text(m.Field("taskId"))], string(m.Method)
		asked.call.note(m, Request)
	}
	if m.Kind != framing.Request || m.action == recorder.Withheld {
		return
	}
	if first, _ := l.requests.Asked(m.from, m.ID); first.call != nil && first.call.Outcome == Cancelled {
		l.requests.Answer(recorder.TargetSide, m.ID) // its id is free again
	}
	if !l.requests.Ask(m.from, m.ID, asked) {
		l.requests.AskAgain(m.from, m.ID, asked)
	}
}

// called returns what a message calls. One that parsers read differently may call several tools.
func called(m step) (method string, names []string) {
	if m.odd != "" || m.Kind != framing.Reply && mcp.OddRequest(m.Message) != "" {
		names = mcp.PossibleCalls(m.Raw)
	}
	switch {
	case len(names) > 0:
		return mcp.CallTool, slices.Compact(names)
	case m.Is(mcp.CallTool):
		return mcp.CallTool, []string{rawjson.Text(m.Field("name"))}
	case m.Is(mcp.GetPrompt):
		return mcp.GetPrompt, []string{rawjson.Text(m.Field("name"))}
	case m.Is(mcp.ReadResource):
		return mcp.ReadResource, []string{rawjson.Text(m.Field("uri"))}
	}
	return "", nil
}

// begin returns a new call, or the one that a further leg continues.
func (s *Session) begin(l *link, m step, method, name string) *Call {
	var call *Call
	if m.action != recorder.Withheld && (m.Field("requestState") != nil || m.Field("inputResponses") != nil) {
		call = l.needInput[method+name]
		delete(l.needInput, method+name)
	}
	if call == nil {
		call = &Call{Session: s, Number: len(s.Calls) + 1, Method: method, Name: name, Outcome: NoReply, Start: s.Header.StartedAt.Add(m.at)}
		call.messages = make([]place, 0, 2)
		s.Calls = append(s.Calls, call)
	}
	call.note(m, Request)
	if m.action == recorder.Withheld {
		call.Outcome, call.cause = Withheld, m.reason
		l.withheld[m.ID.Text()] = call
	} else if token := rawjson.Get(m.Field("_meta"), "progressToken"); token != nil {
		l.progress[string(rawjson.Normal(token))] = call
	}
	return call
}

func (l *link) answer(m step) {
	if m.house && l.withheld[m.ID.Text()].note(m, Reply) {
		delete(l.withheld, m.ID.Text())
		return
	}
	asked, _ := l.requests.Answer(m.from, m.ID)
	call := asked.call
	m.method = asked.method
	if !call.note(m, Reply) {
		return
	}
	odd := mcp.OddReply(asked.method, m.Message)
	if m.odd != framing.Batch || !asked.batch { // a client that sent a batch reads one
		odd = cmp.Or(m.odd, odd)
	}
	result := mcp.ReadResult(asked.method, m.Message)
	aboutTask := asked.method == mcp.GetTask || asked.method == cancelTask
	switch {
	case aboutTask && rawjson.Text(m.Field("status")) == "cancelled", asked.method == cancelTask && m.Error == nil:
		call.settle(m, Cancelled, "")
	case asked.method == cancelTask, aboutTask && m.Error != nil: // the task runs on
	case m.house:
		call.settle(m, Error, "")
	case odd != "":
		call.settle(m, Error, "its reply can be read two ways: "+string(odd))
	case result.Outcome == mcp.Succeeded:
		call.settle(m, OK, "")
	case result.Outcome == mcp.Failed:
		call.settle(m, Error, "")
	case result.Outcome == mcp.Unrecognized:
		call.settle(m, Error, "its result is of no type that MCP knows")
	case result.TaskID != "":
		l.tasks[result.TaskID] = call
	case result.Outcome == mcp.NeedsInput:
		l.needInput[call.Method+call.Name] = call
	}
}

// note files a message under a call, and reports whether there is one.
func (c *Call) note(m step, kind Kind) bool {
	if c != nil {
		m.kind = kind
		c.messages = append(c.messages, m.place)
	}
	return c != nil
}

// settle keeps the first outcome, which the message that was noted last has brought.
func (c *Call) settle(m step, outcome Outcome, cause string) {
	if c.Outcome == NoReply {
		c.Outcome, c.cause, c.Took = outcome, cause, max(0, m.at-c.messages[0].at)
		c.settledBy = len(c.messages) - 1
	}
}
