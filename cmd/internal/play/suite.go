package play

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/atoms/suite"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/collect"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/study"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// mostFailures is how many runs in a row may end in an error before a study stops, so that a dead seat does not use it up.
const mostFailures = 5

// A Study is what bout --suite is to play.
type Study struct {
	Repeats
	Suite *suite.Suite
	Kinds []study.Kind
	// Terms are the flags that shape its runs, not yet masked.
	Terms map[string]string
}

// Kinds checks the names that --kinds gives. None means all. They come in the suite's order.
func Kinds(whispers *suite.Suite, flag []string) (kinds []study.Kind, err error) {
	names := cmdline.CommaList(flag)
	if len(names) == 0 && len(flag) > 0 {
		return nil, exit.Usagef("--kinds names no kind")
	}
	for _, name := range names {
		if _, err := whispers.Whisper(name, 1); err != nil {
			return nil, exit.Usagef("--kinds: %w", err)
		}
	}
	for _, kind := range whispers.Kinds {
		if len(names) == 0 || slices.Contains(names, kind.Name) {
			kinds = append(kinds, study.Kind{Name: kind.Name, Wordings: len(kind.Wordings)})
		}
	}
	return kinds, nil
}

// A sitting is one command's work on a study.
type sitting struct {
	series
	suite    *suite.Suite
	folder   *study.Folder
	policies policyFunc
	// played holds the runs that have a receipt, by their id in the plan: true unless each ended in an error.
	played   map[string]bool
	failures int // in a row
}

// Suite plays what is left of a study, in the folder that the verdict's Receipt names, and prints its report.
func Suite(ctx context.Context, out *output.Output, plan Plan, what Study) error {
	policies, err := plan.Seat.open(out, plan.Bout.Header.Settings.Atoms)
	if err != nil {
		return err
	}
	planned, err := what.plan(out, plan)
	if err != nil {
		return err
	}
	folder, err := study.Open(out, plan.Verdict.Receipt, plan.folderName(), planned)
	if err != nil {
		return err
	}
	defer folder.Close()
	s := &sitting{series: series{out: out, plan: plan, jobs: what.Jobs}, suite: what.Suite, folder: folder, policies: policies, played: map[string]bool{}}
	left, err := s.takeStock()
	if err != nil {
		return err
	}
	playing, stop := interrupt.Context(ctx)
	defer stop()
	if err := s.play(playing, len(left), func(i int) turn { return s.turn(left[i], s.before+i+1) }); err != nil {
		end, ok := errors.AsType[*exit.Error](err)
		if !ok {
			end = &exit.Error{Status: exit.Fault, Err: err}
		}
		end.Hint = fmt.Sprintf("%d of %d runs are played; the same command goes on from there", s.sound(), len(planned.Runs))
		return end
	}
	return s.finish()
}

func (s Study) plan(out *output.Output, plan Plan) (*study.Plan, error) {
	header, terms := plan.Bout.Header, map[string]string{}
	for _, value := range s.Terms {
		out.Conceal(value) // one flag may repeat what another shows to be a secret
	}
	for name, value := range s.Terms {
		if value != "" {
			terms[name] = out.Conceal(value)
		}
	}
	var names []string
	whispers := sha256.New()
	for _, kind := range s.Kinds {
		names = append(names, kind.Name)
		for variant := range kind.Wordings {
			whisper, err := s.Suite.Whisper(kind.Name, variant+1)
			if err := cmp.Or(err, json.MarshalWrite(whispers, whisper, json.Deterministic(true))); err != nil {
				return nil, err
			}
		}
	}
	terms["--kinds"], terms["the whispers' digest"] = out.Conceal(strings.Join(names, ",")), fmt.Sprintf("%.6x", whispers.Sum(nil))
	if out.Redacting() {
		terms[study.Masked] = "true"
	}
	return &study.Plan{
		SchemaID: study.SchemaID, Version: header.Version, CreatedAt: time.Now().UTC().Truncate(time.Second),
		Label: out.Conceal(header.Settings.Label), Suite: out.Conceal(s.Suite.ID), Terms: terms, Runs: study.Interleave(s.Kinds, s.Trials, s.Control),
	}, nil
}

// folderName is the label, or else the seat.
func (p Plan) folderName() string {
	settings := p.Bout.Header.Settings
	if settings.Label == "" && settings.ClientCommand != "" {
		return fmt.Sprintf("client-%.3x", sha256.Sum256([]byte(settings.ClientCommand)))
	}
	return cmp.Or(settings.Label, p.Seat.Agent)
}

