//go:build linux

package docker_test

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/system"
	"golang.org/x/sys/unix"
)

// A process is a container of the simulated engine. It runs at most once.
type process struct {
	engine   *simulated
	id, name string
	image    *storedImage
	config   container.Config
	host     container.HostConfig
	layer    string // where writes outside the mounts go
	mounts   map[string]mounted
	exited   chan struct{}
	losesOOM bool
	system   system.Info
	podman   bool

	removing atomic.Bool
	walking  sync.Mutex // a removal waits for a diff

	mu      sync.Mutex // the container's lock, which an open archive holds
	created time.Time
	state   container.State
	cmd     *exec.Cmd

	streamMu sync.Mutex
	attached net.Conn // output is lost while there is none
	stdin    struct {
		once        sync.Once
		read, write *os.File
	}
}

func (p *process) stdinPipe() (read, write *os.File) {
	p.stdin.once.Do(func() { p.stdin.read, p.stdin.write, _ = os.Pipe() })
	return p.stdin.read, p.stdin.write
}

func (p *process) attach(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Upgrade") != "tcp" || flag(r, "logs") || !flag(r, "stream") || !flag(r, "stdout") || !flag(r, "stderr") {
		p.engine.forbid(w, "an attach that is not a live stream of both outputs: %s", r.URL)
		return
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	p.streamMu.Lock()
	p.attached = conn
	fmt.Fprint(conn, "HTTP/1.1 101 UPGRADED\r\nContent-Type: application/vnd.docker.multiplexed-stream\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n")
	p.streamMu.Unlock()
	if !flag(r, "stdin") || !p.config.OpenStdin {
		return
	}
	_, stdin := p.stdinPipe()
	_, _ = io.Copy(stdin, buffered)
	if p.config.StdinOnce {
		_ = stdin.Close()
	} else {
		_ = conn.Close() // the output is cut, and the server never sees the end of its input
	}
}

// An output is stdout (1) or stderr (2) on the attach stream.
type output struct {
	p      *process
	stream byte
}

// Write makes two frames of each write, so that frames and lines never coincide.
func (o output) Write(data []byte) (int, error) {
	o.p.streamMu.Lock()
	defer o.p.streamMu.Unlock()
	for _, part := range [][]byte{data[:len(data)/2], data[len(data)/2:]} {
		if o.p.attached != nil {
			_, _ = o.p.attached.Write(append(binary.BigEndian.AppendUint32([]byte{o.stream, 0, 0, 0}, uint32(len(part))), part...))
		}
	}
	return len(data), nil
}

