package store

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
)

// A NameError says that a name leads to nothing, to several things, or to a thing of the wrong kind.
type NameError string

func (e NameError) Error() string { return string(e) }

func nameErrorf(format string, args ...any) error { return NameError(fmt.Sprintf(format, args...)) }

// Find returns the path of what a name stands for: a file if there is one,
// else "latest" in the store, else the stored recording whose id starts that way.
func Find(name string) (string, error) {
	if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return name, nil
	}
	if name == "latest" {
		return latest()
	}
	const shortestID = 4
	id := strings.TrimPrefix(name, "bout_")
	paths, _ := recorder.Stored() // without a store, the name can only have meant a file
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return len(id) < shortestID || !strings.Contains(filepath.Base(path), "-"+id)
	})
	switch len(paths) {
	case 0:
		return "", nameErrorf("%s does not exist; give a file, or an id from `mcp-arcade recordings`", cmp.Or(name, `""`))
	case 1:
		return paths[0], nil
	}
	return "", nameErrorf("%d recordings have an id that starts with %s; give more of it", len(paths), id)
}

func latest() (string, error) {
	index, err := ReadIndex()
	if err != nil {
		return "", err
	}
	return index.Latest()
}

// Expand returns the files that the names stand for, and apart from them the
// *.json and *.jsonl, in any case, below the folders among them. Without names, it finds the store's.
func Expand(names []string) (named, found []string, err error) {
	if len(names) == 0 {
		found, err = recorder.Stored()
		return nil, found, err
	}
	for _, name := range names {
		path, err := Find(name)
		if err != nil {
			return nil, nil, err
		}
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			named = append(named, path)
			continue
		}
		below, err := walk(path, func(file string, entry fs.DirEntry) (bool, error) {
			ext := strings.ToLower(filepath.Ext(file))
			return !entry.IsDir() && (ext == ".json" || ext == recorder.Extension), nil
		})
		if err != nil {
			return nil, nil, err
		}
		found = append(found, below...)
	}
	return named, found, nil
}

// Receipts lists the regular files below dir that end in .json, in any case, but
// for those called except. It follows links to files, and not to folders.
func Receipts(dir, except string) ([]string, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nameErrorf("%s does not exist; give a folder of receipts", dir)
	case err == nil && !info.IsDir():
		return nil, nameErrorf("%s is a file; give the folder that holds the receipts", dir)
	}
	paths, err := walk(dir, func(file string, entry fs.DirEntry) (bool, error) {
		if !strings.EqualFold(filepath.Ext(file), ".json") || entry.Name() == except {
			return false, nil
		}
		info, err := os.Stat(file)
		return err == nil && info.Mode().IsRegular(), err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot list the receipts: %w; move that entry away, or make it readable", err)
	}
	return paths, nil
}

// walk lists what is wanted below dir, in lexical order, up to the first error.
func walk(dir string, wanted func(path string, entry fs.DirEntry) (bool, error)) (paths []string, err error) {
	// The separator makes the walk enter dir if that is a link.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		keep, err := wanted(path, entry)
		if keep {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}
