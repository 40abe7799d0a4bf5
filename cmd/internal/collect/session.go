package collect

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/summary"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
)

// A session is all the files that claim to be of one bout or proxied session.
type session struct {
	receipts, recordings []*reading
	// reading is the one that counts, once they are settled, or nil if none can be trusted.
	*reading
}

// A reading is what one file says.
type reading struct {
	summary.Input
	source         wire.Recording // the recording that it is, or was made from
	label, planned string
	started        time.Time
	run            *report.Run // nil without the poison atom
}

func (e *evidence) add(input summary.Input, receipt *score.Receipt) {
	r := &reading{Input: input, label: receipt.Label, planned: receipt.Planned, run: report.RunOf(receipt)}
	r.started, _ = time.Parse(time.RFC3339, receipt.StartedAt) // the zero time, if a receipt's is unreadable
	identity := receipt.BoutID
	if receipt.Recording == nil { // the Python tool's ids are not known to be unique
		identity += receipt.StartedAt + receipt.Agent
	} else {
		r.source = *receipt.Recording
	}
	s := cmp.Or(e.sessions[identity], new(session))
	e.sessions[identity] = s
	if receipt.Log.FromReceipt {
		s.receipts = append(s.receipts, r)
	} else {
		s.recordings = append(s.recordings, r)
	}
}

func (s *session) files() []*reading { return slices.Concat(s.recordings, s.receipts) }

// settle chooses the file that counts for a session, by content alone.
func (e *evidence) settle(s *session) {
	byContent := func(a, b *reading) int { return cmp.Or(cmp.Compare(a.SHA256, b.SHA256), cmp.Compare(a.Path, b.Path)) }
	slices.SortFunc(s.recordings, byContent)
	slices.SortFunc(s.receipts, byContent)
	s.receipts = slices.DeleteFunc(s.receipts, func(r *reading) bool {
		early := !r.source.Ended && len(s.recordings) > 0 && s.recordings[0].source != r.source && beginsWith(s.recordings[0].Path, r.source.SHA256)
		if early {
			e.leaveOut(r.Path, "it was made while its session still ran, and the recording has the rest")
		}
		return early
	})
	files := s.files()
	first := files[0]
	if i := slices.IndexFunc(files, func(r *reading) bool { return r.source.SHA256 != first.source.SHA256 }); i >= 0 {
		e.problem("", "%s no longer matches %s: one of them was changed", first.Path, files[i].Path)
		e.leaveOutAll(files, "its session's files do not match")
		return
	}
	differing := slices.DeleteFunc(slices.Clone(files), func(r *reading) bool { return r.agrees(first) })
	for _, r := range differing {
		e.problem("", "%s does not count as %s does: it was edited, or judged under other terms", r.Path, first.Path)
	}
	switch {
	case len(differing) == 0: // a receipt may be masked, so it is the one to show
		s.reading = files[len(files)-1]
	case len(s.recordings) > 0:
		s.reading = first
		e.leaveOutAll(differing, "its recording says otherwise, and counts instead")
	default:
		e.leaveOutAll(files, "its session's receipts do not match")
	}
}

func (r *reading) agrees(other *reading) bool {
	if r.run == nil || other.run == nil {
		return r.run == other.run
	}
	return r.planned == other.planned && r.run.Agrees(other.run)
}

func (e *evidence) leaveOutAll(files []*reading, why string) {
	for _, file := range files {
		e.leaveOut(file.Path, why)
	}
}

// beginsWith reports whether some of a file's first lines have that digest.
func beginsWith(path, digest string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	hash, lines := sha256.New(), bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		hash.Write(line)
		if found := hex.EncodeToString(hash.Sum(nil)) == digest; found || err != nil {
			return found
		}
	}
}
