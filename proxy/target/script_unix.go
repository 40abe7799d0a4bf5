//go:build unix

package target

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// QuoteForScript makes a command that names a text file without a #! line run it with /bin/sh, as execvp and Node do.
func QuoteForScript(cmd *exec.Cmd) {
	path := cmd.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmd.Dir, path)
	}
	if cmd.Err == nil && isBareScript(path) {
		cmd.Path, cmd.Args = "/bin/sh", slices.Concat([]string{"/bin/sh", "--", cmd.Path}, cmd.Args[1:])
	}
}

func isBareScript(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 128)
	n, _ := file.Read(start)
	// Every binary format has a NUL among its first bytes.
	return !bytes.HasPrefix(start, []byte("#!")) && bytes.IndexByte(start[:n], 0) < 0
}
