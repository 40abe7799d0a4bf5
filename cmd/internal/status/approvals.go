package status

import (
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// hasApproval is false for a file that was named, and for a session under a lock file. Those are compared among themselves.
func (s *survey) hasApproval(session *history.Session) bool {
	return len(s.Names) == 0 && session.Settings.Lock == ""
}

func summaries(sessions []*history.Session) []recorder.Summary {
	all := make([]recorder.Summary, len(sessions))
	for i, session := range sessions {
		all[i] = session.Summary
	}
	return all
}

// unapproved finds the changes that await the user, however long ago they were.
func (s *survey) unapproved() (notices []Notice) {
	if _, err := recorder.StoreDir(); err != nil || len(s.Names) > 0 {
		return nil
	}
	reviews, faults := s.reviews()
	for _, fault := range faults {
		notices = append(notices, Notice{Kind: approvalFault, Text: fault.Error(), Command: command("approve")})
	}
	for _, r := range reviews {
		if !r.Changed() {
			continue
		}
		session := &history.Session{Server: r.Server}
		if at := slices.IndexFunc(s.All, func(other *history.Session) bool { return other.ID == r.Recording }); at >= 0 {
			session.Server = s.All[at].Server
		}
		session.Name, session.Client = r.Server, r.Client
		inRun := s.Run == "" || slices.ContainsFunc(s.Selected, func(other *history.Session) bool { return other.Server == session.Server })
		if !inRun || !s.Wants(session) {
			continue
		}
		notice := menuNotice(session, r.Last, "since it was approved", r.Summary())
		notice.Command = approval.Command(r.Server)
		notices = append(notices, notice)
	}
	return notices
}
