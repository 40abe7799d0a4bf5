//go:build unix

package launched

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sys/unix"
)

const scriptName = "server"

// socketParent is the folder for temporary files, unless a socket there would
// pass the 104 bytes that macOS allows its path, or depend on the client's directory.
func socketParent() string {
	if dir := os.TempDir(); len(dir) < 80 && filepath.IsAbs(dir) {
		return dir
	}
	return "/tmp"
}

func writeScript(path string, argv []string) error {
	if err := os.WriteFile(path, []byte("#!/bin/sh\nexec "+shellquote.Join(argv...)+"\n"), 0o700); err != nil {
		return err
	}
	if err := unix.Access(path, unix.X_OK); err != nil {
		return fmt.Errorf("no program can run from %s: %w", filepath.Dir(path), err)
	}
	return nil
}
