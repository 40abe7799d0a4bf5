// Package ui_test checks the ui command through the binary: over HTTP, and in Chromium.
package ui_test

import (
	"slices"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/testdata/rulebook"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A desk is a box whose store the ui shows.
type desk struct {
	*testkit.Box
	t *testing.T
}

func browserDesk(t *testing.T) desk {
	t.Helper()
	testkit.Real(t, testkit.Chromium)
	d := desk{testkit.NewOffline(t), t}
	d.Timeout = 4 * time.Minute
	return d
}

// serve starts the ui, and returns the address that it printed.
func (d desk) serve(flags ...string) (*testkit.Process, string) {
	ui := d.Arcade(append([]string{"ui"}, flags...)...).Start()
	return ui, ui.Receive()
}

// A client has a session with one server.
type client struct {
	*testkit.Process
	t *testing.T
}

func (d desk) connect(name string, server ...string) client {
	d.t.Helper()
	c := client{d.Arcade(slices.Concat([]string{"proxy", "--allow-live", "--name", name, "--"}, server)...).Start(), d.t}
	return c.play("greet\nlist")
}

func (c client) play(steps string) client {
	c.t.Helper()
	if err := rulebook.PlayClient(c.t.Context(), steps, c); err != nil {
		c.t.Fatal(err)
	}
	return c
}

func (c client) leave() {
	c.CloseStdin()
	c.Wait().WantExit(0)
}

// browse starts a scenario of testdata/browse.mjs, which prints a cue whenever it waits for the store to change.
func (d desk) browse(address, scenario string, args ...string) *testkit.Process {
	return d.Command(slices.Concat(d.BrowserScript("testdata/browse.mjs"), []string{address, scenario}, args)...).Start()
}
