package ui

import (
	"bytes"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// A session is one launch of a server, in a list.
type session struct {
	ID        string    `json:"id"`
	Server    string    `json:"server"`
	Client    string    `json:"client"`
	ClientRun string    `json:"client_run"`
	Started   time.Time `json:"started"`
	Last      time.Time `json:"last"`
	ToolCalls int64     `json:"tool_calls"`
	Running   bool      `json:"running"`
}

func (now snapshot) sessions(sessions []*history.Session) (list []session) {
	for _, in := range sessions {
		list = append(list, session{in.ID, now.shown[in.Server], now.shown[in.Client], in.Run, in.StartedAt, in.Last, in.Calls, in.Running})
	}
	return list
}

// sessionPage serves the page that `receipt --html` writes.
func (s *Server) sessionPage(w http.ResponseWriter, r *http.Request) {
	page, err := s.pageOf(r.PathValue("id"))
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'") // it holds the rest of its policy itself
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = page.WriteTo(w) // a browser may leave at any time
}

func (s *Server) pageOf(id string) (*bytes.Buffer, error) {
	now, err := s.current()
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(now.All, func(in *history.Session) bool { return in.ID == id })
	if at < 0 {
		return nil, notStored("This session")
	}
	var receipt *score.Receipt
	log, err := wire.OpenLean(now.All[at].Path, nil)
	if err == nil {
		defer log.Close()
		receipt, err = score.Judge(log)
	}
	return locked(s, func() (*bytes.Buffer, error) {
		if err != nil {
			return nil, err
		}
		recording, err := os.Open(now.All[at].Path)
		if err != nil {
			return nil, err
		}
		defer recording.Close()
		s.mask.Learn()
		page := new(bytes.Buffer)
		return page, s.mask.Page(page, receipt, recording)
	})
}
