package proxy

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// launchTime is how long the search for the seat waits, so that it takes nothing from the launch.
const launchTime = 100 * time.Millisecond

// Orphaned returns a channel that closes once the process at the other end of
// input has ended. That is the ancestor that writes to it, or else its oldest writer, and not a launcher.
func Orphaned(input *os.File) <-chan struct{} {
	info, err := input.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return nil
	}
	orphaned := make(chan struct{})
	go func() {
		ancestors := ancestors() // now, while the launchers are there
		time.Sleep(launchTime)
		if seat := findSeat(ancestors, input, info); seat > 0 && awaitExit(seat) {
			close(orphaned)
		}
	}()
	return orphaned
}

type process struct {
	pid, parent int
	start       int64 // in ticks since the machine's
}

func readProcess(pid int) (p process, ok bool) {
	// The line is "PID (NAME) STATE PARENT ...", and NAME may hold anything.
	const parentField, startField = 1, 19
	stat, _ := os.ReadFile(procPath(pid, "stat"))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startField {
		return p, false
	}
	p.pid = pid
	p.parent, _ = strconv.Atoi(string(fields[parentField]))
	p.start, _ = strconv.ParseInt(string(fields[startField]), 10, 64)
	return p, true
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// ancestors returns this process's, nearest first.
func ancestors() (found []process) {
	for p, ok := readProcess(os.Getppid()); ok && p.pid > 1 && !slices.Contains(found, p); p, ok = readProcess(p.parent) {
		found = append(found, p)
	}
	return found
}

// findSeat returns 0 if it cannot tell.
func findSeat(ancestors []process, input *os.File, info fs.FileInfo) int {
	if len(ancestors) == 0 {
		return 0
	}
	if info.Mode()&fs.ModeSocket != 0 {
		if maker := socketMaker(input); slices.ContainsFunc(ancestors, func(p process) bool { return p.pid == maker }) {
			return maker
		}
		return 0
	}
	// The farthest, since a launcher may have inherited the writing end too.
	hidden := 0
	for _, p := range slices.Backward(ancestors) {
		writes, err := writesTo(p.pid, info)
		if writes {
			return p.pid
		}
		if errors.Is(err, fs.ErrPermission) {
			hidden = p.pid // some clients hide their files; no launcher does
		}
	}
	// A launcher that has ended cuts the line, and one that keeps no end of the pipe has given it to the client.
	parent, writer := ancestors[0], oldestWriter(info)
	if hidden != 0 && writer.start >= parent.start {
		return hidden // the writer may only have the pipe from it
	}
	return cmp.Or(writer.pid, parent.pid)
}

// oldestWriter has a pid of 0 if there is none.
func oldestWriter(pipe fs.FileInfo) process {
	oldest := process{start: math.MaxInt64}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if p, ok := readProcess(pid); ok && p.start < oldest.start {
			if writes, _ := writesTo(pid, pipe); writes {
				oldest = p
			}
		}
	}
	return oldest
}

func socketMaker(socket *os.File) (pid int) {
	if conn, err := socket.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
				pid = int(peer.Pid)
			}
		})
	}
	return pid
}

// writesTo reports whether a process has the pipe open for writing.
func writesTo(pid int, pipe fs.FileInfo) (bool, error) {
	entries, err := os.ReadDir(procPath(pid, "fd"))
	for _, entry := range entries {
		path := procPath(pid, "fd/"+entry.Name())
		// A link's own mode tells how its file was opened.
		if link, err := os.Lstat(path); err != nil || link.Mode()&0o200 == 0 {
			continue
		}
		if file, err := os.Stat(path); err == nil && os.SameFile(file, pipe) {
			return true, nil
		}
	}
	return false, err
}

// awaitExit reports false if the process cannot be watched.
func awaitExit(pid int) bool {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return errors.Is(err, unix.ESRCH)
	}
	defer func() { _ = unix.Close(fd) }()
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, -1); !errors.Is(err, unix.EINTR) {
			return err == nil
		}
	}
}