func (p *process) wait(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	running, ended := p.state.Running, p.state.Status == "exited"
	p.mu.Unlock()
	exited := p.exited
	condition := cmp.Or(r.URL.Query().Get("condition"), "not-running")
	if condition == "next-exit" && ended {
		exited = nil // too late: there is no next one
	}
	w.Header().Set("Content-Type", "application/json")
	_ = http.NewResponseController(w).Flush()
	if condition != "not-running" || running {
		select {
		case <-exited:
		case <-r.Context().Done():
			return
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(w, `{"StatusCode":%d}`, p.state.ExitCode)
}

// onHost translates a path in the container.
func (p *process) onHost(name string) string {
	for target, m := range p.mounts {
		if rest, ok := strings.CutPrefix(name+"/", target+"/"); ok {
			return filepath.Join(m.dir, rest)
		}
	}
	if _, err := os.Stat(filepath.Join(p.image.root, name)); err == nil && name != "/" {
		return filepath.Join(p.image.root, name)
	}
	return filepath.Join(p.layer, name)
}

// command runs a dynamically linked program through the image's own loader, with the image's own libraries.
func (p *process) command() (*exec.Cmd, error) {
	argv := slices.Concat([]string(p.config.Entrypoint), p.config.Cmd)
	program, err := elf.Open(p.onHost(argv[0]))
	if err != nil && !strings.Contains(argv[0], "/") {
		return nil, fmt.Errorf("exec: %q: executable file not found in $PATH: unknown", argv[0])
	} else if err != nil {
		return nil, fmt.Errorf("exec: %q: stat %[1]s: no such file or directory: unknown", argv[0])
	}
	defer program.Close()
	argv[0] = p.onHost(argv[0])
	if interp := program.Section(".interp"); interp != nil {
		loader, _ := interp.Data()
		argv = slices.Insert(argv, 0, p.onHost(strings.TrimRight(string(loader), "\x00")))
	}
	libraries, _ := program.ImportedLibraries()
	for _, library := range libraries {
		if _, err := os.Stat(p.onHost("/lib/" + library)); err != nil {
			return nil, fmt.Errorf("%s: cannot open shared object file", library)
		}
	}
	if strings.HasPrefix(p.system.DockerRootDir, "/var/snap/docker") && slices.Contains(p.host.SecurityOpt, "no-new-privileges") {
		argv = []string{"/bin/sh", "-c", `echo "exec $0: operation not permitted" >&2; exit 255`, argv[0]}
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = p.layer
	cmd.Env = []string{"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOSTNAME=" + p.id[:12]}
	for _, pair := range append([]string{"HOME=/root"}, p.config.Env...) {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(value, "/") {
			pair = name + "=" + p.asSeenBy(name, value)
		}
		cmd.Env = append(cmd.Env, pair)
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output{p, 1}, output{p, 2}, 2*time.Second
	if p.config.OpenStdin {
		cmd.Stdin, _ = p.stdinPipe()
	}
	return cmd, nil
}

func (p *process) start(w http.ResponseWriter, _ *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cmd != nil {
		p.engine.forbid(w, "a second start of %s", p.name)
		return
	}
	if p.podman && p.host.NanoCPUs > 0 && !p.system.CPUCfsQuota {
		refuse(w, 500, "crun: the requested cgroup controller `cpu` is not available: OCI runtime error")
		return
	}
	if p.removing.Load() {
		refuse(w, 409, "container is marked for removal and cannot be started")
		return
	}
	cmd, err := p.command()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		refuse(w, 400, "failed to create task for container: unable to start container process: %v", err)
		return
	}
	p.cmd, p.state = cmd, container.State{Status: "running", Running: true, Pid: cmd.Process.Pid}
	go p.limitMemory()
	go p.reap()
	w.WriteHeader(204)
}

// limitMemory stands in for the kernel's out-of-memory killer.
func (p *process) limitMemory() {
	for p.host.Memory > 0 {
		select {
		case <-p.exited:
			return
		case <-time.After(20 * time.Millisecond):
		}
		var size, resident, shared int64
		pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", p.cmd.Process.Pid))
		if _, _ = fmt.Sscan(string(pages), &size, &resident, &shared); (resident-shared)*int64(os.Getpagesize()) > p.host.Memory {
			p.mu.Lock()
			p.state.OOMKilled = !p.losesOOM
			p.mu.Unlock()
			_ = p.cmd.Process.Kill()
		}
	}
}

func (p *process) reap() {
	_ = p.cmd.Wait()
	p.mu.Lock()
	status := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if p.state.ExitCode = status.ExitStatus(); status.Signaled() {
		p.state.ExitCode = 128 + int(status.Signal())
	}
	p.state.Status, p.state.Running, p.state.FinishedAt = "exited", false, time.Now().Format(time.RFC3339Nano)
	for _, m := range p.mounts {
		if m.inMemory {
			_, _ = os.RemoveAll(m.dir), os.Mkdir(m.dir, 0o700)
		}
	}
	p.mu.Unlock()
	p.closeStreams()
	if p.host.AutoRemove {
		p.forget(true) // and so wins the race with an inspect
	}
	close(p.exited)
}

func (p *process) closeStreams() {
	read, write := p.stdinPipe()
	_, _ = read.Close(), write.Close()
	p.streamMu.Lock()
	defer p.streamMu.Unlock()
	if p.attached != nil {
		_ = p.attached.Close()
	}
}

func (p *process) running() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state.Running
}

func (p *process) stop() {
	if p.running() {
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
	p.closeStreams()
}

func (p *process) kill(w http.ResponseWriter, r *http.Request) {
	switch signal := unix.SignalNum(cmp.Or(r.URL.Query().Get("signal"), "SIGKILL")); {
	case signal == 0:
		p.engine.forbid(w, "an invalid signal: %s", r.URL)
	case !p.running():
		refuse(w, 409, "container %s is not running", p.id)
	case signal == syscall.SIGKILL:
		p.stop()
		w.WriteHeader(204)
	default:
		_ = p.cmd.Process.Signal(signal)
		w.WriteHeader(204)
	}
}
