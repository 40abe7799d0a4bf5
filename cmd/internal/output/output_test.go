package output_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/review"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/summary"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
	"github.com/mcp-arcade/mcp-arcade/score/report"
	"github.com/mcp-arcade/mcp-arcade/tape"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const secret = "hunter-42-hunter"

// evidence is a session with the secret in its name and in a call.
type evidence struct {
	recording []byte
	log       *wire.Log
	receipt   *score.Receipt
	masked    output.Masked
	report    *summary.Summary
}

func newEvidence(t *testing.T, out *output.Output) (e evidence) {
	data, err := os.ReadFile("../../../testdata/v1/proxied.jsonl")
	must(t, err)
	e.recording = []byte(strings.NewReplacer(`"name":"mcp-arcade"`, `"name":"`+secret+`"`, `"leak"`, `"`+secret+`"`).Replace(string(data)))
	e.log, err = wire.Read(e.recording)
	must(t, err)
	e.receipt, err = score.Judge(e.log)
	must(t, err)
	e.masked, err = out.Mask(e.receipt)
	must(t, err)
	counted := report.New()
	counted.Add(e.receipt)
	e.report = summary.Of(counted, "1")
	return e
}

func showOnBoard(out *output.Output, e evidence) error {
	reader, err := recorder.NewReader(bytes.NewReader(e.recording))
	if err != nil {
		return err
	}
	board := out.Board(nil)
	feed := board.Feed(reader.Header)
	for record, err := reader.Next(); err == nil; record, err = reader.Next() {
		feed.Add(record, view.Fresh)
	}
	feed.Close()
	return board.Flush()
}

func TestEveryWayOutIsMasked(t *testing.T) {
	type way func(*output.Output, evidence) error
	text := func(say func(*output.Output)) way {
		return func(o *output.Output, _ evidence) error { say(o); return nil }
	}
	var all view.TimelineOptions
	found := review.Result{File: secret, Problem: secret, Changes: []lock.Change{{Subject: secret, After: secret}}, Findings: []string{secret}}
	for name, write := range map[string]way{
		"Printf":                  func(o *output.Output, _ evidence) error { return o.Printf("%s", secret) },
		"Usage":                   text(func(o *output.Output) { o.Usage(secret) }),
		"Infof":                   text(func(o *output.Output) { o.Infof("%s", secret) }),
		"Errorf":                  text(func(o *output.Output) { o.Errorf("%s", secret) }),
		"Warnf":                   text(func(o *output.Output) { o.Warnf("%s", secret) }),
		"Warn":                    text(func(o *output.Output) { o.Warn(secret) }),
		"Quote":                   text(func(o *output.Output) { o.Quote(secret) }),
		"Finish":                  text(func(o *output.Output) { o.Finish(&exit.Error{Err: errors.New(secret), Hint: secret, Quote: secret}) }),
		"JSON":                    func(o *output.Output, e evidence) error { return o.JSON("-", e.receipt.Write) },
		"LongJSON":                func(o *output.Output, e evidence) error { return o.LongJSON("-", e.receipt.Write) },
		"JUnit":                   func(o *output.Output, e evidence) error { return o.JUnit("-", true, output.Other{Verdict: e.masked}) },
		"Page":                    func(o *output.Output, e evidence) error { return o.Page("-", e.masked, secret) },
		"Tape":                    func(o *output.Output, e evidence) error { return o.Tape("-", e.log, tape.Range{}) },
		"ReportTable":             func(o *output.Output, e evidence) error { return o.ReportTable(e.report) },
		"ReportJSON":              func(o *output.Output, e evidence) error { return o.ReportJSON(e.report) },
		"ReportCSV":               func(o *output.Output, e evidence) error { return o.ReportCSV(e.report) },
		"ReportPage":              func(o *output.Output, e evidence) error { return o.ReportPage("-", e.report) },
		"Screen.Log":              func(o *output.Output, e evidence) error { return o.Screen().Log(e.log, all) },
		"Screen.Timeline":         func(o *output.Output, e evidence) error { return o.Screen("-").Timeline(e.masked, all) },
		"Screen.TimelineAndScore": func(o *output.Output, e evidence) error { return o.Screen().TimelineAndScore(e.masked, all) },
		"Screen.Score": func(o *output.Output, e evidence) error {
			return o.Screen().Score(e.masked, []view.File{{Path: secret}})
		},
		"Screen.Review": func(o *output.Output, _ evidence) error { return o.Screen().Review(found) },
		"Review":        func(o *output.Output, _ evidence) error { return o.Review("-", review.SARIF, found) },
		"Board":         showOnBoard,
	} {
		t.Run(name, func(t *testing.T) {
			for _, redacting := range []bool{false, true} {
				out, printed := outputtest.New(t)
				if redacting {
					must(t, out.RedactPattern(`hunter-\d+-hunter`))
				}
				must(t, write(out, newEvidence(t, out)))
				stdout, stderr := printed()
				if all := stdout + stderr; strings.Contains(all, secret) == redacting || strings.Contains(all, "[REDACTED-1]") != redacting {
					t.Errorf("redacting %t:\n%s", redacting, all)
				}
			}
		})
	}
}

func TestAnExportThatIsNotMaskedWarnsOfCredentials(t *testing.T) {
	out, printed := outputtest.New(t)
	must(t, out.JSON(filepath.Join(t.TempDir(), "r.json"), func(w io.Writer) error {
		_, err := fmt.Fprintf(w, `{"text":"ghp_%s"}`, strings.Repeat("aB3dE9", 6))
		return err
	}))
	if _, stderr := printed(); !strings.Contains(stderr, "add --redact") {
		t.Errorf("got %q", stderr)
	}
}

func TestCheckPathSparesInputsAndRecordings(t *testing.T) {
	out, _ := outputtest.New(t)
	dir := t.TempDir()
	recording, fresh := filepath.Join(dir, "s.jsonl"), filepath.Join(dir, "r.json")
	must(t, os.WriteFile(recording, newEvidence(t, out).recording, 0o600))
	must(t, out.CheckPath(fresh, recording))
	if out.CheckPath(recording) == nil || out.CheckPath(fresh, dir+"/./r.json") == nil {
		t.Error("an input or a recording may be replaced")
	}
}

func TestFinish(t *testing.T) {
	for _, c := range []struct {
		err    error
		status int
		stderr string
	}{
		{nil, 0, ""},
		{errors.New("100% \x1b"), 1, "mcp-arcade: 100% \\x1b\n"},
		{&exit.Error{Status: 3}, 3, ""},
		{&exit.Error{Status: 2, Err: errors.New("why"), Quote: "said", Hint: "next"}, 2, "mcp-arcade: why\n  | said\nmcp-arcade: hint: next\n"},
	} {
		out, printed := outputtest.New(t)
		status := out.Finish(c.err)
		if stdout, stderr := printed(); status != c.status || stdout != "" || stderr != c.stderr {
			t.Errorf("%v: got %d, %q, %q", c.err, status, stdout, stderr)
		}
	}
}
