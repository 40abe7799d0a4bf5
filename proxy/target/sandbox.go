package target

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/proxy/target/internal/rights"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// snapshotFor also tells whether the server that program starts could write to dir.
func snapshotFor(program, dir string) *recorder.Snapshot {
	snapshot := recorder.TakeSnapshot(dir)
	info, err := os.Stat(dir)
	if err != nil {
		return snapshot
	}
	const everybody = 0o333
	switch name := strings.TrimSuffix(filepath.Base(program), ".exe"); name {
	case "sudo", "doas", "su", "runuser", "setpriv", "gosu", "su-exec", "pkexec", "docker", "podman", "nerdctl":
		if info.Mode()&everybody != everybody {
			snapshot.Unwritable = fmt.Sprintf("%s runs the server as a user who may be unable to write there", name)
			return snapshot
		}
	}
	if err := rights.Write(dir); err != nil {
		snapshot.Unwritable = fmt.Sprintf("the server's user cannot write there (%v)", err)
	}
	return snapshot
}
