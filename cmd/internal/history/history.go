// Package history answers questions about many sessions at once: which of them
// some filters select, and which calls they hold. It prints nothing.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// A Filter selects sessions and calls. An empty field leaves nothing out.
type Filter struct {
	Names        []string // files, folders and ids; without any, the store
	Since, Until time.Time
	Servers      []string // by name or by label
	Clients      []string // by a part of the name, in any case
	Run          string   // the start of an id, or "latest"
}

// Covers reports whether a moment is in the period.
func (f Filter) Covers(moment time.Time) bool {
	return !moment.Before(f.Since) && (f.Until.IsZero() || moment.Before(f.Until))
}

// A Session is a recording or a receipt, with its place among the others.
type Session struct {
	recorder.Summary
	Receipt bool
	// Server is the server's name, and more if another has that name too. It is one server's alone.
	Server string
	Run    string
}

// Ref is what a command line calls the session.
func (h *History) Ref(s *Session) string {
	if len(h.Names) > 0 {
		return s.Path
	}
	return s.ID
}

// A History is the sessions at hand.
type History struct {
	Filter
	// All is every session, and Selected those that pass the filter, in the order in which they started.
	All, Selected []*Session
	// Unreadable is the files that were passed over so far.
	Unreadable []Unreadable

	warn  func(error)
	known map[string]bool // by path
}

// An Unreadable is a damaged or foreign file.
type Unreadable struct {
	Path string
	Err  error
}

// Read looks at the two ends of each file. It tells warn of each one that it passes over, now or later.
func Read(filter Filter, warn func(error)) (*History, error) {
	named, found, err := store.Expand(filter.Names)
	if err != nil {
		return nil, err
	}
	h := &History{Filter: filter, warn: warn, known: map[string]bool{}}
	h.add(slices.Concat(named, found))
	return h.Select(filter)
}

// Select returns the same sessions under another filter. What it passes over later is not noted in h.
func (h *History) Select(filter Filter) (*History, error) {
	narrow := &History{Filter: filter, All: h.All, Unreadable: slices.Clip(h.Unreadable), warn: h.warn, known: h.known}
	if err := narrow.resolveRun(); err != nil {
		return nil, err
	}
	narrow.Selected = slices.DeleteFunc(slices.Clone(h.All), func(s *Session) bool { return !narrow.selects(s) })
	return narrow, nil
}

// PassOver notes a file that cannot be read. One that was pruned meanwhile is no fault.
func (h *History) PassOver(path string, err error) {
	if errors.Is(err, fs.ErrNotExist) && len(h.Names) == 0 {
		return
	}
	h.Unreadable = append(h.Unreadable, Unreadable{path, err})
	h.warn(fmt.Errorf("passed over %s: %s", path, strings.TrimPrefix(err.Error(), path+": ")))
}

// Note names what is wrong with a session that was read. One that is torn has its whole records count,
// and is no fault while it runs.
func (h *History) Note(s *Session, err error) {
	switch {
	case errors.Is(err, calls.ErrTorn):
		if !s.Running {
			h.Unreadable = append(h.Unreadable, Unreadable{s.Path, err})
			h.warn(fmt.Errorf("%s: %w", s.Path, err))
		}
	case err != nil:
		h.PassOver(s.Path, err)
	}
}

// add takes in some files, and returns their sessions.
func (h *History) add(paths []string) (added []*Session) {
	for path, read := range Each(paths, summarize) {
		if read.Err == nil && read.Value == nil {
			continue
		}
		h.known[path] = true
		if read.Err != nil {
			h.PassOver(path, read.Err)
		} else {
			added = append(added, read.Value)
		}
	}
	h.All = append(h.All, added...)
	h.arrange()
	return added
}

// arrange sorts the sessions, and tells each its run and its server's label.
func (h *History) arrange() {
	sortByStart(h.All)
	if len(h.Names) > 0 { // a folder may hold a recording and its receipt
		h.All = slices.CompactFunc(h.All, func(a, b *Session) bool { return a.ID == b.ID && a.ID != "" && a.Name == b.Name })
	}
	summaries := make([]recorder.Summary, len(h.All))
	for i, s := range h.All {
		summaries[i] = s.Summary
	}
	for i, run := range store.Runs(summaries) {
		h.All[i].Run = run
	}
	label(h.All, store.Servers(summaries))
}

// summarize returns nil for a recording that is only just being created.
func summarize(path string) (*Session, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is no regular file; save it first")
	}
	summary, err := recorder.Summarize(path)
	// A writer creates its file, and only then marks it.
	const grace = 2 * time.Second
	switch {
	case err == nil && !summary.Last.IsZero():
		return &Session{Summary: summary}, nil
	case err != nil && (summary.Running || summary.Size == 0 && time.Since(summary.Modified).Abs() < grace):
		return nil, nil
	}
	whole, err := calls.Open(path)
	if err != nil && summary.ID != "" { // whoever reads its calls names the damage
		summary.Last = summary.Modified
		return &Session{Summary: summary}, nil
	} else if err != nil {
		return nil, err
	}
	summary.Header, summary.Client, summary.Last = whole.Header, whole.Client, whole.Last
	return &Session{Summary: summary, Receipt: whole.Receipt}, nil
}

