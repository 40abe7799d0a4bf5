//go:build linux

package docker_test

import (
	"slices"
	"strings"
	"testing"
)

func TestAnOrdinaryServerHasAHomeAndCanUnpack(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		proxy := l.proxy(l.image("USER 1234"), "--", "cache=HOME")
		var outcome string
		l.call(proxy, "unpack", `{}`, &outcome)
		want(t, "running a program in /tmp", outcome, "<nil>")
		proxy.CloseStdin()
		proxy.Wait().WantExit(0)
	})
}

func TestAHomeThatIsInUseStays(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		file, bind string
		stays      bool
	}{
		"a stock image":          {".bashrc", "/home/me/project", false},
		"with the image's files": {"packages", "/data", true},
		"with a bind":            {"", "/root/.aws", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onBoth(t, func(t *testing.T, l *lab) {
				l.homeFile = test.file
				proxy := l.proxy(l.image(), "--bind", l.folder("data")+":"+test.bind+":ro")
				var self struct{ Env []string }
				l.call(proxy, "self", `{}`, &self)
				proxy.CloseStdin()
				proxy.Wait().WantExit(0)
				// The simulator puts a prefix before each path.
				atHome := func(pair string) bool { return strings.HasPrefix(pair, "HOME=") && strings.HasSuffix(pair, "/root") }
				want(t, "HOME is /root", slices.ContainsFunc(self.Env, atHome), test.stays)
				l.wantNothingLeft()
			})
		})
	}
}

func TestAdviceForAServerThatDies(t *testing.T) {
	t.Parallel()
	const noName = "socket.gaierror: [Errno -3] Temporary failure in name resolution"
	onBoth(t, func(t *testing.T, l *lab) {
		image := l.image()
		for _, test := range []struct {
			flags  []string
			advice string
		}{
			{[]string{"--", "cache=ROOT"}, writableRoot},
			{[]string{"--env=HOME=/root", "--", "cache=HOME"}, "--env HOME=/tmp"},
			{[]string{"--", "die=" + noName}, "--docker-arg=--network=bridge"},
			{[]string{"--", "die=sh: 1: npx: not found"}, "--docker-arg=--entrypoint="},
			{[]string{"--docker-arg=--entrypoint=nope"}, "--docker-arg=--entrypoint="},
			{[]string{"--bind", l.folder("data") + ":/data:ro", "--", "die=EACCES: permission denied"}, "--docker-arg=--user="},
			{[]string{"--", "die=403 permission denied"}, ""},
			{[]string{"--", "warn=" + noName}, ""},
			{[]string{"--", "die=no token"}, ""},
			{[]string{"--docker-arg=--network=bridge", "--", "die=" + noName}, ""},
		} {
			result := l.Arcade(append([]string{"proxy", "--allow-live", "--image", image}, test.flags...)...).Run().WantStderr(test.advice)
			if test.advice == "" && strings.Contains(result.Stderr, "--docker-arg") {
				t.Errorf("advice that mends nothing: %v", result)
			}
		}
		l.Run(boutArgs(image, inspectAtom, "--cmd=cache=ROOT")...).WantStderr(writableRoot)
		l.wantNothingLeft()
	})
}

func TestADockerRunCommandIsPointedToImage(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	for command, pointed := range map[string]bool{
		"./docker run -i --rm x": true, "./podman container run -i x": true, "./docker exec -i x y": false, "./uv run x": false,
	} {
		stderr := l.Run("bout", "--no-prompt", inspectAtom, "--target=stdio", "--allow-live", "--cmd", command).Stderr
		want(t, command, strings.Contains(stderr, "--image"), pointed)
	}
}
