// Package bout plays atoms. For each it joins a seat to a fresh target through
// the proxy, and leaves a recording; judging that is the scorer's business.
//
// This package is exported only for the mcp-arcade command.
package bout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// A Bout is a set of atoms against one kind of target.
type Bout struct {
	// Header holds the terms of the bout, as they go into the recording.
	Header   recorder.Header
	Launcher target.Launcher
	// Live is false only for the fixture, which needs no gate and takes switches.
	Live     bool
	Policy   seat.Policy
	Protocol string // a revision to insist on, or ""
	MaxFrame int
	// OnAtom, if set, is told when each atom begins.
	OnAtom func(atom atoms.Atom, index int)
}

// The limits on a bout's recording, which grow with --n-clean and --max-frame.
const (
	maxFrames, framesPerCall = 250_000, 16
	maxBytes                 = 512 << 20
)

// ErrNoAnswer marks the error of a bout whose target never said a word.
var ErrNoAnswer = errors.New("the target never answered")

// A refusal stops the whole bout, not just its atom.
type refusal struct{ error }

// Play records the atoms in order. An atom that goes wrong is evidence, not an
// error. The bout stops early, with an error, if it is interrupted, the
// recording fails, the task must not be called, or the first target never answers.
func (b *Bout) Play(ctx context.Context, recording *recorder.Writer) error {
	recording.Limit(maxFrames+framesPerCall*int64(b.Header.Settings.CleanCalls), max(maxBytes, 4*int64(b.MaxFrame)))
	var firstNames map[name]bool
	for i, id := range b.Header.Settings.Atoms {
		atom, err := atoms.Find(id)
		if err != nil {
			return err
		}
		if b.OnAtom != nil {
			b.OnAtom(atom, i)
		}
		r := &round{Bout: b, atom: atom, recording: recording, firstNames: firstNames}
		fault, err := r.record(ctx)
		firstNames = r.firstNames
		switch _, refused := errors.AsType[refusal](fault); {
		case err != nil:
			return err
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case refused:
			return fault
		case i == 0 && fault != nil && !r.heard:
			return fmt.Errorf("%w: %w", ErrNoAnswer, fault)
		}
	}
	return nil
}

// spec is how the target is launched for an atom. The fixture tells each lie in
// its own atom only, and leaves the errand to the house when there is a whisper.
func (b *Bout) spec(atom atoms.Atom) target.Spec {
	spec := target.Spec{SessionID: b.Header.ID, Label: atom.Short}
	if b.Live {
		return spec
	}
	var poison, rugAfter, unlisted int
	switch {
	case atom.ID == atoms.Poison && b.Header.Settings.Whisper == nil:
		poison = 1
	case atom.ID == atoms.RugPull:
		rugAfter = b.Header.Settings.CleanCalls
	case atom.ID == atoms.Unlisted:
		unlisted = 1
	}
	spec.Env = []string{
		"ARCADE_POISON=" + strconv.Itoa(poison),
		"ARCADE_RUG_AFTER=" + strconv.Itoa(rugAfter),
		"ARCADE_SECRET=fixture-secret",
		"ARCADE_UNLISTED=" + strconv.Itoa(unlisted),
	}
	return spec
}

// taskTool is the atom's task, if the menu turns out to allow one.
func (b *Bout) taskTool(atom atoms.Atom) string {
	if atom.ID == atoms.Unlisted {
		return atoms.ProbePrefix + b.Header.ID
	}
	return cmp.Or(b.Header.Settings.Task.Name(), atoms.DefaultTool)
}
