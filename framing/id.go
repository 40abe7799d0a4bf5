package framing

import (
	"bytes"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// An ID is a message's id as it was written, so that 9007199254740993 and "1" stay what they are.
type ID []byte

// Text is the id without its type: a string's content, or a number's digits.
func (id ID) Text() string { return string(id.text()) }

func (id ID) text() []byte {
	if rawjson.IsString(id) {
		return rawjson.Unquote(id)
	}
	return id
}

// Valid reports whether the id is a string or a plainly written integer.
func (id ID) Valid() bool {
	for _, c := range bytes.TrimPrefix(id, []byte("-")) {
		if c-'0' > 9 {
			return rawjson.IsString(id)
		}
	}
	return len(id) > 0 && string(id) != "-0"
}

// A KeptID is a copy of an id that outlives its frame. A short one needs no allocation.
type KeptID struct {
	size  uint8
	short [23]byte
	long  string
}

// Keep copies the id.
func (id ID) Keep() (kept KeptID) {
	if len(id) > len(kept.short) {
		return KeptID{long: string(id)}
	}
	kept.size = uint8(copy(kept.short[:], id))
	return kept
}

// ID returns the id as it was written.
func (k KeptID) ID() ID { return append(ID(k.long), k.short[:k.size]...) }
