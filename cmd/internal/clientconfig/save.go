package clientconfig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// Save replaces the file in one step and returns the path of a copy of its old
// bytes. Symbolic links, the mode and the owner stay.
//
// The copy goes to backupDir, readable by its owner alone: configs hold keys,
// and beside a project's config no ignore rule would cover it.
func (c *Config) Save(backupDir string) (backup string, err error) {
	target, err := filepath.EvalSymlinks(c.path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(target)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("cannot write %s: it is not a regular file", c.path)
	}
	temp, err := writeNew(filepath.Dir(target), ".mcp-arcade-*.tmp", c.text, info)
	if err != nil {
		return "", fmt.Errorf("cannot write beside %s: %w", target, err)
	}
	defer func() { _ = os.Remove(temp) }() // gone already when all went well

	if backup, err = c.backUp(backupDir); err != nil {
		return "", fmt.Errorf("not changing %s without a backup: %w", c.path, err)
	}
	// Clients rewrite their own files while they run, so look again at the last moment.
	if now, err := os.ReadFile(target); err != nil || !bytes.Equal(now, c.saved) {
		return "", errors.Join(fmt.Errorf("%s changed while it was being edited: run the command again", c.path), err)
	}
	if err := robustio.Rename(temp, target); err != nil {
		return "", err
	}
	c.saved = c.text
	return backup, nil
}

func (c *Config) backUp(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	name := strings.TrimPrefix(strings.ReplaceAll(filepath.Base(c.path), "*", "_"), ".")
	return writeNew(dir, time.Now().UTC().Format("20060102T150405Z")+"-*-"+name, c.saved, nil)
}

// writeNew puts data on disk under a fresh name, with the mode and owner of like, or else 0600.
func writeNew(dir, pattern string, data []byte, like fs.FileInfo) (string, error) {
	f, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	if err == nil && like != nil {
		err = errors.Join(copyOwner(f, like), f.Chmod(like.Mode()))
	}
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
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
