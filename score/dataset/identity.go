package dataset

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

type digest [sha256.Size]byte

// receiptHash is the digest of a file as canonical JSON, or of its bytes if it is no object.
func receiptHash(saved, text []byte) string {
	sum := sha256.New()
	if value, _ := rawjson.Strict(text); value.Kind() != '{' || rawjson.NewEncoder(sum).Encode(value) != nil {
		sum.Reset()
		sum.Write(saved)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// isRepeat remembers a receipt, and reports whether it has been added before.
// The hash will not do for that: JSON tools respell numbers, and the operator's
// guess is no part of a row.
func (d *Dataset) isRepeat(name string, text []byte) bool {
	normal := rawjson.Normal(text)
	if guessless := rawjson.Delete(normal, "operator_call"); guessless != nil {
		normal = guessless
	}
	key := digest(sha256.Sum256(normal))
	if d.seen[key] {
		return true
	}
	if d.seen == nil {
		d.seen, d.bouts = map[digest]bool{}, map[digest]string{}
	}
	d.seen[key] = true
	if bout := boutDigest(normal); d.bouts[bout] == "" {
		d.bouts[bout] = name
	} else {
		d.warn(name, "it holds the same bout as %s, but is not the same receipt, so both give rows; remove one unless you mean that", d.bouts[bout])
	}
	return false
}

// boutDigest is equal for all receipts that were made from one session.
func boutDigest(normal []byte) digest {
	sum := sha256.New()
	sum.Write(rawjson.Get(normal, "bout_id"))
	for event := range rawjson.Elements(rawjson.Get(normal, "wire")) {
		sum.Write(rawjson.Get(event, "message"))
	}
	return digest(sum.Sum(nil))
}
