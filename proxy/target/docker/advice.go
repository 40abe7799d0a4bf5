package docker

import (
	"slices"
	"strings"
	"sync"

	"github.com/docker/docker/api/types/mount"
)

const missingProgram = "name one that the image holds in the command, or with --docker-arg=--entrypoint=PROGRAM, or bring it in with --bind SRC:DST:ro"

// lastWords keeps the end of a server's stderr.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

func (w *lastWords) Write(p []byte) (int, error) {
	const keep = 8 << 10
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, p...)
	w.text = w.text[max(0, len(w.text)-keep):]
	return len(p), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(w.text)
}

func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// adviseOnEnd names the flags that may mend a server which failed with these last words. It never repeats them.
func (p *plan) adviseOnEnd(status int, stderr string) (advice []string) {
	add := func(applies bool, text string) {
		if applies {
			advice = append(advice, "the server may have ended "+text)
		}
	}
	readOnly := "on a read-only path; give it a writable folder there with --bind SRC:DST"
	if p.host.ReadonlyRootfs {
		readOnly += ", or a writable root with --docker-arg=--read-only=false"
	}
	if !p.movedHome {
		readOnly += "; if that path is in its home, add --env HOME=" + tmpPath
	}
	add(mentions(stderr, "read-only file system", "erofs"), readOnly)
	add(p.host.NetworkMode.IsNone() && mentions(stderr,
		"name resolution", "network is unreachable", "could not resolve", "no such host", "dns error", "name or service not known",
		"eai_again", "getaddrinfo", "enetunreach", "unknownhostexception", "dial udp", "bad address"),
		"for lack of a network; if you trust it with one, add --docker-arg=--network=bridge")
	add(status == 127 || mentions(stderr, "executable file not found", "command not found", ": not found",
		"no module named", "cannot find module", "can't open file") || mentions(stderr, "enoent", "no such file") && mentions(stderr, "spawn ", "exec "),
		"on a missing program; "+missingProgram)
	add(mentions(stderr, "no space left", "enospc") && p.host.Tmpfs != nil, "on a full "+tmpPath+"; give it a larger one with --bind DIR:"+tmpPath)
	bound := slices.ContainsFunc(p.host.Mounts, func(m mount.Mount) bool { return m.Type == mount.TypeBind })
	add(bound && mentions(stderr, "permission denied", "eacces"), "on a file that its user may not use; run it as the file's owner with --docker-arg=--user=UID:GID")
	return advice
}

// adviseOnStart is what to add to the engine's refusal to create or start a container, or "".
func adviseOnStart(err error) string {
	switch text := err.Error(); {
	case mentions(text, "controller `cpu`", "cpu.max"):
		return "; the engine cannot limit CPU time: for rootless Podman, have systemd delegate the cpu controller"
	case mentions(text, "executable file", "no command specified") || mentions(text, "exec: ") && mentions(text, "no such file"):
		return "; the program is missing: " + missingProgram
	}
	return ""
}
