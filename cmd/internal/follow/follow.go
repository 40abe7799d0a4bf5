// Package follow reads recordings while they grow. It only reads files, and
// takes nothing that their writers wait for.
package follow

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A Tail is one recording being followed.
type Tail struct {
	// Header is nil until the first line has been written.
	Header *recorder.Header

	file   *os.File
	lines  *bufio.Reader
	part   []byte // a line whose end has not been written yet
	offset int64
	opened time.Time
	record recorder.Record
	saved  *Saved // set if the file had stopped growing when it was first read
}

// Open starts at the beginning of a recording.
func Open(path string) (*Tail, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &Tail{file: file, lines: bufio.NewReaderSize(file, 64<<10), opened: time.Now()}, nil
}

// Close releases the file.
func (t *Tail) Close() error { return t.file.Close() }

// Offset is how much of the file has been read.
func (t *Tail) Offset() int64 { return t.offset }

// live reports whether the recording may still grow.
func (t *Tail) live() bool {
	// A writer creates its file, and only then marks it.
	const grace = 2 * time.Second
	return t.empty() && time.Since(t.opened) < grace || recorder.Running(t.file)
}

func (t *Tail) empty() bool {
	info, err := t.file.Stat()
	return err == nil && info.Size() == 0
}

// Next returns the next record, valid until the next call. It returns nil if no
// whole one has been written yet, and io.EOF once none will be.
func (t *Tail) Next() (*recorder.Record, error) {
	if t.offset == 0 && t.saved == nil && !t.live() && !t.empty() {
		saved, err := ReadSaved(t.lines)
		if err != nil {
			return nil, err
		}
		t.saved, t.Header = saved, &saved.Header
	}
	if t.saved != nil {
		record, err := t.saved.Next()
		t.offset = t.saved.offset()
		return record, err
	}
	for live := true; ; {
		more, err := t.lines.ReadSlice('\n')
		t.part, t.offset = append(t.part, more...), t.offset+int64(len(more))
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF) && live:
			// What was written just before the writer left is read once more.
			live = t.live()
			if live {
				return nil, nil
			}
			continue
		case err != nil:
			return nil, err
		}
		line := bytes.TrimSpace(t.part)
		t.part = t.part[:0]
		if len(line) == 0 {
			continue
		}
		if t.Header == nil {
			reader, err := recorder.NewReader(bytes.NewReader(line))
			if err != nil {
				return nil, err
			}
			t.Header = &reader.Header
			continue
		}
		if err := t.record.Parse(line); err != nil {
			return nil, fmt.Errorf("the recording is damaged before byte %d: %w", t.offset, err)
		}
		return &t.record, nil
	}
}
