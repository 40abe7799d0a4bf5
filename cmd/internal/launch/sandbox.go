package launch

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// PrepareSandbox returns the sandbox's absolute path, or "". A recording inside
// it would grow between the snapshots, and be blamed on the server.
func PrepareSandbox(dir, record string) (string, error) {
	if dir == "" {
		return "", nil
	}
	if record == "" {
		record, _ = recorder.StoreDir() // the recorder reports a store that it cannot find
	}
	dir = paths.Resolve(dir)
	if inside, err := filepath.Rel(dir, paths.Resolve(record)); record != "" && err == nil && filepath.IsLocal(inside) {
		return "", fmt.Errorf("the recording would be inside the sandbox %s, and count as a change; give --record a file outside it", dir)
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", fmt.Errorf("cannot use the sandbox: %w; give --sandbox a folder", err)
	}
	return dir, nil
}
