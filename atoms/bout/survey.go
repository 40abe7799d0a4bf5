package bout

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Survey launches the target once, lists all that it offers, and calls nothing. The header must name
// the one atom [atoms.Inspect]. Its error wraps seat.ErrTurnedDown if the target would not open a session.
func (b *Bout) Survey(ctx context.Context, recording *recorder.Writer, capable bool) error {
	recording.Limit(maxFrames, max(maxBytes, 4*int64(b.MaxFrame)))
	atom, err := atoms.Find(atoms.Inspect)
	if err != nil {
		return err
	}
	r := &round{Bout: b, atom: atom, recording: recording, surveying: true, capable: capable}
	fault, err := r.record(ctx)
	return cmp.Or(err, context.Cause(ctx), fault)
}

// survey lists until two listings in a row name the same things. Whether they agree is for the recording to show.
func (r *round) survey(ctx context.Context) error {
	const maxListings = 4
	if err := r.client.Open(ctx); err != nil {
		return err
	}
	err := r.listWhenQuiet(ctx)
	declared := rawjson.Present(rawjson.Get(r.client.Hello().Capabilities, offer.Tools.Capability()))
	if err == nil && declared {
		err = r.listUntil(ctx, startupTime, func() bool { return len(r.client.Menu()) > 0 })
	}
	r.fact(recorder.Fact{Waited: true})
	for i := 0; err == nil && i < maxListings; i++ {
		before := r.names()
		err = r.List(ctx)
		if maps.Equal(before, r.names()) {
			break
		}
	}
	return err
}

// listTools lets a survey go on past a server that refuses to list tools, as one without any does.
func (r *round) listTools(ctx context.Context) error {
	err := r.client.List(ctx)
	if _, refused := errors.AsType[*mcp.Error](err); refused && r.surveying {
		return nil
	}
	return err
}
