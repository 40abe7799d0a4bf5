package main

import (
	"fmt"
	"io"
	"os"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// An exporter is the one way by which evidence leaves a command.
type exporter struct{ app *app }

func (a *app) addExportFlags(*ff.FlagSet) *exporter { return &exporter{app: a} }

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

// json writes a JSON export to a file, whole or not at all, or to stdout if output is "" or "-".
func (e *exporter) json(output string, content func(io.Writer) error) error {
	if output == "" || output == "-" {
		return safefile.Buffered(e.app.stdout, content)
	}
	if err := safefile.Write(output, content); err != nil {
		return fmt.Errorf("cannot write %s: %w", output, err)
	}
	return nil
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
