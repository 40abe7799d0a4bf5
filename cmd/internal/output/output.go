// Package output is the one way by which anything leaves the command: results,
// diagnostics, progress, views and files. Under --redact it masks credentials in
// all of them, and otherwise it warns of those in an export. No method takes text
// that it does not mask; [Output.Unmasked] is the one way round, for frames.
//
// Plain text and JSON are masked as they pass. Any other format clips, wraps or
// escapes text, after which a secret is hard to know, so it is made here from
// evidence that was masked first.
//
// An export goes to the file that output names, whole or not at all, or to stdout if that is "" or "-".
package output

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/rs/zerolog"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/progress"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
)

// An Output holds the standard streams of one run of the program.
type Output struct {
	stdin, stdout, stderr *os.File
	progress              *progress.Line   // on stderr, which diagnostics share
	log                   zerolog.Logger   // writes through progress
	redactor              *redact.Redactor // nil without --redact
	held                  []func()         // what waits for a session's secrets to be learned
	cleanUps              []func()
	forgets               bool // the redactor has been trimmed
}

// New returns an Output that masks nothing yet. It reads stdin only for the answer to a question.
func New(stdin, stdout, stderr *os.File) *Output {
	o := &Output{stdin: stdin, stdout: stdout, stderr: stderr, progress: progress.New(stderr)}
	o.log = zerolog.New(zerolog.ConsoleWriter{
		Out: o.progress, NoColor: true, PartsOrder: []string{zerolog.LevelFieldName, zerolog.MessageFieldName},
		FormatLevel: func(level any) string {
			if level == zerolog.LevelWarnValue {
				return "mcp-arcade: warning:"
			}
			return "mcp-arcade:"
		},
		FormatMessage: func(message any) string { return inert.Line(o.maskText(fmt.Sprint(message))) },
	})
	return o
}

// Unmasked returns the streams themselves. It is for proxy and fixture alone,
// which carry frames and a server's stderr byte for byte, and take no --redact.
func (o *Output) Unmasked() (stdin, stdout, stderr *os.File) { return o.stdin, o.stdout, o.stderr }

// IsTerminal reports whether both stdin and stdout are a terminal.
func (o *Output) IsTerminal() bool { return view.IsTerminal(o.stdin) && view.IsTerminal(o.stdout) }

// Printf writes a result to stdout. It escapes nothing: pass untrusted text through [inert] first.
func (o *Output) Printf(format string, args ...any) error {
	_, err := io.WriteString(o.stdout, o.maskText(fmt.Sprintf(format, args...)))
	return err
}

// Usage writes help that was not asked for to stderr.
func (o *Output) Usage(help string) { _, _ = io.WriteString(o.progress, o.maskText(help)) }

// Infof writes one line to stderr, with anything that a terminal would act on escaped.
func (o *Output) Infof(format string, args ...any) { o.log.Info().Msgf(format, args...) }

// Errorf is [Output.Infof] for a fault that does not end the program at once.
func (o *Output) Errorf(format string, args ...any) { o.log.Error().Msgf(format, args...) }

// Warnf is [Output.Infof] for a warning.
func (o *Output) Warnf(format string, args ...any) { o.log.Warn().Msgf(format, args...) }

// Warn writes each of some warnings.
func (o *Output) Warn(warnings ...string) {
	for _, warning := range warnings {
		o.log.Warn().Msg(warning)
	}
}

// Quote writes lines of a server or a client to stderr, set off from our own.
func (o *Output) Quote(text string) {
	fmt.Fprintln(o.progress, inert.Block("  | ", o.maskExcerpt(text)))
}

// Step shows on a terminal that done of total parts are finished, and what is being done now.
func (o *Output) Step(done, total int, what string) { o.progress.Step(done, total, o.maskText(what)) }

// Reading returns a callback that shows on a terminal how much of a file has been read.
func (o *Output) Reading(name string) func(done, total int64) {
	return o.progress.Reading(o.maskText(name))
}

// ClearProgress wipes what Step or Reading has shown.
func (o *Output) ClearProgress() { o.progress.Clear() }

// Finish prints the error that ended the command, if any, removes temporary files, and returns the exit status.
func (o *Output) Finish(err error) (status int) {
	for _, cleanUp := range o.cleanUps {
		defer cleanUp()
	}
	o.showHeld()
	if err == nil {
		return 0
	}
	end, ok := errors.AsType[*exit.Error](err)
	if !ok {
		end = &exit.Error{Status: exit.Fault, Err: err}
	}
	if end.Err != nil {
		o.Errorf("%v", err)
	}
	if end.Quote != "" {
		o.Quote(end.Quote)
	}
	if end.Hint != "" {
		o.Infof("hint: %s", end.Hint)
	}
	return end.Status
}
