package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// findInput returns the path of the file that an argument names.
func findInput(name string) (string, error) {
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return "", usagef("%s does not exist; give a recording or a receipt", name)
	}
	return name, nil
}

// openInput opens the recording or receipt that an argument names, and returns its path too.
func (a *app) openInput(name string) (*wire.Log, string, error) {
	path, err := findInput(name)
	if err != nil {
		return nil, "", err
	}
	log, err := wire.Open(path, nil)
	return log, path, err
}

// readBaseline returns the menu in the earlier session that --against names.
func (a *app) readBaseline(name string) (*recorder.Baseline, error) {
	log, path, err := a.openInput(name)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	baseline, err := log.AsBaseline(filepath.Base(path))
	if err != nil {
		return nil, fmt.Errorf("--against %s: %w", name, err)
	}
	return baseline, nil
}
