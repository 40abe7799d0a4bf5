package store

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// An Index holds the headers of the stored recordings, in the order in which they started.
type Index struct{ entries []*entry }

// An entry is the part of a header that says who met whom, and when.
type entry struct {
	ID        string          `json:"id"`
	Mode      recorder.Mode   `json:"mode"`
	Name      string          `json:"name"`
	StartedAt time.Time       `json:"started_at"`
	Target    recorder.Target `json:"target"`
	ClientRun string          `json:"client_run"`
	Folder    string          `json:"folder"`

	path    string
	damaged bool // the header is unreadable, and the start is that in the file's name
}

func (e *entry) server() server { return server{name: e.Name, target: e.Target, folder: e.Folder} }

// ReadIndex passes over foreign files, and recordings that are only just being created.
func ReadIndex() (*Index, error) {
	paths, err := recorder.Stored()
	index, buffer := new(Index), bufio.NewReader(nil)
	for _, path := range paths {
		if e := readEntry(path, buffer); !e.StartedAt.IsZero() {
			index.entries = append(index.entries, e)
		}
	}
	slices.SortStableFunc(index.entries, func(a, b *entry) int { return a.StartedAt.Compare(b.StartedAt) })
	return index, err
}

func readEntry(path string, buffer *bufio.Reader) *entry {
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		buffer.Reset(file)
		line, _ := buffer.ReadBytes('\n') // what is cut short does not parse
		e := &entry{path: path}
		if json.Unmarshal(bytes.TrimPrefix(line, []byte(rawjson.ByteOrderMark)), e) == nil && e.Mode != "" {
			return e
		}
		if recorder.Running(file) {
			return new(entry)
		}
	}
	stamp, _, _ := strings.Cut(filepath.Base(path), "-")
	started, _ := time.Parse("20060102T150405Z", stamp) // a foreign file's name has none
	return &entry{path: path, StartedAt: started, damaged: true}
}

// Latest returns the path of the recording that started last.
func (x *Index) Latest() (string, error) {
	if len(x.entries) == 0 {
		return "", NameError("there is no latest recording: the store is empty; record a session first")
	}
	return x.entries[len(x.entries)-1].path, nil
}

// find returns the last entry that matches, or nil.
func (x *Index) find(matches func(*entry) bool) *entry {
	for _, e := range slices.Backward(x.entries) {
		if matches(e) {
			return e
		}
	}
	return nil
}
