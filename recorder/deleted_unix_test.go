//go:build unix

package recorder_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

var ping = recorder.Frame{Frame: framing.New(framing.NDJSON, []byte(`{"method":"ping"}`))}

// afterDeletion starts a recording in a store, deletes the store, and records one more frame.
func afterDeletion(t *testing.T, mode recorder.Mode, then func(home string)) (*recorder.Writer, error) {
	home := filepath.Join(t.TempDir(), "home")
	t.Setenv("MCP_ARCADE_HOME", home)
	w, err := recorder.Create("", recorder.Header{ID: "000000000001", Mode: mode})
	must(t, err)
	t.Cleanup(func() { _ = w.Close() })
	must(t, w.Frames(ping, ping))
	must(t, os.RemoveAll(home))
	then(home)
	return w, w.Frames(ping)
}

func TestASessionGoesOnInANewRecordingThatSaysSo(t *testing.T) {
	w, err := afterDeletion(t, recorder.Proxied, func(string) {})
	must(t, err)
	summary, err := recorder.Summarize(w.Path())
	must(t, err)
	log, err := wire.Open(w.Path(), nil)
	must(t, err)
	defer log.Close()
	if summary.Continues != "000000000001" || !summary.Running || log.Len() != 1 || !strings.Contains(log.Atoms[0].Trouble(), "deleted") {
		t.Errorf("it continues %q, has %d frames, and its trouble is %q", summary.Continues, log.Len(), log.Atoms[0].Trouble())
	}
}

func TestADeletedRecordingThatCannotGoOnStops(t *testing.T) {
	_, inBout := afterDeletion(t, recorder.Bout, func(string) {})
	_, noRoom := afterDeletion(t, recorder.Proxied, func(home string) { must(t, os.WriteFile(home, nil, 0o600)) })
	for _, err := range []error{inBout, noRoom} {
		if err == nil || !strings.Contains(err.Error(), "was deleted") {
			t.Errorf("the error is %v", err)
		}
	}
}

// inABurst is a recording at a named path, which is deleted after a thousand frames without a pause.
func inABurst(t *testing.T, mode recorder.Mode) *recorder.Writer {
	w, err := recorder.Create(filepath.Join(t.TempDir(), "folder", "r.jsonl"), recorder.Header{ID: "000000000001", Mode: mode})
	must(t, err)
	t.Cleanup(func() { _ = w.Close() })
	for range 1000 {
		must(t, w.Frames(ping))
	}
	must(t, os.RemoveAll(filepath.Dir(w.Path())))
	return w
}

func TestABurstLosesNothingAfterADeletion(t *testing.T) {
	frames := []recorder.Frame{
		{Frame: framing.New(framing.NDJSON, []byte("not UTF-8: \xff")), From: recorder.TargetSide, Conn: 2},
		{Frame: framing.New(framing.NDJSON, []byte(`{"id":1,"method":"tools/call"}`)), Action: recorder.Withheld, Reason: "barred"},
		{Frame: framing.Frame{Body: []byte(`{"id":2}`)}, From: recorder.TargetSide, Whole: true, Status: 200, Action: recorder.Rewritten, Rewrite: []byte(`{"id":3}`)},
		{Frame: framing.New(framing.NDJSON, []byte(`"`+strings.Repeat("x", 1<<20)+`"`))},
	}
	for name, end := range map[string]func(*recorder.Writer) error{
		"a second passes":  func(*recorder.Writer) error { time.Sleep(time.Second); return nil },
		"the session ends": (*recorder.Writer).Close,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := inABurst(t, recorder.Proxied)
				must(t, w.Frames(frames...))
				must(t, w.Fact(recorder.Fact{Stderr: "last words"}))
				must(t, end(w))

				file, err := os.Open(w.Path())
				must(t, err)
				defer file.Close()
				r, err := recorder.NewReader(file)
				must(t, err)
				var stderr string
				due := frames
				for record, err := r.Next(); !errors.Is(err, io.EOF); record, err = r.Next() {
					must(t, err)
					switch {
					case record.Fact != nil:
						stderr += record.Fact.Stderr
					case len(due) > 0 && cmp.Equal(record.Frame, due[0]):
						due = due[1:]
					case !cmp.Equal(record.Frame, ping):
						t.Errorf("a frame that was never written: %.80q", record.Frame.Body)
					}
				}
				if len(due) > 0 || stderr != "last words" || r.Header.Continues != "000000000001" {
					t.Errorf("%d frames are missing, stderr is %q, and it continues %q", len(due), stderr, r.Header.Continues)
				}
			})
		})
	}
}

func TestABurstThatCannotGoOnStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inBout := inABurst(t, recorder.Bout).Frames(ping)

		w := inABurst(t, recorder.Proxied)
		folder := filepath.Dir(w.Path())
		must(t, os.WriteFile(folder, nil, 0o600))
		t.Setenv("MCP_ARCADE_HOME", folder)
		time.Sleep(time.Second)
		for _, err := range []error{inBout, w.Frames(ping)} {
			if err == nil || !strings.Contains(err.Error(), "was deleted") {
				t.Errorf("the error is %v", err)
			}
		}
	})
}
