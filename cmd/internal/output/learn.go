package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/follow"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// LearnFile is [Output.LearnRecording] for a file. It then shows what [Output.QuoteLater] held back.
func (o *Output) LearnFile(path string) error {
	if o.redactor == nil {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := o.LearnRecording(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	o.showHeld()
	return nil
}

// LearnRecording notes the secrets in all of a recording. What its receipt
// drops, such as early stderr, may label a value that an export only repeats.
func (o *Output) LearnRecording(src io.Reader) error {
	if o.redactor == nil {
		return nil
	}
	recording, err := follow.ReadSaved(src)
	if err != nil {
		return err
	}
	values, stderr := o.redactor.LearnJSON(), &textLearner{redactor: o.redactor}
	err = json.MarshalWrite(values, recording.Header)
	for err == nil {
		var record *recorder.Record
		record, err = recording.Next()
		switch {
		case err != nil:
		case record.Fact == nil:
			for _, part := range [][]byte{record.Frame.Head, record.Frame.Body, record.Frame.Rewrite} {
				if rawjson.IsObject(part) && rawjson.Valid(part) {
					_, _ = values.Write(part) // learning cannot fail
				} else {
					o.redactor.LearnText(part)
				}
			}
		case record.Fact.Stderr != "":
			stderr.add(record.Fact.Stderr)
		case record.Fact.Atom != "": // another launch, with a stderr of its own
			stderr.add("\n")
		default:
			err = json.MarshalWrite(values, record.Fact)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	o.redactor.LearnText(stderr.text)
	return values.Close()
}

// A textLearner learns from text that comes in pieces, which may part a label from its value.
type textLearner struct {
	redactor *redact.Redactor
	text     []byte
}

func (l *textLearner) add(piece string) {
	const batch, overlap = 1 << 20, 64 << 10
	l.text = append(l.text, piece...)
	if len(l.text) < batch {
		return
	}
	// Half a value would be learned as one, so a batch ends with a line where it can.
	end := bytes.LastIndexByte(l.text, '\n')
	if end < len(l.text)-overlap {
		end = len(l.text)
	}
	l.redactor.LearnText(l.text[:end])
	l.text = append(l.text[:0], l.text[end-overlap:]...)
}

// QuoteLater is [Output.Quote] with a title, for text that turns up during a bout.
// Under --redact it waits until the bout's recording has been learned.
func (o *Output) QuoteLater(title, text string) {
	o.held = append(o.held, func() {
		o.Infof("%s", title)
		o.Quote(text)
	})
	if o.redactor == nil {
		o.showHeld()
	}
}

func (o *Output) showHeld() {
	for _, show := range o.held {
		show()
	}
	o.held = nil
}
