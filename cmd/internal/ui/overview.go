package ui

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/status"
)

// An overview is what status shows, with each server's activity.
type overview struct {
	Attention []notice        `json:"attention"`
	Servers   []status.Server `json:"servers"`
	// Each server's activity begins at From, and has a tally for each Step.
	From    time.Time `json:"from,omitzero"`
	Step    int64     `json:"step_ms"`
	Damaged []damage  `json:"damaged"`
}

type notice struct {
	status.Notice
	Grave     bool   `json:"grave"` // it fails `status --check`
	Recording string `json:"recording"`
	Call      string `json:"call"`
}

// A survey is a masked overview, with what it was made from. It is never changed.
type survey struct {
	overview
	now     snapshot
	reviews []approval.Review // not masked
	since   string
	made    time.Time
}

func (s *Server) overview(r *http.Request) (overview, error) {
	found, err := s.survey(r.URL.Query().Get("since"))
	return found.overview, err
}

// survey sums up a period, which is by default that of status. It answers from the last while that holds.
func (s *Server) survey(since string) (survey, error) {
	const fresh = 5 * time.Second // the period moves on, and clients' configs and the disk are not watched
	since = cmp.Or(since, "7d")
	start, err := readMoment(since)
	if err != nil {
		return survey{}, err
	}
	s.surveying.Lock()
	defer s.surveying.Unlock()
	now, err := s.current()
	if err != nil {
		return survey{}, err
	}
	if last := s.surveyed; last.now.version == now.version && last.since == since && time.Since(last.made) < fresh {
		return last, nil
	}
	h, _ := now.Select(history.Filter{Since: start}) // only a run can be misnamed
	view := s.viewer.Read(h)
	return locked(s, func() (survey, error) {
		s.mask.Learn()
		inPeriod := slices.DeleteFunc(slices.Clone(h.Unreadable), func(u history.Unreadable) bool { return !slices.Contains(view.Unreadable, u.Path) })
		s.mask.Status(view.Report)
		o := overview{Servers: view.Servers, From: view.From, Step: view.Step.Milliseconds(), Damaged: s.damages(inPeriod)}
		for _, n := range view.Attention {
			o.Attention = append(o.Attention, notice{n, n.FailsCheck(), n.Recording, n.Call})
		}
		s.surveyed = survey{o, now, view.Reviews, since, time.Now()}
		return s.surveyed, nil
	})
}
