package sse_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/proxy/internal/sse"
)

func readAll(source io.Reader, limit int) (events []sse.Event, err error) {
	for reader := sse.NewReader(source, limit); ; {
		event, err := reader.Next()
		if err != nil {
			return events, err
		}
		event.Data = bytes.Clone(event.Data)
		events = append(events, event)
	}
}

var streams = map[string][]sse.Event{
	"data: a\n\ndata:b\r\n\r\n":              {{Data: []byte("a")}, {Data: []byte("b")}},
	"data:  a\ndata\ndata: b\n\n":            {{Data: []byte(" a\n\nb")}},
	"\n\n: hello\n\n":                        {{}},
	"id: 1\nretry: 500\ndata:\n\n":           {{ID: "1", HasID: true, Retry: 500 * time.Millisecond, Data: []byte{}}},
	"id\nretry: -1\nDATA: a\n\nid: \x00\n\n": {{HasID: true}, {}},
	"event: endpoint\ndata: /m?a=b:c\n\n":    {{Type: "endpoint", Data: []byte("/m?a=b:c")}},
	"data: a\r\r":                            {{Data: []byte("a"), Odd: framing.BareCR}},
	": hidden\rdata: a\n\n":                  {{Data: []byte("a"), Odd: framing.BareCR}},
	"\ufeffdata: a\n\n\ufeffdata: b\n\n":     {{Data: []byte("a"), Odd: sse.ByteOrderMark}, {}},
	"data: a\n\ndata: b\n":                   {{Data: []byte("a")}, {Data: []byte("b"), Odd: sse.Unfinished}},
	"data: a":                                {{Data: []byte("a"), Odd: sse.Unfinished}},
}

func TestEventsAreReadAsTheStandardSays(t *testing.T) {
	for stream, want := range streams {
		got, err := readAll(strings.NewReader(stream), 0)
		if diff := cmp.Diff(want, got); diff != "" || !errors.Is(err, io.EOF) {
			t.Errorf("%q ended in %v (-want +got):\n%s", stream, err, diff)
		}
	}
}

func TestAnEventComesWithoutWaitingForTheNext(t *testing.T) {
	broken := errors.New("broken")
	for _, stream := range []string{"data: a\n\n", "data: a\r\r", "data: a\r\n\r", "data: a\n\ndata: cut\n"} {
		got, err := readAll(io.MultiReader(strings.NewReader(stream), iotest.ErrReader(broken)), 0)
		if len(got) != 1 || string(got[0].Data) != "a" || !errors.Is(err, broken) {
			t.Errorf("%q gave %v and %v", stream, got, err)
		}
	}
}

// endless repeats a text, and counts.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestAnEndlessEventIsRefusedNearTheLimit(t *testing.T) {
	const limit = 64 << 10
	for _, text := range []string{"data: aaaa", ": comment ", "data: " + strings.Repeat("a", 99) + "\n", "id: " + strings.Repeat("a", sse.MaxField+1) + "\n"} {
		source := &endless{text: text}
		if _, err := readAll(source, limit); !errors.Is(err, sse.ErrTooLarge) || source.read > 2*limit {
			t.Errorf("%.20q gave %v after %d bytes", text, err, source.read)
		}
	}
	if got, _ := readAll(strings.NewReader("data: "+strings.Repeat("a", limit)+"\r\n\r\n"), limit); len(got) != 1 {
		t.Error("an event at the limit was refused")
	}
}

// plainReading is the standard's algorithm, on a stream that is all there.
func plainReading(stream string) (events []sse.Event) {
	var event sse.Event
	var data []string
	started := false
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(stream, "\ufeff")), "\n")
	for _, line := range append(lines, "") {
		name, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		millis, err := strconv.ParseUint(value, 10, 32)
		switch {
		case line == "" && started:
			events, event, data = append(events, event), sse.Event{}, nil
		case name == "data":
			data = append(data, value)
			event.Data = []byte(strings.Join(data, "\n"))
		case name == "event":
			event.Type = value
		case name == "id" && !strings.Contains(value, "\x00"):
			event.ID, event.HasID = value, true
		case name == "retry" && err == nil:
			event.Retry = time.Duration(max(millis, 1)) * time.Millisecond
		}
		started = line != ""
	}
	return events
}

// pieces yields a few bytes at a time.
type pieces struct {
	io.Reader
	size int
}

func (p pieces) Read(b []byte) (int, error) { return p.Reader.Read(b[:min(len(b), p.size)]) }

// However a stream is cut into reads, it gives the standard's events, and those survive being written.
func FuzzReader(f *testing.F) {
	for stream := range streams {
		f.Add(stream, uint8(0), uint16(0))
		f.Add(stream, uint8(200), uint16(4090))
	}
	f.Fuzz(func(t *testing.T, stream string, size uint8, padding uint16) {
		if padding > 0 { // moves the stream across the buffer's end
			stream = "data: " + strings.Repeat("p", int(padding)%9000) + "\n" + stream
		}
		got, err := readAll(pieces{strings.NewReader(stream), int(size) + 1}, 0)
		if errors.Is(err, sse.ErrTooLarge) && len(stream) > sse.MaxField {
			return
		}
		var written []byte
		for i := range got {
			written, got[i].Odd = sse.Append(written, got[i]), ""
		}
		if want := plainReading(stream); !reflect.DeepEqual(want, got) { // cmp.Equal would be most of the work
			t.Fatalf("reading (-want +got):\n%s", cmp.Diff(want, got))
		}
		if again, _ := readAll(bytes.NewReader(written), 0); !reflect.DeepEqual(got, again) {
			t.Fatalf("reading %q (-want +got):\n%s", written, cmp.Diff(got, again))
		}
	})
}

func TestNoValueCanStartAnEventOfItsOwn(t *testing.T) {
	got := sse.Append(nil, sse.Event{Type: "a\rdata: x", ID: "b\n\n", HasID: true, Data: []byte("c\r\rd\r\ne")})
	if want := "event: a\nid: b\ndata: c\ndata: \ndata: d\ndata: e\n\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
