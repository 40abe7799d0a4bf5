package follow

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestARecordIsHeldBackUntilItIsWhole(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "s.jsonl")
	writer, err := recorder.Create(path, recorder.Header{Mode: recorder.Proxied, Name: "slow"})
	must(err)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(err)
	defer file.Close()
	tail, err := Open(path)
	must(err)
	defer tail.Close()

	for _, c := range []byte(`{"seq":0,"note":"hello"}` + "\n") {
		if record, err := tail.Next(); record != nil || err != nil {
			t.Fatalf("before %q: got %v, %v", c, record, err)
		}
		_, err := file.Write([]byte{c})
		must(err)
	}
	record, err := tail.Next()
	must(err)
	if record == nil || record.Fact.Note != "hello" || tail.Header.Name != "slow" {
		t.Fatalf("got %+v", record)
	}
	must(file.Close())
	must(writer.Close())
	for range 2 { // there may be an end mark
		record, err = tail.Next()
	}
	if record != nil || !errors.Is(err, io.EOF) {
		t.Errorf("after the writer left: got %v, %v", record, err)
	}
}
