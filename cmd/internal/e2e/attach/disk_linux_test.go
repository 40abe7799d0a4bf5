package attach_test

import (
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// The config and the store share a small disk, in a mount namespace of the test's own.
func TestAFullDisk(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("disk/keep", "")
	box.Write("c.json", config)
	box.Setenv("MCP_ARCADE_HOME", box.Path("disk/state"))
	box.Setenv("ARCADE", testkit.Binary(t))
	script := box.Write("run.sh", `
		mount -t tmpfs -o size=256k none disk || exit 77
		cp c.json disk/ && cp c.json disk/other.json && "$ARCADE" attach --allow-live --config disk/c.json || exit
		cp disk/c.json attached.json
		cat /dev/zero >disk/filler
		"$ARCADE" attach --allow-live --config disk/other.json && exit 1
		"$ARCADE" detach --config disk/c.json && cp disk/c.json detached.json && cp disk/other.json . && ls -A disk >left`)
	result := box.Command("/bin/sh", "-c", "unshare -rm true || exit 77; unshare -rm sh "+script).Run()
	if result.Exit == 77 {
		t.Skip("cannot mount a small disk:", result.Stderr)
	}
	result.WantExit(0).WantStdout("files  detached").WantStderr("changed disk/c.json without a backup", "no space left")
	equal(t, "attached", testkit.Binary(t), launch(t, box, "attached.json", "db")[0])
	equal(t, "detached", config, box.Read("detached.json"))
	equal(t, "the config that could not be attached", config, box.Read("other.json"))
	equal(t, "files", []string{"c.json", "filler", "other.json", "state"}, strings.Fields(box.Read("left")))
}