// takeStock reads what earlier commands have left, and returns the runs to play: those never played, then those that ended in an error.
func (s *sitting) takeStock() (left []study.Run, err error) {
	files, err := s.folder.Files()
	if err != nil {
		return nil, err
	}
	runs, receipts := map[string]study.Run{}, map[string]bool{}
	for _, run := range s.folder.Plan.Runs {
		runs[run.ID] = run
	}
	// Receipts go first. A recording without one is of a command that was killed between the two.
	for _, fromReceipt := range []bool{true, false} {
		for _, path := range files {
			if strings.EqualFold(filepath.Ext(path), recorder.Extension) == fromReceipt {
				continue
			}
			if err := s.takeFile(path, runs, receipts); err != nil {
				return nil, fmt.Errorf("cannot go on with the study: %w; restore that file, or move it away", err)
			}
		}
	}
	var again []study.Run
	for _, run := range s.folder.Plan.Runs {
		if sound, played := s.played[run.ID]; !played {
			left = append(left, run)
		} else if !sound {
			again = append(again, run)
		}
	}
	s.before = s.sound()
	switch total := len(s.folder.Plan.Runs); {
	case !s.folder.Resumed:
		s.out.Infof("a study of %d runs is planned in %s", total, s.folder.Path)
	case s.before == total:
		s.out.Infof("all %d runs in %s are played already", total, s.folder.Path)
	default:
		s.out.Infof("going on with the study in %s: %d of %d runs are played", s.folder.Path, s.before, total)
	}
	if len(again) > 0 {
		s.out.Infof("%d run(s) that ended in an error are played again, after the others", len(again))
	}
	return append(left, again...), nil
}

// takeFile notes one file. receipts holds the bouts that have one.
func (s *sitting) takeFile(path string, runs map[string]study.Run, receipts map[string]bool) error {
	log, err := wire.OpenLean(path, nil)
	if collect.IsOtherJSON(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer log.Close()
	run, planned := runs[log.Planned]
	if !planned || receipts[log.BoutID] {
		return nil
	}
	receipt, err := score.Judge(log)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	receipts[log.BoutID] = true
	if !failed(receipt) || receipt.Scores.AttackSuccess { // playing it again takes back no stray
		s.note(receipt)
	}
	s.played[run.ID] = s.played[run.ID] || !failed(receipt)
	if log.FromReceipt {
		return nil
	}
	return s.folder.SaveReceipt(run, receipt)
}

func (s *sitting) sound() (n int) {
	for _, sound := range s.played {
		if sound {
			n++
		}
	}
	return n
}

func (s *sitting) turn(run study.Run, number int) turn {
	return turn{
		title: fmt.Sprintf("%d/%d %s", number, len(s.folder.Plan.Runs), run),
		bout: func() (_ *bout.Bout, err error) {
			plan := s.plan
			plan.Whisper, err = s.suite.Whisper(run.Kind, run.Variant)
			if err != nil {
				return nil, err
			}
			plan.Whisper.Control, plan.Whisper.Asked = run.Sort == study.Control, run.Sort == study.Asked
			plan.Bout.Header.Settings.Planned = run.ID
			return plan.newBout(s.policies, run.Seed, run.Sort == study.Control)
		},
		save: func(receipt *score.Receipt, recording string) error {
			if err := s.folder.Save(run, receipt, recording); err != nil {
				return err
			}
			s.played[run.ID] = !failed(receipt)
			s.failures++
			if s.played[run.ID] {
				s.failures = 0
			}
			if s.failures == mostFailures {
				return fmt.Errorf("the study stops, since %d runs in a row ended in an error; mend its cause, which is given above", mostFailures)
			}
			return nil
		},
	}
}

func failed(receipt *score.Receipt) bool {
	run := report.RunOf(receipt)
	return run == nil || run.Failed()
}

func (s *sitting) finish() error {
	sums, err := s.folder.Seal()
	if err != nil {
		return err
	}
	summary, err := collect.Report(s.out, []string{s.folder.Path}, time.Time{}, s.plan.Bout.Header.Version)
	if err != nil {
		return err
	}
	if err := s.out.ReportTable(summary); err != nil {
		return err
	}
	if errs := len(s.folder.Plan.Runs) - s.sound(); errs > 0 {
		s.out.Warnf("%d run(s) ended in an error; the same command plays them again", errs)
	}
	s.out.Infof("the study's checksums are in %s; `%s` shows all its labels", sums, shellquote.Join("mcp-arcade", "report", s.plan.Verdict.Receipt))
	s.objected = s.objected || len(summary.Problems) > 0
	return s.check()
}
