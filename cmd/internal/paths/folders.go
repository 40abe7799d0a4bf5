package paths

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Home is the folder that holds the store, and the approvals, backups and cache beside it.
func Home() (string, error) {
	store, err := recorder.StoreDir()
	if err != nil {
		return "", err
	}
	return filepath.Dir(store), nil
}

// ForRecordings returns the folder that --record names, which stays, or else a temporary one.
func ForRecordings(named string) (folder string, remove func(), err error) {
	if named != "" {
		return named, func() {}, nil
	}
	folder, err = os.MkdirTemp("", "mcp-arcade-recordings-")
	if err != nil {
		return "", nil, fmt.Errorf("there is no place for the recordings: %w; give --record a folder", err)
	}
	return folder, func() { _ = os.RemoveAll(folder) }, nil
}
