//go:build linux

package docker_test

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestNoEngine(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: box.Path("stale")})
	must(t, err)
	stale.SetUnlinkOnClose(false)
	must(t, stale.Close())
	for _, socket := range []string{box.Path("absent"), box.Path("stale")} {
		box.Setenv("DOCKER_HOST", "unix://"+socket)
		for _, args := range [][]string{
			boutArgs(""), {"proxy", "--allow-live", "--image=x"}, {"docker", "leftovers"}, {"docker", "build-fixture"}, {"docker", "rm-fixture"},
		} {
			result := box.Run(args...).WantExit(1).WantStderr("no Docker engine answers at unix://"+socket, "DOCKER_HOST", "start Docker")
			want(t, "stdout", result.Stdout, "")
		}
	}
	l := &lab{Box: box, t: t}
	l.Unsetenv("DOCKER_HOST")
	l.Setenv("DOCKER_CONTEXT", "absent")
	l.writeContext("absent", "unix://"+box.Path("absent"))
	// Clients hide a server's stderr, and show the error of a request.
	box.Arcade("proxy", "--allow-live", "--image=x").Input(callFrame("echo", `{}`)+"\n").Run().WantExit(1).WantStdout("no Docker engine answers", "a client may have cleared DOCKER_HOST")
}

func TestNoPermission(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	must(t, os.Chmod(l.engine.socket, 0))
	command := l.Arcade("docker", "leftovers")
	if os.Geteuid() == 0 { // root is refused nothing, so an ordinary user runs a copy
		program := filepath.Join(l.engine.dir, "mcp-arcade")
		content := l.Read(testkit.Binary(t)) // a build forks, so it comes before the lock
		syscall.ForkLock.RLock()
		err := os.WriteFile(program, []byte(content), 0o755)
		syscall.ForkLock.RUnlock()
		must(t, err)
		must(t, os.Chmod(l.engine.dir, 0o755))
		command = l.Command(program, "docker", "leftovers")
		command.Dir = l.engine.dir
		command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	command.Run().WantExit(1).WantStderr("no permission to use the Docker engine at unix://"+l.engine.socket, "group")
}

func TestNoSuchImage(t *testing.T) {
	t.Parallel()
	onBoth(t, func(_ *testing.T, l *lab) {
		const image = "mcp-arcade-test:absent"
		for _, args := range [][]string{boutArgs(image), {"proxy", "--allow-live", "--image", image}} {
			l.Run(args...).WantExit(1).WantStderr(`has no image "`+image+`"`, "never pulls")
		}
	})
}

func (l *lab) writeContext(name, host string) (certDir string) {
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	l.Write(filepath.Join(l.Home, ".docker/contexts/meta", id, "meta.json"),
		fmt.Sprintf(`{"Name":%q,"Metadata":{},"Endpoints":{"docker":{"Host":%q,"SkipTLSVerify":false}}}`, name, host))
	return filepath.Join(l.Home, ".docker/contexts/tls", id, "docker")
}

func TestContexts(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	current, named := simulate(t), simulate(t)
	l.writeContext("current", "unix://"+current.socket)
	l.writeContext("named", "unix://"+named.socket)
	l.Write(filepath.Join(l.Home, ".docker/config.json"), `{"auths":{},"currentContext":"current"}`)
	reached := func() []bool {
		l.Run("docker", "leftovers").WantExit(0)
		return []bool{len(l.engine.called()) > 0, len(named.called()) > 0, len(current.called()) > 0}
	}
	l.Setenv("DOCKER_CONTEXT", "named")
	want(t, "DOCKER_HOST first", reached(), []bool{true, false, false})
	l.Unsetenv("DOCKER_HOST")
	want(t, "DOCKER_CONTEXT next", reached(), []bool{true, true, false})
	l.Unsetenv("DOCKER_CONTEXT")
	want(t, "then the current context", reached(), []bool{true, true, true})
	l.Setenv("DOCKER_CONTEXT", "absent")
	l.Run("docker", "leftovers").WantExit(1).WantStderr(`no Docker context named "absent"`)
}

func TestAContextWithTLS(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	image := l.image()
	server := httptest.NewUnstartedServer(l.engine)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	certDir := l.writeContext("far", "tcp://"+server.Listener.Addr().String())
	l.Setenv("DOCKER_CONTEXT", "far")
	l.Unsetenv("DOCKER_HOST")
	must(t, os.MkdirAll(certDir, 0o700))
	l.Run("docker", "leftovers").WantExit(1).WantStderr("cannot talk to the Docker engine", "certificate")
	l.Write(filepath.Join(certDir, "ca.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	l.Arcade("proxy", "--allow-live", "--image", image, "--", "farewell").Run().WantExit(7).WantStdout("goodbye")
}

func TestAPIVersions(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	image := l.image()
	for _, version := range []string{"1.41", "1.60"} {
		l.engine.set(func() { l.engine.version = version })
		l.bout(0, image, inspectAtom)
	}
	l.engine.set(func() { l.engine.version = "1.40" })
	l.Run("docker", "leftovers").WantExit(1).WantStderr("speaks API 1.40", "Docker 20.10")
	l.engine.set(func() { l.engine.version = "1.44" })
	l.Setenv("DOCKER_API_VERSION", "1.45")
	l.Run("docker", "leftovers").WantExit(1).WantStderr("client version 1.45 is too new")
	l.engine.set(func() { l.engine.osType = "windows" })
	l.Run("docker", "leftovers").WantExit(1).WantStderr("Linux containers")
}

func TestRefusalsComeBeforeTheEngine(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	for line, refusal := range map[string]struct {
		status int
		text   string
	}{
		"bout --target=docker --image=x":                                   {1, "--allow-live"},
		"bout --target=docker --bind=/a:/b":                                {1, "--allow-live"},
		"bout --target=docker --docker-arg=--init":                         {1, "--allow-live"},
		"bout --target=docker --allow-live --cmd=sh":                       {1, "--image"},
		"proxy --image=x":                                                  {1, "--allow-live"},
		"bout --target=docker --allow-live --docker-arg -v/a:/b":           {1, "-v is refused"},
		"proxy --allow-live --image=x --docker-arg=--volumes-from=other":   {1, "--volumes-from is refused"},
		"proxy --allow-live --image=x --docker-arg=--privileged":           {1, "--privileged is refused"},
		"proxy --allow-live --image=x --bind=/a":                           {1, "SRC:DST"},
		"bout --target=docker --cwd=.":                                     {2, "--workdir"},
		"proxy --allow-live --image= -- true":                              {2, "--image"},
		"proxy --allow-live --bind=/a:/b -- true":                          {2, "--image"},
		"bout --target=stdio --allow-live --cmd=true --image=x":            {2, "--target docker"},
		"bout --target=fixture --allow-live --docker-arg=--network=bridge": {2, "--target docker"},
		"proxy --allow-live --env=A=b -- true":                             {2, "--image"},
		"bout --target=docker --image=":                                    {2, "--image"},
		"docker":                                                           {2, "leftovers"},
		"docker prune":                                                     {2, "prune"},
	} {
		if result := l.Run(strings.Fields(line)...).WantStderr(refusal.text); result.Exit != refusal.status {
			t.Errorf("want status %d: %v", refusal.status, result)
		}
	}
	want(t, "calls", len(l.engine.called()), 0)
}

func TestNoOtherCommandContactsAnEngine(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	l.bout(0, "", inspectAtom)
	before := l.engine.called()
	for _, args := range [][]string{
		{"--version"}, {"atoms"}, {"fixture"}, {"bout", "--no-prompt", inspectAtom}, {"docker", "--help"},
		{"score", "receipt.json"}, {"receipt", "receipt.json"}, {"tape", "receipt.json"},
		{"proxy", "--allow-live", "--", testkit.Binary(t), "fixture"},
	} {
		l.Run(args...).WantExit(0)
	}
	if after := l.engine.called(); !slices.Equal(after, before) {
		t.Errorf("the engine got %q", after[len(before):])
	}
}
