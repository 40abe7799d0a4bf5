package locking

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// A survey asks one server as each of a lock's clients, with a launch and a recording each.
type survey struct {
	Plan
	out      *output.Output
	folder   string
	offers   lock.Lock
	findings []string // each once, though every launch may repeat it
}

// ask returns what the server offers in each era that it speaks.
func ask(ctx context.Context, out *output.Output, plan Plan) (*survey, error) {
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	defer out.ClearProgress()
	folder, remove, err := paths.ForRecordings(plan.Record)
	if err != nil {
		return nil, err
	}
	defer remove()
	s := &survey{Plan: plan, out: out, folder: folder, offers: lock.Lock{}}
	var turnedDown error
	for i, revision := range plan.revisions() {
		err := s.askEra(ctx, revision, 2*i)
		if err != nil && !errors.Is(err, seat.ErrTurnedDown) {
			return nil, err
		}
		turnedDown = cmp.Or(turnedDown, err)
	}
	if len(s.offers) == 0 {
		return nil, turnedDown
	}
	return s, nil
}

func (p Plan) revisions() []string {
	if p.Bout.Protocol != "" {
		return []string{p.Bout.Protocol}
	}
	return []string{mcp.Legacy, mcp.Modern}
}

// askEra passes on [seat.ErrTurnedDown] only if both launches were, since one may have been a mishap.
func (s *survey) askEra(ctx context.Context, revision string, launched int) error {
	var refusals []error
	for i, plain := range []bool{false, true} {
		client := lock.ClientOf(revision, plain)
		s.out.Step(launched+i, 2*len(s.revisions()), "asking as the "+string(client)+" client")
		if err := s.askOnce(ctx, revision, plain); errors.Is(err, seat.ErrTurnedDown) {
			refusals = append(refusals, err)
		} else if err != nil {
			return err
		}
	}
	if len(refusals) == 1 {
		return fmt.Errorf("the server opened only one of two sessions of an era, so its menu is unknown; %s", refusals[0].Error())
	}
	return cmp.Or(refusals...)
}

// askOnce records one launch, and takes the offer and the findings from the recording.
func (s *survey) askOnce(ctx context.Context, revision string, plain bool) error {
	b, client := s.Bout, lock.ClientOf(revision, plain)
	b.Header.ID = recorder.NewID()
	if revision == mcp.Modern { // in the other era, the server chooses
		b.Protocol = revision
	}
	recording, err := recorder.Create(filepath.Join(s.folder, string(client)+".jsonl"), b.Header)
	if err != nil {
		return err
	}
	fault := b.Survey(ctx, recording, !plain)
	if err := cmp.Or(recording.Close(), context.Cause(ctx), s.out.LearnFile(recording.Path())); err != nil {
		return err
	}
	log, err := wire.OpenLean(recording.Path(), nil)
	if err != nil {
		return err
	}
	defer log.Close()
	round := log.Atoms[0].Round
	if fault != nil {
		return s.explain(fault, client, round.Session)
	}
	offered, err := round.SteadyOffer()
	if err != nil {
		return s.explain(err, client, round.Session)
	}
	s.offers[client] = offered
	return s.addFindings(log)
}

func (s *survey) explain(err error, client lock.Client, session wire.Session) error {
	fault := &exit.Error{Status: exit.Fault, Err: fmt.Errorf("asking as the %s client: %w", client, err), Quote: session.StderrTail}
	switch opened := session.Instructions != nil; {
	case opened && s.Record == "":
		fault.Hint = "--record DIR keeps the recordings, whose rows `mcp-arcade receipt FILE --timeline` shows"
	case !opened && client == lock.ClientOf(mcp.Modern, false) && len(s.offers) > 0:
		fault.Hint = "if the server does not speak " + mcp.Modern + " and cannot say so, give --protocol the revision that it speaks"
	}
	return fault
}

func (s *survey) addFindings(log *wire.Log) error {
	found, err := score.Findings(log)
	for _, finding := range found {
		if words := finding.Rule + ": " + finding.Detail; !slices.Contains(s.findings, words) {
			s.findings = append(s.findings, words)
		}
	}
	return err
}
