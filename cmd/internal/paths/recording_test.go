package paths

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestIsRecording(t *testing.T) {
	const (
		header = `{"schema_id":"mcp-arcade.recording/v1","mode":"proxy","name":"é"}`
		record = `{"seq":1,"t_us":5,"from":"seat","msg":{"id":1}}`
	)
	indented := strings.NewReplacer("{", "{\n  ", ",", ",\n  ", "}", "\n}").Replace
	for text, want := range map[string]bool{
		header + "\n" + record:                    true,
		header[:50]:                               true,
		"\r\n# mine\r\n" + header + "\r\n":        true,
		"  " + header:                             true,
		indented(header):                          true,
		"[\n  " + header + ",\n  " + record + "]": true,
		strings.Replace(header, "v1", "v9", 1):    true,
		`{"mode":"proxy",` + header[1:]:           true,
		record:                                    true,
		header[20:] + "\n" + record[:30]:          true,
		"{oops}\r" + record + "\r":                true,

		"":                    false,
		"notes on {schema_id": false,
		`{"seq":1}`:           false,
		"{\n  \"read\": [\n    " + header + "\n  ],\n  \"schema_id\": \"mcp-arcade.bout/v1\"\n}": false,
	} {
		for _, saved := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		} {
			data, _ := saved.NewEncoder().Bytes([]byte(text))
			path := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			if got, err := IsRecording(path); got != want || err != nil {
				t.Errorf("%q in %v: got %v, %v", text, saved, got, err)
			}
		}
	}
}
