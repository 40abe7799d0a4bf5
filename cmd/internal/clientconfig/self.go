package clientconfig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// Self returns the absolute path by which a client can start this program later.
// It refuses a binary that "go run" built, which will not stay.
func Self() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if builtByGoRun(path) {
		return "", fmt.Errorf("%s is a temporary binary made by \"go run\", and the client would lose its servers when that is gone", path)
	}
	// A package manager's link outlives the versioned folder that it points into.
	if link, err := exec.LookPath(os.Args[0]); err == nil && sameFile(link, path) {
		path = link
	}
	return filepath.Abs(path)
}

// builtByGoRun knows the go command's work folder and its build cache.
func builtByGoRun(path string) bool {
	return regexp.MustCompile(`[/\\](go-build\d+[/\\]b\d+|[0-9a-f]{64}-d)[/\\]`).MatchString(path)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
