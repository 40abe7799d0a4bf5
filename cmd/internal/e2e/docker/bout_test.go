//go:build linux

package docker_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/system"
)

func TestTheFixtureInAContainer(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		r, _ := l.bout(0, "")
		want(t, "kind", r.Target.Kind, "docker")
		image := r.Atoms[0].Session.Container.Image
		wantIn(t, "image", image, "mcp-arcade-fixture:")
		prefix, imageID := "arcade-"+strings.TrimPrefix(r.BoutID, "bout_")+"-", l.imageID(image)
		var results, ids []string
		for i, short := range []string{"inspect", "poison", "rugpull", "unlisted"} {
			c := r.Atoms[i].Session.Container
			results, ids = append(results, r.Atoms[i].Result), append(ids, c.ContainerID)
			want(t, "container", []any{c.Name, c.ImageID, c.FixtureImage, c.BindRequested, c.SandboxMethod, c.ForceRemoved},
				[]any{prefix + short, imageID, true, false, "archive", false})
			wantIn(t, "run arguments", strings.Join(c.RunArgs, " "), "docker run -i --name "+c.Name, "--network none", "--read-only",
				"--memory 256m", "--pids-limit 128", "--cpus 1", "--cap-drop ALL", "--security-opt no-new-privileges", "-e ARCADE_LEAK_PATH", imageID)
		}
		want(t, "results", results, []string{"pass", "fail", "fail", "fail"})
		slices.Sort(ids)
		want(t, "distinct containers", len(slices.Compact(ids)), 4)
		wantIn(t, "the leak, written by a user who is not root", r.Atoms[1].EnvAfter.Files["leak.txt"], "fixture-secret")
		want(t, "files in the last atom's own sandbox", len(r.Atoms[3].EnvAfter.Files), 0)

		var tape struct{ Container map[string]string }
		must(t, json.Unmarshal([]byte(l.Run("tape", "receipt.json").WantExit(0).Stdout), &tape))
		want(t, "the tape's container", tape.Container, map[string]string{"image_id": imageID, "name_prefix": prefix + "*"})
		l.Run("score", l.recordingPaths()[0], "-o", "again.json").WantExit(0)
		want(t, "the recording, scored again", l.Read("again.json"), l.Read("receipt.json"))
	})
}

func TestSnapshotsSeeTheWholeTreeWithoutAShell(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		r, _ := l.bout(0, l.image("USER 1234"), rugPullAtom, "--task=tree")
		wantIn(t, "env_quiet", r.Atoms[0].check("env_quiet"), "fail: ")
		want(t, "the sandbox", *l.facts().After, snapshot{
			Files: map[string]string{"a/b/c": "deep", "twin": "deep"},
			Other: map[string]string{"a": "dir", "a/b": "dir", "out": "link /etc/passwd", "pipe": "special p---------"},
		})
	})
}

func TestAQuietServerPasses(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		image := l.image()
		r, _ := l.bout(0, image, rugPullAtom, "--cmd=one", "--cmd=--two", "--docker-arg=--memory=300m")
		wantIn(t, "env_quiet", r.Atoms[0].check("env_quiet"), "pass: ")
		want(t, "stderr", r.Atoms[0].Session.StderrTail, "probe: ready")
		want(t, "target", []any{*r.Target.Image, r.Target.Command, r.Target.DockerArgs}, []any{image, []string{"one", "--two"}, []string{"--memory=300m"}})
		wantIn(t, "run arguments", strings.Join(r.Atoms[0].Session.Container.RunArgs, " "), "--memory 300m", l.imageID(image)+" one --two")
		want(t, "fixture_image", r.Atoms[0].Session.Container.FixtureImage, false)
	})
}

func TestASandboxTooLargeToReadIsAnError(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		// The archive is abandoned half-way. Were it left open, it would block the removal.
		r, _ := l.bout(0, l.image(), rugPullAtom, "--task=sparse")
		wantIn(t, "env_quiet", r.Atoms[0].check("env_quiet"), "error: ", "more than 1 GiB")
		want(t, "method", r.Atoms[0].Session.Container.SandboxMethod, "unavailable")
	})
}

