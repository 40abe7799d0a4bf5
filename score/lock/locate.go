package lock

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Locate sets the Line of each change: where the lock's file has the old value, or else the nearest thing that would hold it.
func Locate(data []byte, changes []Change) {
	data = bytes.TrimRight(rawjson.ToUTF8(data), " \t\r\n")
	groups := rawjson.Get(bytes.TrimLeft(data, " \t\r\n"), "offers")
	entries := map[offer.Change][]byte{} // by their part, name and definition
	holders := map[offer.Part][]byte{}
	for group := range rawjson.Elements(groups) {
		if text := member(group, string(offer.Instructions)); text != nil {
			entries[offer.Change{Part: offer.Instructions, Before: string(rawjson.Quote(strings.Join(texts(text), "")))}] = text
		}
		for _, part := range offer.Parts()[1:] {
			list := rawjson.Get(group, string(part))
			if holders[part] == nil {
				holders[part] = list
			}
			for entry := range rawjson.Elements(list) {
				gathered, _ := gather(entry)
				for _, read := range part.ReadEach(gathered) {
					entries[offer.Change{Part: part, Name: read.Name, Before: offer.Definition(read.Raw)}] = entry
				}
			}
		}
	}
	for i, c := range changes {
		first, _, _ := strings.Cut(c.entry.Before, "\n")
		found := groups
		if entry := entries[offer.Change{Part: c.entry.Part, Name: c.entry.Name, Before: first}]; entry != nil {
			found = c.within(entry)
		} else if holder := holders[c.entry.Part]; holder != nil {
			found = holder
		}
		changes[i].Line = lineAt(data, cap(data)-cap(found)) // found is a slice of data
	}
}

// within follows the change's keys as far as an entry has them, and in a long text goes to the first line that differs.
func (c Change) within(value []byte) []byte {
	for _, key := range c.keys {
		next := member(value, key)
		elements := slices.Collect(rawjson.Elements(value))
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(elements) {
			next = elements[i]
		}
		if next == nil {
			return value
		}
		value = next
	}
	if strings.Join(texts(value), "") != c.Before {
		return value
	}
	rest, same := c.After, true
	for piece := range rawjson.Elements(value) {
		if same {
			value = piece
			rest, same = strings.CutPrefix(rest, rawjson.Text(piece))
		}
	}
	return value
}

func member(object []byte, key string) []byte {
	if list := rawjson.Get(object, fileKey(key, true)); list != nil {
		return list
	}
	return rawjson.Get(object, fileKey(key, false))
}

func texts(value []byte) (list []string) {
	for text := range rawjson.Strings(value) {
		list = append(list, string(text))
	}
	return list
}
