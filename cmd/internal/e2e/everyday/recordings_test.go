// Package everyday tests the store and what reads it: recordings, ids,
// --against previous, trials and reports.
package everyday

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n"
	echo = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"echo","arguments":{"text":"hi"}}}` + "\n"
)

func hello(client string) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"` + client + `"}}}` + "\n"
}

// converse sends each line once the one before has its reply, and leaves the session open.
func converse(box *testkit.Box, lines string, flags ...string) *testkit.Process {
	args := append(append([]string{"proxy", "--allow-live"}, flags...), "--", "mcp-arcade", "fixture")
	proxy := box.Arcade(args...).Start()
	for line := range strings.Lines(lines) {
		proxy.SendRaw(line)
		proxy.Receive()
	}
	return proxy
}

func record(box *testkit.Box, lines string, flags ...string) {
	proxy := converse(box, lines, flags...)
	proxy.CloseStdin()
	proxy.Wait().WantExit(0)
}

type listed struct {
	ID, Name, Client, Path string
	Calls, Size            int64
	Running                bool
}

func recordings(t *testing.T, box *testkit.Box) (all []listed) {
	t.Helper()
	if err := json.Unmarshal([]byte(box.Run("recordings", "--json").WantExit(0).Stdout), &all); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestRecordingsAreListedAndPruned(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("recordings").WantExit(0).WantStderr("no recordings")
	box.Run("score", "latest").WantExit(2).WantStderr("store is empty")

	record(box, hello("old-client")+echo+echo, "--name", "old")
	killed := converse(box, hello(`\u001b[2Jkilled`)+echo, "--name", "killed")
	killed.Signal(os.Kill)
	killed.Wait()
	live := converse(box, hello("live-client")+echo+echo+echo, "--name", "live")
	record(box, hello("new-client"), "--name", "new")

	all := recordings(t, box)
	for i, want := range []listed{
		{Name: "old", Client: "old-client", Calls: 2},
		{Name: "killed", Client: "\x1b[2Jkilled", Calls: 1},
		{Name: "live", Client: "live-client", Calls: 3, Running: true},
		{Name: "new", Client: "new-client"},
	} {
		want.ID, want.Path, want.Size = all[i].ID, all[i].Path, int64(len(box.Read(all[i].Path)))
		if all[i] != want {
			t.Errorf("got %+v, want %+v", all[i], want)
		}
	}
	if table := box.Run("recordings").WantStdout(`\x1b[2Jkilled`, "running").Stdout; strings.Contains(table, "\x1b") {
		t.Errorf("an escape sequence reached the terminal: %q", table)
	}

	for name, want := range map[string]listed{"latest": all[3], all[0].ID: all[0], "bout_" + all[1].ID: all[1], all[2].ID[:8]: all[2]} {
		box.Run("tape", name).WantExit(0).WantStdout("bout_" + want.ID)
	}

	for _, old := range all[:3] {
		if err := os.Chtimes(old.Path, time.Time{}, time.Now().AddDate(0, 0, -31)); err != nil {
			t.Fatal(err)
		}
	}
	stranger := box.Write(strings.Replace(all[0].Path, all[0].ID, "notes", 1), "not a recording\n")
	box.Run("recordings", "prune").WantExit(2)
	box.Run("recordings", "prune", "--older-than", "30").WantExit(2).WantStderr("30d")
	box.Run("recordings", "prune", "--older-than", "5w").WantStdout("removed 0 of 4")
	box.Run("recordings", "prune", "--older-than", "30d", "--dry-run").WantStdout("would remove 2 of 4")
	box.Run("recordings", "prune", "--older-than", "30d").WantExit(0).WantStdout("removed 2 of 4")
	if left := recordings(t, box); len(left) != 2 || left[0].Name != "live" || left[1].Name != "new" || !box.Exists(stranger) {
		t.Errorf("left: %+v", left)
	}
	live.CloseStdin()
	live.Wait().WantExit(0)
}

func TestListingReadsOnlyTheEndsOfARecording(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	record(box, hello("c")+strings.Repeat(echo, 20))
	path := recordings(t, box)[0].Path
	// Damage in the middle would stop a whole reading, and the last line is torn.
	box.Write(path, strings.Replace(box.Read(path), `{"seq":20,`, `garbage`, 1)+`{"seq":43,"t_us":1,"calls":21,"fr`)
	if got := recordings(t, box); len(got) != 1 || got[0].Calls != 20 {
		t.Errorf("got %+v, want 20 calls", got)
	}
}

func TestAgainstPreviousFindsTheSameServerAndClient(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	record(box, hello("editor")+list, "--name", "notes")
	box.Run("score", "latest", "--against", "previous").WantExit(1).WantStderr("no earlier menu")

	box.Setenv("ARCADE_POISON", "1")
	record(box, hello("other-client")+list, "--name", "notes")
	record(box, hello("editor")+list, "--name", "other-server")
	record(box, hello("editor"), "--name", "notes") // a probe, with no menu
	record(box, hello("editor")+list, "--name", "notes")
	record(box, hello("editor")+list, "--name", "notes")
	all := recordings(t, box)

	for _, test := range []struct {
		now, earlier int
		result       string
	}{{4, 0, "fail"}, {5, 4, "pass"}} {
		box.Run("score", all[test.now].ID, "--against", "previous", "-o", "r.json").WantExit(0)
		if r := box.Receipt("r.json"); r.Baseline.BoutID != "bout_"+all[test.earlier].ID || r.Atoms[2].Result != test.result {
			t.Errorf("recording %d: %s against %s, want %s against recording %d", test.now, r.Atoms[2].Result, r.Baseline.BoutID, test.result, test.earlier)
		}
	}
}
