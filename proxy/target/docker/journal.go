package docker

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"time"
)

// A line of a journal is one of these words, a container's name and its owner.
const (
	asked   = "asked" // the engine is about to be asked for it
	made    = "made"  // the engine has answered
	removed = "removed"
)

func (l *Launcher) note(step, name string) {
	if l.Journal != nil {
		_, _ = fmt.Fprintln(l.Journal, step, name, ownLabels(name)[ownerLabel]) // without a reader, there is still `docker leftovers`
	}
}

type journalEntry struct{ step, owner string }

// Sweep reads a [Launcher]'s journal to its end, and then removes the containers
// that the launcher has not, with their volumes. It is for a process that outlives the launcher's.
func Sweep(ctx context.Context, journal io.Reader) error {
	// First, since the current context may be another by the end.
	at, err := findEndpoint(os.Getenv)
	if err != nil {
		return err
	}
	left := map[string]*journalEntry{}
	for lines := bufio.NewScanner(journal); lines.Scan(); {
		step, rest, _ := strings.Cut(lines.Text(), " ")
		name, owner, _ := strings.Cut(rest, " ")
		left[name] = &journalEntry{step, owner}
		if step == removed {
			delete(left, name)
		}
	}
	if len(left) == 0 {
		return nil
	}
	e, err := connect(ctx, at)
	if err != nil {
		return err
	}
	defer e.Close()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for pause := retryInterval; ; pause = min(2*pause, time.Second) {
		maps.DeleteFunc(left, func(name string, entry *journalEntry) bool { return e.sweepOne(ctx, name, entry) })
		if len(left) == 0 {
			return nil
		}
		time.Sleep(pause)
		if ctx.Err() != nil || e.nobodyListens(ctx) {
			return fmt.Errorf("%d container(s) may be left", len(left))
		}
	}
}

// sweepOne reports whether the container is gone for good. One that was only asked for may be yet to come.
func (e *Engine) sweepOne(ctx context.Context, name string, entry *journalEntry) bool {
	id, err := e.find(ctx, name, entry.owner)
	switch {
	case err != nil:
		return false
	case id == "":
		return e.removeVolumes(ctx, name) == nil && entry.step == made
	}
	entry.step = made
	return e.tryRemove(ctx, id, name) == nil
}
