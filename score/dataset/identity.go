package dataset

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score/internal/saved"
)

// receiptHash is the digest of a file as canonical JSON, or of its bytes if it is no object.
func receiptHash(file *saved.File) (string, error) {
	sum := sha256.New()
	value, _ := rawjson.Strict(file.Outline)
	err := file.Encode(rawjson.NewEncoder(sum), value, nil)
	if file.Bytes != nil && (value.Kind() != '{' || err != nil) {
		return fmt.Sprintf("%x", sha256.Sum256(file.Bytes)), nil
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), err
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
func (d *Dataset) addToBout(name string, log *wire.Log, content [sha256.Size]byte) (b *bout, repeat bool) {
	key := boutKey{log.BoutID, log.StartedAt, log.Agent}
	if d.bouts == nil {
		d.bouts = map[boutKey]*bout{}
	}
	heldOut := holdoutAtoms(log.Dataset)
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
func contentDigest(file *saved.File) (digest [sha256.Size]byte, err error) {
	outline := []byte(rawjson.Normal(file.Outline))
	for _, key := range []string{"operator_call", "dataset"} {
		if without := rawjson.Delete(outline, key); without != nil {
			outline = without
		}
	}
	sum := sha256.New()
	err = file.Encode(rawjson.NewCompactEncoder(sum), outline, func(element []byte, _ ...string) []byte { return rawjson.Normal(element) })
	sum.Sum(digest[:0])
	return digest, err
}
