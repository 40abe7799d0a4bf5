package proxy_test

import (
	"io"
	"strings"
	"testing"
	"time"
)

// flood is more stderr than the proxy holds for its reader.
var flood = strings.Repeat("x", 2<<20)

func TestAStuckReaderOfStderrHoldsTheTargetUpOnce(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		unread := newPipe()
		defer unread.abandon()
		r.Stderr = unread
		r.start()
		r.stderr.send(flood)
		r.fromTarget.send(notification)
		r.exit(0)
		r.want(t, at(500, "returned 0"))
		r.wantSeatGot(t, notification+"\n")
	})
}

// A slowWriter takes its time over each write.
type slowWriter struct{ io.Writer }

func (w slowWriter) Write(b []byte) (int, error) {
	time.Sleep(400 * time.Millisecond)
	return w.Writer.Write(b)
}

func TestASlowReaderOfStderrGetsAllOfIt(t *testing.T) {
	inBubble(t, func(t *testing.T, r *rig) {
		var got strings.Builder
		r.Stderr = slowWriter{&got}
		r.start()
		r.stderr.send(flood)
		r.exit(0)
		<-r.returned
		if got.String() != flood+"\n" {
			t.Errorf("%d of %d bytes arrived", got.Len(), len(flood)+1)
		}
	})
}
