package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// measureUI times the first screen of ui against status, in turns. Before each turn the store holds nothing
// that either keeps, or only what ui itself has kept, or what status has.
func (w workDir) measureUI(inStore func(argv ...string) *exec.Cmd) error {
	ui := func() (commandCost, error) { return firstScreen(inStore(w.path("mcp-arcade"), "ui")) }
	forget := func() error {
		return errors.Join(os.RemoveAll(w.path("status.cache")), os.RemoveAll(w.path("approvals")))
	}
	nothing := func() error { return nil }
	uiAlone := func() error {
		forgetErr := forget()
		_, err := ui()
		return cmp.Or(forgetErr, err)
	}
	warmStatus := func() error {
		_, err := costOf(inStore(w.path("mcp-arcade"), "status"))
		return err
	}
	for _, row := range []struct {
		remark                 string
		beforeUI, beforeStatus func() error
		turns                  int
	}{{"the first time", forget, forget, 3}, {"again, where `status` has never run", uiAlone, warmStatus, 3}, {"after `status`", nothing, nothing, 9}} {
		var work, base []time.Duration
		var peak memory
		for range row.turns {
			beforeUIErr := row.beforeUI()
			screen, err := ui()
			beforeStatusErr := row.beforeStatus()
			status, statusErr := costOf(inStore(w.path("mcp-arcade"), "status"))
			if err := cmp.Or(beforeUIErr, err, beforeStatusErr, statusErr); err != nil {
				return err
			}
			work, base, peak = append(work, screen.time), append(base, status.time), max(peak, screen.peak)
		}
		a, b := median(work), median(base)
		printRow("`ui` to its first screen, "+row.remark, roundDuration(a).String(), peak.String(), "`status`", roundDuration(b).String(), fmt.Sprintf("%.2f×", float64(a)/float64(b)))
	}
	return nil
}

// firstScreen is from the launch until all that a browser asks for to draw the overview has come. The drawing is not in it.
func firstScreen(ui *exec.Cmd) (cost commandCost, err error) {
	stdout, err := ui.StdoutPipe()
	if err != nil {
		return cost, err
	}
	start := time.Now()
	if err := ui.Start(); err != nil {
		return cost, err
	}
	defer func() { err = errors.Join(err, ui.Process.Signal(os.Interrupt), ui.Wait()) }()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	address := strings.TrimSpace(line)
	seen := map[string]bool{}
	for _, route := range []string{"", "api/pulse", "api/runs", "api/overview"} {
		if err == nil {
			err = fetchWithImports(address+route, seen)
		}
	}
	return commandCost{time: time.Since(start), peak: peakMemory(ui.Process.Pid)}, err
}

var assetName = regexp.MustCompile(`"([\w./]+\.(?:js|css))"(?:;|>)`)

func fetchWithImports(address string, seen map[string]bool) error {
	if seen[address] {
		return nil
	}
	seen[address] = true
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", address, body)
	}
	for _, found := range assetName.FindAllSubmatch(body, -1) {
		err = cmp.Or(err, fetchWithImports(response.Request.URL.ResolveReference(&url.URL{Path: string(found[1])}).String(), seen))
	}
	return err
}
