package proxy

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// BenchmarkBatch is the work between a read and a write, for a batch of calls and their replies.
func BenchmarkBatch(b *testing.B) {
	const calls = 250
	var frames [2][]framing.Frame
	for id := range calls {
		text := strings.Repeat("ping ", 20)
		frames[0] = append(frames[0], framing.New(framing.NDJSON, fmt.Appendf(nil,
			`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"echo","arguments":{"text":%q}}}`, 1000+id, text)))
		frames[1] = append(frames[1], framing.New(framing.NDJSON, fmt.Appendf(nil,
			`{"jsonrpc":"2.0","id":%d,"result":{"content":[{"type":"text","text":%q}]}}`, 1000+id, text)))
	}
	for name, guard := range map[string]*Guard{"watching": nil, "guarding": {Allow: []string{"echo"}, Whisper: NewWhisper(recorder.Whisper{}, "")}} {
		b.Run(name, func(b *testing.B) {
			recording, err := recorder.Create(filepath.Join(b.TempDir(), "r.jsonl"), recorder.Header{})
			if err != nil {
				b.Fatal(err)
			}
			defer recording.Close()
			config := Config{Recorder: recording, Guard: guard}
			s := NewGate(config)
			messages := make([]framing.Message, calls)
			var records []recorder.Frame
			for b.Loop() {
				for from, batch := range frames {
					for i, frame := range batch {
						messages[i].Parse(frame.Body)
					}
					if records, err = s.judgeAndRecord(records[:0], recorder.Side(from), batch, messages); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*calls), "ns/call")
		})
	}
}
