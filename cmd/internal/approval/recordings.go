package approval

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// byFile groups the sessions that bear on approvals. A bout is a test, and a session under a lock file answers to that.
func byFile(stored []recorder.Summary) map[string][]recorder.Summary {
	groups := map[string][]recorder.Summary{}
	for _, s := range stored {
		if path, err := pathOf(s.Header); err == nil && s.Mode == recorder.Proxied && s.Settings.Lock == "" {
			groups[path] = append(groups[path], s)
		}
	}
	return groups
}

// Prune is [store.Prune], but first takes in what the recordings show, and keeps those of which it cannot.
func Prune(files []recorder.Summary, cutoff time.Time, size int64, dryRun bool) (removed []recorder.Summary, err error) {
	due, err := store.Prune(files, cutoff, size, true)
	if dryRun || len(due) == 0 {
		return due, err
	}
	stored, _, err := store.List()
	if err != nil {
		return nil, err
	}
	var fault error
	all, kept := byFile(stored), map[string]bool{}
	for path, sessions := range byFile(due) {
		// A session that began earlier and lasted longer comes first. Later ones can wait.
		last := slices.MaxFunc(sessions, func(a, b recorder.Summary) int { return a.StartedAt.Compare(b.StartedAt) })
		if err := catchUp(path, slices.DeleteFunc(all[path], func(s recorder.Summary) bool { return s.StartedAt.After(last.StartedAt) })); err != nil {
			fault = fmt.Errorf("kept the recordings that an approval still needs: %w", err)
			for _, s := range sessions {
				kept[s.Path] = true
			}
		}
	}
	const everything = 1 // byte, in which no recording fits
	removed, err = store.Prune(slices.DeleteFunc(due, func(s recorder.Summary) bool { return kept[s.Path] }), cutoff, everything, false)
	for path, sessions := range byFile(removed) {
		_ = update(path, func(f *file) { // an id that stays costs only its line
			for _, s := range sessions {
				delete(f.Read, s.ID)
			}
		})
	}
	return removed, errors.Join(err, fault)
}

// A reading is what one recording shows, as far as it was read.
type reading struct {
	id        string
	sightings []sighting
	offsets   []int64 // of each one's record
	size      int64
}

// catchUp takes in what one server's recordings, oldest first, have shown since it last
// ran. It reads before it takes its turn at the file, so that no locked proxy waits for it.
func catchUp(path string, sessions []recorder.Summary) error {
	known, _, err := load(path)
	if err != nil {
		return err
	}
	readings, err := known.unread(sessions)
	if err != nil || len(readings) == 0 || known.Approvals == nil && !slices.ContainsFunc(readings, func(r reading) bool { return r.sightings != nil }) {
		return err
	}
	return update(path, func(f *file) { f.takeIn(readings) })
}

// unread reads the recordings that hold more than the file has taken in.
func (f *file) unread(sessions []recorder.Summary) (readings []reading, err error) {
	pages := map[[sha256.Size]byte]offer.Entries{}
	for _, s := range sessions {
		if f.Read[s.ID] >= s.Size {
			continue
		}
		r, err := read(s, pages)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		readings = append(readings, r)
	}
	return readings, nil
}

func (f *file) takeIn(readings []reading) {
	for _, r := range readings {
		for i, s := range r.sightings {
			if r.offsets[i] >= f.Read[r.id] {
				f.take(s)
			}
		}
		f.Read[r.id] = max(f.Read[r.id], r.size)
	}
}

// read goes as far as a recording is whole. Whoever scores it is told of any damage.
func read(s recorder.Summary, pages map[[sha256.Size]byte]offer.Entries) (reading, error) {
	r := reading{id: s.ID}
	source, err := os.Open(s.Path)
	if err != nil {
		return r, err
	}
	defer source.Close()
	reader, err := recorder.NewReader(io.LimitReader(source, s.Size))
	if err != nil {
		return r, err
	}
	from := &session{id: s.ID, server: s.Name, folder: s.Folder, started: s.StartedAt}
	f := follower{witness: offer.Witness{Pages: pages}, conns: map[int]*recorder.Exchange[*offer.Question]{}}
	for {
		record, err := reader.Next()
		if _, failed := errors.AsType[*fs.PathError](err); failed {
			return r, err
		} else if err != nil {
			break
		}
		span := reader.Span()
		r.size = span.Offset + span.Size
		if record.Fact != nil {
			continue
		}
		f.follow(&record.Frame, func(client string, seen offer.Sighting) {
			r.sightings, r.offsets = append(r.sightings, sighting{seen, from, client, s.StartedAt.Add(record.Time)}), append(r.offsets, span.Offset)
		})
	}
	if !s.Running {
		r.size = s.Size
	}
	return r, nil
}

// A follower shows a witness the frames of a recording, as the gate does those of a locked session.
type follower struct {
	witness offer.Witness
	conns   map[int]*recorder.Exchange[*offer.Question]
	whole   framing.Message
}

func (f *follower) follow(frame *recorder.Frame, saw func(client string, seen offer.Sighting)) {
	screened := frame.From == recorder.TargetSide && frame.Reason == recorder.NotApproved
	if frame.Action == recorder.Answered || frame.Action == recorder.Withheld && !screened {
		return
	}
	if f.conns[frame.Conn] == nil {
		f.conns[frame.Conn] = new(recorder.Exchange[*offer.Question])
	}
	open := f.conns[frame.Conn]
	f.whole.Parse(frame.Body)
	if f.whole.Depth == 0 {
		f.whole.Parse(offer.WithoutNonFinite(frame.Body))
	}
	for m := range f.whole.Readings() {
		switch {
		case frame.From == recorder.SeatSide && m.Kind == framing.Request:
			if q := f.witness.Ask(m); !open.Ask(frame.From, m.ID, q) { // the id's last user was given up
				open.Answer(recorder.TargetSide, m.ID)
				open.Ask(frame.From, m.ID, q)
			}
		case frame.From == recorder.TargetSide:
			f.hear(open, m, saw)
		}
	}
}

// hear reads more than the gate does, which withholds what is unasked or unclear: a watched client got all of it.
func (f *follower) hear(open *recorder.Exchange[*offer.Question], m *framing.Message, saw func(client string, seen offer.Sighting)) {
	var q *offer.Question
	asked := false
	if m.Kind == framing.Reply {
		q, asked = open.Answer(recorder.TargetSide, m.ID)
	}
	if q != nil {
		for _, seen := range f.witness.Hear(q, m) {
			saw(q.Client(), seen)
		}
	}
	if asked && m.Odd == "" && (q == nil || mcp.OddReply(cmp.Or(q.Part().Method(), mcp.Initialize), m) == "") {
		return
	}
	client, all := f.witness.Overhear(m.Raw)
	for _, seen := range all {
		saw(client, seen)
	}
}
