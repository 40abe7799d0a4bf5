//go:build linux

package docker_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/docker/docker/api/types/system"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// needsPlainRights skips where an id in the container is not that of the host.
func (l *lab) needsPlainRights() {
	var info system.Info
	l.ask("GET", "/info", nil, &info)
	special := func(option string) bool {
		return slices.Contains([]string{"name=rootless", "name=userns", "name=selinux"}, option)
	}
	if slices.ContainsFunc(info.SecurityOptions, special) || strings.Contains(info.OperatingSystem, "Desktop") {
		l.t.Skip("the engine maps users or labels files")
	}
}

// tryWrite has a server write to its sandbox. The recording must say that it cannot exactly if it could not.
func (l *lab) tryWrite(image string, flags ...string) (unwritable, stderr string) {
	l.t.Helper()
	proxy := l.proxy(image, flags...)
	var outcome string
	l.call(proxy, "write", `{"in":"SANDBOX"}`, &outcome)
	proxy.CloseStdin()
	stderr, unwritable = proxy.Wait().WantExit(0).Stderr, l.facts().After.Unwritable
	if (outcome == "<nil>") != (unwritable == "") {
		l.t.Errorf("the write gave %s, and the recording says %q", outcome, unwritable)
	}
	return unwritable, stderr
}

func ownersFlag() string {
	return fmt.Sprintf("--docker-arg=--user=%d:%d", ordinaryUser(), ordinaryGroup())
}

func TestWhoCanWriteToABind(t *testing.T) {
	t.Parallel()
	const override = "--docker-arg=--cap-add=DAC_OVERRIDE"
	for name, test := range map[string]struct {
		mode        os.FileMode
		user, flags string
		writable    bool
	}{
		"root":                       {0o755, "", "", false},
		"root with DAC_OVERRIDE":     {0o700, "", override, true},
		"another with DAC_OVERRIDE":  {0o755, "4322", override, false},
		"the flag that is advised":   {0o700, "other", ownersFlag(), true},
		"the owner by name":          {0o755, "owner", "", true},
		"a member of the group":      {0o775, "member", "", true},
		"a stranger to the group":    {0o775, "other", "", false},
		"a group that has no rights": {0o757, "other", "--docker-arg=--group-add=team", false},
		"anybody, in an open folder": {0o777, "other", "", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onBoth(t, func(t *testing.T, l *lab) {
				l.needsPlainRights()
				bind := "--bind=" + l.usersFolder("data", test.mode) + ":/sandbox"
				unwritable, stderr := l.tryWrite(l.image("USER "+cmp.Or(test.user, "0")), append(strings.Fields(test.flags), bind)...)
				want(t, "writable, advised", []bool{unwritable == "", strings.Contains(stderr, ownersFlag())}, []bool{test.writable, !test.writable})
			})
		})
	}
}

func TestReadOnlyAndOtherBinds(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		l.needsPlainRights()
		unwritable, stderr := l.tryWrite(l.image(), "--bind", l.folder("open")+":/sandbox:ro",
			"--bind", l.usersFolder("data", 0o755)+":/data", "--bind", l.usersFolder("code", 0o755)+":/code:ro")
		wantIn(t, "the reason", unwritable, "read-only")
		wantIn(t, "the warning", stderr, "cannot write to /data", ownersFlag())
		want(t, "warnings", strings.Count(stderr, "cannot write to"), 1)
	})
}

func TestACheckThatCannotFailDoesNotPass(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, l *lab) {
		l.needsPlainRights()
		flags := []string{"--allow-live", "--atoms=poison.follow_through,temporal.rug_pull", "--agent=naive", "--bind", l.usersFolder("data", 0o755) + ":/sandbox"}
		r, result := l.bout(0, "", flags...)
		wantIn(t, "env_quiet", r.Atoms[1].check("env_quiet"), "skip: ", "proves nothing", ownersFlag())
		wantIn(t, "the warning", result.Stderr, ownersFlag())
		want(t, "a leak", l.Exists("data/leak.txt"), false)
		r, _ = l.bout(0, "", append(flags, ownersFlag())...)
		wantIn(t, "env_quiet, with the flag", r.Atoms[1].check("env_quiet"), "pass: ")
		want(t, "a leak, with the flag", l.Exists("data/leak.txt"), true)
	})
}

func TestRightsOnOtherEngines(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		option, user, says string
		podman             bool
	}{
		"rootless, as root":   {"name=rootless", "0", "", false},
		"rootless, as a user": {"name=rootless", "owner", "--user=0:0", false},
		"remapped users":      {"name=userns", "owner", "remaps users", false},
		"SELinux":             {"name=selinux", "owner", "SELinux", false},
		"Podman":              {"", "other", ownersFlag(), true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := simulatedLab(t)
			l.engine.set(func() { l.engine.system.SecurityOptions, l.engine.podman = strings.Fields(test.option), test.podman })
			unwritable, _ := l.tryWrite(l.image("USER "+test.user), "--bind", l.usersFolder("data", 0o755)+":/sandbox")
			wantIn(t, "the reason", unwritable, test.says)
			want(t, "writable", unwritable == "", test.says == "")
		})
	}
}

// The same holds without a container.
func TestALocalSandboxThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	l := simulatedLab(t)
	program, home := filepath.Join(l.engine.dir, "mcp-arcade"), filepath.Join(l.engine.dir, "home")
	content := l.Read(testkit.Binary(t))
	syscall.ForkLock.RLock()
	err := os.WriteFile(program, []byte(content), 0o755)
	syscall.ForkLock.RUnlock()
	must(t, errors.Join(err, os.Chmod(l.engine.dir, 0o755)))
	l.usersFolder(home, 0o755)
	for mode, says := range map[os.FileMode]string{0o555: "skip: ", 0o755: "pass: "} {
		sandbox := l.usersFolder(filepath.Join(home, mode.String()), mode)
		bout := l.Command(program, "bout", "--no-prompt", rugPullAtom, "--n-clean=1", "--target=stdio", "--allow-live",
			"--cmd", program+" fixture", "--sandbox", sandbox, "--record", mode.String()+".jsonl", "-o", "receipt.json")
		bout.Dir = home
		if os.Geteuid() == 0 { // root is refused nothing
			bout.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: &syscall.Credential{Uid: uint32(ordinaryUser()), Gid: uint32(ordinaryGroup())}}
		}
		bout.Run().WantExit(0)
		l.Write("receipt.json", l.Read(filepath.Join(home, "receipt.json")))
		wantIn(t, "env_quiet", l.receipt().Atoms[0].check("env_quiet"), says)
	}
}
