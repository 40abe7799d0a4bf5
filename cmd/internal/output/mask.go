package output

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/page"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// Redact masks credentials in all that follows.
func (o *Output) Redact() { o.redactor = cmp.Or(o.redactor, redact.New()) }

// RedactPattern is [Output.Redact], and masks each match of a regular expression too.
func (o *Output) RedactPattern(pattern string) error {
	redactor := cmp.Or(o.redactor, redact.New())
	if err := redactor.AddPattern(pattern); err != nil {
		return err
	}
	o.redactor = redactor
	return nil
}

// maskText is for single strings, such as diagnostics, which may quote a server and end up in a CI log.
func (o *Output) maskText(text string) string {
	if o.redactor == nil {
		return text
	}
	o.redactor.LearnText([]byte(text))
	return string(o.redactor.Text([]byte(text)))
}

// maskExcerpt is maskText for output whose start and lines may have been cut.
func (o *Output) maskExcerpt(text string) string {
	if o.redactor == nil {
		return text
	}
	o.redactor.LearnText([]byte(text))
	return string(o.redactor.Excerpt([]byte(text)))
}

// maskJSON learns from one value and masks it, as text if it is no JSON.
func (o *Output) maskJSON(value []byte) []byte {
	if o.redactor == nil {
		return value
	}
	var masked bytes.Buffer
	if !rawjson.Valid(value) || cmp.Or(o.Learn(bytesOf(value)), filter(o.redactor.JSON(&masked), bytesOf(value))) != nil {
		return []byte(o.maskText(string(value)))
	}
	return masked.Bytes()
}

// learnValue notes the secrets in what was read from JSON, and so can be written again.
func (o *Output) learnValue(value any) {
	_ = o.Learn(func(w io.Writer) error { return json.MarshalWrite(w, value) })
}

// Learn notes the secrets in JSON that is not exported itself, such as the
// receipt behind a dataset's row: it may label a value that the export only repeats.
func (o *Output) Learn(content func(io.Writer) error) error {
	if o.redactor == nil {
		return nil
	}
	return filter(o.redactor.LearnJSON(), content)
}

// Masked is a receipt that is fit to show. Only [Output.Mask] makes one.
type Masked struct {
	receipt *score.Receipt
	stderr  *page.Stderr // nil until [Output.AddStderr]
}

// Objections are the reasons for which --check fails.
func (m Masked) Objections() []string { return m.receipt.Objections() }

// Cautions are what --check repeats though it passes.
func (m Masked) Cautions() []string { return m.receipt.Cautions() }

// Findings are the reasons for which --strict fails too.
func (m Masked) Findings() (lines []string) {
	if m.receipt == nil {
		return nil
	}
	for _, finding := range m.receipt.Findings {
		lines = append(lines, "finding: "+finding.String())
	}
	return lines
}

// LastStderr is the end of the last stderr that the server wrote.
func (m Masked) LastStderr() (tail string) {
	for _, atom := range m.receipt.Atoms {
		tail = cmp.Or(atom.Session.StderrTail, tail)
	}
	return tail
}

// Mask returns the receipt itself, or under --redact a copy whose evidence is masked.
func (o *Output) Mask(receipt *score.Receipt) (Masked, error) {
	if o.redactor == nil {
		return Masked{receipt: receipt}, nil
	}
	if err := o.Learn(receipt.Write); err != nil {
		return Masked{}, err
	}
	log, err := o.maskedCopy(receipt)
	if _, unreadable := errors.AsType[*wire.FormatError](err); unreadable {
		return Masked{}, fmt.Errorf("masking made the receipt unreadable; narrow any --redact-pattern: %w", err)
	} else if err != nil {
		return Masked{}, fmt.Errorf("cannot make a masked copy of the receipt: %w", err)
	}
	twin, err := score.Judge(log)
	if err != nil {
		return Masked{}, err
	}
	if twin.Scores != receipt.Scores || !slices.EqualFunc(twin.Atoms, receipt.Atoms, func(a, b *score.Atom) bool { return a.Result == b.Result }) {
		return Masked{}, errors.New("masking would change the verdict; narrow any --redact-pattern")
	}
	twin.OperatorCall = receipt.OperatorCall
	return Masked{receipt: twin}, nil
}

// maskedCopy passes a receipt through a private temporary file, so that its
// frames need not fit in memory. Where no such file can be made, they must.
func (o *Output) maskedCopy(receipt *score.Receipt) (log *wire.Log, err error) {
	err = withScratch(func(guard func(io.Writer) io.Writer) error {
		write := func(w io.Writer) error { return filter(o.redactor.JSON(guard(w)), receipt.Write) }
		file, err := os.CreateTemp("", "mcp-arcade-masked-*.json")
		if err != nil {
			var data bytes.Buffer
			err = write(&data)
			if err == nil {
				log, err = wire.Read(data.Bytes())
			}
			return err
		}
		remove := func() { _ = os.Remove(file.Name()) }
		defer remove()
		if err := errors.Join(write(file), file.Close()); err != nil {
			return err
		}
		log, err = wire.OpenLean(file.Name(), nil)
		if err == nil {
			o.cleanUps = append(o.cleanUps, func() {
				_ = log.Close()
				remove() // Windows removes no open file
			})
		}
		return err
	})
	return log, err
}

// maskedLog is Mask for an export that needs no verdict.
func (o *Output) maskedLog(log *wire.Log) (*wire.Log, error) {
	if o.redactor == nil {
		return log, nil
	}
	receipt, err := score.Judge(log)
	if err != nil {
		return nil, err
	}
	masked, err := o.Mask(receipt)
	if err != nil {
		return nil, err
	}
	return masked.receipt.Log, nil
}

func filter(w io.WriteCloser, content func(io.Writer) error) error {
	if err := content(w); err != nil {
		return err
	}
	return w.Close()
}
