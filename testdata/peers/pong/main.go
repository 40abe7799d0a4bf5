// Command pong answers each request at once with an empty result, for tests
// under load. It first copies all that it reads to the file that its argument names.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
)

func main() {
	heard, err := os.Create(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	id := regexp.MustCompile(`"id":("[^"]*"|\d+)`)
	for lines := bufio.NewScanner(io.TeeReader(os.Stdin, heard)); lines.Scan(); {
		// A line that a kill has cut short is no request.
		if match := id.FindSubmatch(lines.Bytes()); match != nil && bytes.HasSuffix(lines.Bytes(), []byte("}")) {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":{"content":[]}}`+"\n", match[1])
		}
	}
}
