package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// manual returns the project's own texts.
func manual(checkout fs.FS) (files, error) {
	return readAll(checkout, "LICENSE", "README.md", "SECURITY.md", "docs")
}

// readAll returns the files at and below some paths, without hidden ones such as an editor's.
func readAll(tree fs.FS, tops ...string) (found files, err error) {
	for _, top := range tops {
		err := fs.WalkDir(tree, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.Contains(name, "/.") {
				return err
			}
			content, err := fs.ReadFile(tree, name)
			found = append(found, file{name, 0o644, content})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// A dependency is a linked package of another module.
type dependency struct{ module, moduleDir, dir string }

// licences returns the legal texts of all that the platform's binary links.
func (p platform) licences() (files, error) {
	const format = "{{if and .Module (not .Module.Main)}}{{.Module.Path}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	out, err := p.goCommand("list", "-deps", "-f", format, mainPackage)
	if err != nil {
		return nil, err
	}
	var linked []dependency
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			return nil, fmt.Errorf("go list printed %q, not a module and two folders", line)
		}
		linked = append(linked, dependency{fields[0], fields[1], fields[2]})
		// Go's own texts are the same as this module's, and some packagers leave them out of GOROOT.
		if fields[0] == "golang.org/x/sys" {
			linked = append(linked, dependency{"go", fields[1], fields[1]})
		}
	}
	return legalTexts(linked)
}

// legalTexts looks in each package's folder and in those above it, up to its module's.
func legalTexts(linked []dependency) (files, error) {
	legal := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-](md|txt|mit|bsd|apache.*))?$`)
	texts := map[string]file{}
	for _, d := range linked {
		found := false
		for dir := d.dir; strings.HasPrefix(dir, d.moduleDir); dir = filepath.Dir(dir) {
			entries, err := os.ReadDir(dir)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				if entry.IsDir() || !legal.MatchString(entry.Name()) {
					continue
				}
				content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
				if err != nil {
					return nil, err
				}
				name := path.Join("licenses", d.module, filepath.ToSlash(dir[len(d.moduleDir):]), entry.Name())
				texts[name], found = file{name, 0o644, content}, true
			}
		}
		if !found {
			return nil, fmt.Errorf("%s is linked, but there is no licence file in %s; find its terms before you ship it", d.module, d.moduleDir)
		}
	}
	return slices.SortedFunc(maps.Values(texts), func(a, b file) int { return strings.Compare(a.name, b.name) }), nil
}
