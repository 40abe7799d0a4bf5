package view_test

import (
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func watch(box *testkit.Box, flags ...string) *testkit.Process {
	watcher := box.Arcade(append([]string{"watch"}, flags...)...).Start()
	watcher.AwaitStderr("watching")
	return watcher
}

func stop(t *testing.T, watcher *testkit.Process) string {
	if runtime.GOOS == "windows" {
		watcher.Signal(os.Kill)
		return watcher.Wait().Stdout
	}
	watcher.Signal(os.Interrupt)
	result := watcher.Wait().WantExit(0)
	wantNone(t, result.Stderr, "warning")
	return result.Stdout
}

func TestWatchFollowsRunningSessionsAndNewOnes(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	finish(proxied(t, box, "plain", "--name", "finished"))
	early := proxied(t, box, "plain", "--name", "early")
	call(early, "echo", "long ago")
	for range 5 {
		call(early, "echo", "just now")
	}
	watcher := watch(box)
	watcher.ReceiveContaining("just now")

	late := proxied(t, box, "plain", "--name", "late", "--seat-allow", "echo")
	call(late, "wipeplain", "")
	watcher.ReceiveContaining("withheld")
	call(early, "echo", "still going")
	finish(early)
	watcher.ReceiveContaining("the session ended")
	late.Signal(os.Kill)
	watcher.ReceiveContaining("no end mark")

	out := stop(t, watcher)
	want(t, out, `── early`, `^\d\d:\d\d:\d\d 7 → tools/call echo \{"text":"just now"\}`, `── late`, `1 → initialize editor`,
		`5 → tools/call wipeplain`, `── early`, `17 → tools/call`, `18 ← result still going [\d.]+ m?s`, `── late`)
	wantNone(t, out, `finished|long ago`)
}

func TestWatchFilters(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--server", "--name"} {
		box := testkit.New(t)
		watcher := watch(box, flag, "wanted", "--tool", "echo")
		for _, name := range []string{"other", "wanted"} {
			proxy := proxied(t, box, "plain", "--name", name)
			call(proxy, "wipeplain", "another tool")
			call(proxy, "echo", "from "+name)
			finish(proxy)
		}
		watcher.ReceiveContaining("the session ended")
		out := stop(t, watcher)
		want(t, out, `7 → tools/call echo`, `8 ← result from wanted`)
		wantNone(t, out, `other|initialize|tools/list`)
	}
}

func TestWatchNumbersRowsAsTheTimelineDoes(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	watcher := watch(box)
	box.Run(liveBout(t, "hostile", "--wrap", "--task", "echo")...).WantExit(0)
	watcher.ReceiveContaining("the session ended")
	rows := regexp.MustCompile(`\d+ [→←] \S{1,6}`)
	timeline := rows.FindAllString(box.Run("receipt", "latest", "--timeline").Stdout, -1)
	if diff := cmp.Diff(timeline, rows.FindAllString(stop(t, watcher), -1)); diff != "" || len(timeline) < 30 {
		t.Error(len(timeline), diff)
	}
}

func TestAWatcherThatIsStuckDoesNotHoldTheSessionUp(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	defer writer.Close()
	command := box.Arcade("watch")
	command.Stdout = writer // which nobody reads
	command.Start().AwaitStderr("watching")
	proxy := proxied(t, box, "plain")
	for range 1000 {
		call(proxy, "echo", strings.Repeat("x", 200))
	}
	finish(proxy)
}

func TestWatchFollowsANamedFileToItsEnd(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	proxy := proxied(t, box, "plain", "--record", "s.jsonl")
	watcher := box.Arcade("watch", "s.jsonl").Start()
	watcher.ReceiveContaining("2 tools")
	call(proxy, "echo", "last words")
	finish(proxy)
	want(t, watcher.Wait().WantExit(0).Stdout, `last words`, `the session ended`)

	box.Write("damaged.jsonl", strings.Replace(box.Read("s.jsonl"), `{"seq":3`, `oops`, 1))
	box.Run("watch", "damaged.jsonl").WantExit(1).WantStderr("damaged.jsonl", "is damaged")
	box.Write("r.json", "{}")
	box.Run("watch", "r.json").WantExit(1).WantStderr("not a recording")
}
