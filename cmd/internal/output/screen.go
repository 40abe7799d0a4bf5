package output

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// A Screen is where a command shows evidence to its operator.
type Screen struct {
	out  *Output
	file *os.File
}

// Screen is stdout, unless one of the command's exports has taken it.
func (o *Output) Screen(outputs ...string) Screen {
	if slices.ContainsFunc(outputs, o.IsStdout) {
		return Screen{o, o.stderr}
	}
	return Screen{o, o.stdout}
}

// IsStdout is true for "-", and for a name of stdout such as /dev/stdout.
func (o *Output) IsStdout(output string) bool {
	named, err := os.Stat(output)
	stdout, stdoutErr := o.stdout.Stat()
	return output == "-" || cmp.Or(err, stdoutErr) == nil && os.SameFile(named, stdout)
}

// Log shows the timeline of a session that has not been judged.
func (s Screen) Log(log *wire.Log, options view.TimelineOptions) error {
	masked, err := s.out.maskedLog(log)
	if err != nil {
		return err
	}
	return s.show(func(p *view.Printer) { s.drawTimeline(p, masked, options) })
}

// Timeline shows a receipt's rows, with no verdict.
func (s Screen) Timeline(m Masked, options view.TimelineOptions) error {
	return s.show(func(p *view.Printer) { s.drawTimeline(p, m.receipt.Log, options) })
}

// TimelineAndScore shows a receipt's rows, and then its verdict.
func (s Screen) TimelineAndScore(m Masked, options view.TimelineOptions) error {
	return s.show(func(p *view.Printer) {
		s.drawTimeline(p, m.receipt.Log, options)
		p.Score(m.receipt)
	})
}

// Score shows a verdict, and where it was saved.
func (s Screen) Score(m Masked, saved []view.File) error {
	saved = slices.Clone(saved)
	for i := range saved {
		saved[i].Path = s.out.maskText(saved[i].Path)
	}
	return s.show(func(p *view.Printer) {
		p.Score(m.receipt)
		p.Saved(saved)
	})
}

// CanAsk reports whether an operator is there to answer.
func (s Screen) CanAsk() bool { return view.IsTerminal(s.out.stdin) && view.IsTerminal(s.file) }

// Ask pauses for the operator's call, and keeps it in a receipt and in its masked copy.
func (s Screen) Ask(ctx context.Context, receipt *score.Receipt, m Masked) {
	if guess := view.New(s.file, view.StyleOf(s.file)).Ask(ctx, s.out.stdin); guess != "" {
		receipt.OperatorCall = score.OperatorCall{Recorded: true, Guess: &guess}
		m.receipt.OperatorCall = receipt.OperatorCall
	}
}

func (s Screen) drawTimeline(p *view.Printer, masked *wire.Log, options view.TimelineOptions) {
	options.Rest, options.Stderr = s.out.maskText(options.Rest), s.out.stderrIn(options.Path)
	p.Timeline(masked, options)
}

func (s Screen) show(draw func(*view.Printer)) error {
	content := func(w io.Writer) error {
		p := view.New(w, view.StyleOf(s.file))
		draw(p)
		return p.Err()
	}
	if s.file == s.out.stdout {
		return s.out.document("-", content)
	}
	return safefile.Buffered(s.file, content)
}
