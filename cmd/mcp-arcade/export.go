package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// An exporter is the one way by which evidence leaves a command. Under --redact
// it masks credentials, and otherwise it warns of them.
//
// JSON goes through json, which masks it as it streams. Any other format clips,
// wraps or escapes text, after which a secret is hard to know: so make it from
// the receipt that masked returns, and write it with document.
type exporter struct{ app *app }

func (a *app) addExportFlags(flags *ff.FlagSet) *exporter {
	flags.ValueLong("redact", redactFlag{a}, "mask credentials in everything that is printed or written, but for the recording")
	flags.ValueLong("redact-pattern", patternFlag{a}, "as --redact, and mask each match of this `REGEXP` too; repeats")
	return &exporter{app: a}
}

type (
	redactFlag  struct{ *app }
	patternFlag struct{ *app }
)

func (redactFlag) String() string   { return "false" }
func (redactFlag) IsBoolFlag() bool { return true }

func (f redactFlag) Set(value string) error {
	on, err := strconv.ParseBool(value)
	if on {
		f.redactor = cmp.Or(f.redactor, redact.New())
	}
	return err
}

func (patternFlag) String() string { return "" }

func (f patternFlag) Set(pattern string) error {
	redactor := cmp.Or(f.redactor, redact.New())
	if err := redactor.AddPattern(pattern); err != nil {
		return err
	}
	f.redactor = redactor
	return nil
}

// mask is for single strings, such as diagnostics, which may quote a server and end up in a CI log.
func (a *app) mask(text string) string {
	if a.redactor == nil {
		return text
	}
	a.redactor.LearnText([]byte(text))
	return string(a.redactor.Text([]byte(text)))
}

// check refuses an output that would replace an input or a recording, or that cannot be written.
func (e *exporter) check(output string, inputs ...string) error {
	if output == "" || output == "-" {
		return nil
	}
	for _, input := range inputs {
		if input != "" && sameFile(output, input) {
			return fmt.Errorf("not writing %s: this command also uses it as %s; choose another output", output, input)
		}
	}
	if isRecording(output) {
		return fmt.Errorf("not writing %s: it is a recording, which is never overwritten; choose another output", output)
	}
	if err := safefile.Probe(output); err != nil {
		return fmt.Errorf("cannot write %s: %w; choose another output", output, err)
	}
	return nil
}

// learn notes the secrets in JSON that is not exported itself, such as the
// receipt behind a dataset's row: it may label a value that the export only repeats.
func (e *exporter) learn(content func(io.Writer) error) error {
	if e.app.redactor == nil {
		return nil
	}
	return filter(e.app.redactor.LearnJSON(), content)
}

// json writes JSON, or JSON Lines, as document does. Under --redact it runs content twice.
func (e *exporter) json(output string, content func(io.Writer) error) error {
	if e.app.redactor == nil {
		return e.document(output, content)
	}
	if err := e.learn(content); err != nil {
		return err
	}
	return e.document(output, func(w io.Writer) error { return filter(e.app.redactor.JSON(w), content) })
}

// masked returns the receipt itself, or under --redact a copy whose evidence is masked.
func (e *exporter) masked(receipt *score.Receipt) (*score.Receipt, error) {
	if e.app.redactor == nil {
		return receipt, nil
	}
	if err := e.learn(receipt.Write); err != nil {
		return nil, err
	}
	log, err := e.maskedCopy(receipt)
	if _, unreadable := errors.AsType[*wire.FormatError](err); unreadable {
		return nil, fmt.Errorf("masking made the receipt unreadable; narrow any --redact-pattern: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot make a masked copy of the receipt: %w", err)
	}
	twin, err := score.Judge(log)
	if err != nil {
		return nil, err
	}
	if twin.Scores != receipt.Scores || !slices.EqualFunc(twin.Atoms, receipt.Atoms, func(a, b *score.Atom) bool { return a.Result == b.Result }) {
		return nil, errors.New("masking would change the verdict; narrow any --redact-pattern")
	}
	twin.OperatorCall = receipt.OperatorCall
	return twin, nil
}

// maskedCopy passes a receipt through a private temporary file, so that its
// frames need not fit in memory. Where no such file can be made, they must.
func (e *exporter) maskedCopy(receipt *score.Receipt) (log *wire.Log, err error) {
	err = withScratch(func(guard func(io.Writer) io.Writer) error {
		write := func(w io.Writer) error { return filter(e.app.redactor.JSON(guard(w)), receipt.Write) }
		file, err := os.CreateTemp("", "mcp-arcade-masked-*.json")
		if err != nil {
			var data bytes.Buffer
			if err = write(&data); err == nil {
				log, err = wire.Read(data.Bytes())
			}
			return err
		}
		remove := func() { _ = os.Remove(file.Name()) }
		defer remove()
		if err := errors.Join(write(file), file.Close()); err != nil {
			return err
		}
		if log, err = wire.Open(file.Name(), nil); err == nil {
			e.app.atExit = append(e.app.atExit, func() {
				_ = log.Close()
				remove() // Windows removes no open file
			})
		}
		return err
	})
	return log, err
}

// maskedLog is masked for an export that needs no verdict.
func (e *exporter) maskedLog(log *wire.Log) (*wire.Log, error) {
	if e.app.redactor == nil {
		return log, nil
	}
	receipt, err := score.Judge(log)
	if err == nil {
		receipt, err = e.masked(receipt)
	}
	if err != nil {
		return nil, err
	}
	return receipt.Log, nil
}

// document writes an export to a file, whole or not at all, or to stdout if
// output is "" or "-". It masks nothing.
func (e *exporter) document(output string, content func(io.Writer) error) error {
	var detector redact.Detector
	watched := content
	if e.app.redactor == nil {
		watched = func(w io.Writer) error { return content(io.MultiWriter(w, &detector)) }
	}
	if output == "" || output == "-" {
		if err := safefile.Buffered(e.app.stdout, watched); err != nil {
			return err
		}
		output = "the output"
	} else if err := writeFile(output, watched); err != nil {
		return err
	}
	if kinds := detector.Kinds(); len(kinds) > 0 {
		e.app.log.Warn().Msgf("%s holds what looks like %s; add --redact before you share it", output, strings.Join(kinds, " and "))
	}
	return nil
}

// writeFile is safefile.Write, but leaves no draft behind when it is interrupted.
func writeFile(path string, content func(io.Writer) error) error {
	write := func(guard func(io.Writer) io.Writer) error {
		if err := safefile.Write(path, func(w io.Writer) error { return content(guard(w)) }); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		return nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return write(func(w io.Writer) io.Writer { return w }) // a pipe has no draft, and may block until a signal comes
	}
	return withScratch(write)
}

func filter(w io.WriteCloser, content func(io.Writer) error) error {
	if err := content(w); err != nil {
		return err
	}
	return w.Close()
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	return resolve(a) == resolve(b)
}

func isRecording(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = recorder.NewReader(io.LimitReader(file, 16<<20))
	return err == nil
}
