package status

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
)

// A Viewer is [Read] for a program that asks about the store again and again.
// It keeps what it has read in memory, and writes only the cache. It is for one goroutine.
type Viewer struct {
	cache     func() *cache
	approvals *approval.Preview
	kept      time.Time
	writing   sync.Mutex // held while the cache is written, and from Close on
}

// NewViewer starts to load what earlier runs have kept.
func NewViewer() *Viewer {
	v := &Viewer{cache: sync.OnceValue(func() *cache { return openCache(nil) })}
	go v.cache()
	return v
}

// Close waits for a write of the cache, and lets no other begin. Any goroutine may call it, once.
func (v *Viewer) Close() { v.writing.Lock() }

// keep writes the cache beside the caller's work: after the first reading that adds to it, and seldom from then on.
func (v *Viewer) keep(c *cache) {
	const pause = 10 * time.Minute
	if !c.changed || time.Since(v.kept) < pause || !v.writing.TryLock() {
		return
	}
	copied := &cache{path: c.path, program: c.program, entries: maps.Clone(c.entries), drafts: v.approvals.Drafts()}
	c.changed, v.kept = false, time.Now()
	go func() {
		defer v.writing.Unlock()
		copied.write()
	}()
}

// A View is a report with each server's activity, and with the approvals behind it.
type View struct {
	*Report
	// The first Tally of each server begins at From, and each lasts for Step.
	From    time.Time
	Step    time.Duration
	Reviews []approval.Review
}

// A Tally counts the calls that began within one step.
type Tally struct {
	Calls  int `json:"calls"`
	Errors int `json:"errors"`
}

// Read sums up the selected sessions.
func (v *Viewer) Read(h *history.History) View {
	if v.approvals == nil {
		v.approvals = approval.Resume(v.cache().drafts)
	}
	reviews := sync.OnceValues(func() ([]approval.Review, []error) { return v.approvals.Current(summaries(h.All)) })
	go func() { _, _ = reviews() }() // beside the digests
	s := &survey{History: h, cache: v.cache(), reviews: reviews}
	view := View{Report: s.report(func(int, int) {})}
	s.cache.forget(h.All)
	view.Reviews, _ = reviews() // the faults are among the notices
	v.keep(s.cache)
	if len(s.sessions) == 0 {
		return view
	}
	var steps int
	view.From, view.Step, steps = s.steps()
	activity := map[string][]Tally{}
	for i := range view.Servers {
		server := &view.Servers[i]
		server.Activity = make([]Tally, steps)
		activity[server.Label] = server.Activity
	}
	for _, session := range s.sessions {
		tallies := activity[session.Server]
		for start, failed := range s.digests[session].Starts() {
			if !s.Covers(start) {
				continue
			}
			tally := &tallies[min(max(int(start.Sub(view.From)/view.Step), 0), steps-1)]
			tally.Calls++
			if failed {
				tally.Errors++
			}
		}
	}
	return view
}

// steps divides the period, from its first session on, into round times by the local clock.
func (s *survey) steps() (from time.Time, step time.Duration, count int) {
	const most, day = 60, 24 * time.Hour
	const second, minute, hour = time.Second, time.Minute, time.Hour
	from, until := slices.MaxFunc([]time.Time{s.Since, s.sessions[0].StartedAt}, time.Time.Compare), s.Until
	if until.IsZero() {
		until = time.Now()
	}
	span := max(until.Sub(from), minute/2)
	round := []time.Duration{second, 2 * second, 5 * second, 15 * second, 30 * second, minute, 2 * minute, 5 * minute, 15 * minute, 30 * minute, hour, 3 * hour, 6 * hour, 12 * hour}
	step = (span / most).Truncate(day) + day
	if at := slices.IndexFunc(round, func(d time.Duration) bool { return span <= most*d }); at >= 0 {
		step = round[at]
	}
	_, seconds := until.Zone()
	zone := time.Duration(seconds) * second
	from = until.Add(zone - span).Truncate(step).Add(-zone)
	return from, step, int(until.Sub(from)/step) + 1
}
