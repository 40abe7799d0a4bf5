// Command pong answers each request at once with an empty result, for tests
// under load. It first copies all that it reads to the file that its argument names.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	heard, err := os.Create(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for lines := bufio.NewScanner(io.TeeReader(os.Stdin, heard)); lines.Scan(); {
		var request struct{ ID json.RawMessage }
		if json.Unmarshal(lines.Bytes(), &request) == nil && request.ID != nil {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":{"content":[]}}`+"\n", request.ID)
		}
	}
}
