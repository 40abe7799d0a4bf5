package rawjson

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// The functions here return a new value in which all bytes outside the edit are the input's.

// Quote encodes text as a JSON string. Bad UTF-8 becomes U+FFFD.
func Quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}

// Replace swaps part for other bytes. It panics unless part is a slice of whole,
// as Get, Members and Elements return them: a copy does not tell which bytes are meant.
func Replace(whole, part, with []byte) []byte {
	start := offsetOf(whole, part)
	return slices.Concat(whole[:start], with, whole[start+len(part):])
}

const notASubslice = "rawjson: the part to replace is not a slice of the whole"

// offsetOf returns where part starts in whole, by comparing addresses. It panics
// if part lies elsewhere, or has no capacity and so no address of its own.
func offsetOf(whole, part []byte) int {
	if cap(part) > 0 {
		first, room := &part[:1][0], whole[:cap(whole)]
		last := min(len(whole)-len(part), len(room)-1) // the last offset at which part fits
		// Slices of one array end at the same place unless one was clipped, which spares the search.
		if guess := cap(whole) - cap(part); 0 <= guess && guess <= last && &room[guess] == first {
			return guess
		}
		for start := 0; start <= last; start++ {
			if &room[start] == first {
				return start
			}
		}
	}
	panic(notASubslice)
}

// Edit applies change to the value at keys. A missing or null value is passed
// as nil and added, with any missing objects above it. If change returns nil,
// or the path meets something other than an object, Edit returns nil.
func Edit(object []byte, change func(old []byte) []byte, keys ...string) []byte {
	if !Present(object) {
		object = nil
	}
	if len(keys) == 0 {
		return change(object)
	}
	if object == nil {
		object = []byte("{}")
	}
	if !IsObject(object) {
		return nil
	}
	old := Get(object, keys[0])
	value := Edit(old, change, keys[1:]...)
	switch {
	case value == nil:
		return nil
	case old == nil:
		return Append(object, slices.Concat(Quote(keys[0]), []byte(":"), value))
	}
	return Replace(object, old, value)
}

// Set is Edit with a fixed new value.
func Set(object, value []byte, keys ...string) []byte {
	return Edit(object, func([]byte) []byte { return value }, keys...)
}

// EditElements applies change to each element of an array, keeping those for which it returns nil.
func EditElements(array []byte, change func(element []byte) []byte) []byte {
	var edited []byte
	done := 0
	for element := range Elements(array) {
		if with := change(element); with != nil {
			start := offsetOf(array, element)
			edited = append(append(edited, array[done:start]...), with...)
			done = start + len(element)
		}
	}
	return append(edited, array[done:]...)
}

// Append adds an element to the end of an array, or a member to the end of an object.
func Append(container, item []byte) []byte {
	last := len(container) - 1
	var comma []byte
	if skipSpace(container, 1) < last {
		comma = []byte(",")
	}
	return slices.Concat(container[:last], comma, item, container[last:])
}

// Delete removes every member called key from an object. It returns nil if there is none.
func Delete(object []byte, key string) []byte {
	c := NewCursor(object)
	if Get(object, key) == nil || !c.Enter() {
		return nil
	}
	kept := []byte("{")
	for start := c.Offset(); ; start = c.Offset() {
		name, ok := c.Key()
		if !ok || c.Value() == nil {
			return append(kept, object[start:]...)
		}
		member := object[start:c.Offset()] // with the comma before it, if any
		switch {
		case string(name) == key:
		case len(kept) == 1:
			kept = append(kept, bytes.TrimPrefix(member[skipSpace(member, 0):], []byte(","))...)
		default:
			kept = append(kept, member...)
		}
	}
}