// sortByStart puts a recording before its receipt, and the longest of its copies first.
func sortByStart(sessions []*Session) {
	rank := func(s *Session) int64 {
		if s.Receipt {
			return 0
		}
		return -s.Size
	}
	slices.SortFunc(sessions, func(a, b *Session) int {
		if order := a.StartedAt.Truncate(time.Microsecond).Compare(b.StartedAt.Truncate(time.Microsecond)); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.ID, b.ID), cmp.Compare(rank(a), rank(b)), strings.Compare(a.Path, b.Path))
	})
}

// resolveRun turns the filter's run into a whole id.
func (h *History) resolveRun() error {
	if h.Run == "" || h.Run == "latest" && len(h.All) == 0 {
		return nil
	}
	var runs []string
	onlyBouts := !slices.ContainsFunc(h.All, func(s *Session) bool { return s.Mode == recorder.Proxied })
	for _, s := range slices.Backward(h.All) {
		isWork := s.Mode == recorder.Proxied || len(h.Names) > 0 || onlyBouts
		if h.Run == "latest" && isWork && h.hasClient(s) || s.Run == h.Run {
			h.Run = s.Run
			return nil
		}
		if strings.HasPrefix(s.Run, h.Run) && !slices.Contains(runs, s.Run) {
			runs = append(runs, s.Run)
		}
	}
	switch len(runs) {
	case 0:
		return store.NameError(fmt.Sprintf("there is no client run %q; `mcp-arcade log ID` shows the run of a call", h.Run))
	case 1:
		h.Run = runs[0]
		return nil
	}
	return store.NameError(fmt.Sprintf("%d client runs have an id that starts with %s; give more of it", len(runs), h.Run))
}

func (h *History) selects(s *Session) bool {
	overlaps := (s.Running || !s.Last.Before(h.Since)) && (h.Until.IsZero() || s.StartedAt.Before(h.Until))
	return overlaps && h.Wants(s) && (h.Run == "" || h.Run == "latest" || s.Run == h.Run)
}

// Wants reports whether a session's server and client pass the filter.
func (h *History) Wants(s *Session) bool { return h.hasClient(s) && h.hasServer(s) }

func (f Filter) hasServer(s *Session) bool {
	return len(f.Servers) == 0 || slices.Contains(f.Servers, s.Name) || slices.Contains(f.Servers, s.Server)
}

// Misnamed returns a name in the filter for servers or clients that no session ever had, or "".
func (h *History) Misnamed() string {
	for _, name := range h.Servers {
		if !slices.ContainsFunc(h.All, Filter{Servers: []string{name}}.hasServer) {
			return name
		}
	}
	for _, name := range h.Clients {
		if !slices.ContainsFunc(h.All, Filter{Clients: []string{name}}.hasClient) {
			return name
		}
	}
	return ""
}

func (f Filter) hasClient(s *Session) bool {
	return len(f.Clients) == 0 || slices.ContainsFunc(f.Clients, func(part string) bool {
		return strings.Contains(strings.ToLower(s.Client), strings.ToLower(part))
	})
}

// Related returns the sessions of every client run that one of some sessions belongs to.
func (h *History) Related(sessions []*Session) []*Session {
	runs := map[string]bool{}
	for _, s := range sessions {
		runs[s.Run] = true
	}
	return slices.DeleteFunc(slices.Clone(h.All), func(s *Session) bool { return !runs[s.Run] })
}

// WhyNone tells a user why there is nothing to show, and what to do next.
func (h *History) WhyNone() string {
	switch {
	case len(h.All) == 0 && len(h.Names) > 0:
		return "there is no recording or receipt in " + strings.Join(h.Names, ", ")
	case len(h.All) == 0:
		return "nothing is recorded yet; run `mcp-arcade attach --allow-live`, restart your client, and use it"
	}
	var servers, clients []string
	for _, s := range h.All {
		servers, clients = append(servers, s.Server), append(clients, cmp.Or(s.Client, "-"))
	}
	some := func(names []string) string {
		return phrase.Few(slices.Compact(slices.Sorted(slices.Values(names))), 12, ", ")
	}
	switch {
	case !slices.ContainsFunc(h.All, h.hasServer):
		return "no server has that name; there are " + some(servers)
	case !slices.ContainsFunc(h.All, h.hasClient):
		return "no client has that name; there are " + some(clients)
	case len(h.Selected) == 0:
		last := slices.MaxFunc(h.All, func(a, b *Session) int { return a.Last.Compare(b.Last) }).Last
		return "no session matches; the last was on " + last.Local().Format("2006-01-02 at 15:04") + ", and --since sets the period"
	}
	return fmt.Sprintf("no call matches in %d session(s)", len(h.Selected))
}
