package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	storedSessions = 5000
	storeBytes     = 1 << 30
)

// measureStore times status and log on a full store, against the recordings command of the released binary.
func (w workDir) measureStore(released string) error {
	released, err := filepath.Abs(released)
	if err != nil {
		return err
	}
	names, err := w.fillStore()
	if err != nil {
		return err
	}
	inStore := func(argv ...string) *exec.Cmd {
		cmd := w.command(argv...)
		cmd.Env = append(cmd.Env, "MCP_ARCADE_HOME="+string(w))
		return cmd
	}
	list := func() (time.Duration, error) {
		cost, err := costOf(inStore(released, "recordings"))
		return cost.time, err
	}
	validate := func() (total time.Duration, err error) {
		for _, name := range names {
			took, nameErr := w.validate(name)()
			total, err = total+took, cmp.Or(err, nameErr)
		}
		return total, err
	}
	const listing, validating = "the released `recordings`", "validating each line"
	printHead("Work", "Time", "Peak memory", "Against", "Time", "Ratio")
	for _, row := range []struct {
		args, remark, base string
		baseTime           func() (time.Duration, error)
		turns              int
	}{
		{"log --since 1h", "", listing, list, 5},
		{"status", ", the first time", validating, validate, 1},
		{"status", ", again", listing, list, 5},
		{"log --grep needle-4711", ", in one call", validating, validate, 3},
		{"log --grep needle-", ", in every recording", validating, validate, 1},
		{"log", ", all calls", validating, validate, 1},
	} {
		var work, base []time.Duration
		var peak memory
		for range row.turns {
			cost, err := costOf(inStore(append([]string{w.path("mcp-arcade")}, strings.Fields(row.args)...)...))
			took, baseErr := row.baseTime()
			if err := cmp.Or(err, baseErr); err != nil {
				return err
			}
			work, base, peak = append(work, cost.time), append(base, took), max(peak, cost.peak)
		}
		a, b := median(work), median(base)
		printRow("`"+row.args+"`"+row.remark, roundDuration(a).String(), peak.String(), row.base, roundDuration(b).String(), fmt.Sprintf("%.2f×", float64(a)/float64(b)))
	}
	if err := w.measureUI(inStore); err != nil {
		return err
	}
	return w.measureFollow(inStore(w.path("mcp-arcade"), "log", "--follow", "--since", "1m"))
}

// measureFollow takes the processor time of a follower beside five silent sessions, once it has started.
func (w workDir) measureFollow(follower *exec.Cmd) error {
	const starting, idle = 5 * time.Second, 20 * time.Second
	for i := range 5 {
		header := recorder.Header{ID: recorder.NewID(), Mode: recorder.Proxied, Name: "idle"}
		writer, err := recorder.Create(w.path(fmt.Sprintf("recordings/idle%d.jsonl", i)), header)
		if err != nil {
			return err
		}
		defer writer.Close()
	}
	if err := follower.Start(); err != nil {
		return err
	}
	time.Sleep(starting)
	before := processorTime(follower.Process.Pid)
	time.Sleep(idle)
	used := processorTime(follower.Process.Pid) - before
	fmt.Printf("\nAn idle `log --follow`: %.2f%% of a core\n", 100*float64(used)/float64(idle))
	return cmp.Or(follower.Process.Signal(os.Interrupt), follower.Wait())
}

// processorTime sums what the threads of a process have used, on Linux.
func processorTime(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // the pattern is sound
	for _, path := range threads {
		var used time.Duration
		stat, _ := os.ReadFile(path) // a thread that has ended counts for nothing
		_, _ = fmt.Sscan(string(stat), &used)
		total += used
	}
	return total
}

// fillStore writes six days of runs of five servers, each with 20 tools. Their results are 4 KiB pieces of this checkout's source.
func (w workDir) fillStore() (names []string, err error) {
	const servers, tools, piece, period = 5, 20, 4 << 10, 6 * 24 * time.Hour
	files, _ := filepath.Glob("recorder/*/*.go") // the pattern is sound
	var source []byte
	for _, file := range files {
		text, readErr := os.ReadFile(file)
		source, err = append(source, text...), cmp.Or(err, readErr)
	}
	if err := cmp.Or(err, os.Mkdir(w.path("recordings"), 0o700)); err != nil {
		return nil, err
	}
	var menu []string
	for i := range tools {
		menu = append(menu, fmt.Sprintf(`{"name":"tool_%d","description":%q,"inputSchema":{"type":"object"}}`, i, strings.Repeat("Reads a file. ", 30)))
	}
	var text bytes.Buffer
	for i, at := 0, 0; i < storedSessions; i++ {
		id, started := recorder.NewID(), time.Now().UTC().Add(-period+period/storedSessions*time.Duration(i/servers*servers))
		text.Reset()
		fmt.Fprintf(&text, `{"schema_id":%q,"id":%q,"mode":"proxy","name":"server%d","started_at":%q,"target":{"kind":"stdio","command":["npx","server%[3]d"]},"client_run":"%012[5]x"}`+"\n",
			recorder.SchemaID, id, i%servers, started.Format(time.RFC3339Nano), i/servers)
		seq, calls := 0, 0
		exchange := func(method, params, result string) {
			const frame = `{"seq":%d,"t_us":%d,"calls":%d,"from":%q,"action":"sent","msg":{"jsonrpc":"2.0","id":%d,%s}}` + "\n"
			fmt.Fprintf(&text, frame, seq+1, seq*1e6, calls, "seat", seq, fmt.Sprintf(`"method":%q,"params":%s`, method, params))
			fmt.Fprintf(&text, frame, seq+2, seq*1e6+1000+at%50_000, calls, "target", seq, `"result":`+result)
			seq += 2
		}
		exchange("initialize", `{"protocolVersion":"2025-11-25","clientInfo":{"name":"bench"}}`, `{"protocolVersion":"2025-11-25"}`)
		exchange("tools/list", "{}", `{"tools":[`+strings.Join(menu, ",")+"]}")
		for path := fmt.Sprint("needle-", i); text.Len() < storeBytes/storedSessions; path = "src/main.go" {
			calls, at = calls+1, (at+piece)%(len(source)-piece)
			exchange("tools/call", fmt.Sprintf(`{"name":"tool_%d","arguments":{"path":%q}}`, calls%8, path),
				fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, rawjson.Quote(strings.ToValidUTF8(string(source[at:at+piece]), ""))))
		}
		fmt.Fprintf(&text, `{"seq":%d,"t_us":%d,"calls":%d,"end":true}`+"\n", seq, seq*1e6, calls)
		names = append(names, filepath.Join("recordings", started.Format("20060102T150405.000Z")+"-"+id+recorder.Extension))
		if err := cmp.Or(os.WriteFile(w.path(names[i]), text.Bytes(), 0o600), os.Chtimes(w.path(names[i]), started, started)); err != nil {
			return nil, err
		}
	}
	return names, nil
}
