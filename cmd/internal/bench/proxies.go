package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A route is a way to reach the server, with its samples by workload.
type route struct {
	name    string
	prefix  []string
	session *session
	samples [][]time.Duration
}

// A workload takes one turn's samples.
type workload struct {
	name string
	turn func(w workDir, c *route) ([]time.Duration, error)
}

func workloads() []workload {
	return []workload{
		{"Round trip of a 200 B call", func(_ workDir, c *route) ([]time.Duration, error) {
			return repeat(250, func() (time.Duration, error) { return c.session.exchange("echo", 1) })
		}},
		{"Round trip of a 1 MiB result", func(_ workDir, c *route) ([]time.Duration, error) {
			return repeat(5, func() (time.Duration, error) { return c.session.exchange("source", 1) })
		}},
		{"5,000 pipelined calls, per call", func(_ workDir, c *route) ([]time.Duration, error) {
			return repeat(1, func() (time.Duration, error) { return c.session.exchange("echo", 5000) })
		}},
		{"Launch to first reply", launch(bareServer)},
		{"Pipelined, with the SDK server", func(w workDir, c *route) ([]time.Duration, error) {
			s, err := w.open(c.prefix, sdkServer)
			if err != nil {
				return nil, err
			}
			took, err := s.exchange("echo", 5000)
			return []time.Duration{took}, cmp.Or(err, s.close())
		}},
		{"Launch, with the SDK server", launch(sdkServer)},
	}
}

func launch(server string) func(workDir, *route) ([]time.Duration, error) {
	return func(w workDir, c *route) ([]time.Duration, error) {
		return repeat(3, func() (time.Duration, error) {
			start := time.Now()
			s, err := w.open(c.prefix, server)
			if err != nil {
				return 0, err
			}
			return time.Since(start), s.close()
		})
	}
}

func repeat(n int, sample func() (time.Duration, error)) (samples []time.Duration, err error) {
	for ; n > 0 && err == nil; n-- {
		var took time.Duration
		took, err = sample()
		samples = append(samples, took)
	}
	return samples, err
}

// measureProxies has the routes take turns, so that a slow moment of the machine falls on all alike.
func (w workDir) measureProxies(rounds int, peers [][]string) (err error) {
	arcade := []string{w.path("mcp-arcade"), "proxy", "--allow-live"}
	routes := []*route{
		{name: "Direct"},
		{name: "Relay", prefix: []string{w.path("relay")}},
		{name: "Watching", prefix: slices.Concat(arcade, []string{"--"})},
		{name: "Guarding", prefix: slices.Concat(arcade, []string{"--seat-allow", "echo,source", "--wrap", "--"})},
	}
	for _, peer := range peers {
		routes = append(routes, &route{name: filepath.Base(peer[0]), prefix: peer})
	}
	for _, c := range routes {
		c.samples = make([][]time.Duration, len(workloads()))
		if c.session, err = w.open(c.prefix, bareServer); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		defer func() { err = cmp.Or(err, c.session.close()) }()
	}
	for round := range rounds {
		for i, work := range workloads() {
			if err := w.warmMemory(); err != nil {
				return err
			}
			for turn := range routes {
				c := routes[(round+turn)%len(routes)]
				samples, err := work.turn(w, c)
				if err != nil {
					return fmt.Errorf("%s: %s: %w", c.name, work.name, err)
				}
				c.samples[i] = append(c.samples[i], samples...)
			}
		}
	}
	printComparison(routes, routes[1])
	return nil
}

func printComparison(routes []*route, relay *route) {
	row := func(title string, cell func(*route) string) []string {
		cells := []string{title}
		for _, c := range routes {
			cells = append(cells, cell(c))
		}
		return cells
	}
	printHead(row("Median, and ratio to the relay", func(c *route) string { return c.name })...)
	for i, work := range workloads() {
		printRow(row(work.name, func(c *route) string {
			took := median(c.samples[i])
			return fmt.Sprintf("%v (%.2f×)", roundDuration(took), float64(took)/float64(median(relay.samples[i])))
		})...)
	}
	memoryRow := func(title string, read func(pid int) memory) []string {
		return row(title, func(c *route) string {
			if c.prefix == nil {
				return "-"
			}
			return read(c.session.cmd.Process.Pid).String()
		})
	}
	printRow(memoryRow("Peak memory", peakMemory)...)
	printRow(memoryRow("Own memory, at the end", ownMemory)...)
}

// A memory is a resident size in KiB, or 0 where the system does not tell.
type memory int

func (m memory) String() string {
	if m == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%.1f MiB", float64(m)/1024)
}

// peakMemory asks Linux about a running process. The figure that comes with its
// exit status would include what the parent held when it forked.
func peakMemory(pid int) memory { return readMemory(pid, "VmHWM") }

// ownMemory leaves out the pages of the binary, which all its processes share.
func ownMemory(pid int) memory { return readMemory(pid, "RssAnon") }

func readMemory(pid int, field string) memory {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	kib, _ := strconv.Atoi(string(match[1]))
	return memory(kib)
}
