package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"path"
	"slices"
	"time"
)

// A file is an archive, or an entry of one. It has no owner and no time of its own, which would differ between builds.
type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

type files []file

// in returns the files, moved into a folder.
func (all files) in(folder string) files {
	moved := slices.Clone(all)
	for i := range moved {
		moved[i].name = path.Join(folder, moved[i].name)
	}
	return moved
}

func (all files) only(names ...string) files {
	return slices.DeleteFunc(slices.Clone(all), func(f file) bool { return !slices.Contains(names, f.name) })
}

// fileTime is the date of every entry.
func fileTime() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

func packTar(name string, entries files) (file, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	for _, f := range entries {
		header := &tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: fileTime()}
		if err := archive.WriteHeader(header); err != nil {
			return file{}, err
		}
		if _, err := archive.Write(f.content); err != nil {
			return file{}, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return file{name, 0o644, packed.Bytes()}, err
}

func packZip(name string, entries files) (file, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range entries {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fileTime()}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return file{}, err
		}
		if _, err := entry.Write(f.content); err != nil {
			return file{}, err
		}
	}
	err := archive.Close()
	return file{name, 0o644, packed.Bytes()}, err
}
