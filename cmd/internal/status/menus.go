package status

import (
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score/usage"
)

// changedMenus finds, where no approval tells, the last time that a server
// opened with another menu than it had shown the same client before.
func (s *survey) changedMenus() (notices []Notice) {
	later, found := map[[2]string]*history.Session{}, map[[2]string]bool{}
	for _, session := range slices.Backward(s.All) {
		key := [2]string{session.Server, session.Client}
		next, inPeriod := later[key], s.digests[session] != nil && s.Covers(session.StartedAt)
		if !s.isWork(session) || s.hasApproval(session) || found[key] || next == nil && !inPeriod {
			continue
		}
		digest := s.digests[session]
		if digest == nil && !s.isSelected(session.Path) {
			digest = s.earlier(session)
		}
		if digest == nil || digest.Opening == "" {
			continue
		}
		if next != nil && digest.Opening != s.digests[next].Opening {
			changes, err := compare(session.Path, next.Path)
			if err != nil {
				s.PassOver(next.Path, err)
			}
			if len(changes) > 0 {
				notices = append(notices, menuNotice(next, next.StartedAt, "between launches", changes, "score", s.Ref(next), "--against", s.Ref(session)))
				found[key] = true
			}
		}
		delete(later, key)
		if inPeriod {
			later[key] = session
		}
	}
	return notices
}

// earlier reads a session that the filter left out. It returns nil if it cannot.
func (s *survey) earlier(session *history.Session) *usage.Digest {
	digest, err := s.cache.digest(session)
	if err != nil {
		s.PassOver(session.Path, err)
		return nil
	}
	return digest
}

// compare is what `score LATER --against EARLIER` finds.
func compare(earlier, later string) (changes []string, err error) {
	before, err := wire.Open(earlier, nil)
	if err != nil {
		return nil, err
	}
	defer before.Close()
	baseline, err := before.AsBaseline(earlier)
	if err != nil {
		return nil, err
	}
	after, err := wire.Open(later, nil)
	if err != nil {
		return nil, err
	}
	defer after.Close()
	after.Apply(wire.Terms{Baseline: baseline})
	for _, atom := range after.Atoms {
		for _, change := range atom.Drift().Changes {
			if words := usage.Describe(change); change.Earlier && !slices.Contains(changes, words) {
				changes = append(changes, words)
			}
		}
	}
	return changes, nil
}
