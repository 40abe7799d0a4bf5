package proxy_test

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// A pipe is in memory and has no buffer: a write waits for its reader.
type pipe struct {
	*io.PipeReader
	*io.PipeWriter
}

func newPipe() pipe {
	r, w := io.Pipe()
	return pipe{r, w}
}

func (p pipe) send(line string) { _, _ = io.WriteString(p, line+"\n") }
func (p pipe) end()             { _ = p.PipeWriter.Close() }
func (p pipe) abandon()         { _ = p.PipeReader.Close() }

// A rig runs proxy.Run on synctest's clock, between a seat and a target whose
// parts the test plays. Left alone, the target reads all, says nothing, and
// ends only of a signal.
type rig struct {
	proxy.Config
	ignores    []os.Signal  // by the target
	targetDeaf bool         // the target does not read its input
	seatDeaf   bool         // the seat does not read its input
	target     proxy.Target // fakeTarget, unless set

	fromSeat, toSeat, fromTarget, toTarget, stderr pipe

	signals chan os.Signal
	hangup  chan struct{}
	began   time.Time

	exitOnce, closeOnce sync.Once
	exited, returned    chan struct{}
	status              recorder.Exit
	err                 error
	seatGot             strings.Builder

	mu     sync.Mutex
	events []event
}

type event struct {
	at   time.Duration
	what string
}

// inBubble runs a test with a rig that it has yet to start.
func inBubble(t *testing.T, test func(*testing.T, *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		recording, err := recorder.Create(filepath.Join(t.TempDir(), "r.jsonl"), recorder.Header{Mode: recorder.Proxied})
		if err != nil {
			t.Fatal(err)
		}
		r := &rig{
			fromSeat: newPipe(), toSeat: newPipe(), fromTarget: newPipe(), toTarget: newPipe(), stderr: newPipe(),
			signals: make(chan os.Signal), hangup: make(chan struct{}), began: time.Now(),
			exited: make(chan struct{}), returned: make(chan struct{}),
		}
		r.Config = proxy.Config{Recorder: recording, Signals: r.signals, Hangup: r.hangup}
		t.Cleanup(func() {
			r.exit(0)
			r.fromSeat.end()
			r.toSeat.abandon()
			_ = recording.Close()
		})
		test(t, r)
	})
}

func (r *rig) start() {
	if !r.targetDeaf {
		go func() { _, _ = io.Copy(io.Discard, r.toTarget) }()
	}
	if !r.seatDeaf {
		go r.readAsSeat()
	}
	seat := struct {
		io.Reader
		io.Writer
	}{r.fromSeat, r.toSeat}
	go func() {
		defer close(r.returned)
		var exit recorder.Exit
		exit, r.err = proxy.Run(seat, cmp.Or[proxy.Target](r.target, fakeTarget{r}), r.Config)
		r.note(fmt.Sprint("returned ", exit.Code))
	}()
	synctest.Wait()
}

func (r *rig) readAsSeat() { _, _ = io.Copy(&r.seatGot, r.toSeat) }

func (r *rig) note(what string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, event{time.Since(r.began), what})
}

// exit ends the target.
func (r *rig) exit(code int) {
	r.exitOnce.Do(func() {
		r.status.Code = code
		close(r.exited)
		r.fromTarget.end()
		r.stderr.end()
		r.toTarget.abandon()
	})
}

// sleepUntil counts from the start of the test, as the times of events do.
func (r *rig) sleepUntil(ms int) {
	time.Sleep(time.Until(r.began.Add(time.Duration(ms) * time.Millisecond)))
}

// want waits for Run to return, and checks all that happened. The proxy looks at
// the clock every 50 ms, so each event may come that much after its time.
func (r *rig) want(t *testing.T, events ...event) {
	t.Helper()
	select {
	case <-r.returned:
	case <-time.After(10 * time.Minute):
		t.Error("Run did not return")
	}
	synctest.Wait()
	onTime := func(got, want event) bool {
		return got.what == want.what && got.at >= want.at && got.at <= want.at+50*time.Millisecond
	}
	if !slices.EqualFunc(r.events, events, onTime) {
		t.Errorf("\n got %v\nwant %v", r.events, events)
	}
}

func at(ms int, what string) event { return event{time.Duration(ms) * time.Millisecond, what} }

func (e event) String() string { return fmt.Sprintf("%v %s;", e.at, e.what) }

// A fakeTarget is the rig as the proxy sees it.
type fakeTarget struct{ rig *rig }

func (f fakeTarget) Read(b []byte) (int, error)  { return f.rig.fromTarget.Read(b) }
func (f fakeTarget) Write(b []byte) (int, error) { return f.rig.toTarget.Write(b) }
func (f fakeTarget) Stderr() io.Reader           { return f.rig.stderr }

func (f fakeTarget) CloseWrite() error {
	select {
	case <-f.rig.exited:
	default:
		f.rig.closeOnce.Do(func() { f.rig.note("input closed") })
	}
	f.rig.toTarget.end()
	return nil
}

func (f fakeTarget) Signal(signal os.Signal) {
	f.rig.note(signal.String())
	if !slices.Contains(f.rig.ignores, signal) {
		f.rig.exit(128 + int(signal.(syscall.Signal)))
	}
}

func (f fakeTarget) Wait() recorder.Exit {
	<-f.rig.exited
	return f.rig.status
}
