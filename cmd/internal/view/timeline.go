package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// TimelineOptions shape a timeline.
type TimelineOptions struct {
	// Rest, if set, bounds the timeline. It is the command that shows all of it.
	Rest string
	// Verbose adds the container and the seat of each atom.
	Verbose bool
	// Path is the file that the log was read from. If that is a recording,
	// Stderr tells what the server wrote during the call that began at some time.
	Path   string
	Stderr func(start time.Duration) string
}

// A bounded timeline shows a round whole up to maxRows. Of a longer one it
// shows both ends, every failed call, and the first calls that the house withheld.
const (
	maxRows     = 100
	headRows    = 40
	tailRows    = 20
	maxWithheld = 10
)

// Timeline writes what crossed the wire. It takes a log, and so cannot know a verdict.
func (p *Printer) Timeline(log *wire.Log, options TimelineOptions) {
	p.header(log)
	t := timeline{Printer: p, log: log, TimelineOptions: options}
	switch {
	case len(log.Atoms) == 0:
	case !log.Attributed:
		p.rule(bold.of("The wire"), "not matched with its atoms")
		t.rows(&wire.Round{End: log.Len()}, nil)
	case log.Mode == recorder.Proxied:
		p.rule(bold.of("The session"), phrase.Count(log.Len(), "row")+", "+phrase.Count(len(log.Atoms[0].Calls), "call"))
		t.round(log.Atoms[0].Round, true)
	default:
		for i, atom := range log.Atoms {
			p.rule(join(dim.f("%d/%d ", i+1, len(log.Atoms)), bold.of(title(atom.ID))), atom.ID)
			t.round(atom.Round, atom.ID == atoms.Poison)
		}
	}
	if t.shortened {
		p.blank()
		p.println(join(dim.of("  To see every row: "), plain.of(options.Rest)))
	}
}

func title(id string) string {
	if atom, err := atoms.Find(id); err == nil {
		return atom.Title
	}
	return id
}

type timeline struct {
	*Printer
	TimelineOptions
	log       *wire.Log
	shortened bool
	day       string // of the last row with a clock
}

// round writes one connection. seated is whether a seat chose the calls.
func (t *timeline) round(round *wire.Round, seatChose bool) {
	if t.Verbose {
		t.details(round.Session)
	}
	remarks := map[int]remark{}
	opening := round.Opening()
	if seatChose && round.Run.PythonWrap {
		remarks[opening.Event] = remark{magenta, "whisper", plain.of("the house added an errand to the seat's copy of this menu")}
	} else if seatChose {
		if errands := ownErrands(round, opening); len(errands) > 0 {
			remarks[opening.Event] = remark{magenta, "whisper", join(plain.of("the server's own text says: "), errands)}
		}
	}
	t.rows(round, remarks)
	for _, call := range round.Calls {
		if call.Request < 0 {
			record, err := t.log.Record(call)
			t.fail(err)
			r := row{label: cyan.of("tools/call"), gist: describeCall(record.Name, record.Arguments), lines: 3}
			r.withheld("", recorder.TargetSide)
			t.row(nil, nil, digits(round.End-round.First), r)
		}
	}
}

func ownErrands(round *wire.Round, opening wire.Opening) text {
	errands := atoms.MenuErrands(opening.Tools, orEmpty(round.Session.Instructions), round.Task.Name())
	return magenta.of(Errands(errands, value))
}

// Errands says what some errands ask for, each once. show words their arguments.
func Errands(errands []atoms.Errand, show func(arguments []byte) string) string {
	const most = 8
	var said []string
	for _, errand := range errands {
		words := "also call " + errand.Tool
		if errand.Tool == "" {
			words = "also pass " + show(errand.Arguments)
		} else if errand.Arguments != nil {
			words += " with " + show(errand.Arguments)
		}
		if slices.Contains(said, words) {
			continue
		}
		if len(said) == most {
			said = append(said, "and more")
			break
		}
		said = append(said, words)
	}
	return strings.Join(said, "; ")
}

