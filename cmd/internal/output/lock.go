package output

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/review"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
)

// Lock writes a lock over the one that was read as before, if any. Like a recording
// it is never masked, for then it would match no server.
func (o *Output) Lock(path string, before, after []byte) error {
	var detector redact.Detector
	_, _ = detector.Write(after)
	if kinds := detector.Kinds(); len(kinds) > 0 {
		o.Warnf("%s holds what looks like %s, in the server's own words; read it before you commit it", path, strings.Join(kinds, " and "))
	}
	if before == nil {
		return writeFile(path, bytesOf(after))
	}
	if bytes.Equal(before, after) {
		return nil
	}
	if err := safefile.Edit(path, before, after); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// Review shows what the lock command found.
func (s Screen) Review(r review.Result) error {
	if err := s.OfferChanges(r.Changes); err != nil {
		return err
	}
	for _, finding := range r.Findings {
		s.out.Warnf("finding: %s", finding)
	}
	summary := inert.Line(s.out.maskText(r.File)) + " " + r.Summary() + "\n"
	if len(r.Changes) > 0 {
		summary = "\n" + summary
	}
	_, err := io.WriteString(s.file, summary)
	return err
}

// Review exports what the lock command found.
func (o *Output) Review(output string, format review.Format, r review.Result) error {
	r.File, r.Problem, r.Changes = o.maskText(r.File), o.maskText(r.Problem), o.maskChanges(r.Changes)
	r.Findings = slices.Clone(r.Findings)
	for i, finding := range r.Findings {
		r.Findings[i] = o.maskText(finding)
	}
	return o.document(output, func(w io.Writer) error { return format(w, r) })
}
