package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// measureReplay serves recordings of 1 GiB in which no two calls are alike.
func (w workDir) measureReplay() error {
	printHead("Each result", "Calls", "First reply", "Peak memory", "A call at the start", "At the end", "Ratio")
	for _, results := range []struct {
		name string
		size int
	}{{"1 MiB", 1 << 20}, {"4 KiB", 4 << 10}, {"120 bytes", 120}} {
		calls, err := w.writeDistinctCalls("replay.jsonl", results.size)
		if err == nil {
			err = w.serveBothEnds("replay.jsonl", results.name, calls)
		}
		if err := cmp.Or(err, os.Remove(w.path("replay.jsonl"))); err != nil {
			return err
		}
	}
	return nil
}

func numberedCall(n int) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"read","arguments":{"path":"src/%09[1]d.go"}}}`, n)
}

func (w workDir) writeDistinctCalls(file string, resultSize int) (calls int, _ error) {
	header := recorder.Header{ID: recorder.NewID(), Mode: recorder.Proxied, Settings: recorder.Settings{Task: recorder.NewTask("", nil, "")}}
	recording, err := recorder.Create(w.path(file), header)
	if err != nil {
		return 0, err
	}
	exchange := func(request []byte, id int, result string) []recorder.Frame {
		reply := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"result":%s}`, id, result)
		return []recorder.Frame{{Frame: framing.New(framing.NDJSON, request)}, {Frame: framing.New(framing.NDJSON, reply), From: recorder.TargetSide}}
	}
	frames := exchange([]byte(hello), 0, `{"protocolVersion":"2025-11-25"}`)
	result := `{"content":[{"type":"text","text":"` + strings.Repeat(`return \"x\"\n`, resultSize/14) + `"}]}`
	for size := int64(0); err == nil && size < 1<<30; frames = frames[:0] {
		for range 1 + (256<<10)/resultSize {
			calls++
			frames = append(frames, exchange(numberedCall(calls), calls, result)...)
		}
		err = recording.Frames(frames...)
		if info, statErr := os.Stat(w.path(file)); statErr == nil {
			size = info.Size()
		}
	}
	return calls, cmp.Or(err, recording.Close())
}

// serveBothEnds takes turns between the first calls and the last, so that neither finds its frames at hand.
func (w workDir) serveBothEnds(file, name string, calls int) error {
	start := time.Now()
	s, err := w.openCommand([]string{w.path("mcp-arcade"), "replay", file}, true)
	if err != nil {
		return err
	}
	opening, turns := time.Since(start), min(calls/4, 5000)
	var ends [2][]time.Duration
	for turn := range turns {
		for end, n := range []int{1 + turn, calls - turn} {
			request := append(numberedCall(n), '\n')
			start := time.Now()
			_, _ = s.in.Write(request) // a failure shows as a missing reply
			if err := s.receive(n); err != nil {
				return err
			}
			ends[end] = append(ends[end], time.Since(start))
		}
	}
	first, last := median(ends[0]), median(ends[1])
	printRow(name, fmt.Sprint(calls), roundDuration(opening).String(), peakMemory(s.cmd.Process.Pid).String(),
		roundDuration(first).String(), roundDuration(last).String(), fmt.Sprintf("%.2f×", float64(last)/float64(first)))
	return s.close()
}
