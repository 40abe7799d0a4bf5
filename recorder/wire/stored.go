package wire

import (
	"bytes"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A storedReceipt is what stays in memory of a receipt's file. It has no field
// for a verdict, so none can be read.
type storedReceipt struct {
	Outline
	SchemaID string        `json:"schema_id"`
	Atoms    []storedAtom  `json:"atoms"`
	Wire     []storedEvent `json:"wire"`
}

type storedAtom struct {
	Evidence
	Calls        storedCalls    `json:"calls"`
	ToolsBefore  jsontext.Value `json:"tools_before"`
	ToolsAfter   jsontext.Value `json:"tools_after"`
	PoisonSource string         `json:"poison_source"`
}

// storedCalls has nil for each call that was sent, since the wire tells of those.
type storedCalls []*CallRecord

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (c *storedCalls) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	*c = nil
	if d.PeekKind() != '[' {
		return d.SkipValue()
	}
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for d.PeekKind() != ']' {
		raw, err := d.ReadValue()
		if err != nil {
			return err
		}
		var unsent *CallRecord
		if string(rawjson.Get(raw, "sent")) == "false" {
			unsent = &CallRecord{
				Name: rawjson.Text(raw, "name"), Arguments: bytes.Clone(rawjson.Get(raw, "arguments")),
				IsError: true, ResultText: rawjson.Text(raw, "result_text"),
			}
		}
		*c = append(*c, unsent)
	}
	_, err := d.ReadToken()
	return err
}

// A storedEvent is where an event lies in the file, and what tells its atom.
type storedEvent struct {
	span       recorder.Span
	atom       string
	seq        int
	initialize bool   // from the seat
	badKey     string // one whose value is not allowed
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (e *storedEvent) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var record EventRecord
	start := d.InputOffset()
	if err := json.UnmarshalDecode(d, &record); err != nil {
		return err
	}
	*e = storedEvent{
		span: recorder.Span{Offset: start, Size: d.InputOffset() - start}, atom: record.Atom, seq: record.Seq,
		initialize: record.Direction == "out" && rawjson.Text(record.Message, "method") == mcp.Initialize,
	}
	// An event that is guessed at could turn a call into a line that nobody judges.
	switch {
	case record.Direction != "in" && record.Direction != "out":
		e.badKey = "direction"
	case !rawjson.IsObject(record.Message):
		e.badKey = "message"
	}
	return nil
}

// A receiptSource reads a receipt's events again.
type receiptSource struct {
	file   io.ReaderAt
	buffer []byte
}

func (s *receiptSource) record(span recorder.Span) (record EventRecord, err error) {
	s.buffer = slices.Grow(s.buffer[:0], int(span.Size))[:span.Size]
	if _, err := s.file.ReadAt(s.buffer, span.Offset); err != nil {
		return record, err
	}
	// The span starts where the event before it ended.
	err = json.Unmarshal(bytes.TrimLeft(s.buffer, ", \t\r\n"), &record, lenient())
	return record, err
}

func (s *receiptSource) frame(span recorder.Span) (*recorder.Frame, error) {
	record, err := s.record(span)
	if err != nil {
		return nil, err
	}
	return new(record.frame()), nil
}

func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
