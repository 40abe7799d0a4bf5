package proxy

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"
)

// sendSize is the most that one write holds, so that a shutdown can see a large frame move.
const sendSize = 256 << 10

// A link is the stream to and from one side. Both pumps write to it: one
// relays, and the other sends the house's answers.
type link struct {
	io.ReadWriter
	mu      sync.Mutex
	writers atomic.Int32
	flow    atomic.Int64 // grows by the KiB that cross, and by the frames that this side has taken
	read    atomic.Int64 // in bytes
	broken  atomic.Bool  // a write has failed
}

func (l *link) Read(b []byte) (int, error) {
	n, err := l.ReadWriter.Read(b)
	l.flow.Add(int64(n >> 10))
	l.read.Add(int64(n))
	return n, err
}

// said counts the bytes that this side has written, with those still in its pipe where the system tells.
func (l *link) said() int64 {
	stream, ok := l.ReadWriter.(piped)
	if !ok || len(stream.Files()) == 0 {
		return l.read.Load()
	}
	for {
		read, waiting := l.read.Load(), unread(stream.Files()[0])
		if l.read.Load() == read {
			return read + waiting
		}
	}
}

// sendFrames is send for a number of frames that the other side has sent.
func (l *link) sendFrames(frames int, parts ...[]byte) error {
	err := l.send(parts...)
	if err == nil {
		l.flow.Add(int64(frames))
	}
	return err
}

// send writes the parts with nothing between them.
func (l *link) send(parts ...[]byte) error {
	if len(parts) == 1 && len(parts[0]) == 0 {
		return nil
	}
	l.writers.Add(1)
	defer l.writers.Add(-1)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, part := range parts {
		for piece := range slices.Chunk(part, sendSize) {
			if _, err := l.Write(piece); err != nil {
				l.broken.Store(true)
				return err
			}
			l.flow.Add(int64(len(piece) >> 10))
		}
	}
	return nil
}
