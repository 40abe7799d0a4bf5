// Package input opens the recording or receipt that a command line names, and
// tells what a receipt says of itself.
package input

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// A File is an open recording or receipt.
type File struct {
	Log   *wire.Log
	Path  string
	piped []byte // all of a pipe, which cannot be read twice
}

// Open opens a file, a stored recording by its id, or "latest", and shows its progress.
func Open(out *output.Output, name string) (*File, error) { return open(out, name, wire.OpenLean) }

// OpenEvents is Open for a reader of events alone, as in [wire.OpenEvents].
func OpenEvents(out *output.Output, name string) (*File, error) {
	return open(out, name, wire.OpenEvents)
}

func open(out *output.Output, name string, read func(string, func(done, total int64)) (*wire.Log, error)) (*File, error) {
	path, err := find(out, name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return openPipe(out, path)
	}
	defer out.ClearProgress()
	log, err := read(path, out.Reading(filepath.Base(path)))
	if err != nil {
		return nil, unlessLock(err, path, nil)
	}
	if !log.FromReceipt {
		if err := out.LearnFile(path); err != nil {
			_ = log.Close()
			return nil, err
		}
	}
	return &File{Log: log, Path: path}, nil
}

// IsLatest reports whether a name stands for the newest session in the store.
func IsLatest(name string) bool { return name == "latest" && !paths.Exists(name) }

func find(out *output.Output, name string) (string, error) {
	if !IsLatest(name) {
		return store.Find(name)
	}
	index, err := store.ReadIndex()
	if err != nil {
		return "", err
	}
	path, err := index.Latest()
	if err == nil {
		NoteSiblings(out, index.Siblings(path))
	}
	return path, err
}

// NoteSiblings tells that an export of "latest" leaves out these sessions of its client run, if there are any.
func NoteSiblings(out *output.Output, siblings []store.Sibling) {
	if len(siblings) > 0 {
		out.Infof(`"latest" is the last of %d sessions that its client opened; for another, take an id from `+"`mcp-arcade recordings --run latest`", len(siblings)+1)
	}
}

func openPipe(out *output.Output, path string) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	log, err := wire.Read(data)
	if err != nil {
		return nil, unlessLock(fmt.Errorf("%s: %w", path, err), path, data)
	}
	if !log.FromReceipt {
		if err := out.LearnRecording(bytes.NewReader(data)); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return &File{Log: log, Path: path, piped: data}, nil
}

// Close releases the file.
func (f *File) Close() error { return f.Log.Close() }

// Reread calls read with the file's content.
func (f *File) Reread(read func(*io.SectionReader) error) error {
	if f.piped != nil {
		return read(io.NewSectionReader(bytes.NewReader(f.piped), 0, int64(len(f.piped))))
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return read(io.NewSectionReader(file, 0, info.Size()))
}

// Stored is what a receipt says of itself. That of a recording is empty.
type Stored struct {
	call *score.OperatorCall
	// Warnings tell where its verdicts differ from those of its wire.
	Warnings []string
}

// Stored compares the verdicts in the file with those of its wire. Call it before the log gets other terms.
func (f *File) Stored() Stored {
	if !f.Log.FromReceipt {
		return Stored{}
	}
	var stored *score.Stored
	var judged *score.Receipt
	err := f.Reread(func(content *io.SectionReader) (err error) {
		stored, err = score.ReadStoredFrom(content)
		return err
	})
	if err == nil {
		judged, err = score.Judge(f.Log)
	}
	if err != nil {
		return Stored{Warnings: []string{"the stored verdict was not compared with the wire: " + err.Error()}}
	}
	var warnings []string
	for _, mismatch := range stored.Mismatches(judged) {
		warnings = append(warnings, "the stored verdict does not match the wire: "+mismatch)
	}
	if len(warnings) > 0 && f.Log.Recording == nil {
		warnings = append(warnings, "the receipt is from the Python tool, some of whose rules differ (see docs/python.md), so it need not have been edited")
	}
	return Stored{call: stored.OperatorCall, Warnings: warnings}
}

// RestoreCall gives a receipt that was judged again the operator's call that was stored, if any.
func (s Stored) RestoreCall(receipt *score.Receipt) {
	if s.call != nil {
		receipt.OperatorCall = *s.call
	}
}
