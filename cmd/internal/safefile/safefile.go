// Package safefile writes a file so that it is either whole or as it was.
package safefile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Write makes the file's folder, writes beside the file and then renames. It
// keeps an existing file's mode, and writes through a link. A device or a pipe
// is written directly.
func Write(path string, content func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(Buffered(file, content), file.Close())
	}
	return replace(path, old, func(draft *os.File) error { return Buffered(draft, content) }, func() error { return nil })
}

// WritePrivate replaces whatever is at path with a file that only its owner can read. The folder must exist.
func WritePrivate(path string, data []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	return finish(draft, path, err, func() error { return nil })
}

// Edit is Write for a user's own file, which was read as before. It keeps the
// owner too, and refuses if the file has changed since. On a full disk, text that
// has not grown is written over the old, which needs no room.
func Edit(path string, before, after []byte) error {
	old, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	fill := func(draft *os.File) error {
		_, err := draft.Write(after)
		return errors.Join(err, copyOwner(draft, old))
	}
	unchanged := func() error {
		now, err := os.ReadFile(path)
		if err == nil && !bytes.Equal(now, before) {
			err = errors.New("it changed while it was being edited; run the command again")
		}
		return err
	}
	err = replace(path, old, fill, unchanged)
	if !diskFull(err) || len(after) > len(before) {
		return err
	}
	if err := unchanged(); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(overwrite(file, before, after), file.Close())
}

// A rewritable is an open file.
type rewritable interface {
	io.WriterAt
	Sync() error
	Truncate(size int64) error
}

// overwrite replaces text with one no longer. It pads that with line ends, so
// that the file is whole after the one write, even if it is never cut to size.
func overwrite(file rewritable, before, after []byte) error {
	padded := slices.Concat(after, bytes.Repeat([]byte{'\n'}, len(before)-len(after)))
	written, err := file.WriteAt(padded, 0)
	if err == nil {
		err = file.Sync()
	}
	if err != nil {
		// A file system that copies on write needs room even for this.
		_, undoing := file.WriteAt(before[:written], 0)
		return errors.Join(err, undoing)
	}
	return file.Truncate(int64(len(after)))
}

// replace fills a draft and renames it to path, unless ready objects at the last moment. old is nil for a new file.
func replace(path string, old fs.FileInfo, fill func(*os.File) error, ready func() error) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm() // from the start, so that nobody opens the draft of a private file
	}
	draft, err := createBeside(path, mode)
	if err != nil {
		return err
	}
	if err = fill(draft); err == nil && old != nil {
		err = draft.Chmod(mode) // the umask may have narrowed it
	}
	return finish(draft, path, err, ready)
}

// finish closes a draft and renames it to path. It removes it instead if filling it failed, or ready objects.
func finish(draft *os.File, path string, filling error, ready func() error) error {
	err := errors.Join(filling, draft.Sync(), draft.Close())
	if err == nil {
		err = ready()
	}
	if err == nil {
		err = robustio.Rename(draft.Name(), path) // on Windows it waits out a scanner that has either file open
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

// Probe reports whether Write could create the file, so that no work is done in vain. It may make the folder.
func Probe(path string) error {
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		return errors.New("it is a folder")
	case err == nil && !info.Mode().IsRegular():
		return nil
	}
	draft, err := createBeside(path, 0o600)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// Buffered runs content with a buffer in front of w.
func Buffered(w io.Writer, content func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 256<<10)
	if err := content(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func createBeside(path string, mode fs.FileMode) (*os.File, error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(filepath.Join(dir, ".mcp-arcade-"+recorder.NewID()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}
