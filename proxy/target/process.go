package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// How long a process's output stays open after it has ended, for those that it
// started. After a signal that is long enough for a handler: a launcher such as
// npx dies at once, while the server below it is still shutting down.
const (
	afterKill   = 50 * time.Millisecond
	afterExit   = 200 * time.Millisecond
	afterSignal = 1500 * time.Millisecond
)

// A Command launches a program on this machine, with no shell in between.
type Command struct {
	Argv    []string
	Inherit []string // the environment that it starts from
	Env     []string // the operator's NAME=VALUE pairs
	Dir     string
	Sandbox string // the folder to take snapshots of, or ""
	// Grace is how long those that the process started have after a signal, if a moment is not enough.
	Grace time.Duration

	prepared chan *processTree // it yields one tree, and is then closed
}

// Prepare returns the command with its first launch begun in the background, as far as that runs
// nothing of the program. If no launch follows, what was begun ends with this process.
func Prepare(c Command) Command {
	c.prepared = make(chan *processTree, 1)
	go func() {
		c.prepared <- newTree()
		close(c.prepared)
	}()
	return c
}

func (c Command) nextTree() *processTree {
	if c.prepared != nil {
		if tree, ok := <-c.prepared; ok {
			return tree
		}
	}
	return newTree()
}

// A Lab launches the fixture, and points its leak at the sandbox.
type Lab struct{ Command }

// Launch implements [Launcher].
func (l Lab) Launch(ctx context.Context, spec Spec) (Target, error) {
	dir := filepath.Join(l.Sandbox, spec.Label)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("cannot make the sandbox: %w; choose another folder with --sandbox", err)
	}
	spec.Env = append(slices.Clip(spec.Env), "ARCADE_LEAK_PATH="+filepath.Join(dir, "leak.txt"))
	return l.Command.Launch(ctx, spec)
}

// Launch implements [Launcher].
func (c Command) Launch(_ context.Context, spec Spec) (Target, error) {
	cmd := exec.Command(c.Argv[0], c.Argv[1:]...)
	if errors.Is(cmd.Err, exec.ErrDot) {
		cmd.Err = nil // the operator's PATH asks for it, and a client would have obeyed
	}
	cmd.Dir = c.Dir
	cmd.Env = append([]string{}, slices.Concat(c.Inherit, spec.Env, c.Env)...)
	p := &process{program: c.Argv[0], sandbox: c.Sandbox, afterSignal: max(afterSignal, c.Grace), ended: make(chan struct{})}
	if err := p.start(cmd, c.nextTree); err != nil {
		p.closePipes()
		return nil, startError(c.Argv[0], err)
	}
	go p.wait(cmd)
	return p, nil
}

func startError(name string, err error) error {
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("cannot start %q: no such command on PATH; check the name, or give its full path", name)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot start %q: no such file; check the path, and the interpreter on its first line", name)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot start %q: permission denied; make it executable, or put its interpreter first", name)
	case errors.Is(err, syscall.ENOEXEC):
		return fmt.Errorf("cannot start %q: it is not a program for this machine; use a build for this system", name)
	}
	return fmt.Errorf("cannot start %q: %w", name, err)
}

type process struct {
	stdin          *os.File
	stdout, stderr output
	program        string
	sandbox        string
	afterSignal    time.Duration
	tree           *processTree

	mu          sync.Mutex
	outputGrace time.Duration // how long the output stays open after the end; set by the signals so far
	reaped      bool

	ended   chan struct{}
	exit    recorder.Exit
	closing sync.Once
}

// start makes the pipes itself: those of os/exec close when the process ends, unread output and all.
func (p *process) start(cmd *exec.Cmd, nextTree func() *processTree) error {
	var childEnds [3]*os.File
	var errs [3]error
	childEnds[0], p.stdin, errs[0] = os.Pipe()
	childEnds[1], errs[1] = p.stdout.open()
	childEnds[2], errs[2] = p.stderr.open()
	for _, file := range childEnds {
		defer file.Close()
	}
	err := errors.Join(errs[:]...)
	if err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = childEnds[0], childEnds[1], childEnds[2]
		p.tree = nextTree()
		err = p.tree.start(cmd)
	}
	return err
}

func (p *process) wait(cmd *exec.Cmd) {
	_ = cmd.Wait() // the state says all that the error would
	p.exit = recorder.Exit{Code: cmd.ProcessState.ExitCode()}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		p.exit = recorder.Exit{Code: 128 + int(status.Signal()), Signal: status.Signal().String()}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tree.reaped()
	if p.outputGrace == 0 {
		p.outputGrace = afterExit
		p.tree.signal(syscall.SIGTERM)
	}
	p.reaped = true
	p.endOutput()
	close(p.ended)
}

func (p *process) endOutput() {
	p.stdout.endAfter(p.outputGrace)
	p.stderr.endAfter(p.outputGrace)
}

func (p *process) Read(b []byte) (int, error)  { return p.stdout.Read(b) }
func (p *process) Write(b []byte) (int, error) { return p.stdin.Write(b) }
func (p *process) CloseWrite() error           { return p.stdin.Close() }
func (p *process) Stderr() io.Reader           { return &p.stderr }

// Files names the pipes that carry frames, so that the proxy can enlarge them under bulk traffic.
func (p *process) Files() []*os.File { return []*os.File{p.stdin, p.stdout.file} }

func (p *process) Signal(signal os.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tree.signal(signal)
	if signal != os.Kill {
		p.outputGrace = cmp.Or(p.outputGrace, p.afterSignal)
		return
	}
	p.outputGrace = afterKill
	if p.reaped {
		p.endOutput()
	}
}

func (p *process) Wait() recorder.Exit {
	<-p.ended
	return p.exit
}

func (p *process) Snapshot(context.Context) *recorder.Snapshot {
	if p.sandbox == "" {
		return nil
	}
	return snapshotFor(p.program, p.sandbox)
}

func (p *process) Close() (*recorder.Container, error) {
	p.closing.Do(func() {
		p.Signal(os.Kill)
		<-p.ended
		p.mu.Lock()
		defer p.mu.Unlock()
		p.tree.release()
		p.closePipes()
	})
	return nil, nil
}

func (p *process) closePipes() {
	for _, file := range []io.Closer{p.stdin, &p.stdout, &p.stderr} {
		_ = file.Close()
	}
}
