package view

import (
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// A Board shows running sessions on one screen, with a heading wherever the rows change from one to another.
type Board struct {
	*Printer
	// Tools, unless empty, keeps only the calls to these tools and their replies.
	Tools []string

	last *Feed // whose heading is the latest
}

// A Feed turns one session's records into rows, numbered as its timeline numbers them.
type Feed struct {
	board    *Board
	header   recorder.Header
	atom     string
	whisper  whispers
	rows     int
	requests map[int]*recorder.Exchange[asked] // by connection
	backlog  []row
	ended    bool
}

// Age tells how a record stands to the moment when watching began.
type Age uint8

// The ages.
const (
	Fresh  Age = iota
	Recent     // the last few such rows are shown
	Old        // it is only counted
)

// Feed starts a session's rows.
func (b *Board) Feed(header recorder.Header) *Feed {
	return &Feed{board: b, header: header, whisper: whispers{Whisper: header.Settings.Whisper}, requests: map[int]*recorder.Exchange[asked]{}}
}

// Add takes the session's next record.
func (f *Feed) Add(record *recorder.Record, age Age) {
	if age == Fresh {
		f.Flush()
	}
	if record.Fact != nil {
		f.fact(record.Fact, record.Time, age)
		return
	}
	frame := &record.Frame
	for _, m := range wire.Messages(frame) {
		f.rows++
		request := f.pair(frame, m, record.Time)
		if age == Old || !request.wanted {
			continue
		}
		event := wire.Event{Message: m, Row: f.rows, Time: record.Time, From: frame.From, Action: frame.Action, Reason: frame.Reason, Odd: m.Odd}
		r := newRow(event, request, &f.whisper)
		if request.row > 0 {
			r.took = duration(record.Time - request.at)
		}
		f.show(r, age)
	}
}

// pair files a request, and returns the one that a reply answers. For any message it tells whether the filter wants it.
func (f *Feed) pair(frame *recorder.Frame, m *framing.Message, at time.Duration) (request asked) {
	requests := f.requests[frame.Conn]
	if requests == nil {
		requests = new(recorder.Exchange[asked])
		f.requests[frame.Conn] = requests
	}
	tools := f.board.Tools
	wanted := len(tools) == 0 || m.Is(mcp.CallTool) && slices.Contains(tools, rawjson.Text(m.Field("name")))
	if m.Kind == framing.Reply {
		if request, ok := requests.Answer(frame.From, m.ID); ok {
			return request
		}
	} else if m.Kind == framing.Request && frame.Action != recorder.Withheld {
		open := asked{mcp.Known(m.Method), f.rows, at, wanted}
		if !requests.Ask(frame.From, m.ID, open) {
			requests.AskAgain(frame.From, m.ID, open)
		}
	}
	return asked{wanted: wanted}
}

func (f *Feed) fact(fact *recorder.Fact, at time.Duration, age Age) {
	var says text
	switch {
	case fact.Atom != "":
		f.atom, f.rows, f.backlog = fact.Atom, 0, nil
		clear(f.requests)
		if f.board.last == f {
			f.board.last = nil
		}
	case fact.Whisper != nil:
		f.whisper = whispers{Whisper: fact.Whisper}
	case fact.Fault != "":
		says = yellow.of(fact.Fault)
	case fact.Exit != nil && fact.Exit.Code != 0:
		says = yellow.f("the target exited with status %d", fact.Exit.Code)
	case fact.End:
		f.ended, says = true, dim.of("the session ended")
	}
	if says != nil && age != Old {
		f.Flush()
		f.remark(f.clock(at), says)
	}
}

func (f *Feed) show(r row, age Age) {
	const backlogRows = 10
	if age == Recent {
		f.whisper.shownAt = 0 // its row may drop out
		f.backlog = append(f.backlog[max(0, len(f.backlog)+1-backlogRows):], r)
		return
	}
	f.heading()
	f.board.row(f.clock(r.at), spaces(len(time.TimeOnly)), digits(r.number), r)
}

// Flush shows the last of the rows that came before watching began.
func (f *Feed) Flush() {
	for _, r := range f.backlog {
		f.show(r, Fresh)
	}
	f.backlog = nil
}

// Close is for a session whose recording will not grow again.
func (f *Feed) Close() {
	f.Flush()
	if !f.ended {
		f.remark(spaces(len(time.TimeOnly)), dim.of("the session ended with no end mark, as when a client kills it"))
	}
}

// remark writes what is no frame. Under a filter it is left out, unless it follows the session's own rows.
func (f *Feed) remark(clock, says text) {
	if len(f.board.Tools) == 0 || f.board.last == f {
		f.heading()
		f.board.hang(join(clock, spaces(numberWidth), dim.of(" · ")), says, 4)
	}
}

func (f *Feed) heading() {
	if f.board.last != f {
		f.board.last = f
		f.board.rule(list(" · ", bold.of(f.header.Name), plain.of(title(f.atom))), f.header.ID)
	}
}

func (f *Feed) clock(at time.Duration) text {
	return dim.of(f.header.StartedAt.Add(at).Local().Format(time.TimeOnly))
}
