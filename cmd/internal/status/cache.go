package status

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/crossing"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/safefile"
	"github.com/mcp-arcade/mcp-arcade/score/usage"
)

// A cache keeps the digests of stored recordings from one run to the next. Whatever goes wrong
// with it only costs time. Its file is a checksum of the program's stamp and the rest, and then the entries and the drafts.
type cache struct {
	path, program string // path is "" if there is nowhere to keep it

	mu      sync.Mutex
	entries map[string]cached // by the recording's path
	changed bool
	// drafts are kept only by a [Viewer], which writes no approval.
	drafts map[string]approval.Draft
}

type cached struct {
	Stamp  stamp
	Digest *usage.Digest
	// Sightings are those of Canaries, the others of its client run.
	Canaries  []string
	Sightings []crossing.Sighting
}

// A stamp changes when its file does.
type stamp struct {
	ID             string
	Size, Modified int64
}

func stampOf(s *history.Session) stamp { return stamp{s.ID, s.Size, s.Modified.UnixNano()} }

// openCache keeps nothing for files that were named.
func openCache(names []string) *cache {
	c := &cache{entries: map[string]cached{}}
	home, homeErr := paths.Home()
	self, _ := os.Executable() // nothing has the name ""
	program, err := os.Stat(self)
	if homeErr != nil || err != nil || len(names) > 0 {
		return c
	}
	c.path, c.program = filepath.Join(home, "status.cache"), fmt.Sprint(self, program.Size(), program.ModTime().UnixNano())
	data, err := os.ReadFile(c.path)
	if err != nil || len(data) < crc32.Size || !bytes.Equal(data[:crc32.Size], c.checksum(data[crc32.Size:])) {
		return c
	}
	decoder := gob.NewDecoder(bytes.NewReader(data[crc32.Size:]))
	if decoder.Decode(&c.entries) != nil || decoder.Decode(&c.drafts) != nil {
		clear(c.entries)
		clear(c.drafts)
	}
	return c
}

func (c *cache) checksum(entries []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE([]byte(c.program)), crc32.IEEETable, entries))
}

// digest is safe for concurrent use.
func (c *cache) digest(s *history.Session) (*usage.Digest, error) {
	c.mu.Lock()
	entry := c.entries[s.Path]
	c.mu.Unlock()
	if entry.Digest != nil && entry.Stamp == stampOf(s) {
		return entry.Digest, nil
	}
	// A file that has only just been written could change again within one tick of the file system's clock.
	const tick = 2 * time.Second
	settled := !s.Running && time.Since(s.Modified) > tick
	digest, err := usage.Read(s.Path)
	if err == nil && settled {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.entries[s.Path], c.changed = cached{Stamp: stampOf(s), Digest: digest}, true
	}
	return digest, err
}

// forget drops what is gone from the store.
func (c *cache) forget(stored []*history.Session) {
	kept := make(map[string]cached, len(c.entries))
	for _, s := range stored {
		if entry := c.entries[s.Path]; entry.Digest != nil && entry.Stamp == stampOf(s) {
			kept[s.Path] = entry
		}
	}
	c.entries, c.changed = kept, c.changed || len(kept) != len(c.entries)
}

// save writes what is still stored. Of two runs at once, the later one's file stays.
func (c *cache) save(stored []*history.Session) {
	c.forget(stored)
	if c.changed {
		c.drafts = nil // the approvals themselves have caught up
		c.write()
	}
}

func (c *cache) write() {
	var content bytes.Buffer
	encoder := gob.NewEncoder(&content)
	if c.path == "" || encoder.Encode(c.entries) != nil || encoder.Encode(c.drafts) != nil {
		return
	}
	_ = safefile.WritePrivate(c.path, append(c.checksum(content.Bytes()), content.Bytes()...))
}
