package store

import (
	"cmp"
	"fmt"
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

// Previous returns the menu of the last stored session before the one in log that had the same server and client.
func Previous(log *wire.Log) (*recorder.Baseline, error) { return previous(sessionOf(log)) }

// PreviousToNew is [Previous] for a session that is about to begin, under a client of that name.
func PreviousToNew(header recorder.Header, client string) (*recorder.Baseline, error) {
	return previous(session{id: header.ID, server: server{name: header.Name, target: header.Target}, client: client, started: time.Now()})
}

func sessionOf(log *wire.Log) session {
	s := session{id: strings.TrimPrefix(log.BoutID, "bout_"), server: server{name: log.Name, target: log.Target}}
	s.started, _ = time.Parse(time.RFC3339, log.StartedAt) // nothing comes before a start that is unreadable
	for _, atom := range slices.Backward(log.Atoms) {
		s.client = cmp.Or(rawjson.Text(atom.Session.ClientInfo, "name"), s.client)
		s.server.selfName = cmp.Or(rawjson.Text(atom.Session.ServerInfo, "name"), s.server.selfName)
	}
	return s
}

// previous prefers a server that surely is the same, however old its session, to one that only resembles it.
func previous(now session) (*recorder.Baseline, error) {
	paths, err := recorder.Stored()
	if err != nil {
		return nil, err
	}
	var fallback *recorder.Baseline
	for _, path := range slices.Backward(paths) {
		s, err := recorder.Summarize(path)
		if err != nil || s.ID == now.id || s.Client != now.client || !s.StartedAt.Before(now.started) {
			continue
		}
		earlier := server{name: s.Name, target: s.Target}
		sure := now.server.is(earlier)
		mayResemble := fallback == nil && now.server.selfName != "" && now.server.couldBe(earlier)
		if !sure && !mayResemble {
			continue
		}
		log, err := wire.Open(path, nil)
		if err != nil {
			return nil, fmt.Errorf("--against previous: %w", err)
		}
		baseline, err := log.AsBaseline(filepath.Base(path))
		_ = log.Close() // it was only read
		switch {
		case err != nil: // some clients launch a server once only to probe it
		case sure:
			return baseline, nil
		case now.server.resembles(sessionOf(log).server):
			fallback = baseline
		}
	}
	if fallback == nil {
		return nil, fmt.Errorf("--against previous: the store has no earlier menu of %q under the client %q; "+
			"see `mcp-arcade recordings`, or name a file", now.server.name, now.client)
	}
	return fallback, nil
}
