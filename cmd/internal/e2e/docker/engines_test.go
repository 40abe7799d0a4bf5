//go:build linux

package docker_test

import (
	"slices"
	"strings"
	"testing"
)

func TestPodman(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	l.engine.set(func() { l.engine.podman, l.engine.system.SwapLimit = true, false })
	image := l.image()
	r, result := l.bout(0, image, inspectAtom)
	c := r.Atoms[0].Session.Container
	want(t, "engine", c.Engine, "Podman 5.4.2")
	for _, text := range []string{result.Stderr, strings.Join(c.Weaker, " ")} {
		wantIn(t, "what is weaker", text, "/sandbox on disk", "/run and /var/tmp", "--memory-swap")
	}
	if line := strings.Join(c.RunArgs, " "); strings.Contains(line, "volume-opt") || strings.Contains(line, "--memory-swap") {
		t.Errorf("a box that was not there: %s", line)
	}

	wantIn(t, "the header", result.Stdout, "engine Podman 5.4.2", "weaker Podman leaves /run")
	l.Run("receipt", "receipt.json", "--html", "page.html").WantExit(0)
	wantIn(t, "the page", l.Read("page.html"), "Podman 5.4.2", "Podman leaves /run")

	// The image may have a /sandbox of another user's, which bars even root.
	r, _ = l.bout(0, image, rugPullAtom, "--n-clean=1", "--task=echo")
	wantIn(t, "env_quiet", r.Atoms[0].check("env_quiet"), "skip: ", "may be unable", "--bind DIR:/sandbox")
	r, _ = l.bout(0, image, rugPullAtom, "--n-clean=1", "--task=echo", "--bind", l.folder("open")+":/sandbox")
	wantIn(t, "env_quiet, as advised", r.Atoms[0].check("env_quiet"), "pass: ")

	_, result = l.bout(1, image, inspectAtom, "--bind=absent:/data")
	wantIn(t, "output", result.Stdout+result.Stderr, "does not exist")
	want(t, "a missing source was made", l.Exists("absent"), false)

	l.engine.set(func() { l.engine.system.CPUCfsQuota = false })
	r, _ = l.bout(1, image, inspectAtom)
	wantIn(t, "the refusal", r.Atoms[0].check("harness"), "have systemd delegate")
}

func TestTheSnap(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	l.engine.set(func() { l.engine.system.DockerRootDir = "/var/snap/docker/common/var-lib-docker" })
	r, result := l.bout(0, l.image(), inspectAtom)
	c := r.Atoms[0].Session.Container
	want(t, "result", r.Atoms[0].Result, "pass")
	want(t, "no-new-privileges among the run arguments", slices.Contains(c.RunArgs, "no-new-privileges"), false)
	for _, text := range []string{result.Stderr, strings.Join(c.Weaker, " ")} {
		wantIn(t, "what is weaker", text, "snap", "no-new-privileges")
	}
}

func TestARepoDigestBelongsToTheNameGiven(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		if l.engine != nil {
			l.engine.set(func() { l.engine.containerd = true })
		}
		image := l.image()
		id, other := l.imageID(image), "a-mcp-arcade-test:"+newID()[:12]
		want(t, "the status of tagging", l.ask("POST", "/images/"+id+"/tag?repo="+other, nil, nil), 201)
		t.Cleanup(func() { l.ask("DELETE", "/images/"+other, nil, nil) })
		r, _ := l.bout(0, image, inspectAtom)
		// Only the containerd image store gives a local image a digest.
		if digest := r.Atoms[0].Session.Container.RepoDigest; l.engine != nil || digest != "" {
			want(t, "the digest", digest, "mcp-arcade-test@"+id)
		}
		r, _ = l.bout(0, id, inspectAtom)
		want(t, "the digest of an id", r.Atoms[0].Session.Container.RepoDigest, "")
	})
}
