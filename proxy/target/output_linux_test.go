package target

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"testing"
	"time"
)

// heldOutput is an output whose other end stays open until the test ends.
func heldOutput(t *testing.T) (*output, *os.File) {
	o := new(output)
	child, err := o.open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = o.Close(), child.Close() })
	return o, child
}

func TestAnOutputGivesWhatWasWrittenAndThenEnds(t *testing.T) {
	for name, end := range map[string]func(*output, *os.File){
		"its writer closes":            func(_ *output, child *os.File) { _ = child.Close() },
		"its grace runs out":           func(o *output, _ *os.File) { o.endAfter(time.Millisecond) },
		"its grace is cut short":       func(o *output, _ *os.File) { o.endAfter(time.Hour); o.endAfter(0) },
		"its grace ran out long since": func(o *output, _ *os.File) { o.stopWaiting() },
	} {
		t.Run(name, func(t *testing.T) {
			o, child := heldOutput(t)
			if _, err := child.WriteString("last words"); err != nil {
				t.Fatal(err)
			}
			end(o, child)
			if got, err := io.ReadAll(o); string(got) != "last words" || err != nil {
				t.Errorf("read %q: %v", got, err)
			}
		})
	}
}

func TestAnOutputEndsThoughAChildKeepsItFull(t *testing.T) {
	o, child := heldOutput(t)
	o.stopWaiting()
	piece, total := make([]byte, 512), 0
	for ; total <= 2*pipeCapacity; total += len(piece) {
		if _, err := child.Write(piece); err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadFull(o, piece); err != nil {
			break
		}
	}
	if total != pipeCapacity {
		t.Errorf("it gave %d bytes after its end, want %d", total, pipeCapacity)
	}
}

func TestClosingAnOutputEndsItsReads(t *testing.T) {
	o, child := heldOutput(t)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = io.Copy(io.Discard, o)
	}()
	if _, err := child.Write(make([]byte, 2*pipeCapacity)); err != nil { // it returns once the reader is at work
		t.Fatal(err)
	}
	if err := o.Close(); err != nil {
		t.Error(err)
	}
	<-ended
	if _, err := o.Read(make([]byte, 1)); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("a later read gives %v", err)
	}
}

// The rounds vary where in its read the reader is when the wait ends.
func TestAReadThatWaitsEndsWithTheGrace(t *testing.T) {
	for round := range 200 {
		o, _ := heldOutput(t)
		o.endAfter(time.Duration(round) * 5 * time.Microsecond)
		if n, err := o.Read(make([]byte, 1)); n != 0 || !errors.Is(err, io.EOF) {
			t.Fatalf("read %d bytes: %v", n, err)
		}
	}
}
