package store

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// A session tells which server and client met, and when.
type session struct {
	id      string
	server  server
	client  string
	started time.Time
}

// Previous returns the menu of the last stored session that had the same server
// and client as the one in log, and started before it. path is where log was read from.
func (x *Index) Previous(log *wire.Log, path string) (*recorder.Baseline, error) {
	s := session{id: strings.TrimPrefix(log.BoutID, "bout_"), server: server{name: log.Name, target: log.Target}}
	s.started, _ = time.Parse(time.RFC3339, log.StartedAt) // nothing comes before a start that is unreadable
	for _, atom := range slices.Backward(log.Atoms) {
		s.client = cmp.Or(rawjson.Text(atom.Session.ClientInfo, "name"), s.client)
	}
	// Only a recording holds the folder. A receipt's may be in the store.
	if stored := x.find(func(e *entry) bool { return e.ID == s.id }); stored != nil {
		s.server.folder = stored.Folder
	} else if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !log.FromReceipt {
		s.server.folder = readEntry(path, bufio.NewReader(nil)).Folder
	}
	return x.previous(s)
}

// PreviousToNew is [Index.Previous] for a session that is about to begin, under a client of that name.
func PreviousToNew(header recorder.Header, client string) (*recorder.Baseline, error) {
	index, err := ReadIndex()
	if err != nil {
		return nil, err
	}
	return index.previous(session{id: header.ID, server: server{header.Name, header.Target, header.Folder}, client: client, started: time.Now()})
}

func (x *Index) previous(now session) (*recorder.Baseline, error) {
	namesake := ""
	for _, e := range slices.Backward(x.entries) {
		if e.damaged || e.Name != now.server.name || e.ID == now.id || !e.StartedAt.Before(now.started) || clientOf(e) != now.client {
			continue
		}
		if !now.server.is(e.server()) {
			namesake = cmp.Or(namesake, e.ID)
			continue
		}
		log, err := wire.OpenLean(e.path, nil)
		if err != nil {
			return nil, fmt.Errorf("--against previous: %w", err)
		}
		baseline, err := log.AsBaseline(filepath.Base(e.path))
		_ = log.Close() // it was only read
		// Some clients launch a server once only to probe it.
		if err == nil {
			return baseline, nil
		}
	}
	next := "see `mcp-arcade recordings`, or name a file"
	if namesake != "" {
		next = fmt.Sprintf("%s has that name, but another command, folder or URL: if it is the same server, give --against %[1]s", namesake)
	}
	return nil, fmt.Errorf("--against previous: %w of %q under the client %q; %s", ErrNoPrevious, now.server.name, now.client, next)
}

// ErrNoPrevious says that a session is the first of its server and client.
var ErrNoPrevious = errors.New("the store has no earlier menu")
