package docker

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/google/go-cmp/cmp"
)

func configured(t *testing.T, args, binds []string) (request, []string) {
	t.Helper()
	box, err := NewBox(args, binds)
	if err != nil {
		t.Fatal(err)
	}
	return box.configure("arcade-0-x")
}

func TestEverySpellingOfAValue(t *testing.T) {
	for _, args := range [][]string{
		{"--memory=1g"}, {"--memory", "1g"}, {"--memory 1g"}, {"-m", "1g"}, {"-m1g"}, {"-m=1g"}, {"-m 1g"}, {"-m2g", "-m1g"},
	} {
		r, words := configured(t, args, nil)
		if r.host.Memory != 1<<30 || r.host.MemorySwap != 1<<30 {
			t.Errorf("%q: memory %d, with swap %d", args, r.host.Memory, r.host.MemorySwap)
		}
		if line := strings.Join(words, " "); strings.Count(line, "--memory ") != 1 || !strings.Contains(line, "--memory 1g") {
			t.Errorf("%q: run arguments %s", args, line)
		}
	}
}

func TestEveryFlagReachesTheAPI(t *testing.T) {
	args := strings.Fields(`--net=lab --add-host=db=[::1] --add-host db:10.0.0.2 --dns=10.0.0.1 -h box -m 512m --memory-swap=1g
		--shm-size=1m --cpus=0.29 --pids-limit=9 --ulimit=nofile=10:20 -u 7:8 --group-add=9 --cap-add=CHOWN
		--read-only=false --init --runtime=runsc -w /app --entrypoint= -l team=red`)
	got, words := configured(t, args, nil)
	want, _ := configured(t, nil, nil)
	want.host.NetworkMode, want.host.ExtraHosts, want.host.DNS = "lab", []string{"db:::1", "db:10.0.0.2"}, []string{"10.0.0.1"}
	want.host.Memory, want.host.MemorySwap, want.host.ShmSize = 512<<20, 1<<30, 1<<20
	want.host.NanoCPUs, want.host.PidsLimit = 290_000_000, new(int64(9))
	want.host.Ulimits = []*container.Ulimit{{Name: "nofile", Soft: 10, Hard: 20}}
	want.host.GroupAdd, want.host.CapAdd = []string{"9"}, []string{"CHOWN"}
	want.host.ReadonlyRootfs, want.host.Init, want.host.Runtime = false, new(true), "runsc"
	want.config.Hostname, want.config.User, want.config.WorkingDir = "box", "7:8", "/app"
	want.config.Entrypoint, want.config.Labels["team"] = []string{""}, "red"
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(request{})); diff != "" {
		t.Error(diff)
	}
	page, err := os.ReadFile("../../../docs/docker.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, flag := range runFlags() {
		if !slices.ContainsFunc(words, func(word string) bool { return word == flag.name || strings.HasPrefix(word, flag.name+"=") }) {
			t.Errorf("%s is missing from the run arguments", flag.name)
		}
		if !strings.Contains(string(page), "`"+flag.name+"`") {
			t.Errorf("%s is missing from the manual", flag.name)
		}
	}
}

func TestRefusals(t *testing.T) {
	for args, want := range map[string]string{
		"-v|/a:/b":                 "-v is refused: it is a mount",
		"-v/a:/b":                  "-v is refused: it is a mount",
		"-v=/a:/b":                 "-v is refused: it is a mount",
		"-v /a:/b":                 "-v is refused: it is a mount",
		"-itv|/a:/b":               "-v is refused: it is a mount",
		"--init|--volume=/a:/b":    "--volume is refused: it is a mount",
		"--mount type=bind,src=/a": "--mount is refused: it is a mount",
		"--volumes-from|other":     "--volumes-from is refused: it is a mount",
		"--volume-driver=nfs":      "--volume-driver is refused: it is a mount",
		"--tmpfs=/x":               "--tmpfs is refused: it is a mount",
		"--device=/dev/sda":        "--device is refused: it is a mount",
		"--use-api-socket":         "--use-api-socket is refused: it is a mount",
		"--user|-v/a:/b":           "--user needs a value",
		"--privileged":             "--privileged is refused: the supported flags are --network,",
		"--pid=host":               "--pid is refused",
		"--security-opt=x":         "--security-opt is refused",
		"--mem=1g":                 "--mem is refused",
		"--rm":                     "--rm is refused: mcp-arcade sets this itself",
		"-eTOKEN=hunter2":          "-e is refused: use mcp-arcade's own --env",
		"--env=TOKEN=hunter2":      "--env is refused",
		"alpine":                   `"alpine" is not a flag`,
		"":                         `"" is not a flag`,
		"--memory":                 "--memory needs a value",
		"--network=":               "--network has an empty value",
		"--memory=0":               "want a size above zero",
		"--memory-swap|-1":         "want a size above zero",
		"--cpus=NaN":               "want a number",
		"--pids-limit=-1":          "want a whole number above zero",
		"--init=maybe":             "want true or false",
		"-w|app":                   "want an absolute path",
		"--add-host=db":            "want NAME=ADDRESS",
		"-l|mcp-arcade.owner=1@x":  "does not start with",
	} {
		_, err := NewBox(strings.Split(args, "|"), nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

func TestBinds(t *testing.T) {
	here, _ := filepath.Abs("data")
	r, _ := configured(t, nil, []string{"data:/sandbox/", "/a:b:/tmp:ro", "/c:/d:rw"})
	want := []mount.Mount{
		{Type: "bind", Source: here, Target: "/sandbox"},
		{Type: "bind", Source: "/a:b", Target: "/tmp", ReadOnly: true},
		{Type: "bind", Source: "/c", Target: "/d"},
	}
	if diff := cmp.Diff(want, r.host.Mounts); diff != "" || r.host.Tmpfs != nil {
		t.Errorf("tmpfs %v, mounts:\n%s", r.host.Tmpfs, diff)
	}
	for _, binds := range []string{"/a", ":/b", "/a:b", "/a:/", "/a:/b:z", "/a:ro", "/a:/b|/c:/b/"} {
		if _, err := NewBox(nil, strings.Split(binds, "|")); err == nil {
			t.Errorf("--bind %q was accepted", binds)
		}
	}
}

func TestMountPointsAreNoChanges(t *testing.T) {
	var changes []container.FilesystemChange
	for _, name := range strings.Fields("/a /a/b /a/b/mount /a/own /c /c/mount /tmp /tmpfile") {
		changes = append(changes, container.FilesystemChange{Path: name})
	}
	want := []container.FilesystemChange{{Path: "/a"}, {Path: "/a/own"}, {Path: "/tmpfile"}}
	if diff := cmp.Diff(want, withoutMountPoints(changes, []string{"/a/b/mount", "/c/mount", "/tmp"})); diff != "" {
		t.Error(diff)
	}
}
