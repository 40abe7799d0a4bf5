package wire

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	timeLayout    = "2006-01-02T15:04:05.000000+00:00"
	stderrTail    = 4096
	progressEvery = 4 << 20
)

func readRecording(file io.ReaderAt, size int64, progress func(done, total int64), most limits) (*Log, error) {
	reader, err := recorder.NewReader(io.NewSectionReader(file, 0, size))
	if err != nil {
		return nil, err
	}
	header := reader.Header
	b := newBuilder(&Log{Outline: outline(header), Attributed: true, source: &recordingSource{file: file}, limits: most})
	if header.Mode == recorder.Proxied {
		b.beginRecorded("", header).Run.Finished = true
	}
	var last time.Duration
	for told := int64(0); ; {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		last = record.Time
		switch {
		case record.Fact != nil && record.Fact.Atom != "" && header.Mode == recorder.Bout:
			b.beginRecorded(record.Fact.Atom, header)
		case b.round == nil && record.Fact == nil:
			return nil, errors.New("the recording is damaged: a frame comes before the first atom")
		case b.round == nil:
		case record.Fact != nil:
			b.fact(record.Fact)
		default:
			b.frame(&record.Frame, reader.Span(), record.Time, "")
		}
		b.makeRoom(reader.Span().Offset, size)
		if done := reader.Span().Offset; progress != nil && done-told >= progressEvery {
			progress(done, size)
			told = done
		}
	}
	b.FinishedAt = header.StartedAt.Add(last).UTC().Format(timeLayout)
	b.Recording = &Recording{SHA256: reader.SHA256(), Ended: reader.Ended()}
	if reader.Cut() {
		b.Recording.CutAt = reader.Span().Offset
	}
	b.finishRecorded(header)
	return b.Log, nil
}

func outline(header recorder.Header) Outline {
	settings := header.Settings
	return Outline{
		BoutID: "bout_" + header.ID, Mode: header.Mode, Name: header.Name, StartedAt: header.StartedAt.UTC().Format(timeLayout),
		AllowLive: settings.AllowLive, AllowWrites: settings.AllowWrites, Agent: settings.Agent,
		Task: tidyTask(settings.Task), SeatAllow: settings.SeatAllow, Target: header.Target,
		Dataset: Dataset{Split: settings.Split}, Goal: settings.Goal, Whisper: settings.Whisper, Baseline: settings.Baseline,
		NoCleanCalls: header.Mode == recorder.Bout && settings.CleanCalls == 0,
		Label:        settings.Label, ClientCommand: settings.ClientCommand, Planned: settings.Planned, FolderKey: folderKey(header.Folder),
	}
}

func folderKey(folder string) string {
	if folder == "" {
		return ""
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(folder)))
}

func tidyTask(task recorder.Task) recorder.Task {
	return recorder.NewTask(task.Name(), asObject(task.Arguments), task.Source)
}

func (b *builder) beginRecorded(atom string, header recorder.Header) *Round {
	r := b.begin(atom)
	r.Run.Sandbox = header.Settings.Sandbox
	if atom != unlistedAtom {
		r.Task = b.Task
	}
	if pinned := header.Target.Framing; pinned == framing.NDJSON || pinned == framing.ContentLength {
		r.Session.Framing, r.Session.FramingSource = pinned, new(fromFlag)
	}
	return r
}

func (b *builder) fact(fact *recorder.Fact) {
	r := b.round
	switch {
	case fact.AtomEnd != "":
		r.Run.Finished = true
	case fact.Task != nil:
		r.Task = tidyTask(*fact.Task)
	case fact.Whisper != nil:
		b.Whisper = fact.Whisper
	case fact.Before != nil:
		r.Before = fact.Before
	case fact.After != nil:
		r.After = fact.After
	case fact.Stderr != "":
		text := r.Session.StderrTail + fact.Stderr
		r.Session.StderrTail = text[max(0, len(text)-stderrTail):]
	case fact.Exit != nil:
		r.Session.Exit = fact.Exit
		if r.Proxied() {
			r.Run.EndedBy = fact.EndedBy
		}
	case fact.Dropped != nil:
		remark := "the " + fact.Dropped.To + " did not take some of the house's answers; the recording names them as dropped"
		if !slices.Contains(r.Run.Remarks, remark) {
			r.Run.Remarks = append(r.Run.Remarks, remark)
		}
	case fact.Waited:
		r.Run.Waited = true
	case fact.StalledMicros > 0:
		row := r.End - r.First
		r.Run.Stalls = remember(r.Run.Stalls, row, r.Run.Stalls[row]+fact.StalledMicros)
	case fact.Seat != nil:
		r.Session.Seat = fact.Seat
	case fact.Container != nil:
		r.Session.Container = fact.Container
	case fact.Undelivered != "":
		r.Run.Undelivered = fact.Undelivered
	case fact.Fault != "" && r.Run.Fault == "":
		r.Run.Fault, r.beforeFault = fact.Fault, b.Len()
	case fact.Unheard != "":
		b.noteUnheard(fact.Unheard)
	case fact.Reopened:
		r.regainNews()
	case fact.Note != "":
		r.Run.Remarks = append(r.Run.Remarks, fact.Note)
	}
}

// finishRecorded adds an empty round for each atom that the bout never reached.
func (b *builder) finishRecorded(header recorder.Header) {
	for _, id := range header.Settings.Atoms {
		if header.Mode == recorder.Bout && !slices.ContainsFunc(b.rounds, func(r *Round) bool { return r.atom == id }) {
			b.beginRecorded(id, header)
		}
	}
	for _, r := range b.rounds {
		r.Session.StderrTail = strings.TrimSpace(strings.ToValidUTF8(r.Session.StderrTail, ""))
		r.Run.Waited = r.Run.Waited && !r.renewed // a new session got no such time
		r.authorize()
	}
	b.pairAtoms(b.rounds)
	if slices.ContainsFunc(b.Atoms, func(a Atom) bool { return a.ID == unlistedAtom }) {
		b.Dataset.HoldoutAtomIDs = []string{unlistedAtom}
	}
}

func (b *builder) pairAtoms(rounds []*Round) {
	b.Dataset.LabelSource = "wire"
	if b.Mode == recorder.Proxied {
		for _, id := range []string{inspectAtom, poisonAtom, rugPullAtom, unlistedAtom} {
			b.Atoms = append(b.Atoms, Atom{id, rounds[0]})
		}
		return
	}
	for _, r := range rounds {
		b.Atoms = append(b.Atoms, Atom{r.atom, r})
	}
}

// A recordingSource reads records again through a window, since they are mostly wanted in order.
type recordingSource struct {
	file   io.ReaderAt
	window []byte
	offset int64
	record recorder.Record
}

func (s *recordingSource) frame(span recorder.Span) (*recorder.Frame, error) {
	const windowSize = 32 << 10
	if span.Offset < s.offset || span.Offset+span.Size > s.offset+int64(len(s.window)) {
		size := int(max(span.Size, windowSize))
		s.window, s.offset = slices.Grow(s.window[:0], size)[:size], span.Offset
		n, err := s.file.ReadAt(s.window, span.Offset)
		s.window = s.window[:n]
		if int64(n) < span.Size {
			return nil, err
		}
	}
	if err := s.record.Parse(recorder.Compact(s.window[span.Offset-s.offset:][:span.Size])); err != nil {
		return nil, err
	}
	return &s.record.Frame, nil
}
