package clientconfig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
)

// Save replaces the file in one step. Symbolic links, the mode and the owner stay.
func (c *Config) Save() error {
	// Clients rewrite their own files while they run, which Edit notices.
	if err := safefile.Edit(c.path, c.saved, c.text); err != nil {
		return fmt.Errorf("cannot write %s: %w", c.path, err)
	}
	c.saved = c.text
	return nil
}

// BackUp copies the file as it was read to dir, and returns the copy's path. Only
// its owner can read it: configs hold keys, and beside a project's config no
// ignore rule would cover it.
func (c *Config) BackUp(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	name := strings.TrimPrefix(strings.ReplaceAll(filepath.Base(c.path), "*", "_"), ".")
	file, err := os.CreateTemp(dir, time.Now().UTC().Format("20060102T150405Z")+"-*-"+name)
	if err != nil {
		return "", err
	}
	_, err = file.Write(c.saved)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// Tracked reports whether git tracks the file that Save writes.
// Without git, nothing is tracked.
func (c *Config) Tracked(ctx context.Context) bool {
	target, err := filepath.EvalSymlinks(c.path)
	if err != nil {
		return false
	}
	// A repository's settings can name a monitor program for git to run.
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "--literal-pathspecs",
		"ls-files", "--error-unmatch", "--", filepath.Base(target))
	git.Dir = filepath.Dir(target)
	return git.Run() == nil
}
