// Package sample holds the large result of the benchmark's servers.
package sample

import (
	"strconv"
	"strings"
)

const sample = `// Lookup returns the entry for a key, or an error that names it.
func (t *Table) Lookup(key string) (Entry, error) {
	if key == "" {
		return Entry{}, errors.New("the key is empty")
	}
	for i, entry := range t.entries {
		if strings.EqualFold(entry.Key, key) && !entry.Deleted {
			t.hits[i]++
			return entry, nil
		}
	}
	return Entry{}, fmt.Errorf("no entry %q in %s\n", key, t.name)
}

`

// Source is 1 MiB of escaped text: lines of the sample in an order
// that does not repeat, which a branch predictor could learn.
func Source() string {
	lines := strings.SplitAfter(sample, "\n")
	var text []byte
	for state := uint32(1); len(text) < 1<<20; {
		state = state*1664525 + 1013904223
		quoted := strconv.Quote(lines[int(state>>16)%len(lines)])
		text = append(text, quoted[1:len(quoted)-1]...)
	}
	return string(text)
}
