package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/bench/sample"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// The routes, by their place in a row.
const (
	direct = iota
	reverseProxy
	watchingListener
	guardingListener
	mcpRemote
	watchingBridge
	guardingBridge
	webRoutes
)

// A webRow is one workload, with each route's samples.
type webRow struct {
	name, tool string
	result     []byte
	perTurn    int
	routes     []*webRoute
	samples    [webRoutes][]time.Duration
	processor  [webRoutes]time.Duration
}

// measureHTTP has the routes take turns. It checks every reply, and that every frame was recorded.
func (w workDir) measureHTTP(rounds int) (err error) {
	peer, err := exec.LookPath("mcp-remote")
	if err != nil {
		return errors.New("mcp-remote is not on PATH; run .ci/install-real mcp-remote, and add the bin folder of .ci/install-real --cache")
	}
	server, address, err := w.serve(w.path("web"))
	if err != nil {
		return err
	}
	defer kill(server)
	var rows []*webRow
	var all []*webRoute
	defer func() {
		for _, r := range all {
			err = cmp.Or(err, r.close(), r.checkRecording())
		}
	}()
	for _, manner := range []string{"JSON", "SSE"} {
		routes, err := w.openWebRoutes(address+"/"+strings.ToLower(manner), peer)
		all = append(all, routes...)
		if err != nil {
			return err
		}
		rows = append(rows,
			&webRow{name: "200 B, " + manner, tool: "echo", result: bytes.Repeat([]byte("pong "), 24), perTurn: 100, routes: routes},
			&webRow{name: "1 MiB, " + manner, tool: "source", result: []byte(sample.Source()), perTurn: 4, routes: routes})
	}
	for round := range rounds {
		for _, row := range rows {
			if err := w.warmMemory(); err != nil {
				return err
			}
			for turn := range webRoutes {
				if err := row.takeTurn((round + turn) % webRoutes); err != nil {
					return err
				}
			}
		}
	}
	printWebTable(rows, reverseProxy, direct, reverseProxy, watchingListener, guardingListener)
	fmt.Println()
	printWebTable(rows, mcpRemote, mcpRemote, watchingBridge, guardingBridge)
	return nil
}

func (w workDir) openWebRoutes(url, peer string) (routes []*webRoute, err error) {
	watch := []string{w.path("mcp-arcade"), "proxy", "--allow-live", "--url", url}
	guard := slices.Concat(watch, []string{"--seat-allow", "echo,source", "--wrap"})
	listen := []string{"--listen", "127.0.0.1:0"}
	for i, way := range [webRoutes]struct {
		name string
		argv []string
	}{
		direct:           {"Direct", nil},
		reverseProxy:     {"`ReverseProxy`", []string{w.path("web"), url}},
		watchingListener: {"Watching", slices.Concat(watch, listen)},
		guardingListener: {"Guarding", slices.Concat(guard, listen)},
		mcpRemote:        {"mcp-remote", []string{peer, url, "--allow-http", "--transport", "http-only"}},
		watchingBridge:   {"Watching", watch},
		guardingBridge:   {"Guarding", guard},
	} {
		var r *webRoute
		var recording string
		if slices.Contains(way.argv, "proxy") {
			recording = w.path(recorder.NewID() + recorder.Extension)
			way.argv = slices.Concat(way.argv, []string{"--record", recording})
		}
		if i < mcpRemote {
			r, err = w.overHTTP(url, way.argv)
		} else {
			r, err = w.overStdio(way.argv)
		}
		if err != nil {
			return routes, fmt.Errorf("%s: %w", way.name, err)
		}
		r.name, r.recording = way.name, recording
		routes = append(routes, r)
	}
	return routes, nil
}

func (row *webRow) takeTurn(i int) error {
	r := row.routes[i]
	reply := bytes.NewBuffer(make([]byte, 0, len(row.result)+4<<10))
	before := r.processorTime()
	for range row.perTurn {
		r.calls++
		request := call(r.calls, row.tool)
		reply.Reset()
		start := time.Now()
		err := r.roundTrip(request, reply)
		row.samples[i] = append(row.samples[i], time.Since(start))
		if err != nil || !bytes.Contains(reply.Bytes(), fmt.Appendf(nil, `"id":%d,`, r.calls)) || !bytes.Contains(reply.Bytes(), row.result) {
			return fmt.Errorf("%s: %s: the reply to %d is %.200q: %w", r.name, row.name, r.calls, reply, cmp.Or(err, io.ErrUnexpectedEOF))
		}
	}
	row.processor[i] += r.processorTime() - before
	return nil
}

// processorTime is what the route's program has used so far, or 0 where the system does not tell.
func (r *webRoute) processorTime() (total time.Duration) {
	if r.cmd == nil {
		return 0
	}
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", r.cmd.Process.Pid))
	for _, thread := range threads {
		var used time.Duration
		text, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(text), &used)
		total += used
	}
	return total
}

func (r *webRoute) checkRecording() error {
	if r.recording == "" {
		return nil
	}
	file, err := os.Open(r.recording)
	if err != nil {
		return err
	}
	defer file.Close()
	var calls, replies int
	reader, err := recorder.NewReader(file)
	for err == nil {
		var record *recorder.Record
		if record, err = reader.Next(); err == nil && record.Fact == nil {
			calls = int(record.Calls)
			replies += int(record.Frame.From)
		}
	}
	if !errors.Is(err, io.EOF) || calls != r.calls || replies != r.calls+1 { // one more answers initialize
		return fmt.Errorf("%s: of %d calls, the recording has %d, and %d replies: %w", r.name, r.calls, calls, replies, err)
	}
	return nil
}

func printWebTable(rows []*webRow, yardstick int, columns ...int) {
	line := func(title string, cell func(column int) string) []string {
		cells := []string{title}
		for _, column := range columns {
			cells = append(cells, cell(column))
		}
		return cells
	}
	ratio := func(took, against time.Duration) string {
		if took == 0 {
			return "-"
		}
		return fmt.Sprintf("%v (%.2f×)", roundDuration(took), float64(took)/float64(against))
	}
	routes := rows[0].routes
	printHead(line("Median, and ratio to "+routes[yardstick].name, func(i int) string { return routes[i].name })...)
	for _, row := range rows {
		printRow(line(row.name, func(i int) string { return ratio(median(row.samples[i]), median(row.samples[yardstick])) })...)
	}
	for _, row := range rows {
		n := time.Duration(len(row.samples[yardstick]))
		printRow(line("Mean processor time, "+row.name, func(i int) string { return ratio(row.processor[i]/n, row.processor[yardstick]/n) })...)
	}
	printRow(line("Peak memory", func(i int) string {
		var peak memory
		for _, row := range rows {
			if row.routes[i].cmd == nil {
				return "-"
			}
			peak = max(peak, peakMemory(row.routes[i].cmd.Process.Pid))
		}
		return peak.String()
	})...)
}
