package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/redact"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// A launch tells which server and client a session had, and when.
type launch struct {
	id, name, client string
	target           recorder.Target
	selfName         string // what the server called itself, if that is known
	started          time.Time
}

// plannedLaunch describes a bout that is about to be played.
func plannedLaunch(header recorder.Header) launch {
	return launch{id: header.ID, name: header.Name, client: seat.ClientName, target: header.Target, started: time.Now()}
}

func loggedLaunch(log *wire.Log) launch {
	l := launch{id: strings.TrimPrefix(log.BoutID, "bout_"), name: log.Name, target: log.Target, started: startedAt(log)}
	for _, atom := range slices.Backward(log.Atoms) {
		l.client = cmp.Or(rawjson.Text(atom.Session.ClientInfo, "name"), l.client)
		l.selfName = cmp.Or(rawjson.Text(atom.Session.ServerInfo, "name"), l.selfName)
	}
	return l
}

// startedAt is the zero time if a receipt's is unreadable.
func startedAt(log *wire.Log) time.Time {
	started, _ := time.Parse(time.RFC3339, log.StartedAt)
	return started
}

// baseline returns the menu that --against names for a session, or nil.
func (f *verdictFlags) baseline(now launch) (*recorder.Baseline, error) {
	switch {
	case *f.against == "":
		return nil, nil
	case *f.against == "previous" && !exists(*f.against):
		return previousBaseline(now)
	}
	log, path, err := f.app.openInput(*f.against)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	baseline, err := log.AsBaseline(filepath.Base(path))
	if err != nil {
		return nil, fmt.Errorf("--against %s: %w", *f.against, err)
	}
	if menu, _ := json.Marshal(baseline); log.FromReceipt && redact.HoldsPlaceholder(menu) {
		return nil, fmt.Errorf("--against %s: --redact has masked part of its menu, which would pass for a change; "+
			"give its recording, or a receipt made without --redact", *f.against)
	}
	return baseline, nil
}

// previousBaseline finds the last stored session before now with the same name,
// the same client and a menu. A name that was only guessed, such as index.js,
// may be many servers': then the command must match too, versions aside, or
// failing that the name that the server gave itself.
func previousBaseline(now launch) (*recorder.Baseline, error) {
	paths, err := recorder.Stored()
	if err != nil {
		return nil, err
	}
	named, command := now.name != serverName(now.target), unversioned(now.target)
	var fallback *recorder.Baseline
	for _, path := range slices.Backward(paths) {
		s, err := recorder.Summarize(path)
		if err != nil || s.ID == now.id || s.Name != now.name || s.Client != now.client || !s.StartedAt.Before(now.started) {
			continue
		}
		sure := named || unversioned(s.Target) == command
		if !sure && (fallback != nil || now.selfName == "") {
			continue
		}
		log, err := wire.Open(path, nil)
		if err != nil {
			return nil, fmt.Errorf("--against previous: %w", err)
		}
		baseline, err := log.AsBaseline(filepath.Base(path))
		switch _ = log.Close(); {
		case err != nil: // some clients launch a server once only to probe it
		case sure:
			return baseline, nil
		case loggedLaunch(log).selfName == now.selfName:
			fallback = baseline
		}
	}
	if fallback == nil {
		return nil, fmt.Errorf("--against previous: the store has no earlier menu of %q under the client %q; "+
			"see `mcp-arcade recordings`, or name a file", now.name, now.client)
	}
	return fallback, nil
}

var versionSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(@|==|:)(v?\d[\w.+-]*|latest|next)$`)
})

// unversioned is a target's image and command without the likes of @1.2, ==1.2 and :latest.
func unversioned(t recorder.Target) string {
	words := append([]string{*cmp.Or(t.Image, new(""))}, t.Command...)
	for i, word := range words {
		words[i] = versionSuffix().ReplaceAllString(word, "")
	}
	return strings.Join(words, "\x00")
}
