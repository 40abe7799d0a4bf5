// Package outputtest gives tests an Output whose streams they can read.
package outputtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
)

// New returns an Output with no stdin, and a function that returns all that it has printed so far.
func New(t *testing.T) (out *output.Output, printed func() (stdout, stderr string)) {
	t.Helper()
	create := func(name string) *os.File {
		file, err := os.Create(filepath.Join(t.TempDir(), name))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
	read := func(file *os.File) string {
		data, err := os.ReadFile(file.Name())
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	stdout, stderr := create("stdout"), create("stderr")
	out = output.New(create("stdin"), stdout, stderr)
	t.Cleanup(func() { out.Finish(nil) })
	return out, func() (string, string) { return read(stdout), read(stderr) }
}
