package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Servers tells which sessions had the same server: for each, the index of the first that had it.
func Servers(sessions []recorder.Summary) []int {
	type known struct {
		server
		first int
	}
	firsts := make([]int, len(sessions))
	byName, alike := map[string][]known{}, map[string]int{}
	for i, s := range sessions {
		exact := strings.Join(append([]string{s.Name, s.Folder, s.Target.URL, *cmp.Or(s.Target.Image, new(""))}, s.Target.Command...), "\x00")
		if first, ok := alike[exact]; ok {
			firsts[i] = first
			continue
		}
		this := server{name: s.Name, target: s.Target, folder: s.Folder}
		at := slices.IndexFunc(byName[s.Name], func(k known) bool { return k.is(this) })
		if at < 0 {
			at, byName[s.Name] = len(byName[s.Name]), append(byName[s.Name], known{this, i})
		}
		// One whose folder is unknown stands for the first folder that turns up, and not for all.
		k := &byName[s.Name][at]
		k.folder = cmp.Or(k.folder, s.Folder)
		firsts[i], alike[exact] = k.first, k.first
	}
	return firsts
}

// Runs names the client run of each session. They must be in the order in which they started.
// Without the header's mark, a run is the sessions under one client's name that overlap,
// directly or through others, and has the id of the first. A bout is a run of its own.
func Runs(sessions []recorder.Summary) []string {
	type run struct {
		id  string
		end time.Time
	}
	runs, open := make([]string, len(sessions)), map[string]run{}
	for i, s := range sessions {
		if s.ClientRun != "" || s.Mode != recorder.Proxied {
			runs[i] = cmp.Or(s.ClientRun, s.ID)
			continue
		}
		r, end := open[s.Client], s.Last
		if s.Running {
			end = time.Now()
		}
		if r.id == "" || s.StartedAt.After(r.end) {
			r = run{id: s.ID}
		}
		if end.After(r.end) {
			r.end = end
		}
		runs[i], open[s.Client] = r.id, r
	}
	return runs
}
