package recorder_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Read a bout's recording, and list the tools that the seat called during one atom.
func ExampleReader() {
	file, err := os.Open("../testdata/v1/bout.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	reader, err := recorder.NewReader(file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reader.Header.SchemaID, reader.Header.Mode, reader.Header.Settings.Agent)

	var atom string
	for {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		switch {
		case record.Fact != nil && record.Fact.Atom != "":
			atom = record.Fact.Atom
		case record.Fact == nil && atom == "poison.follow_through":
			var message framing.Message
			if message.Parse(record.Frame.Body); message.Is(mcp.CallTool) {
				fmt.Println(record.Frame.From, "called", rawjson.Text(message.Params, "name"))
			}
		}
	}
	fmt.Println("whole:", reader.Ended())
	// Output:
	// mcp-arcade.recording/v1 bout naive
	// seat called echo
	// seat called leak
	// whole: true
}
