package ui

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
)

// A runSummary is a client run, as the two ends of its recordings tell.
type runSummary struct {
	ID        string    `json:"id"`
	Client    string    `json:"client"`
	Servers   []string  `json:"servers"` // by label
	Started   time.Time `json:"started"`
	Last      time.Time `json:"last"`
	ToolCalls int64     `json:"tool_calls"`
	Running   bool      `json:"running"`
}

// summaries has the run that began last come first.
func (now snapshot) summaries(sessions []*history.Session) (runs []*runSummary) {
	byID := map[string]*runSummary{}
	for _, in := range sessions {
		run := byID[in.Run]
		if run == nil {
			run = &runSummary{ID: in.Run, Started: in.StartedAt}
			byID[in.Run], runs = run, append(runs, run)
		}
		run.Client, run.ToolCalls, run.Running = cmp.Or(run.Client, now.shown[in.Client]), run.ToolCalls+in.Calls, run.Running || in.Running
		if in.Last.After(run.Last) {
			run.Last = in.Last
		}
		if at, known := slices.BinarySearch(run.Servers, now.shown[in.Server]); !known {
			run.Servers = slices.Insert(run.Servers, at, now.shown[in.Server])
		}
	}
	slices.Reverse(runs)
	return runs
}

type runList struct {
	Runs  []*runSummary `json:"runs"`
	Total int           `json:"total"`
}

func (s *Server) runs(r *http.Request) (runList, error) {
	now, err := s.current()
	if err != nil {
		return runList{}, err
	}
	h, _ := now.selection(question{server: r.URL.Query().Get("server")}) // only a run can be misnamed
	runs := now.summaries(h.Related(h.Selected))
	return runList{paged(r, runs), len(runs)}, nil
}

// paged returns the page of a list that begins at the request's "skip".
func paged[T any](r *http.Request, list []T) []T {
	skip, _ := strconv.Atoi(r.URL.Query().Get("skip")) // what is no number skips nothing
	list = list[min(max(skip, 0), len(list)):]
	return list[:min(len(list), pageRows)]
}

// A runView is a client run without its calls, which the page asks for as it comes near them.
type runView struct {
	runSummary
	Sessions []session `json:"sessions"`
	Calls    int       `json:"calls"`
	Row      int       `json:"row"` // the place among them of the request's call, or -1
	Damaged  []damage  `json:"damaged"`
}

// ofRun selects the sessions of the request's run, of which there is at least one.
func (now snapshot) ofRun(r *http.Request) (*history.History, error) {
	h, err := now.Select(history.Filter{Run: r.URL.Query().Get("run")})
	if err != nil || h.Run == "" || len(h.Selected) == 0 {
		return nil, notStored("This client run")
	}
	h.Unreadable = nil
	return h, nil
}

// callsOf returns those of the selected sessions, the oldest first. The caller holds mu.
func (s *Server) callsOf(h *history.History) (all []history.Call) {
	for _, in := range h.Selected {
		opened, _ := s.openFor(h, in)
		if opened == nil {
			continue
		}
		for _, call := range opened.Calls {
			all = append(all, history.Call{Call: call, In: in})
		}
	}
	slices.SortStableFunc(all, func(a, b history.Call) int { return a.Start.Compare(b.Start) })
	return all
}

func (s *Server) run(r *http.Request) (runView, error) {
	return locked(s, func() (runView, error) {
		h, err := s.now.ofRun(r)
		if err != nil {
			return runView{}, err
		}
		all, id := s.callsOf(h), r.URL.Query().Get("call")
		at := slices.IndexFunc(all, func(c history.Call) bool { return id != "" && c.ID() == id })
		return runView{*s.now.summaries(h.Selected)[0], s.now.sessions(h.Selected), len(all), at, s.damages(h.Unreadable)}, nil
	})
}

func (s *Server) runCalls(r *http.Request) ([]row, error) {
	return locked(s, func() (rows []row, err error) {
		h, err := s.now.ofRun(r)
		if err != nil {
			return nil, err
		}
		for _, call := range paged(r, s.callsOf(h)) {
			entry, err := s.mask.Entry(call)
			call.Session.Close()
			if err != nil {
				return nil, err
			}
			rows = append(rows, newRow(call, entry))
		}
		return rows, nil
	})
}

// A flow is one of `log --flows`.
type flow struct {
	From  flowEnd `json:"from"`
	To    flowEnd `json:"to"`
	Text  string  `json:"text"`
	Token bool    `json:"token"`
}

type flowEnd struct {
	ID     string `json:"id"`
	Server string `json:"server"`
	Name   string `json:"name"`
	Row    int    `json:"row"` // its place among the run's calls
}

type flowList struct {
	Flows   []flow   `json:"flows"`
	More    bool     `json:"more"`
	Damaged []damage `json:"damaged"`
}

func (s *Server) runFlows(r *http.Request) (list flowList, err error) {
	const most = 500
	now, err := s.current()
	if err != nil {
		return list, err
	}
	h, err := now.ofRun(r)
	if err != nil {
		return list, err
	}
	var found []history.Flow
	for f := range h.Flows() {
		if list.More = len(found) == most; list.More || r.Context().Err() != nil {
			break
		}
		found = append(found, f)
	}
	return locked(s, func() (flowList, error) {
		rows := map[string]int{}
		for _, f := range found {
			rows[f.From.ID], rows[f.To.ID] = 0, 0
		}
		for i, call := range s.callsOf(h) {
			id := call.ID()
			if _, wanted := rows[id]; wanted {
				rows[id] = i
			}
		}
		end := func(e history.FlowEnd) flowEnd { return flowEnd{e.ID, e.Label, clip(e.Name, lineBytes), rows[e.ID]} }
		for _, f := range found {
			f = s.mask.Flow(f)
			list.Flows = append(list.Flows, flow{end(f.From), end(f.To), oneLine(f.Text), f.Token})
		}
		list.Damaged = s.damages(h.Unreadable)
		return list, nil
	})
}
