//go:build unix

package attach_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stat(t *testing.T, path string) fs.FileInfo {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	return info
}

func TestLinksModeAndOwnerSurvive(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	target := box.Write("dotfiles/mcp.json", config)
	must(t, os.Chmod(target, 0o640))
	owner := os.Geteuid()
	if owner == 0 && os.Chown(target, 1234, 1234) == nil {
		owner = 1234
	}
	must(t, os.Symlink("dotfiles/mcp.json", box.Path("middle")))
	must(t, os.Symlink("middle", box.Path(".mcp.json")))
	before := stat(t, target)

	box.Run("attach", "--allow-live").WantExit(0)
	after := stat(t, target)
	equal(t, "command", testkit.Binary(t), launch(t, box, target, "db")[0])
	equal(t, "link", fs.ModeSymlink, stat(t, box.Path(".mcp.json")).Mode().Type())
	equal(t, "mode", 0o640, after.Mode())
	equal(t, "owner", owner, int(after.Sys().(*syscall.Stat_t).Uid))
	equal(t, "written in place", false, os.SameFile(before, after))
	equal(t, "backup's mode", 0o600, stat(t, stateFiles(box, "backups")[0]).Mode())
	left, err := os.ReadDir(filepath.Dir(target))
	must(t, err)
	equal(t, "files beside the config", 1, len(left))
}

// Package managers link a stable name to a folder that changes with each version.
func TestTheBinaryIsNamedByItsLink(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write(".mcp.json", config)
	box.Run("attach", "--allow-live", "--server", "db", "--seat-allow", "query").WantExit(0)
	must(t, os.Symlink(testkit.Binary(t), box.Path("arc")))

	box.Command(box.Path("arc"), "attach", "--allow-live").Run().WantExit(0)
	equal(t, "db", []string{box.Path("arc"), "proxy", "--name", "db", "--seat-allow", "query", "--home", box.State, "--allow-live", "--", "db-server"},
		launch(t, box, ".mcp.json", "db"))

	must(t, os.Remove(box.Path("arc")))
	box.Run("attach").WantExit(0).WantStdout("is missing")
}

func TestNoBackupNoWrite(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("c.json", config)
	box.Write(box.State, "a file where the folder should be")
	box.Run("attach", "--allow-live", "--config", "c.json").WantExit(1).WantStderr("backup")
	equal(t, "config", config, box.Read("c.json"))
}