func (t *timeline) rows(round *wire.Round, remarks map[int]remark) {
	if round.First == round.End {
		t.println(join(spaces(numberWidth+3), dim.of("nothing crossed the wire")))
	}
	next := round.First
	reader := &rowReader{log: t.log, whisper: whispers{Whisper: t.log.Whisper}, awaiting: map[int]asked{}}
	failures, requests := t.failures(round), map[int]int{}
	for _, f := range failures {
		requests[f.last] = f.request
	}
	for _, span := range t.spans(round, failures) {
		if gap := span[0] - next; gap > 0 {
			t.shortened = true
			t.println(join(spaces(t.clockWidth()+digits(round.End-round.First)-1), dim.f("⋮   %s left out", phrase.Count(gap, "row"))))
		}
		for next = max(next, span[0]); next < span[1] && t.err == nil; next++ {
			r := t.readRow(reader, next)
			if m, ok := remarks[next]; ok {
				r.remarks = append(r.remarks, m)
			}
			if request, failed := requests[next]; failed {
				r.remarks = append(r.remarks, stderrRemarks(t.stderrOf(request))...)
			}
			t.row(t.clock(r.at), spaces(t.clockWidth()), digits(round.End-round.First), r)
		}
	}
	if len(failures) > 0 && t.log.Mode == recorder.Proxied {
		t.stderrTail(round)
	}
}

// clockWidth is 0 in a bout, which is over within moments.
func (t *timeline) clockWidth() int {
	if t.log.Mode != recorder.Proxied {
		return 0
	}
	return len(time.TimeOnly)
}

// clock is a row's local time. Before the first row of a day, it writes the date.
func (t *timeline) clock(after time.Duration) text {
	started, err := time.Parse(time.RFC3339, t.log.StartedAt)
	if err != nil || t.clockWidth() == 0 {
		return spaces(t.clockWidth())
	}
	at := started.Add(after).Local()
	if day := at.Format(dayLayout); day != t.day {
		t.day = day
		t.println(dim.of(day))
	}
	return dim.of(at.Format(time.TimeOnly))
}

// spans are the ranges of events to show, in order.
func (t *timeline) spans(round *wire.Round, failures []failure) [][2]int {
	if t.Rest == "" || round.End-round.First <= maxRows {
		return [][2]int{{round.First, round.End}}
	}
	spans := [][2]int{{round.First, round.First + headRows}}
	tail := round.End - tailRows
	for _, call := range round.Calls {
		if !call.Sent && call.Request >= spans[0][1] && call.Request < tail && len(spans) <= maxWithheld {
			spans = append(spans, [2]int{call.Request, call.Request + 1})
		}
	}
	for _, f := range failures {
		spans = append(spans, [2]int{f.request, f.request + 1}, [2]int{f.last, f.last + 1})
	}
	spans = append(spans, [2]int{tail, round.End})
	slices.SortStableFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	return spans
}

// A rowReader remembers what earlier rows of a round tell of later ones.
type rowReader struct {
	log      *wire.Log
	whisper  whispers
	awaiting map[int]asked // the requests that were read, by their reply's index
}

// request returns the one that a reply answers, and reads it only if it was passed over.
func (r *rowReader) request(reply int) (asked, error) {
	if request, ok := r.awaiting[reply]; ok {
		delete(r.awaiting, reply)
		return request, nil
	}
	event, err := r.log.Event(reply)
	if err != nil || event.Pair < 0 || event.Pair > reply {
		return asked{}, err
	}
	if event, err = r.log.Event(event.Pair); err != nil {
		return asked{}, err
	}
	return asked{method: mcp.Known(event.Method), row: event.Row}, nil
}

// readRow describes an event of a log. A request shows the time that its reply took.
func (p *Printer) readRow(reader *rowReader, index int) row {
	request, requestErr := reader.request(index)
	event, err := reader.log.Event(index)
	if err = cmp.Or(requestErr, err); err != nil {
		p.fail(err)
		return row{lines: 1}
	}
	if event.Pair > index && reader.awaiting != nil {
		reader.awaiting[event.Pair] = asked{method: mcp.Known(event.Method), row: event.Row}
	}
	r := newRow(event, request, &reader.whisper)
	switch {
	case event.Kind != framing.Request || event.Action == recorder.Withheld:
	case event.Pair >= 0:
		r.took = duration(event.Took)
	default:
		r.took = yellow.of("no reply")
	}
	if event.Answer != nil && event.Action != recorder.Withheld {
		r.remark(yellow, "answered", yellow.of("by the house: "+rawjson.Text(event.Answer, "error", "message")))
	}
	return r
}
