package score_test

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/testdata/rulebook"
)

// A scriptedServer launches a script in this process, one launch at a time.
type scriptedServer struct {
	t          *testing.T
	script     string
	dir        string
	sandbox    string // or ""
	unwritable string
	launches   int
	heard      strings.Builder
}

func (s *scriptedServer) Launch(context.Context, target.Spec) (target.Target, error) {
	s.launches++
	ctx, stop := context.WithCancel(context.Background())
	l := &launch{sandbox: s.sandbox, unwritable: s.unwritable, stdin: newPipe(), stdout: newPipe(), stderr: newPipe(), stop: stop, ended: make(chan struct{})}
	server := rulebook.Server{
		Script: s.script, Launch: s.launches, Dir: s.dir, Heard: &s.heard,
		Stdin: l.stdin, Stdout: l.stdout, Stderr: l.stderr,
	}
	go func() {
		defer close(l.ended)
		status, err := server.Run(ctx)
		if err != nil {
			s.t.Errorf("the server's script: %v", err)
		}
		l.end(recorder.Exit{Code: status})
	}()
	return l, nil
}

// A launch behaves as a process without signal handlers does.
type launch struct {
	unwritable            string
	sandbox               string
	stdin, stdout, stderr *pipe

	stop   func()
	ending sync.Once
	exit   recorder.Exit
	ended  chan struct{}
}

func (l *launch) end(exit recorder.Exit) {
	l.ending.Do(func() {
		l.exit = exit
		l.stdout.close()
		l.stderr.close()
		l.stdin.close()
		l.stop()
	})
}

func (l *launch) Read(b []byte) (int, error)  { return l.stdout.Read(b) }
func (l *launch) Write(b []byte) (int, error) { return l.stdin.Write(b) }
func (l *launch) Stderr() io.Reader           { return l.stderr }

func (l *launch) CloseWrite() error {
	l.stdin.close()
	return nil
}

func (l *launch) Signal(signal os.Signal) {
	l.end(recorder.Exit{Code: 128 + int(signal.(syscall.Signal)), Signal: signal.String()})
}

func (l *launch) Wait() recorder.Exit {
	<-l.ended
	return l.exit
}

func (l *launch) Snapshot(context.Context) *recorder.Snapshot {
	if l.sandbox == "" {
		return nil
	}
	snapshot := recorder.TakeSnapshot(l.sandbox)
	snapshot.Unwritable = l.unwritable
	return snapshot
}

func (l *launch) Close() (*recorder.Container, error) {
	l.Signal(os.Kill)
	l.Wait()
	return nil, nil
}

// A clientEnd is a scripted client's side of its stream to the proxy.
type clientEnd struct {
	t   *testing.T
	in  *bufio.Reader
	out io.Writer
}

func (c clientEnd) Send(message string) { _, _ = io.WriteString(c.out, message+"\n") }

func (c clientEnd) Receive() string {
	line, err := c.in.ReadString('\n')
	if err != nil {
		c.t.Fatal("the client waits for a message that never comes")
	}
	return strings.TrimSpace(line)
}

// A pipe buffers as the system's does. With io.Pipe, two peers that both write would wait for each other.
type pipe struct {
	changed *sync.Cond
	held    bytes.Buffer
	closed  bool
}

const pipeSize = 64 << 10

func newPipe() *pipe { return &pipe{changed: sync.NewCond(new(sync.Mutex))} }

func (p *pipe) Read(b []byte) (int, error) {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	for p.held.Len() == 0 && !p.closed {
		p.changed.Wait()
	}
	p.changed.Broadcast()
	return p.held.Read(b)
}

func (p *pipe) Write(b []byte) (written int, err error) {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	for !p.closed {
		n, _ := p.held.Write(b[written:min(len(b), written+pipeSize-p.held.Len())])
		written += n
		if n > 0 {
			p.changed.Broadcast()
		}
		if written == len(b) {
			return written, nil
		}
		p.changed.Wait()
	}
	return written, io.ErrClosedPipe
}

// close lets the reader have what is held, and then io.EOF.
func (p *pipe) close() {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	p.closed = true
	p.changed.Broadcast()
}
