package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// receiptHash is the digest of a file as canonical JSON, or of its bytes if it is no object.
func receiptHash(saved, text []byte) string {
	sum := sha256.New()
	if value, _ := rawjson.Strict(text); value.Kind() != '{' || rawjson.NewEncoder(sum).Encode(value) != nil {
		sum.Reset()
		sum.Write(saved)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// A boutKey is equal for all receipts of one session, also one that was redacted or
// scored before the session's end. The id alone will not do: the Python tool's samples share one.
type boutKey struct{ id, startedAt, agent string }

// A bout is what its receipts have in common. What any of them holds out is held out of all.
type bout struct {
	first    string // the name of its first receipt
	contents [][sha256.Size]byte
	heldOut  []string // the ids of the atoms that are kept from training
}

// addToBout files a receipt under its bout, and reports whether its rows are there already.
func (d *Dataset) addToBout(name string, log *wire.Log, text []byte) (b *bout, repeat bool) {
	key := boutKey{log.BoutID, log.StartedAt, log.Agent}
	if d.bouts == nil {
		d.bouts = map[boutKey]*bout{}
	}
	heldOut, content := holdoutAtoms(log.Dataset), contentDigest(text)
	if b = d.bouts[key]; b == nil {
		b = &bout{first: name, heldOut: heldOut}
		d.bouts[key] = b
	} else if !slices.Equal(b.heldOut, heldOut) {
		b.heldOut = slices.Compact(slices.Sorted(slices.Values(append(heldOut, b.heldOut...))))
		d.warn(name, "it holds the same bout as %s, in another split; what either holds out stays out of %s", b.first, TrainFile)
	}
	if slices.Contains(b.contents, content) {
		return b, true
	}
	b.contents = append(b.contents, content)
	if len(b.contents) > 1 {
		d.warn(name, "it holds the same bout as %s, but is not the same receipt, so both give rows; remove one unless you mean that", b.first)
	}
	return b, false
}

// contentDigest is equal for receipts that give the same rows. The receipt's hash is not:
// JSON tools respell numbers, and neither the operator's guess nor the split is part of a row.
func contentDigest(text []byte) (digest [sha256.Size]byte) {
	sum := sha256.New()
	for key, value := range rawjson.Members(rawjson.Normal(text)) {
		if name := string(key); name != "operator_call" && name != "dataset" {
			sum.Write(rawjson.Quote(name))
			sum.Write(value)
		}
	}
	sum.Sum(digest[:0])
	return digest
}
