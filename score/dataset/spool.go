package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// maxHeldRows is the size past which rows move to a file.
const maxHeldRows = 16 << 20

// A spool keeps the rows until they can be sorted: in memory, or in a private temporary file.
type spool struct {
	room  int // for held; 0 keeps everything in memory
	held  []byte
	file  *os.File
	named bool // the file is yet to be removed
	size  int64
}

func (s *spool) Write(p []byte) (int, error) {
	if s.file == nil && s.room > 0 && len(s.held)+len(p) > s.room {
		// Where no file can be made, the rows must fit in memory.
		s.room = 0
		if file, err := os.CreateTemp("", "mcp-arcade-rows-*"); err == nil {
			// Without a name it cannot outlive us. Windows removes no open file.
			s.file, s.named = file, os.Remove(file.Name()) != nil
		}
	}
	s.held = append(s.held, p...)
	if s.file != nil {
		if _, err := s.file.WriteAt(s.held, s.size+int64(len(p)-len(s.held))); err != nil {
			return 0, fmt.Errorf("cannot set its rows aside: %w; make room, or point TMPDIR elsewhere", err)
		}
		s.held = s.held[:0]
	}
	s.size += int64(len(p))
	return len(p), nil
}

func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	if s.file != nil {
		return s.file.ReadAt(p, offset)
	}
	return bytes.NewReader(s.held).ReadAt(p, offset)
}

// add keeps what write writes.
func (s *spool) add(write func(io.Writer) error) (line, error) {
	start := s.size
	err := write(s)
	return line{start, s.size - start}, err
}

// A line is where a row lies in the spool.
type line struct{ offset, size int64 }

func (s *spool) open(l line) io.Reader { return io.NewSectionReader(s, l.offset, l.size) }

// compare orders two rows by their bytes. A failure to read shows when they are written.
func (s *spool) compare(a, b line) int {
	first, _ := io.ReadAll(s.open(a))
	second, _ := io.ReadAll(s.open(b))
	return bytes.Compare(first, second)
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if s.named {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}
