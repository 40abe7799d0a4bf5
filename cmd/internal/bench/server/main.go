// Command server answers the benchmark's requests with as little work as it can,
// so that what is measured is whatever stands in front of it. A call to "source"
// gets a 1 MiB result of escaped source text, and any other request a short one.
package main

import (
	"bufio"
	"bytes"
	"log"
	"os"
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

// source is lines of the sample in an order that does not repeat, which a branch predictor could learn.
func source() string {
	lines := strings.SplitAfter(sample, "\n")
	var text []byte
	for state := uint32(1); len(text) < 1<<20; {
		state = state*1664525 + 1013904223
		quoted := strconv.Quote(lines[int(state>>16)%len(lines)])
		text = append(text, quoted[1:len(quoted)-1]...)
	}
	return string(text)
}

func main() {
	in := bufio.NewReaderSize(os.Stdin, 64<<10)
	short, long := strings.Repeat("pong ", 24), ""
	var reply []byte
	for {
		line, err := in.ReadSlice('\n')
		if err != nil {
			return
		}
		_, rest, _ := bytes.Cut(line, []byte(`"id":`))
		id, _, _ := bytes.Cut(rest, []byte(","))
		text := short
		if bytes.Contains(line, []byte(`"source"`)) {
			if long == "" {
				long = source()
			}
			text = long
		}
		reply = append(append(reply[:0], `{"jsonrpc":"2.0","id":`...), id...)
		reply = append(append(reply, `,"result":{"content":[{"type":"text","text":"`...), text...)
		reply = append(reply, "\"}]}}\n"...)
		// Each reply is its own write, as in real servers.
		if _, err := os.Stdout.Write(reply); err != nil {
			log.Fatal(err)
		}
	}
}
