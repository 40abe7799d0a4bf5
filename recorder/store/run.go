package store

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store/internal/ancestry"
)

// ClientRun names the running client that launched this process, for a recording's header. It is "" if that is unknown.
func ClientRun() string { return ancestry.ClientRun() }

// A Sibling is another session of a client run.
type Sibling struct {
	Path, ID, Name string // only Path, if its header is unreadable
	SameServer     bool
}

// Siblings returns the other sessions of the client run that a stored recording
// belongs to, oldest first. A file from that time whose header is damaged may be one, so it counts.
func (x *Index) Siblings(path string) (siblings []Sibling) {
	own := x.find(func(e *entry) bool { return e.path == path })
	if own == nil || own.Mode != recorder.Proxied {
		return nil
	}
	run := x.runOf(own)
	// A client launches its servers within moments, and the damaged one may have been the first.
	const launching = 10 * time.Second
	first := run[0].StartedAt.Add(-launching)
	for _, e := range x.entries {
		if e != own && (slices.Contains(run, e) || e.damaged && e.StartedAt.After(first)) {
			siblings = append(siblings, Sibling{Path: e.path, ID: e.ID, Name: e.Name, SameServer: e.server().is(own.server())})
		}
	}
	return siblings
}

// runOf returns the sessions of a proxied session's client run, with itself, oldest first.
func (x *Index) runOf(own *entry) (run []*entry) {
	marked := slices.DeleteFunc(slices.Clone(x.entries), func(e *entry) bool { return e.Mode != recorder.Proxied || e.ClientRun != own.ClientRun })
	if own.ClientRun != "" {
		return marked
	}
	sessions := make([]recorder.Summary, len(marked))
	for i, e := range marked {
		sessions[i], _ = recorder.Summarize(e.path) // whoever opens it finds the damage
		sessions[i].Header = recorder.Header{ID: e.path, Mode: e.Mode, StartedAt: e.StartedAt}
		if sessions[i].Last.IsZero() {
			sessions[i].Last = endOf(e)
		}
	}
	runs, at := Runs(sessions), slices.Index(marked, own)
	for i, e := range marked {
		if runs[i] == runs[at] {
			run = append(run, e)
		}
	}
	return run
}

func clientOf(e *entry) string {
	summary, _ := recorder.Summarize(e.path) // whoever opens it finds the damage
	return summary.Client
}

// endOf is the time of a recording's last record, or now if it is running.
func endOf(e *entry) time.Time {
	file, err := os.Open(e.path)
	if err != nil {
		return e.StartedAt
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || recorder.Running(file) {
		return time.Now()
	}
	// Each record starts with its counts. The chunks overlap, so that one holds them whole.
	const chunkSize, countsSize = 4 << 10, 128
	buffer := make([]byte, chunkSize+countsSize)
	for end := info.Size(); end > 0; end -= chunkSize {
		n, _ := file.ReadAt(buffer, max(0, end-chunkSize))
		for _, line := range slices.Backward(bytes.Split(buffer[:n], []byte("\n"))[1:]) {
			if micros, err := strconv.ParseInt(string(rawjson.Get(line, "t_us")), 10, 64); err == nil {
				return e.StartedAt.Add(time.Duration(micros) * time.Microsecond)
			}
		}
	}
	return e.StartedAt
}
