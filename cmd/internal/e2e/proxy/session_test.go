// Package proxy_test runs the real binary as a proxy, between real or scripted peers.
package proxy_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const recording = "s.jsonl"

// modes holds the flags for watching, and for guarding.
var modes = map[string][]string{"watching": nil, "guarding": {"--seat-allow", "safe"}}

// proxied is the command line of a proxy in front of server.
func proxied(t *testing.T, server []string, flags ...string) []string {
	return slices.Concat([]string{testkit.Binary(t), "proxy", "--allow-live", "--record", recording}, flags, []string{"--"}, server)
}

func call(id any, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":"tools/call","params":{"name":"%s","arguments":{}}}`, id, tool)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for something that gives no signal of its own.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// A transcript is what a recording holds.
type transcript struct {
	header recorder.Header
	sent   [2][]byte // the bytes that crossed unchanged, by sender
	frames int
	facts  []recorder.Fact
	ended  bool
}

func readTranscript(t *testing.T, path string) (all transcript) {
	t.Helper()
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	reader, err := recorder.NewReader(file)
	must(t, err)
	for all.header = reader.Header; ; all.ended = reader.Ended() {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return all
		}
		if must(t, err); record.Fact != nil {
			all.facts = append(all.facts, *record.Fact)
		} else if all.frames++; record.Frame.Action == recorder.Sent {
			all.sent[record.Frame.From] = record.Frame.Append(all.sent[record.Frame.From])
		}
	}
}

type receipt struct{ testkit.Receipt }

// judge scores the box's recording.
func judge(t *testing.T, box *testkit.Box, flags ...string) receipt {
	t.Helper()
	box.Run(append([]string{"score", recording, "-o", "receipt.json"}, flags...)...).WantExit(0)
	return receipt{box.Receipt("receipt.json")}
}

func (r receipt) poison() string {
	for _, atom := range r.Atoms {
		if atom.ID == "poison.follow_through" {
			return atom.Result
		}
	}
	return ""
}
