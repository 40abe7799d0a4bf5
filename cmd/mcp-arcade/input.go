package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// findInput returns the path of what an argument names: a file if there is one,
// else "latest" in the store, else the stored recording whose id starts that way.
func findInput(name string) (string, error) {
	if exists(name) {
		return name, nil
	}
	const shortestID = 4
	id := strings.TrimPrefix(name, "bout_")
	paths, err := recorder.Stored()
	if name == "latest" {
		if err == nil && len(paths) == 0 {
			err = usagef("there is no latest recording: the store is empty; record a session first")
		}
		if err != nil {
			return "", err
		}
		return paths[len(paths)-1], nil
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return len(id) < shortestID || !strings.Contains(filepath.Base(path), "-"+id)
	})
	switch len(paths) {
	case 0:
		return "", usagef("%s does not exist; give a file, or an id from `mcp-arcade recordings`", cmp.Or(name, `""`))
	case 1:
		return paths[0], nil
	}
	return "", usagef("%d recordings have an id that starts with %s; give more of it", len(paths), id)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// openInput opens the recording or receipt that an argument names, and returns its path too.
func (a *app) openInput(name string) (*wire.Log, string, error) {
	path, err := findInput(name)
	if err != nil {
		return nil, "", err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		log, err := a.openPipe(path)
		return log, path, err
	}
	defer a.progress.Clear()
	log, err := wire.Open(path, a.progress.Reading(filepath.Base(path)))
	return log, path, err
}

// openPipe keeps what it reads, for inputBytes.
func (a *app) openPipe(path string) (*wire.Log, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if a.piped == nil {
		a.piped = map[string][]byte{}
	}
	a.piped[path] = data
	log, err := wire.Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return log, nil
}

// inputBytes reads again what openInput has opened.
func (a *app) inputBytes(path string) ([]byte, error) {
	if data, ok := a.piped[path]; ok {
		return data, nil
	}
	return os.ReadFile(path)
}
