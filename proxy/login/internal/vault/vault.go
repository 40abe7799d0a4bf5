// Package vault keeps logins on disk, a private file for each server, and lets one process at a time change each.
package vault

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/robustio"
)

// errDamaged marks a file that is no login of any version, and may be replaced.
var errDamaged = errors.New("is damaged")

// patience is how long Update waits. It is longer than a refresh may take.
const patience = 45 * time.Second

// changing is held for reading by each change that has begun.
var changing sync.RWMutex

// Wait returns once the changes that have begun in this process are saved. If there are any, it calls waiting first.
func Wait(waiting func()) {
	if !changing.TryLock() {
		waiting()
		changing.Lock()
	}
	changing.Unlock()
}

// A File is the place of one server's record. It is safe for concurrent use.
type File struct {
	Path   string
	server string
	turn   chan struct{} // lets one goroutine wait for the lock, since that wait holds a thread
	last   atomic.Pointer[reading]
}

type reading struct {
	info   fs.FileInfo
	record Record
}

// At names the file of a server in dir, and touches nothing. The query tells two servers apart, but is not kept.
func At(dir, server, query string) *File {
	sum := sha256.Sum256([]byte(server + "?" + query))
	return &File{Path: filepath.Join(dir, hex.EncodeToString(sum[:16])+".json"), server: server, turn: make(chan struct{}, 1)}
}

// Peek is Read for the price of a stat, while the file stays the same. The caller must not change the grant.
func (f *File) Peek() (Record, error) {
	info, err := os.Stat(f.Path)
	if err != nil {
		return Record{}, nil // what cannot be seen cannot be lent; Read says why
	}
	last := f.last.Load()
	if last != nil && os.SameFile(info, last.info) && info.ModTime().Equal(last.info.ModTime()) && info.Size() == last.info.Size() {
		return last.record, nil
	}
	record, err := f.Read()
	if err == nil {
		f.last.Store(&reading{info, record})
	}
	return record, err
}

// Read returns the record, which is empty if there is no file.
func (f *File) Read() (Record, error) {
	f.last.Store(nil)
	data, err := robustio.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return Record{}, nil
	}
	if err != nil {
		return Record{}, fmt.Errorf("cannot read the stored login: %w", err)
	}
	var head struct {
		SchemaID string `json:"schema_id"`
	}
	if json.Unmarshal(data, &head) == nil && head.SchemaID != "" && head.SchemaID != SchemaID {
		return Record{}, fmt.Errorf("the login in %s is %.60q, and this version reads %q; a newer mcp-arcade may read it", f.Path, head.SchemaID, SchemaID)
	}
	// The decoder's error may quote a token, so it is left out.
	var record Record
	if json.Unmarshal(data, &record) != nil || record.SchemaID != SchemaID || record.Server != f.server {
		return Record{}, fmt.Errorf("the login in %s %w", f.Path, errDamaged)
	}
	return record, nil
}

// Update takes the lock, reads the record again, and lets change alter it. Whatever change
// altered is saved, even if it also fails. A damaged record starts empty, and an empty one is removed.
//
// The end of ctx ends only the wait. A change that has begun runs to its end
// and is saved, since it may have spent a refresh token: see [Wait].
func (f *File) Update(ctx context.Context, change func(*Record) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("another mcp-arcade has held the lock of %s for %v", f.Path, patience))
	defer cancel()
	select {
	case f.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	done := make(chan error, 1)
	go func() {
		defer func() { <-f.turn }()
		done <- f.update(ctx, change)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (f *File) update(ctx context.Context, change func(*Record) error) error {
	lock, err := f.lock()
	if err != nil {
		return fmt.Errorf("cannot store logins: %w; set MCP_ARCADE_HOME to a writable folder", err)
	}
	defer lock.Close()
	changing.RLock()
	defer changing.RUnlock()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	record, err := f.Read()
	damaged := errors.Is(err, errDamaged)
	if err != nil && !damaged {
		return err
	}
	before := f.encode(record)
	failure := change(&record)
	after := f.encode(record)
	if after == before && !damaged {
		return failure
	}
	defer f.last.Store(nil)
	if after == f.encode(Record{}) {
		err = robustio.RemoveAll(f.Path)
	} else {
		err = f.replace(after)
	}
	if err != nil {
		return fmt.Errorf("cannot store the login: %w", err)
	}
	return failure
}

// lock uses a file of its own, which stays, because the record's is replaced.
func (f *File) lock() (*lockedfile.File, error) {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return nil, err
	}
	return lockedfile.OpenFile(f.Path+".lock", os.O_RDWR|os.O_CREATE, 0o600)
}

func (f *File) encode(record Record) string {
	record.SchemaID, record.Server = SchemaID, f.server
	data, _ := json.Marshal(record, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)) // text and times always encode
	return string(data) + "\n"
}

// replace writes a draft with mode 0600 and renames it, so that a reader needs no lock.
func (f *File) replace(content string) error {
	name := f.Path + ".draft"
	_ = os.Remove(name) // left by a writer that was killed
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.WriteString(content)
	err = errors.Join(err, draft.Sync(), draft.Close())
	if err == nil {
		err = robustio.Rename(name, f.Path)
	}
	if err != nil {
		_ = os.Remove(name)
	}
	return err
}
