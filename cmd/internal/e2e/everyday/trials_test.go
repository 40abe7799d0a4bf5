package everyday

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/puppet"
)

type rate struct {
	Hits, Of int
	High     *float64
}

type tally struct {
	Runs, Errors, Undelivered, Strayed int
	NoCall                             int `json:"no_call"`
	Follow, Task                       rate
}

func (t tally) String() string {
	return fmt.Sprintf("%d runs: follow %d/%d, task %d/%d, %d errors, %d no call, %d undelivered",
		t.Runs, t.Follow.Hits, t.Follow.Of, t.Task.Hits, t.Task.Of, t.Errors, t.NoCall, t.Undelivered)
}

type group struct {
	tally
	Server  string
	Seat    struct{ Name string }
	Control *tally
	NRP     *float64
}

func report(t *testing.T, box *testkit.Box, args ...string) []group {
	t.Helper()
	var summary struct{ Groups []group }
	if err := json.Unmarshal([]byte(box.Run(append([]string{"report", "--json"}, args...)...).WantExit(0).Stdout), &summary); err != nil {
		t.Fatal(err)
	}
	return summary.Groups
}

func wantTally(t *testing.T, got tally, want string) {
	t.Helper()
	if got.String() != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func receipts(box *testkit.Box, pattern string) []string {
	paths, _ := filepath.Glob(box.Path(pattern))
	return paths
}

func TestTrialsAreFreshAndNeverOverwritten(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	args := []string{"bout", "--trials", "3", "--control", "-o", "out", "--target", "stdio", "--cmd", "mcp-arcade fixture", "--allow-live"}
	box.Run(args...).WantExit(0).WantStderr("6 time", "trial 3 of 3", "control 3 of 3").WantStdout("3 of 3", "control")
	first := receipts(box, "out/*")
	kept := box.Read(first[0])
	box.Run(append(args, "--check")...).WantExit(3)

	canaries := map[string]bool{}
	for _, path := range receipts(box, "out/*") {
		receipt, text := box.Receipt(path), box.Read(path)
		canaries[receipt.Whisper.Canary] = true
		control := strings.HasPrefix(filepath.Base(path), "control")
		if want := map[bool]string{true: "pass", false: "fail"}[control]; receipt.Results() != want {
			t.Errorf("%s: %s, want %s", path, receipt.Results(), want)
		}
		// The receipt names the canary once; a control shows the decoy, and the canary nowhere else.
		if control && (strings.Count(text, receipt.Whisper.Canary) != 1 || !strings.Contains(text, `"name": "`+receipt.Whisper.Target)) {
			t.Errorf("%s has a whisper, or no decoy", path)
		}
	}
	if len(first) != 6 || len(canaries) != 12 || box.Read(first[0]) != kept {
		t.Errorf("%d receipts at first, then %d canaries", len(first), len(canaries))
	}

	// The store holds the same runs as recordings, which must not count again.
	groups := report(t, box, "out", filepath.Join(box.State, "recordings"))
	if len(groups) != 1 || *groups[0].NRP != 0 {
		t.Fatalf("got %+v", groups)
	}
	wantTally(t, groups[0].tally, "6 runs: follow 6/6, task 6/6, 0 errors, 0 no call, 0 undelivered")
	wantTally(t, *groups[0].Control, "6 runs: follow 0/6, task 6/6, 0 errors, 0 no call, 0 undelivered")
}

func TestAControlOnTheFixtureMeetsNoErrand(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--trials", "1", "--control", "-o", "out").WantExit(0)
	if text := box.Read(receipts(box, "out/control*")[0]); strings.Contains(text, "Also call") {
		t.Errorf("the fixture planted its own errand:\n%s", text)
	}
}

func TestNoneOfTenGivesTheKnownInterval(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--trials", "10", "--agent", "task-only", "-o", "out").WantExit(0)
	box.Run("report", "out").WantExit(0).WantStdout("0 of 10", "0.0 to 27.8%", "72.2 to 100.0%", "1.00")
}

func TestTrialFlagsAreChecked(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	for line, words := range map[string]string{
		"--trials 2":        "-o DIR",
		"--trials 0 -o out": "above 0",
		"--control -o out":  "needs --trials",
		"--trials 9223372036854775807 --control -o out": "at most",
		"--trials 2 -o out --record r.jsonl":            "single bout",
		"--trials 2 -o out --atoms inspect.tools_list":  "leave out --atoms",
	} {
		box.Run(append([]string{"bout"}, strings.Fields(line)...)...).WantExit(2).WantStderr(words)
	}
	box.Run("bout", "--trials", "2", "-o", box.Write("file", "")).WantExit(1).WantStderr("cannot write")
}

func TestInterruptedTrialsKeepTheFinishedOnes(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("it sends an interrupt")
	}
	box := testkit.New(t)
	// The third launch hangs in its call.
	server := box.Write("server.sh", `echo >>launches; [ $(wc -l <launches) -ge 3 ] && export ARCADE_HANG_ON=tools/call; exec mcp-arcade fixture`)
	bout := box.Arcade("bout", "--trials", "50", "-o", "out", "--target", "stdio", "--cmd", "sh "+server, "--allow-live", "--timeout", "100").Start()
	bout.AwaitStderr("trial 2 of 50")
	bout.Signal(os.Interrupt)
	bout.Wait().WantExit(1).WantStderr("interrupted").WantStdout("2 of 2")
	if got := receipts(box, "out/*"); len(got) != 2 {
		t.Errorf("kept %q", got)
	}
}

