package recorder

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"
)

// A burst is this many writes within this time. A check before each would add up to a tenth to its small calls.
const (
	burstWrites = 32
	burstTime   = 100 * time.Millisecond
)

// checkDelay is how long a burst puts off a check. It is short, since a client may kill us soon after its last call.
const checkDelay = 10 * time.Millisecond

// A burst counts the recent writes to a file.
type burst struct {
	began  time.Duration
	writes int
	// unchecked is the offset from which records await their check, or 0.
	unchecked int64
}

// checkForDeletion comes before each write of frames. In a real client's burst, it leaves the check to a timer.
func (w *Writer) checkForDeletion() {
	if w.burst.unchecked != 0 {
		return
	}
	w.replaceIfDeleted()
	if now := time.Since(w.start); now-w.burst.began > burstTime {
		w.burst = burst{began: now}
	}
	if w.burst.writes++; w.burst.writes < burstWrites || w.header.Mode != Proxied {
		return
	}
	w.burst.unchecked = w.committed
	time.AfterFunc(checkDelay, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.checkLate()
	})
}

// checkLate makes the check that a burst has put off.
func (w *Writer) checkLate() {
	if w.burst.unchecked != 0 {
		w.replaceIfDeleted()
		w.burst.unchecked = 0
	}
}

// replaceIfDeleted moves on to a new recording if this one has been deleted, so that
// no frame stays where nobody can read it. A bout cannot be judged from its second half, and stops.
func (w *Writer) replaceIfDeleted() {
	if w.err != nil || !w.canBeDeleted || hasName(w.file) {
		return
	}
	if w.header.Mode != Proxied {
		w.err = errors.New("the recording " + w.path + " was deleted while it was being written; run the command again")
		return
	}
	deleted, header := w.recordingFile, w.header
	header.ID, header.Continues = NewID(), w.header.ID
	err := w.open(w.namedPath, header)
	if err != nil && w.namedPath != "" {
		err = w.open("", header)
	}
	if err != nil {
		w.err = fmt.Errorf("the recording was deleted while it was being written, and no other can be made: %w", err)
		return
	}
	defer func() { _ = deleted.file.Close() }()
	_ = w.writeFact([]byte(`"fault":"the recording of this session's earlier part was deleted while the session ran"}`)) // an error sticks
	if from := deleted.burst.unchecked; from != 0 {
		if err := w.copyRecords(io.NewSectionReader(deleted.file, from, deleted.committed-from)); err != nil {
			w.err = fmt.Errorf("the recording was deleted while it was being written, and its last frames cannot be saved: %w", err)
		}
	}
}

// copyRecords appends whole records of another file, with this one's counts and time.
func (w *Writer) copyRecords(src io.Reader) error {
	lines := bufio.NewReader(src)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		var record Record
		if err == nil {
			err = record.Parse(line)
		}
		switch {
		case err != nil:
		case record.Fact != nil:
			err = w.addFact(*record.Fact)
		default:
			w.appendFrame(&record.Frame, time.Since(w.start))
			err = w.commit()
		}
		if err != nil {
			return err
		}
	}
}
