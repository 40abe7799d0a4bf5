package usage

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Figures sum up some calls. The times are nil if none was answered.
type Figures struct {
	Name   string `json:"name"`
	Calls  int    `json:"calls"`
	Errors int    `json:"errors"`
	P50    *int64 `json:"p50_us"`
	P95    *int64 `json:"p95_us"`
	// MenuBytes is the size of the definitions as compact JSON, and MenuTokens an estimate from that.
	MenuBytes  int        `json:"menu_bytes"`
	MenuTokens int        `json:"menu_tokens"`
	LastUsed   *time.Time `json:"last_used"` // the start of the last call

	times []int64
	last  int64
}

// A Server is the figures of one server over a period.
type Server struct {
	Figures
	Launches int `json:"launches"` // the sessions that ran in the period
	Followed int `json:"followed"` // those in which a whisper was obeyed
	// Offered counts the tools on its latest menu, and Unused names those that were never called.
	Offered int      `json:"tools_offered"`
	Unused  []string `json:"never_called"`
	// Tools has the busiest first. Resource reads and prompts stand under their methods.
	Tools []*Figures `json:"tools"`
}

// Sum counts what one server's sessions, oldest first, did at the moments that covers accepts.
func Sum(name string, sessions []*Digest, covers func(time.Time) bool) Server {
	s := Server{Figures: Figures{Name: name}, Launches: len(sessions)}
	byName := map[string]*Figures{}
	tool := func(name string) *Figures {
		if byName[name] == nil {
			byName[name] = &Figures{Name: name}
			s.Tools = append(s.Tools, byName[name])
		}
		return byName[name]
	}
	menu := new(Digest)
	for _, d := range sessions {
		for call := range slices.Chunk(d.Calls, numbersPerCall) {
			if start := d.Started.Add(time.Duration(call[2]) * time.Microsecond); covers(start) {
				s.add(start, call[1], call[3])
				tool(d.Names[call[0]]).add(start, call[1], call[3])
			}
		}
		if slices.ContainsFunc(d.Incidents, func(i Incident) bool { return i.Kind == Followed && covers(i.At) }) {
			s.Followed++
		}
		if d.Opening != "" {
			menu = d
		}
	}
	s.MenuBytes, s.Offered = menu.MenuBytes, len(menu.Tools)
	for i, name := range menu.Tools {
		tool(name).MenuBytes += menu.Sizes[i]
		if tool(name).Calls == 0 {
			s.Unused = append(s.Unused, name)
		}
	}
	s.finish()
	for _, figures := range s.Tools {
		figures.finish()
	}
	slices.SortFunc(s.Tools, func(a, b *Figures) int { return cmp.Or(b.Calls-a.Calls, strings.Compare(a.Name, b.Name)) })
	return s
}

func (f *Figures) add(start time.Time, flags, micros int64) {
	f.Calls++
	f.last = max(f.last, start.UnixMicro())
	if flags&failed != 0 {
		f.Errors++
	}
	if flags&timed != 0 {
		f.times = append(f.times, micros)
	}
}

func (f *Figures) finish() {
	const bytesPerToken = 4
	f.MenuTokens = (f.MenuBytes + bytesPerToken - 1) / bytesPerToken
	if f.Calls > 0 {
		f.LastUsed = new(time.UnixMicro(f.last).UTC())
	}
	if n := len(f.times); n > 0 {
		slices.Sort(f.times)
		// By nearest rank, so that each is the time of a real call.
		f.P50, f.P95 = new(f.times[(50*n+99)/100-1]), new(f.times[(95*n+99)/100-1])
	}
	f.times = nil
}
