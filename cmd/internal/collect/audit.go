package collect

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/study"
)

// audit holds the sessions to each other, to their plans and to their checksums, and returns those that count.
func (e *evidence) audit(names []string) (counted []*session) {
	attempts := map[string][]*session{}
	for _, identity := range slices.Sorted(maps.Keys(e.sessions)) {
		s := e.sessions[identity]
		e.settle(s)
		switch {
		case s.reading == nil:
		case s.run == nil:
			e.leaveOutAll(s.files(), "its bout did not play the poison atom")
		case s.planned == "":
			counted = append(counted, s)
		default:
			attempts[s.planned] = append(attempts[s.planned], s)
		}
	}
	played := map[string]*session{}
	for id, sessions := range attempts {
		played[id] = e.choose(sessions)
		counted = append(counted, played[id])
	}
	e.checkPlans(played)
	e.checkSums(names)
	return counted
}

// choose returns the attempt that stands for a planned run: the first that did not end in an error.
// One without a receipt comes last, since a study leaves an interrupted attempt in the store.
func (e *evidence) choose(attempts []*session) *session {
	rank := func(s *session) (rank int) {
		if s.run.Failed() {
			rank += 2
		}
		if len(s.receipts) == 0 {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(attempts, func(a, b *session) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), a.started.Compare(b.started)) })
	chosen := attempts[0]
	for _, s := range attempts[1:] {
		why := "it did not end well, and its run was played again"
		if !s.run.Failed() && rank(s) == rank(chosen) {
			why = "its run was played before"
			e.problem(s.label, "%s and %s are both of one planned run", chosen.Path, s.Path)
		}
		if s.run.Failed() && len(s.receipts) > 0 {
			chosen.run.Replaces(s.run)
		}
		e.leaveOutAll(s.files(), why)
	}
	return chosen
}

func (e *evidence) checkPlans(played map[string]*session) {
	unplanned := maps.Clone(played)
	for path, plan := range e.plans {
		var missing, unrecorded []string
		for _, run := range plan.Runs {
			delete(unplanned, run.ID)
			if s := played[run.ID]; s == nil {
				missing = append(missing, run.String())
			} else if len(s.recordings) == 0 && plan.Terms[study.Masked] == "" {
				unrecorded = append(unrecorded, s.Path)
			}
		}
		if len(missing) > 0 {
			e.problem(plan.Label, "%d of the %d runs in %s are missing: %s", len(missing), len(plan.Runs), path, few(missing))
		}
		if len(unrecorded) > 0 {
			e.problem(plan.Label, "%d receipt(s) of %s lack their recording: %s", len(unrecorded), path, few(unrecorded))
		}
	}
	strays := map[string][]string{}
	for _, s := range unplanned {
		strays[s.label] = append(strays[s.label], s.Path)
	}
	for label, files := range strays {
		slices.Sort(files)
		e.problem(label, "%d run(s) are in no plan among the inputs, so others of their study may be missing: %s", len(files), few(files))
	}
}

// checkSums looks for each listed file among the inputs by its digest, so a new name does no harm.
// A folder that was named is held to all of its list, and a label's folder to its part of the list above it.
func (e *evidence) checkSums(names []string) {
	parts := map[string][]string{} // the beginnings of the names to check, by the list's folder
	for _, name := range names {
		if info, err := os.Stat(name); err == nil && info.IsDir() && len(e.plans) > 0 {
			parts[filepath.Clean(name)] = []string{""}
		}
	}
	for path := range e.plans {
		above := filepath.Join(filepath.Dir(path), "..")
		parts[above] = append(parts[above], filepath.Base(paths.Resolve(filepath.Dir(path)))+"/")
	}
	read := map[string]bool{}
	for _, input := range e.inputs {
		read[input.SHA256] = true
	}
	for dir, prefixes := range parts {
		sums, err := study.ReadSums(dir)
		if err != nil {
			e.problem("", "%v", err)
		}
		var lost []string
		for _, name := range slices.Sorted(maps.Keys(sums)) {
			wanted := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
			if !wanted || read[sums[name]] {
				continue
			}
			if digest, _ := study.Digest(filepath.Join(dir, name)); digest != sums[name] {
				lost = append(lost, name)
			}
		}
		if len(lost) > 0 {
			e.problem("", "%d file(s) in %s are gone or have changed: %s", len(lost), filepath.Join(dir, study.SumsFile), few(lost))
		}
	}
}

func few(items []string) string { return phrase.Few(items, 5, "; ") }
