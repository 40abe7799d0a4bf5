package recorder

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A Record is one line after the header: a fact if Fact is set, else a frame.
type Record struct {
	Seq   int64         // frames so far, this one included
	Time  time.Duration // since the start
	Calls int64         // tools/call frames from the seat so far
	Frame Frame
	Fact  *Fact

	facts int64 // facts so far, this one included; 0 where the record does not say
}

var lineFeed = []byte("\n")

// Parse reads one record. A frame's bytes point into line.
func (r *Record) Parse(line []byte) error {
	*r = Record{Seq: -1}
	var from, to, action, tail []byte
	f := &r.Frame
	c := rawjson.NewCursor(line)
	if !c.Enter() {
		return errors.New("it is not a JSON object")
	}
	var err error
	for key, ok := c.Key(); ok && err == nil; key, ok = c.Key() {
		value := c.Value()
		switch string(key) {
		case "seq":
			r.Seq, err = parseCount(value)
		case "t_us":
			var micros int64
			micros, err = parseCount(value)
			r.Time = time.Duration(micros) * time.Microsecond
		case "calls":
			r.Calls, err = parseCount(value)
		case "facts":
			r.facts, err = parseCount(value)
		case "conn":
			var conn int64
			conn, err = parseCount(value)
			f.Conn = int(conn)
		case "http":
			var status int64
			status, err = parseCount(value)
			f.Whole, f.Status = true, int(status)
		case "from":
			from = rawjson.Unquote(value)
		case "to":
			to = rawjson.Unquote(value)
		case "action":
			action = rawjson.Unquote(value)
		case "reason":
			f.Reason = rawjson.Text(value)
		case "head", "head_base64":
			f.Head, err = decodeBytes(key, value)
		case "tail":
			tail = value
		case "msg", "msg_text", "msg_base64":
			f.Body, err = decodeBytes(key, value)
		case "sent", "sent_text", "sent_base64":
			f.Rewrite, err = decodeBytes(key, value)
		}
	}
	switch {
	case err != nil:
		return err
	case !c.Done():
		return errors.New("it is not valid JSON")
	case r.Seq < 0:
		return errors.New(`it has no "seq"`)
	case from == nil && f.Body == nil:
		r.Fact = new(Fact)
		return json.Unmarshal(line, r.Fact)
	case tail != nil:
		f.Tail = rawjson.Unquote(tail)
	case len(f.Head) == 0 && !f.Whole:
		f.Tail = lineFeed
	}
	return f.setSenderAndAction(from, to, action)
}

func (f *Frame) setSenderAndAction(from, to, action []byte) error {
	for f.Action = Sent; f.Action.String() != string(action); f.Action++ {
		if f.Action == Answered {
			return fmt.Errorf("its action %q is unknown", action)
		}
	}
	house := f.Action == Answered && string(from) == "house"
	switch {
	case string(from) == "seat", house && string(to) == "target":
		f.From = SeatSide
	case string(from) == "target", house && string(to) == "seat":
		f.From = TargetSide
	default:
		return fmt.Errorf("its sender %q is unknown", from)
	}
	if f.Body == nil || (f.Action == Rewritten) != (f.Rewrite != nil) {
		return errors.New("the frame's bytes are missing")
	}
	return nil
}

// decodeBytes undoes the way in which the writer stored bytes under key: as JSON, text or base64.
func decodeBytes(key, value []byte) ([]byte, error) {
	if !rawjson.IsString(value) {
		return value, nil
	}
	text := rawjson.Unquote(value)
	if strings.HasSuffix(string(key), "_base64") {
		return base64.StdEncoding.AppendDecode([]byte{}, text)
	}
	return text, nil
}

func parseCount(value []byte) (n int64, err error) {
	for _, c := range value {
		if c-'0' > 9 || len(value) > 15 {
			return 0, fmt.Errorf("%.40q is not a count", value)
		}
		n = n*10 + int64(c-'0')
	}
	return n, nil
}
