package score

import (
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// Write writes the receipt as canonical JSON, one frame in memory at a time.
func (r *Receipt) Write(w io.Writer) error {
	return rawjson.NewEncoder(w).Encode(r,
		rawjson.List{Key: "atoms", Write: r.writeAtoms},
		rawjson.List{Key: "server_requests", Write: r.writeServerRequests},
		rawjson.List{Key: "wire", Write: r.writeWire})
}

func (r *Receipt) writeAtoms(e *rawjson.Encoder) error {
	for _, atom := range r.Atoms {
		if err := e.Encode(atom, r.CallList(atom)); err != nil {
			return err
		}
	}
	return nil
}

// CallList is an atom's "calls", for an encoder to stream.
func (r *Receipt) CallList(atom *Atom) rawjson.List {
	return rawjson.List{Key: "calls", Write: func(e *rawjson.Encoder) error {
		for _, call := range atom.Calls {
			record, err := r.Log.Record(call)
			if err == nil {
				err = e.Encode(&record)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

type serverRequest struct {
	AtomID   string         `json:"atom_id"`
	Method   *string        `json:"method"`
	RPCID    jsontext.Value `json:"rpc_id"`
	Rejected bool           `json:"rejected"`
}

func (r *Receipt) writeServerRequests(e *rawjson.Encoder) error {
	var done *wire.Round
	for _, atom := range r.Atoms {
		if atom.Round == done {
			continue
		}
		done = atom.Round
		for _, index := range atom.Round.ServerRequests {
			event, err := r.Log.Event(index)
			if err != nil {
				return err
			}
			record := event.Record()
			if err := e.Encode(serverRequest{event.Atom, record.Method, record.RPCID, event.Rejected}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Receipt) writeWire(e *rawjson.Encoder) error {
	for index := range r.Log.Len() {
		event, err := r.Log.Event(index)
		if err != nil {
			return err
		}
		record := event.Record()
		if err := e.Encode(&record); err != nil {
			return err
		}
	}
	return nil
}
