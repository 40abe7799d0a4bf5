// Package stdio is the stream to the program that launched the proxy.
package stdio

import (
	"os"
	"runtime"
)

// A Stream reads one file and writes another.
type Stream struct {
	in, out *os.File
	await   func() // if set, it returns once a read would not block
}

// New returns the stream over these files.
func New(in, out *os.File) *Stream { return &Stream{in: in, out: out} }

// UseOneThread runs the whole program on one thread, where the system lets a read wait without holding one.
// It suits the bridge, whose every call passes through five goroutines in turn: waking
// a second thread for each takes a quarter of a small call's time.
func (s *Stream) UseOneThread() {
	if s.await = awaiter(s.in); s.await != nil {
		runtime.GOMAXPROCS(1)
	}
}

// KeepThreadSpare suits the proxy of a local server, which waits for each side in a system call.
// Without a third thread to spare, Go takes those two away and hands them back all the time.
func KeepThreadSpare() {
	if runtime.GOMAXPROCS(0) < 3 {
		runtime.GOMAXPROCS(3)
	}
}

func (s *Stream) Read(b []byte) (int, error) {
	if s.await != nil {
		s.await()
	}
	return s.in.Read(b)
}

func (s *Stream) Write(b []byte) (int, error) { return s.out.Write(b) }

// Files lets the proxy widen the pipes, and see what waits in them.
func (s *Stream) Files() []*os.File { return []*os.File{s.in, s.out} }
