// Command server answers the benchmark's requests with as little work as it can,
// so that what is measured is whatever stands in front of it. A call to "source"
// gets a 1 MiB result of escaped source text, and any other request a short one.
package main

import (
	"bufio"
	"bytes"
	"log"
	"os"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/bench/sample"
)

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
				long = sample.Source()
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
