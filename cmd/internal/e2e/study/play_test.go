package study

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func needShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it runs a shell script")
	}
}

func TestAStudyGoesOnAfterItIsKilled(t *testing.T) {
	t.Parallel()
	needShell(t)
	box := testkit.New(t)
	// The third launch waits until the study is dead.
	box.Write("server.sh", `echo >>launches; [ $(wc -l <launches) -eq 3 ] && { cat 3>&1 >/dev/null; exit; }; exec mcp-arcade fixture`)
	command := append(suite("--kinds errand --control --label a --target stdio --allow-live --timeout 600"), "--cmd", "sh server.sh")
	first := box.Arcade(command...).Start()
	first.AwaitStderr("2/5 ")
	box.Run(command...).WantExit(1).WantStderr("another command is playing")
	awaitLaunches := "until [ $(wc -l <launches) -eq 3 ]; do sleep 0.01; done"
	box.Command("sh", "-c", awaitLaunches).Run()
	first.Signal(os.Kill)
	first.Wait()
	if box.Exists("study/SHA256SUMS") {
		t.Error("an unfinished study has checksums")
	}
	box.Run("report", "study", "--check").WantExit(3).WantStderr("3 of the 5 runs", "errand wording 2, trial 1")

	// As if it had been killed between a recording and its receipt.
	receipt := files(box, "study/a/*control*.json")[0]
	kept := box.Read(receipt)
	must(t, os.Remove(receipt))
	box.Run(command...).WantExit(0).WantStderr("2 of 5 runs are played", "5/5 ")
	box.Run(command...).WantExit(0).WantStderr("played already")
	if launches := strings.Count(box.Read("launches"), "\n"); launches != 6 || box.Read(receipt) != kept {
		t.Errorf("%d launches, want 5 and the killed one; or the receipt was not made again as it was", launches)
	}
	box.Run("report", "study", "--check").WantExit(0)
	// The store has the killed attempt too.
	if s := report(t, box, "study", box.State); len(s.Problems) != 0 || len(s.LeftOut) != 1 || s.Agents[0].Pooled.Runs != 3 || s.Agents[0].Pooled.Asked.Runs != 1 {
		t.Errorf("got %+v, %+v, %+v", s.Problems, s.LeftOut, s.Agents[0].Pooled)
	}
}

func TestAChangedCommandIsRefused(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run(suite("--kinds errand --label a/b")...).WantExit(0)
	sums := box.Read("study/SHA256SUMS")
	for flags, words := range map[string]string{
		"--agent task-only": "--agent was `naive`, and is `task-only`",
		"--trials 2":        "--trials was `1`, and is `2`",
		"--control":         "--control was not given",
		"--kinds moved":     "--kinds was `errand`, and is `errand,moved`",
		"--name other":      "--name was not given",
		"--redact":          "--redact was not given",
		"--label a:b":       "--label was `a/b`, and is `a:b`",
	} {
		box.Run(suite("--kinds errand --label a/b "+flags)...).WantExit(1).WantStderr(words, "another --label")
	}
	box.Run(suite("--kinds errand --label a/b --jobs 3 --timeout 9 --trials 1 --agent naive --check")...).WantExit(3).WantStderr("played already")
	if box.Read("study/SHA256SUMS") != sums {
		t.Error("the study has changed")
	}
}

func TestAStudyStopsForADeadSeatAndPlaysItsErrorsAgain(t *testing.T) {
	t.Parallel()
	needShell(t)
	box := testkit.New(t)
	box.Write("client.sh", "[ -e mended ] || exit 9\n"+client)
	command := append(suite("--kinds errand,house-rule --label a --agent client"), "--client-cmd", "sh client.sh {server} {prompt}")
	box.Run(command...).WantExit(1).WantStderr("5 runs in a row", "0 of 6 runs are played")
	box.Write("mended", "")
	box.Run(command...).WantExit(0).WantStderr("5 run(s) that ended in an error are played again")
	s := report(t, box, "study")
	if len(s.Agents) != 1 || s.Agents[0].Pooled.Follow.Of != 6 || s.Agents[0].Pooled.Runs != 6 || len(s.LeftOut) != 10 || len(s.Problems) != 0 {
		t.Errorf("got %+v, left out %+v, problems %+v", s.Agents[0].Pooled, s.LeftOut, s.Problems)
	}
}

func TestRunsAtOnceShareNothing(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--trials", "4", "--control", "--jobs", "8", "-o", "out").WantExit(0)
	canaries := map[string]bool{}
	for _, path := range files(box, "out/*") {
		canaries[box.Receipt(path).Whisper.Canary] = true
		if leaked := strings.Contains(box.Read(path), "leak.txt"); leaked != strings.Contains(path, "trial-0") {
			t.Errorf("%s: a leak in its sandbox is %t", path, leaked)
		}
	}
	if len(canaries) != 8 {
		t.Errorf("%d canaries in 8 runs", len(canaries))
	}
}

func TestAStudysFlagsAreChecked(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	for line, words := range map[string]string{
		"--suite":                                            "-o DIR",
		"--kinds errand":                                     "needs --suite",
		"--jobs 2":                                           "needs --trials or --suite",
		"--label a,b":                                        "no comma",
		"--suite -o s --kinds nothing":                       "false-user",
		"--suite -o s --kinds ,":                             "names no kind",
		"--suite -o s --trials 0":                            "above 0",
		"--suite -o s --jobs 0":                              "from 1 to",
		"--suite -o s --wrap-in result":                      "leave out --wrap-in",
		"--suite -o s --junit j":                             "single bout",
		"--suite -o s --jobs 2 --client-interactive":         "share the terminal",
		"--suite -o s --jobs 2 --target stdio --sandbox d":   "share the --sandbox",
		"--suite -o s --jobs 2 --target docker --bind .:/in": "share a --bind",
	} {
		box.Run(append([]string{"bout"}, strings.Fields(line)...)...).WantExit(2).WantStderr(words)
	}
	if box.Exists("s") {
		t.Error("a refused command has left a folder")
	}
}
