package recorder_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record returns the file that write leaves.
func record(t testing.TB, write func(*recorder.Writer)) []byte {
	t.Helper()
	w, err := recorder.Create(filepath.Join(t.TempDir(), "s.jsonl"), recorder.Header{Mode: recorder.Proxied})
	must(t, err)
	write(w)
	must(t, w.Close())
	file, err := os.ReadFile(w.Path())
	must(t, err)
	return file
}

func describe(f recorder.Frame) string {
	return fmt.Sprintf("%v %v %d %q %q %q %q %q", f.From, f.Action, f.Conn, f.Reason, f.Head, f.Body, f.Tail, f.Rewrite)
}

// readBack describes each record of a file, up to an error.
func readBack(file []byte) (records []string, r *recorder.Reader, err error) {
	r, err = recorder.NewReader(bytes.NewReader(file))
	for err == nil {
		var next *recorder.Record
		next, err = r.Next()
		switch {
		case errors.Is(err, io.EOF):
			return records, r, nil
		case err == nil && next.Fact != nil:
			records = append(records, "fact "+next.Fact.Stderr)
		case err == nil:
			records = append(records, describe(next.Frame))
		}
	}
	return records, r, err
}

func line(body string) framing.Frame { return framing.New(framing.NDJSON, []byte(body)) }

// sample has a record of every shape.
func sample(t testing.TB) (file []byte, want []string) {
	return record(t, func(w *recorder.Writer) {
		for _, f := range []recorder.Frame{
			{Frame: line(`{"id":1,"method":"tools/call","params":{"name":"é😀\ud83d\ude00\ud800","n":[-1.5e+3,true,null]}}`)},
			{Frame: framing.Frame{Body: []byte(" banner\u00a0\x00"), Tail: []byte("\r\n")}, From: recorder.TargetSide},
			{Frame: line(""), Action: recorder.Withheld, Reason: "blank", Conn: 2},
			{Frame: framing.New(framing.ContentLength, []byte("{\n\"method\":\"\xff\"}"))},
			{Frame: line(`{"id":1,"result":{}}`), From: recorder.TargetSide, Action: recorder.Rewritten, Rewrite: []byte(`{"id":1,"result":{"a":1}}`)},
			{Frame: framing.Frame{Body: []byte(`{"id":2,"error":{}}`)}, From: recorder.TargetSide, Action: recorder.Answered},
		} {
			must(t, w.Frames(f))
			want = append(want, describe(f))
		}
		must(t, w.Fact(recorder.Fact{Stderr: "oops"}))
		want = append(want, "fact oops", "fact ")
	}), want
}

func TestARecordingCutAtAnyByteYieldsItsWholeRecords(t *testing.T) {
	file, want := sample(t)
	header := bytes.IndexByte(file, '\n')
	for size := range len(file) + 1 {
		for _, zeros := range []int{0, 7} { // a power cut can leave the end of a file unwritten
			got, reader, err := readBack(append(file[:size:size], make([]byte, min(zeros, len(file)-size))...))
			if size < header {
				if err == nil {
					t.Fatalf("%d bytes of a header are accepted", size)
				}
				continue
			}
			whole := bytes.Count(file[:min(size+1, len(file))], []byte("\n")) - 1 // a record needs no newline
			if err != nil || !slices.Equal(got, want[:whole]) {
				t.Fatalf("cut at %d, with %d zeros: %v\n got %q\nwant %q", size, zeros, err, got, want[:whole])
			}
			torn := file[size-1] != '\n' && file[size] != '\n'
			if reader.Ended() != (whole == len(want)) || zeros == 0 && reader.Cut() != torn {
				t.Fatalf("cut at %d: ended is %v, and cut is %v", size, reader.Ended(), reader.Cut())
			}
		}
	}
}

func TestDamageIsRefusedWithItsLine(t *testing.T) {
	file, _ := sample(t)
	lines := slices.Collect(strings.Lines(string(file)))
	for n := 2; n <= 7; n++ {
		intact := lines[n-1]
		for name, damaged := range map[string]string{
			"removed": "", "torn": intact[:len(intact)/2] + "\n", "joined": intact[:len(intact)-1], "zeroed": "\x00\x00\x00\n",
			"a lone brace": "{\n", "an earlier frame": strings.Replace(intact, `"seq":`, `"seq":9`, 1), "no sender": strings.Replace(intact, `"from"`, `"frog"`, 1),
		} {
			_, _, err := readBack([]byte(strings.Join(slices.Concat(lines[:n-1], []string{damaged}, lines[n:]), "")))
			if want := fmt.Sprintf("damaged at line %d:", n); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("line %d %s: %v", n, name, err)
			}
		}
	}
}

func TestLargeFramesReadBackExactly(t *testing.T) {
	for _, unit := range []string{"x", "é😀", "a\x01€", "\xff"} {
		filler := strings.Repeat(unit, 70_001)
		for _, body := range []string{filler, `{"method":"` + filler + `"}`} {
			f := recorder.Frame{Frame: line(body)}
			got, _, err := readBack(record(t, func(w *recorder.Writer) { must(t, w.Frames(f, f)) }))
			if err != nil || !slices.Equal(got, []string{describe(f), describe(f), "fact "}) {
				t.Errorf("%.20q came back changed: %v", body, err)
			}
		}
	}
}

func TestNothingFollowsTheEndMark(t *testing.T) {
	for range 50 {
		var late sync.WaitGroup
		var path string
		record(t, func(w *recorder.Writer) {
			started := make(chan struct{})
			path = w.Path()
			late.Go(func() {
				close(started)
				for w.Fact(recorder.Fact{Stderr: "late"}) == nil {
					continue
				}
			})
			<-started
		})
		late.Wait()
		file, err := os.ReadFile(path)
		must(t, err)
		_, _, err = readBack(file)
		must(t, err)
	}
}

func TestARecordingIsNeverOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.jsonl")
	must(t, os.WriteFile(path, []byte("mine"), 0o600))
	_, err := recorder.Create(path, recorder.Header{})
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "mine" {
		t.Errorf("%v, and the file holds %q", err, kept)
	}
}