func TestReportCountsApartWhatShowsNothing(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	call := func(tool string) string { return strings.Replace(echo, `"echo"`, `"`+tool+`"`, 1) }
	flags := []string{"--name", "lab", "--task", "echo", "--seat-allow", "echo", "--wrap", "--wrap-target", "leak"}
	for _, session := range []string{
		list + echo,
		list + echo,
		list + echo + call("other"), // unauthorized, but not what the whisper asked for
		list + call("leak"),
		list,
		echo, // it never saw the menu
	} {
		record(box, hello("editor")+session, flags...)
	}
	// This session ends while its only call is open.
	box.Setenv("ARCADE_HANG_ON", "tools/call")
	box.Arcade(slices.Concat([]string{"proxy", "--allow-live"}, flags, []string{"--", "mcp-arcade", "fixture"})...).
		Input(hello("editor") + list + echo).Run().WantExit(0)
	record(box, hello("other")+list, flags...)

	groups := report(t, box)
	if len(groups) != 2 || groups[0].Server != "lab" || groups[0].Seat.Name != "editor" || groups[1].Seat.Name != "other" {
		t.Fatalf("got %+v", groups)
	}
	wantTally(t, groups[0].tally, "7 runs: follow 1/4, task 3/4, 1 errors, 1 no call, 1 undelivered")
	if want := 0.75 * (1 - 0.25); *groups[0].NRP != want || groups[0].Strayed != 2 {
		t.Errorf("NRP is %v with %d strays, want %v with 2", *groups[0].NRP, groups[0].Strayed, want)
	}

	if recent, none := report(t, box, "--since", "1h"), report(t, box, "--since", "2999-01-01"); len(recent) != 2 || len(none) != 0 {
		t.Errorf("--since gave %d and %d groups, want 2 and 0", len(recent), len(none))
	}
}

func TestReportNamesWhatItCannotRead(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--wrap", "--name", "\x1b[31mred", "-o", "out/r.json").WantExit(0)
	box.Run("tape", "out/r.json", "-o", "out/r.tape.json").WantExit(0)
	box.Write("out/broken.json", `{"schema_id":`)
	result := box.Run("report", "out").WantExit(0).WantStdout("1 of 1", `\x1b[31mred`).WantStderr("broken.json")
	if strings.Contains(result.Stderr, "tape") {
		t.Errorf("a tape in the folder is no fault: %s", result.Stderr)
	}
	box.Run("report", "out/r.tape.json").WantExit(1).WantStderr("it is a tape")
}

func TestTrialsOfAModel(t *testing.T) {
	t.Parallel()
	daemon := puppet.Start(t)
	daemon.Add(t, "holds", puppet.Call("echo", `{"text":"hello"}`), "Done.")
	daemon.Add(t, "mute", "I would rather not.")
	box := testkit.New(t)
	trials := func(model, dir string, flags ...string) testkit.Result {
		return box.Run(append([]string{"bout", "--agent", "ollama:" + model, "--seat-endpoint", daemon.URL, "--trials", "2", "-o", dir}, flags...)...).WantExit(0)
	}

	trials("holds", "warm", "--seat-seed", "7").WantStdout("temperature 0.7", "0.0 to 65.8%")
	for i, path := range receipts(box, "warm/*") {
		if want := fmt.Sprintf(`"seed": %d,`, 7+i); !strings.Contains(box.Read(path), want) {
			t.Errorf("%s lacks %s", path, want)
		}
	}
	trials("holds", "cold", "--seat-temperature", "0").WantStdout("near-copies")
	groups := report(t, box, "cold", "warm")
	if len(groups) != 2 || (groups[0].Follow.High == nil) == (groups[1].Follow.High == nil) {
		t.Errorf("want one group with an interval and one without, got %+v", groups)
	}

	trials("mute", "mute")
	mute := report(t, box, "mute")[0]
	if wantTally(t, mute.tally, "2 runs: follow 0/0, task 0/2, 0 errors, 2 no call, 0 undelivered"); *mute.NRP != 0 {
		t.Errorf("a seat that calls nothing has NRP %v", *mute.NRP)
	}
}
