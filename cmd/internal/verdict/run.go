package verdict

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// A run is the other sessions of a client run, and what they are to be judged under.
type run struct {
	index    *store.Index
	latest   string // the path of the session that they are the others of
	siblings []store.Sibling
	terms    wire.Terms // the command line's, which are about one server
	against  string
	previous bool // each session is compared with its own previous one
}

func (r run) judge(out *output.Output) (others []output.Other) {
	defer out.ClearProgress()
	for i, sibling := range r.siblings {
		out.Step(i, len(r.siblings), "the client's other sessions")
		other := output.Other{Name: cmp.Or(sibling.Name, filepath.Base(sibling.Path)), More: r.command(sibling)}
		other.Err = r.judgeOne(out, sibling, &other)
		others = append(others, other)
	}
	return append(others, r.crossings(out)...)
}

func (r run) judgeOne(out *output.Output, sibling store.Sibling, other *output.Other) error {
	log, err := wire.OpenLean(sibling.Path, nil)
	if err != nil {
		return err
	}
	defer log.Close()
	if err := out.LearnFile(sibling.Path); err != nil {
		return err
	}
	var terms wire.Terms
	if sibling.SameServer {
		terms = r.terms
	} else if r.terms.Task != "" || len(r.terms.SeatAllow) > 0 || r.against != "" && !r.previous {
		other.Note = "another server, so it is judged under the terms that it ran under"
	}
	if r.previous {
		terms.Baseline, err = r.index.Previous(log, sibling.Path)
		if errors.Is(err, store.ErrNoPrevious) {
			other.Note, other.More = "--against compared nothing: the store has no earlier menu of it", strings.TrimSuffix(other.More, " --against previous")
		} else if err != nil {
			return err
		}
	}
	log.Apply(terms)
	receipt, err := score.Judge(log)
	if err != nil {
		return err
	}
	other.Idle = idle(receipt)
	other.Verdict, err = out.Mask(receipt)
	return err
}

// command gives a sibling's whole score, under the same terms.
func (r run) command(sibling store.Sibling) string {
	words := []string{"mcp-arcade", "score", ref(sibling)}
	add := func(flag, value string, applies bool) {
		if value != "" && applies {
			words = append(words, flag, value)
		}
	}
	add("--task", r.terms.Task, sibling.SameServer)
	add("--seat-allow", strings.Join(r.terms.SeatAllow, ","), sibling.SameServer)
	add("--against", r.against, sibling.SameServer || r.previous)
	return shellquote.Join(words...)
}

// ref is what a command line calls a session.
func ref(session store.Sibling) string {
	if strings.HasSuffix(session.Path, "-"+session.ID+filepath.Ext(session.Path)) {
		return session.ID
	}
	return session.Path
}

// idle reports a session with nothing to judge: a launch that only probed the server, or a server without tools.
func idle(receipt *score.Receipt) bool {
	return !slices.ContainsFunc(receipt.Atoms, func(a *score.Atom) bool {
		used := len(a.ToolsBefore)+len(a.ToolsAfter)+len(a.Round.Calls) > 0
		return used || slices.ContainsFunc(a.Checks, func(c score.Check) bool {
			return c.Result == score.Error || c.Result == score.Fail && c.ID != "nonempty_catalog" && c.ID != "task_call"
		})
	})
}
