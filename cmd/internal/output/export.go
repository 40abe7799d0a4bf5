package output

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/tape"
)

// CheckPath refuses an output that would replace an input or a recording, or that cannot be written.
func (o *Output) CheckPath(output string, inputs ...string) error {
	if output == "" || output == "-" {
		return nil
	}
	for _, input := range inputs {
		if input != "" && paths.SameFile(output, input) {
			return fmt.Errorf("not writing %s: this command also uses it as %s; choose another output", output, input)
		}
	}
	recording, err := paths.IsRecording(output)
	if err != nil {
		return fmt.Errorf("not writing %s: it could be a recording, and cannot be read: %w; choose another output", output, err)
	}
	if recording {
		return fmt.Errorf("not writing %s: it is a recording, which is never overwritten; choose another output", output)
	}
	if err := safefile.Probe(output); err != nil {
		return fmt.Errorf("cannot write %s: %w; choose another output", output, err)
	}
	return nil
}

// JSON exports JSON or JSON Lines, masked as it streams. Under --redact it runs content twice.
func (o *Output) JSON(output string, content func(io.Writer) error) error {
	if o.redactor == nil {
		return o.document(output, content)
	}
	if err := o.Learn(content); err != nil {
		return err
	}
	return o.document(output, func(w io.Writer) error { return filter(o.redactor.JSON(w), content) })
}

// LongJSON is [Output.JSON], and shows how far it has come, unless the JSON may itself be on the screen.
func (o *Output) LongJSON(output string, content func(io.Writer) error) error {
	if !o.IsStdout(output) {
		content = o.progress.Writing(o.maskText(filepath.Base(output)), content)
	} else if info, err := o.stdout.Stat(); err == nil && info.Mode().IsRegular() {
		content = o.progress.Writing("the output", content)
	}
	return o.JSON(output, content)
}

// Tape exports some rows of a session as a tape.
func (o *Output) Tape(output string, log *wire.Log, rows tape.Range) error {
	masked, err := o.maskedLog(log)
	if err != nil {
		return err
	}
	export, err := tape.NewExport(masked, rows)
	if err != nil {
		return err
	}
	o.Warn(export.Warnings...)
	return o.document(output, export.Write)
}

// document writes an export to a file, whole or not at all, or to stdout if
// output is "" or "-". Its content must be masked already.
func (o *Output) document(output string, content func(io.Writer) error) error {
	var detector redact.Detector
	watched := content
	if o.redactor == nil {
		watched = func(w io.Writer) error { return content(io.MultiWriter(w, &detector)) }
	}
	if output == "" || output == "-" {
		if err := safefile.Buffered(o.stdout, watched); err != nil {
			return err
		}
		output = "the output"
	} else if err := writeFile(output, watched); err != nil {
		return err
	}
	o.warnOfSecrets(output, &detector)
	return nil
}

func (o *Output) warnOfSecrets(output string, detector *redact.Detector) {
	if kinds := detector.Kinds(); len(kinds) > 0 {
		o.Warnf("%s holds what looks like %s; add --redact before you share it", output, strings.Join(kinds, " and "))
	}
}
