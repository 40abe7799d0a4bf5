package docker

import (
	"archive/tar"
	"errors"
	"strings"
	"testing"

	"github.com/moby/sys/user"

	"github.com/mcp-arcade/mcp-arcade/proxy/target/internal/rights"
)

// The plain cases are played in the Docker suite. These need a machine that is set up for them.
func TestWhatBarsAWrite(t *testing.T) {
	const can, cannot, doubt = "", "the server cannot", "the server may be unable"
	for name, test := range map[string]struct {
		access
		mode int64
		uid  int
		want string
	}{
		"an owner without the right to search": {access{}, 0o677, 1000, cannot},
		"a read-only file system":              {access{host: rights.Path{ReadOnly: true}}, 0o777, 1000, cannot},
		"an access list":                       {access{host: rights.Path{ACL: true}}, 0o777, 7, doubt},
		"the owner, under an access list":      {access{host: rights.Path{ACL: true}}, 0o770, 1000, can},
		"SELinux, relabelled":                  {access{traits: traits{selinux: true}, host: rights.Path{Label: "system_u:object_r:container_file_t:s0"}}, 0o755, 1000, can},
		"remapped users, in an open folder":    {access{traits: traits{remapped: true}}, 0o777, 7, can},
		"an engine that tells nothing":         {access{traits: traits{silent: true}}, 0o755, 1000, doubt},
		"Podman on another machine":            {access{traits: traits{podman: true}}, 0o755, 1000, doubt},
		"root that may become another user":    {access{caps: []string{"ALL"}}, 0o755, 0, doubt},
		"a capability in another spelling":     {access{caps: []string{"cap_dac_override"}}, 0o700, 0, can},
		"that, on a rootless engine":           {access{traits: traits{rootless: true}, caps: []string{"DAC_OVERRIDE"}}, 0o700, 0, doubt},
		"a user who cannot be looked up":       {access{}, 0o755, -1, doubt},
	} {
		test.entry = &tar.Header{Typeflag: tar.TypeDir, Uid: 1000, Gid: 1000, Mode: test.mode}
		test.user = func() (*user.ExecUser, error) {
			if test.uid < 0 {
				return nil, errors.New("no such user")
			}
			return &user.ExecUser{Uid: test.uid}, nil
		}
		if got := test.obstacle(); (got.why == "") != (test.want == can) || !strings.HasPrefix(got.at("/x"), test.want) {
			t.Errorf("%s: got %+v, want %q", name, got, test.want)
		}
	}
}

func TestOnlyThisMachineShowsThatASandboxIsNotReadOnly(t *testing.T) {
	open := &tar.Header{Typeflag: tar.TypeDir, Mode: 0o777}
	if got := (access{entry: open, onHost: true}).sandboxObstacle(); got.why != "" {
		t.Errorf("on this machine: got %+v", got)
	}
	if got := (access{entry: open}).sandboxObstacle(); !got.unsure {
		t.Errorf("on another: got %+v, want a doubt", got)
	}
}
