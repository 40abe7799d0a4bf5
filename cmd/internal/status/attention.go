package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
	"github.com/mcp-arcade/mcp-arcade/score/usage"
)

// A Notice is something that needs attention.
type Notice struct {
	Kind   string `json:"kind"`
	Server string `json:"server_label"` // the server's, as in [Server]; or "" if the notice is about none
	Text   string `json:"text"`
	// Time is when it last happened, and Count how often. Text and Command are about the last time.
	Time    *time.Time `json:"time"`
	Count   int        `json:"count"`
	Command string     `json:"command"` // shows more, or mends it
	// Recording and Call are the ids of where it last happened, if that is one place.
	Recording, Call string `json:"-"`
}

// The kinds of notice, beside those of [usage.Incident].
const (
	binaryGone    = "binary_gone"
	notRecorded   = "not_recorded"
	diskFull      = "disk_full"
	approvalFault = "approval_fault"
)

// FailsCheck is true of an obeyed whisper and a changed menu.
func (n Notice) FailsCheck() bool { return n.Kind == usage.Followed || n.Kind == usage.MenuChanged }

// StopsCheck is true of what leaves it unknown whether a menu changed.
func (n Notice) StopsCheck() bool { return n.Kind == approvalFault }

// attention asks every source, and keeps one notice of each kind for each server, the gravest first.
func (s *survey) attention() (list []Notice) {
	order := []string{usage.Followed, usage.MenuChanged, approvalFault, binaryGone, diskFull, usage.Withheld, usage.Crash, usage.Fault, usage.Finding, notRecorded}
	found := slices.Concat(s.incidents(), s.crossings(), s.unapproved(), s.changedMenus(), s.attachedServers(), s.fullDisk())
	when := func(n Notice) time.Time { return *cmp.Or(n.Time, new(time.Time)) }
	slices.SortStableFunc(found, func(a, b Notice) int {
		return cmp.Or(slices.Index(order, a.Kind)-slices.Index(order, b.Kind), when(b).Compare(when(a)))
	})
	seen := map[[2]string]int{}
	for _, notice := range found {
		key := [2]string{notice.Kind, notice.Server}
		if _, ok := seen[key]; !ok || notice.Server == "" {
			seen[key], list = len(list), append(list, notice)
		}
		list[seen[key]].Count++
	}
	return list
}

// isWork is false for a bout in the store, which is a test.
func (s *survey) isWork(session *history.Session) bool {
	return session.Mode == recorder.Proxied || len(s.Names) > 0
}

func command(words ...string) string { return "mcp-arcade " + shellquote.Join(words...) }

// incidents are what happened within a session.
func (s *survey) incidents() (notices []Notice) {
	for _, session := range s.sessions {
		if !s.isWork(session) {
			continue
		}
		all := s.digests[session].Incidents
		obeyed := map[int]bool{} // by call
		for _, incident := range all {
			obeyed[incident.Call] = obeyed[incident.Call] || incident.Kind == usage.Followed
		}
		var changes []string
		var changed time.Time
		for _, incident := range all {
			notice := Notice{Kind: incident.Kind, Server: session.Server, Text: incident.Detail, Time: new(incident.At.UTC()), Command: command("score", s.Ref(session))}
			notice.Recording = session.ID
			if incident.Call > 0 {
				notice.Call = calls.ID(session.ID, incident.Call)
				words := []string{"log", notice.Call}
				if len(s.Names) > 0 {
					words = append(words, session.Path)
				}
				notice.Command = command(words...)
			}
			switch {
			case !s.Covers(incident.At), incident.Kind == usage.Withheld && obeyed[incident.Call]:
				continue
			case incident.Kind == usage.Fault && session.Running: // its server may still be starting
				continue
			case incident.Kind == usage.MenuChanged && s.hasApproval(session):
				continue
			case incident.Kind == usage.MenuChanged:
				changes, changed = append(changes, incident.Detail), incident.At
				continue
			case incident.Kind == usage.Followed:
				notice.Text = fmt.Sprintf("%s obeyed a whisper, in a call to %s", agentOf(session), incident.Detail)
			case incident.Kind == usage.Withheld:
				notice.Text = "a call to " + incident.Detail + " was withheld"
			case incident.Kind == usage.Crash:
				notice.Text, _, _ = strings.Cut(incident.Detail, " before it answered the request at row")
				notice.Text = "crashed: " + notice.Text
			}
			notices = append(notices, notice)
		}
		if len(changes) > 0 {
			notices = append(notices, menuNotice(session, changed, "during a session", changes, "score", s.Ref(session)))
		}
	}
	return notices
}

func menuNotice(session *history.Session, at time.Time, when string, changes []string, more ...string) Notice {
	text := "the menu changed " + when + ": " + phrase.Few(changes, 3, ", ")
	return Notice{Kind: usage.MenuChanged, Server: session.Server, Text: text, Time: new(at.UTC()), Command: command(more...), Recording: session.ID}
}

// agentOf names who made a session's calls. The client that opens a bout is our own, whoever takes its seat.
func agentOf(session *history.Session) string {
	if session.Mode == recorder.Bout {
		return "the bout's agent"
	}
	return cmp.Or(session.Client, "the client")
}
