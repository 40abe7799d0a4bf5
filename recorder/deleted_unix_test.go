//go:build unix

package recorder_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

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
