package approval

import (
	"fmt"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// Command is the command line that shows a server's changes.
func Command(server string) string { return "mcp-arcade approve " + shellquote.Join(server) }

// Lock holds a session that is about to begin to its approval, or makes that. It tells warn of the first fault.
func Lock(header recorder.Header, warn func(error)) *proxy.Lock {
	from := &session{id: header.ID, server: header.Name, folder: header.Folder, started: time.Now()}
	warned := false
	return &proxy.Lock{
		Advice: fmt.Sprintf("The user can review it with `%s`.", Command(header.Name)),
		Approved: func(client string, seen []offer.Sighting) (offer.Offer, error) {
			path, err := pathOf(header)
			var passing offer.Offer
			if err == nil {
				passing, err = from.consult(path, client, seen)
			}
			if err != nil && !warned {
				warned = true
				go warn(err) // the client may have let our stderr fill up
			}
			return passing, err
		},
	}
}

func (from *session) consult(path, client string, seen []offer.Sighting) (passing offer.Offer, err error) {
	known, _, err := load(path)
	if err != nil {
		return nil, err
	}
	// Before anything is taken for the first offer, the recordings of watched sessions have their say.
	a := known.find(client, from.folder)
	if a == nil || seen == nil && len(a.Parts) < len(offer.Parts()) || slices.ContainsFunc(seen, func(s offer.Sighting) bool { return a.Parts[s.Part] == nil }) {
		stored, _, err := store.List()
		if err == nil {
			err = catchUp(path, byFile(stored)[path])
		}
		if err != nil {
			return nil, err
		}
	}
	err = update(path, func(f *file) {
		now := time.Now().UTC()
		for _, s := range seen {
			f.take(sighting{s, from, client, now})
		}
		if a := f.find(client, from.folder); a != nil {
			passing = a.passing()
		}
	})
	return passing, err
}
