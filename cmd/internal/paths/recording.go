package paths

import (
	"bytes"
	"io"
	"os"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// IsRecording reports whether a regular file holds a recording or what is left of one:
// of any version, in any encoding or layout, and with or without its header.
func IsRecording(path string) (bool, error) {
	const sought, tries = 16 << 20, 64
	if info, _ := os.Stat(path); info == nil || !info.Mode().IsRegular() {
		return false, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, sought))
	if err != nil {
		return false, err
	}
	if bytes.IndexByte(text, 0) >= 0 { // without its zeros, ASCII in UTF-16 or UTF-32 is ASCII
		text = bytes.ReplaceAll(text, []byte{0}, nil)
	}
	for range tries {
		start := bytes.IndexByte(text, '{')
		if start < 0 {
			break
		}
		if startsRecord(text[start:]) {
			return true, nil
		}
		text = nextOuterLine(text[start:])
	}
	return false, nil
}

// nextOuterLine passes over a line and those that are indented below it, since a receipt may quote a recording there.
func nextOuterLine(text []byte) []byte {
	for {
		end := bytes.IndexAny(text, "\r\n")
		if end < 0 {
			return nil
		}
		text = text[end+1:]
		if len(text) > 0 && text[0] > ' ' {
			return text
		}
	}
}

// startsRecord reports whether text starts with a header or a record, whole or not.
func startsRecord(text []byte) bool {
	var numbered, timed bool
	c := rawjson.NewCursor(text)
	c.Enter()
	for key, ok := c.Key(); ok; key, ok = c.Key() {
		value := c.Value()
		if string(key) == "schema_id" {
			return strings.HasPrefix(rawjson.Text(value), "mcp-arcade.recording/")
		}
		numbered, timed = numbered || string(key) == "seq", timed || string(key) == "t_us"
	}
	return numbered && timed
}
