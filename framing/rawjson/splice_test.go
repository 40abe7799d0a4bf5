package rawjson

import (
	"bytes"
	"slices"
	"testing"
)

func TestReplaceFindsEverySubslice(t *testing.T) {
	// The bytes repeat, so that only its place tells one part from another.
	const text, size = "abababab", 6
	buffer := []byte(text)
	for wholeMax := size; wholeMax <= len(text); wholeMax++ {
		whole := buffer[:size:wholeMax]
		for start := 0; start <= size; start++ {
			for end := start; end <= size; end++ {
				for partMax := max(end, start+1); partMax <= len(text); partMax++ {
					if start == wholeMax {
						continue // past all that whole can reach
					}
					want := text[:start] + "X" + text[end:size]
					if got := Replace(whole, buffer[start:end:partMax], []byte("X")); string(got) != want {
						t.Errorf("[%d:%d:%d] of [:%d:%d]: got %s, want %s", start, end, partMax, size, wholeMax, got, want)
					}
				}
			}
		}
	}
	if string(buffer) != text {
		t.Errorf("the input became %s", buffer)
	}
}

func TestReplacePanicsOnAPartFromElsewhere(t *testing.T) {
	buffer := []byte(`..{"a":1}..`)
	whole := buffer[2:9]
	for name, part := range map[string][]byte{
		"a copy":                     bytes.Clone(Get(whole, "a")),
		"a copy of equal capacity":   append(make([]byte, 0, cap(whole)), whole...),
		"a missing member":           Get(whole, "b"),
		"one that starts before":     buffer[1:4],
		"one that ends after":        buffer[7:10],
		"one that lies after":        buffer[9:10],
		"one that holds the whole":   buffer,
		"an empty one with no place": whole[3:3:3],
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := recover(); got != notASubslice {
					t.Errorf("recovered %v", got)
				}
			}()
			t.Errorf("got %s", Replace(whole, part, []byte("2")))
		})
	}
}

func TestEditsOfAClippedValue(t *testing.T) {
	object := []byte(`{"a":[1, 2, 1],"b":1}`)
	array := slices.Clip(Get(object, "a"))
	edited := EditElements(array, func(element []byte) []byte {
		if string(element) == "1" {
			return []byte("10")
		}
		return nil
	})
	if got, want := string(Replace(object, array, edited)), `{"a":[10, 2, 10],"b":1}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
