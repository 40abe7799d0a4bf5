package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
)

// A screen is where a command shows evidence to its operator.
type screen struct {
	export *exporter
	file   *os.File
}

// screen is stdout, unless one of the command's outputs has taken it.
func (e *exporter) screen(outputs ...string) screen {
	if slices.ContainsFunc(outputs, e.isStdout) {
		return screen{e, e.app.stderr}
	}
	return screen{e, e.app.stdout}
}

// show masks nothing: give it what the exporter has masked.
func (s screen) show(draw func(*view.Printer)) error {
	content := func(w io.Writer) error {
		p := view.New(w, view.StyleOf(s.file))
		draw(p)
		return p.Err()
	}
	if s.file == s.export.app.stdout {
		return s.export.document("-", content)
	}
	return safefile.Buffered(s.file, content)
}

// isStdout is true for "-", and for a name of stdout such as /dev/stdout.
func (e *exporter) isStdout(output string) bool {
	named, err := os.Stat(output)
	stdout, stdoutErr := e.app.stdout.Stat()
	return output == "-" || cmp.Or(err, stdoutErr) == nil && os.SameFile(named, stdout)
}

// withProgress shows how far a long export has come, unless it may itself be on the screen.
func (e *exporter) withProgress(output string, content func(io.Writer) error) func(io.Writer) error {
	if !e.isStdout(output) {
		return e.app.progress.Writing(filepath.Base(output), content)
	}
	if info, err := e.app.stdout.Stat(); err == nil && info.Mode().IsRegular() {
		return e.app.progress.Writing("the output", content)
	}
	return content
}