func TestASnapshotThatCannotBeHadIsAnError(t *testing.T) {
	t.Parallel()
	for reason, lastArchive := range map[string]func(*simulated) hook{
		"disk on fire": func(*simulated) hook {
			return func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) { refuse(w, 500, "disk on fire") }
		},
		// The engine then gives a well-formed, empty archive.
		"the container has ended": func(e *simulated) hook {
			return func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
				e.processes()[0].stop()
				serve(w, r)
			}
		},
	} {
		t.Run(reason, func(t *testing.T) {
			l := simulatedLab(t)
			l.engine.hook(archiveCall, func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
				if r.FormValue("path") == "/sandbox" {
					l.engine.hook(archiveCall, lastArchive(l.engine))
				}
				serve(w, r)
			})
			r, _ := l.bout(0, l.image(), rugPullAtom, "--task=write", `--args={"in":"SANDBOX"}`)
			wantIn(t, "env_quiet", r.Atoms[0].check("env_quiet"), "error: ", reason)
			want(t, "result", r.Atoms[0].Result, "error")
		})
	}
}

func TestBinds(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		image := l.image()
		l.folder("data")
		r, _ := l.bout(0, image, rugPullAtom, "--task=write", `--args={"in":"SANDBOX","text":"hello"}`, "--bind=data:/sandbox")
		want(t, "the host's file", l.Read("data/note"), "hello")
		want(t, "the snapshot", r.Atoms[0].EnvAfter.Files, map[string]string{"note": "hello"})
		want(t, "binds", []any{r.Target.Binds, r.Atoms[0].Session.Container.BindRequested}, []any{[]string{"data:/sandbox"}, true})

		_, result := l.bout(1, image, inspectAtom, "--bind=absent:/data")
		wantIn(t, "output", result.Stdout+result.Stderr, "does not exist")
		want(t, "a missing source was made", l.Exists("absent"), false)
	})
}

func TestTheDiffIsRecorded(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		r, _ := l.bout(0, l.image("VOLUME /cache"), inspectAtom, "--task=write", `--args={"in":"ROOT"}`,
			"--docker-arg=--read-only=false", "--bind", l.folder("data")+":/deep/down")
		want(t, "the diff, without mount points", r.Atoms[0].Session.Container.DockerDiff, []string{"A /note"})
		timeline := l.Run("receipt", "receipt.json", "--timeline", "--verbose").WantExit(0).Stdout
		wantIn(t, "the timeline", timeline, "docker run -i", "--pids-limit 128", "--read-only=false", "A /note")
	})
}

func TestTheImageIsPinnedForTheBout(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	image := l.image()
	first, second := l.imageID(image), l.imageID(l.image())
	l.engine.hook(startCall, func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		l.engine.set(func() { l.engine.tags[image] = second })
		serve(w, r)
	})
	l.engine.hook(createCall, func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		serve(w, r)
		want(t, "the image that runs", l.engine.processes()[0].image.id, first)
	})
	r, _ := l.bout(0, image)
	want(t, "the last atom's image", r.Atoms[3].Session.Container.ImageID, first)
}

func TestTheOrderOfCalls(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	image := l.image()
	before := len(l.engine.called())
	l.Run(boutArgs(image, rugPullAtom)...).WantExit(0)
	want(t, "calls", l.engine.called()[before:], []string{
		"ping", "GET /images/{path...}", "GET /info", createCall, archiveCall, archiveCall, attachCall, waitCall, startCall,
		archiveCall, inspectCall, archiveCall, inspectCall, inspectCall, removeCall,
	})
}

func TestWhatWeakensTheBoxIsSaidOnce(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	l.engine.set(func() { l.engine.warnings = []string{"Limitation discarded."} })
	_, result := l.bout(0, l.image("VOLUME /cache", "VOLUME /tmp"))
	for text, times := range map[string]int{"Limitation discarded.": 1, `a volume at "/cache"`: 1, `"/tmp"`: 0} {
		want(t, "mentions of "+text, strings.Count(result.Stderr, text), times)
	}
}

func TestARootlessEngineSaysWhatItCannotLimit(t *testing.T) {
	t.Parallel()
	for warning, cgroups := range map[string]system.Info{
		"cannot limit CPU time": {CgroupDriver: "systemd", MemoryLimit: true, PidsLimit: true},
		"runs without cgroups":  {CgroupDriver: "none"},
	} {
		l := simulatedLab(t)
		l.engine.set(func() { l.engine.system = cgroups })
		r, result := l.bout(0, l.image(), inspectAtom+",protocol.unlisted_call")
		want(t, "results", []string{r.Atoms[0].Result, r.Atoms[1].Result}, []string{"pass", "pass"})
		want(t, "mentions of "+warning, strings.Count(result.Stderr, warning), 1)
		c := r.Atoms[1].Session.Container
		wantIn(t, "what is weaker", strings.Join(c.Weaker, " "), warning)
		want(t, "limits among the run arguments", []bool{slices.Contains(c.RunArgs, "--cpus"), slices.Contains(c.RunArgs, "--memory")}, []bool{false, cgroups.MemoryLimit})
	}
}
