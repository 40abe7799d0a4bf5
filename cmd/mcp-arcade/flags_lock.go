package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/approval"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/score/lock"
)

// holdFlags hold a server to an offer.
type holdFlags struct {
	locked bool
	file   string
}

func (f *holdFlags) add(flags *ff.FlagSet) {
	flags.BoolVar(&f.locked, 0, "locked", "withhold what is new or changed in the server's menu, until you approve it")
	flags.StringVar(&f.file, 0, "lock", "", "withhold whatever this lock `FILE` does not hold")
}

func (f *holdFlags) check() error {
	if f.file != "" && f.locked {
		return exit.Usagef("--locked holds a server to your approvals, and --lock to a file; choose one")
	}
	return nil
}

// mark says in a recording's header what its session is held to.
func (f *holdFlags) mark(settings *recorder.Settings) {
	settings.Locked = f.locked
	if f.file != "" {
		settings.Lock = filepath.Base(f.file)
	}
}

// locks returns what makes the lock of each session, or nil if there is none.
func (f *holdFlags) locks(warn func(error)) (func(recorder.Header) *proxy.Lock, error) {
	switch {
	case f.locked:
		return func(header recorder.Header) *proxy.Lock { return approval.Lock(header, warn) }, nil
	case f.file == "":
		return nil, nil
	}
	if _, err := f.read(); err != nil {
		return nil, err
	}
	return func(recorder.Header) *proxy.Lock {
		return &proxy.Lock{
			Approved: func(string, []offer.Sighting) (offer.Offer, error) { return f.read() },
			Advice:   fmt.Sprintf("To approve it, the user can make the lock file %s again, with `mcp-arcade lock`.", filepath.Base(f.file)),
		}
	}, nil
}

// read returns all that the lock file holds, for whichever client, since a real one may have only some capabilities.
func (f *holdFlags) read() (offer.Offer, error) {
	data, err := os.ReadFile(f.file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the lock: %w; `mcp-arcade lock` makes one", err)
	}
	offers, err := lock.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.file, err)
	}
	all := offer.Offer{offer.Tools: nil, offer.Prompts: nil, offer.Templates: nil} // what a lock leaves out, it forbids
	for _, offered := range offers {
		for part, entries := range offered {
			all[part] = all[part].Join(entries)
		}
	}
	return all, nil
}
