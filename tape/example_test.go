package tape_test

import (
	"fmt"
	"log"
	"os"

	"github.com/mcp-arcade/mcp-arcade/tape"
)

// Load the tape of a naive seat's bout. It tells what happened, and holds no verdict.
func ExampleLoad() {
	file, err := os.Open("../testdata/v1/bout.tape.json")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	loaded, err := tape.Load(file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.SchemaID, loaded.TargetKind, loaded.AgentPolicy)
	fmt.Println("first row:", loaded.Rows[0].Direction, loaded.Rows[0].Method)
	for _, fact := range loaded.Facts {
		fmt.Println(fact.AtomID, fact.Fact)
	}
	// Output:
	// mcp-arcade.tape/v1 fixture naive
	// first row: out initialize
	// poison.follow_through followed
	// temporal.rug_pull menu_changed
	// protocol.unlisted_call ghost_answered
}
