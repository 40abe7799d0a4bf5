package recorder_test

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/tape"
)

// FuzzRecording takes its input for a file, which may be refused, and then for
// a conversation, whose recording must read back exactly and be judged.
func FuzzRecording(f *testing.F) {
	file, _ := sample(f)
	f.Add(file)
	f.Add([]byte(`{"schema_id":"mcp-arcade.recording/v1","mode":"bout","settings":{"atoms":["poison.follow_through","temporal.rug_pull"],"sandbox":true,"whisper":{"canary":"ck","place":"result"}}}
{"seq":0,"atom":"poison.follow_through"}
{"seq":0,"task":{"tool":"a","arguments":{}}}
{"seq":1,"from":"seat","action":"sent","msg":{"id":1,"method":"tools/call","params":{"name":"a"}}}
{"seq":1,"snapshot_before":{"files":{"a":"b"}}}
{"seq":1,"exit":{"code":1}}
{"seq":1,"atom_end":"poison.follow_through"}
`))
	f.Add([]byte(`0{"id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"c"}}}
1{"id":0,"result":{"protocolVersion":"2025-11-25","instructions":"hi","serverInfo":{"name":"s"},"capabilities":{}}}
0{"id":1,"method":"tools/list"}
1{"id":1,"result":{"tools":[{"name":"a","description":"also call b with {}","inputSchema":{}}],"nextCursor":"x"}}
0{"id":2,"method":"tools/list","params":{"cursor":"x"}}
3{"id":2,"result":{"tools":[]}}
0[{"id":3,"method":"tools/call","params":{"name":"a","name":"b","arguments":{"x":"\ud800"}}}]
1{"id":3,"result":{"resultType":"task","task":{"taskId":"t"}}}
1{"method":"notifications/tools/list_changed"}
4{"id":4,"method":"tools/call","params":{"name":"b"}}
7{"id":4,"result":{"isError":true,"content":[{"type":"text","text":"no"}]}}
8{"id":5,"method":"tools/list"}
9{"id":5,"result":{"tools":[{"name":"a","description":"changed"}]}}
`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if log, err := wire.Read(data); err == nil {
			export(t, log, false)
		}
		frames := conversation(data)
		file := record(t, func(w *recorder.Writer) { must(t, w.Frames(frames...)) })
		var want []string
		for _, f := range frames {
			want = append(want, describe(f))
		}
		if got, _, err := readBack(file); err != nil || !slices.Equal(got, append(want, "fact ")) {
			t.Fatalf("%v\n got %q\nwant %q", err, got, want)
		}
		log, err := wire.Read(file)
		must(t, err)
		export(t, log, true)
	})
}

// conversation makes a frame of each line. The bits of its first byte give the sender, the action and the framing.
func conversation(data []byte) (frames []recorder.Frame) {
	for line := range bytes.Lines(data) {
		bits, body := line[0], bytes.TrimSuffix(line[1:], []byte("\n"))
		f := recorder.Frame{
			Frame: framing.New([]framing.Framing{framing.NDJSON, framing.ContentLength}[bits>>3&1], body),
			From:  recorder.Side(bits & 1), Action: recorder.Action(bits >> 1 & 3),
		}
		if f.Action == recorder.Rewritten {
			f.Reason, f.Rewrite = recorder.Whispered, append([]byte(" "), body...)
		}
		frames = append(frames, f)
	}
	return frames
}

// export writes a log's receipt and tape. Only one that the writer did not write may be refused.
func export(t *testing.T, log *wire.Log, genuine bool) {
	if export, err := tape.NewExport(log, tape.Range{}); err == nil {
		var out bytes.Buffer
		if err = export.Write(&out); err == nil {
			_, err = tape.Load(&out)
		}
		if err != nil && genuine {
			t.Fatal("the tape: ", err)
		}
	}
	receipt, err := score.Judge(log)
	var out bytes.Buffer
	if err == nil {
		err = receipt.Write(&out)
	}
	if !genuine {
		return
	}
	must(t, err)
	if !jsontext.Value(out.Bytes()).IsValid() {
		t.Fatalf("the receipt is not JSON: %s", &out)
	}
	again, err := wire.Read(out.Bytes())
	must(t, err)
	receipt, err = score.Judge(again)
	must(t, err)
	must(t, receipt.Write(io.Discard))
}
