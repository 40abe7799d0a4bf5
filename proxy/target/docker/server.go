package docker

import (
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/docker/docker/api/types/container"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	// unknownStatus is the exit status when the engine never told the real one. `docker run` uses it for its own faults too.
	unknownStatus = 125
	// killTimeout is how long Close waits for news of a kill before it removes the container regardless.
	killTimeout = 10 * time.Second
	// oomDelay lets the engine hear of an out-of-memory kill, which is an event apart from the exit.
	oomDelay = 200 * time.Millisecond
)

// A server is a target in a container.
type server struct {
	*streams
	engine   *Engine
	id       string
	launcher *Launcher
	plan     *plan
	facts    recorder.Container

	stopWaiting context.CancelFunc
	ended       chan struct{} // closed once exit, waitErr and lateWarning are set
	exit        recorder.Exit
	waitErr     error    // why the engine gave no exit status
	lateWarning string   // kept until the removal: a full stderr must not hold that up
	signalled   sync.Map // by the exit status that each would cause, the signals sent

	sandboxRead, sandboxMissed atomic.Bool
	closeOnce                  func() (*recorder.Container, error)
}

func newServer(l *Launcher, id string, p *plan, facts recorder.Container) *server {
	s := &server{engine: l.Engine, id: id, launcher: l, plan: p, facts: facts, ended: make(chan struct{})}
	s.closeOnce = sync.OnceValues(s.close)
	return s
}

// start attaches and asks for the exit status first, so that a server which
// speaks and ends at once loses neither its words nor its status.
func (s *server) start(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if s.streams, err = attach(ctx, s.engine, s.id); err != nil {
		return fmt.Errorf("cannot attach to the container: %w", err)
	}
	var waiting context.Context
	waiting, s.stopWaiting = context.WithCancel(context.Background())
	// The wait outlives ctx only once the engine has accepted it.
	detach := context.AfterFunc(ctx, s.stopWaiting)
	// "not-running" would be met at once, since the container has yet to start.
	status, failure := s.engine.api.ContainerWait(waiting, s.id, container.WaitConditionNextExit)
	refused := len(failure) > 0
	go s.await(status, failure)
	switch {
	case !detach():
		err = context.Cause(ctx)
	case refused:
		<-s.ended
		err = s.waitErr
	default:
		err = s.engine.api.ContainerStart(ctx, s.id, container.StartOptions{})
	}
	if err != nil {
		s.stopWaiting()
		s.closeStreams()
		return fmt.Errorf("cannot start the container: %w%s", err, adviseOnStart(err))
	}
	return nil
}

func (s *server) await(status <-chan container.WaitResponse, failure <-chan error) {
	defer close(s.ended)
	defer s.expectEnd()
	select {
	case s.waitErr = <-failure:
		s.exit.Code = unknownStatus
		return
	case result := <-status:
		s.exit.Code = int(result.StatusCode)
		if result.Error != nil && result.Error.Message != "" {
			s.waitErr = fmt.Errorf("the engine says %q", result.Error.Message)
			s.exit.Code = unknownStatus
			return
		}
	}
	const advice = "give it more, as with --docker-arg=--memory=1g"
	if _, ours := s.signalled.Load(s.exit.Code); !ours && s.exit.Code == 128+int(syscall.SIGKILL) {
		// Under cgroup v2 the engine sometimes never hears of it.
		s.lateWarning = "container " + s.facts.Name + " ended with status 137, perhaps for lack of memory; if so, " + advice
		time.Sleep(oomDelay)
	}
	ctx, cancel := uninterruptibleContext()
	defer cancel()
	if state, err := s.engine.state(ctx, s.id); err != nil {
		s.lateWarning = fmt.Sprintf("cannot tell whether container %s ran out of memory: %v", s.facts.Name, err)
	} else if state.OOMKilled {
		s.exit.OOMKilled = true
		s.noteSignal(syscall.SIGKILL)
		s.lateWarning = "container " + s.facts.Name + " ran out of memory; " + advice
	}
	// The engine reports a signal only as a status, which a server could also choose to exit with.
	if signal, ok := s.signalled.Load(s.exit.Code); ok {
		s.exit.Signal = fmt.Sprint(signal)
	}
}

func (s *server) noteSignal(signal syscall.Signal) { s.signalled.Store(128+int(signal), signal) }

func (e *Engine) state(ctx context.Context, id string) (*container.State, error) {
	found, err := e.api.ContainerInspect(ctx, id)
	if err != nil {
		return nil, err
	}
	if found.ContainerJSONBase == nil || found.State == nil {
		return nil, fmt.Errorf("the engine gave no state for container %s", id)
	}
	return found.State, nil
}

// Signal goes to the container's first process, with which all the others end.
func (s *server) Signal(signal os.Signal) {
	number, ok := signal.(syscall.Signal)
	if !ok {
		return
	}
	s.noteSignal(number)
	ctx, cancel := context.WithTimeout(context.Background(), killTimeout)
	defer cancel()
	// A container that has ended refuses; one that outlives a kill is removed by force.
	if err := s.engine.api.ContainerKill(ctx, s.id, signalName(number)); err != nil && number == syscall.SIGKILL {
		// Nobody may wait for ever on an engine that cannot kill.
		time.AfterFunc(killTimeout, s.stopWaiting)
	}
}

func (s *server) Wait() recorder.Exit {
	<-s.ended
	return s.exit
}

func (s *server) Close() (*recorder.Container, error) { return s.closeOnce() }

func (s *server) close() (*recorder.Container, error) {
	facts := s.facts
	select {
	case <-s.ended:
		facts.ForceRemoved = s.waitErr != nil
	default:
		facts.ForceRemoved = true
		s.Signal(os.Kill)
	}
	s.closeStreams()
	giveUp := time.AfterFunc(killTimeout, s.stopWaiting)
	<-s.ended
	giveUp.Stop()
	s.stopWaiting()

	facts.SandboxMethod = "unavailable"
	if s.sandboxRead.Load() && !s.sandboxMissed.Load() {
		facts.SandboxMethod = "archive"
	}
	facts.DockerDiff = s.diff()
	err := s.launcher.remove(s.id, facts.Name)
	if s.lateWarning != "" {
		s.launcher.warn(s.lateWarning)
	}
	if s.exit.Code != 0 && s.exit.Signal == "" && s.waitErr == nil {
		for _, advice := range s.plan.adviseOnEnd(s.exit.Code, s.lastWords.String()) {
			s.launcher.warn(advice)
		}
	}
	if err == nil && s.waitErr != nil {
		err = fmt.Errorf("the Docker engine never told how container %s ended: %w", facts.Name, s.waitErr)
	}
	return &facts, err
}
