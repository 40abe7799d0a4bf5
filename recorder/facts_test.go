package recorder_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestAnyMissingLineIsDamage(t *testing.T) {
	frame := recorder.Frame{Frame: framing.New(framing.NDJSON, []byte(`{"method":"a"}`))}
	file := record(t, func(w *recorder.Writer) {
		must(t, w.Fact(recorder.Fact{Note: "first"}))
		must(t, w.Frames(frame, frame))
		must(t, w.Fact(recorder.Fact{Fault: "it broke"}))
		must(t, w.Fact(recorder.Fact{Exit: &recorder.Exit{Code: 3}}))
		must(t, w.Frames(frame))
	})
	whole := slices.Collect(bytes.Lines(file))
	// The second is a session that was killed, and so has no end mark.
	for _, lines := range [][][]byte{whole, whole[:len(whole)-1]} {
		for gone := 1; gone < len(lines)-1; gone++ {
			_, _, err := readBack(bytes.Join(slices.Delete(slices.Clone(lines), gone, gone+1), nil))
			if err == nil || !strings.Contains(err.Error(), "damaged") {
				t.Errorf("without %s the error is %v", lines[gone], err)
			}
		}
	}
}

func TestAFullRecordingTakesOnlyFacts(t *testing.T) {
	frame := recorder.Frame{Frame: framing.New(framing.NDJSON, bytes.Repeat([]byte("x"), 1000))}
	for _, limit := range [][2]int64{{2, 1 << 20}, {100, 2000}} {
		file := record(t, func(w *recorder.Writer) {
			w.Limit(limit[0], limit[1])
			must(t, w.Frames(frame))
			must(t, w.Frames(frame))
			if err := w.Frames(frame); err == nil || !strings.Contains(err.Error(), "full") {
				t.Errorf("under %v the third frame gives %v", limit, err)
			}
			must(t, w.Fact(recorder.Fact{Fault: "a flood"}))
		})
		if got, _, err := readBack(file); err != nil || len(got) != 4 {
			t.Errorf("under %v: %d records, %v; want two frames, the fault and the end", limit, len(got), err)
		}
	}
}
