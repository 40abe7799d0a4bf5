package proxy

import (
	"os"
	"runtime/debug"
	"time"
)

const (
	// bulkBatch is the size of a batch that shows a pipe filling up.
	bulkBatch = 32 << 10
	// hugeBatch is the size past which a pump lets go of a batch's buffers.
	hugeBatch = 4 << 20
)

// piped is the optional method of a seat or a target that [Run] describes.
type piped interface{ Files() []*os.File }

// widenPipes spares the three processes most of their turn-taking. It waits for
// bulk traffic, since wide pipes count against a quota that all of a user's programs share.
func (s *session) widenPipes() {
	for side := range s.links {
		if stream, ok := s.links[side].ReadWriter.(piped); ok {
			for _, file := range stream.Files() {
				widen(file)
			}
		}
	}
}

// A memoryRelease gives memory back to the system once huge frames have stopped coming.
// An idle program collects no garbage, and would hold it for minutes.
type memoryRelease struct{ timer *time.Timer }

func (r *memoryRelease) schedule() {
	if r.timer != nil {
		r.timer.Stop()
	}
	r.timer = time.AfterFunc(time.Second, debug.FreeOSMemory)
}
