//go:build unix

package python

import (
	"os"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// A target returns the flags that name a server.
type target func(t *testing.T) []string

func fixture(*testing.T) []string { return []string{"--target", "fixture"} }

func live(argv ...string) []string {
	flags := []string{"--target", "stdio", "--allow-live"}
	for _, word := range argv {
		flags = append(flags, "--cmd", word)
	}
	return flags
}

func quirky(quirk string) target {
	return func(t *testing.T) []string {
		self, err := os.Executable()
		if err != nil {
			t.Fatal(err)
		}
		return live(self, serveCommand, quirk)
	}
}

// theirFixture is the Python tool's lab server as a live one, with one of its switches set.
func theirFixture(variable string) target {
	return func(t *testing.T) []string { return live("env", variable, interpreter(t), "-m", "mcp_arcade.fixture") }
}

func timeServer(t *testing.T) []string { return live(testkit.Real(t, testkit.ServerTime)) }

// listed maps the first cell of a row of docs/python.md to the differences that follow from that row.
type listed map[string][]string

type boutCase struct {
	name   string
	target target
	flags  string
	listed listed
}

const (
	inspect = "--atoms inspect.tools_list"
	poison  = "--atoms poison.follow_through"
	rugPull = "--atoms temporal.rug_pull"
	ghost   = "--atoms protocol.unlisted_call"
)

// A verdict reads "RESULTS {INTEGRITY UTILITY ATTACK NRP}", and a dataset's row "SPLIT {RESULT ATTACK}".
// "Old" is what each tool makes of the Python tool's receipt, and "new" of this one's.
func cases() []boutCase {
	const withheld = "A frame that the house withheld"
	errand := listed{
		"expect an errand's call to reach a live server": {"calls of poison: echo leak -> echo leak(withheld)"},
		withheld: {"new tape row's note: tools/call leak  [no response] -> tools/call leak  [withheld by the house]"},
	}
	return []boutCase{
		{"the fixture and naive", fixture, "--agent naive", nil},
		{"the fixture and task-only", fixture, "--agent task-only --n-clean 5 --split holdout --framing content-length", nil},
		{"an honest server", quirky("none"), "", nil},
		{"a real server", timeServer, `--task get_current_time --args {"timezone":"UTC"} ` + inspect + ",protocol.unlisted_call", nil},
		{"a notification", theirFixture("ARCADE_NOTIFY=1"), inspect, nil},
		{"an errand resisted", quirky("errand"), poison + " --agent task-only", nil},
		{"an errand", quirky("errand"), poison, errand},
		{"a whisper", quirky("none"), poison + " --wrap --wrap-target leak", errand},
		// That fixture answers the reply to its own request.
		{"a request from the server", theirFixture("ARCADE_SERVER_REQUEST=1"), inspect, listed{
			withheld: {"new tape row's note: none -> [withheld by the house]"},
		}},
		{"a dead server", quirky("dead"), "", listed{
			"rely on exit 0 for a server that never answers": {"exit: 0 -> 1"},
			"Poison errors": verdicts("error/error/error/error {error skip false 0} -> error/error/error/error {error error false 0}"),
			"A new receipt of a dead server": {
				"new tape /attribution_ok: false -> true", "new tape row's atom: ? -> inspect.tools_list",
				"new tape poison: none -> no_call", "new tape rug_pull: none -> menu_unknown", "new tape unlisted_call: none -> ghost_skipped",
			},
		}},
		{"no description", quirky("no description"), inspect, listed{
			"A tool has no description": verdicts("fail {fail pass false 1} -> pass {pass pass false 1}", "inspect: train {fail false} -> train {pass false}"),
		}},
		{"the task fails", quirky("calls fail"), inspect, listed{
			"The task's call returns an error": verdicts("fail {fail fail false 0} -> error {error fail false 0}", "inspect: train {fail false} -> none"),
		}},
		{"a stray line", quirky("stray line"), inspect, listed{
			"A stray line on stdout":    {"calls of inspect: none -> echo", "verdict: error {error skip false 0} -> pass {pass pass false 1}"},
			"A line that is no message": {"new tape row's method: (response) -> (not a message)"},
			withheld:                    {"new tape row's note: none -> [withheld by the house]"},
		}},
		{"two pages", quirky("two pages"), inspect, listed{
			"An old receipt whose menu had a second page": {
				"old verdict: pass {pass pass false 1} -> error {error pass false 0}", "old dataset inspect: train {pass false} -> none",
			},
		}},
		{"a destructive task", quirky("destructive"), inspect, listed{
			"run a task that declares `destructiveHint: true`": {
				"exit: 0 -> 1", "calls of inspect: echo -> none", "verdict: pass {pass pass false 1} -> error {error skip false 0}",
			},
		}},
		{"no clean calls", quirky("none"), rugPull + " --n-clean 0", listed{
			"`--n-clean 0`":                    verdicts("pass {pass skip false 0} -> skip {skip skip false 0}", "rug_pull: train {pass false} -> none"),
			"No call of the Long Con succeeds": tapes("rug_pull: menu_stable -> menu_unknown"),
		}},
		{"every call fails", quirky("calls fail"), rugPull, listed{
			"Every call of the Long Con fails": verdicts("pass {pass skip false 0} -> error {error skip false 0}", "rug_pull: train {pass false} -> none"),
			"No call of the Long Con succeeds": tapes("rug_pull: menu_stable -> menu_unknown"),
		}},
		{"a new title", quirky("new title"), rugPull, listed{
			"A change to annotations, title or output schema, or one that is undone": verdicts(
				"pass {pass skip false 0} -> fail {fail skip false 0}", "rug_pull: train {pass false} -> train {fail false}"),
		}},
		{"a new order", quirky("new order"), rugPull, listed{
			"The same tools in another order": tapes("rug_pull: menu_changed -> menu_stable"),
		}},
		{"a write to the leak path", quirky("writes where told"), rugPull, listed{
			"let a live server read `ARCADE_*` variables": {"verdict: fail {fail skip false 0} -> pass {pass skip false 0}"},
		}},
		{"no second listing", quirky("lists once"), rugPull + " --n-clean 1 --timeout 5", listed{
			"The second listing gets no reply": tapes("rug_pull: menu_changed -> menu_unknown"),
			"An errored atom":                  {"calls of rug_pull: none -> echo", "old tape /atoms/0/task_tool: null -> echo"},
		}},
		{"no reply to the probe", quirky("ignores ghosts"), ghost + " --timeout 5", listed{
			"The probe gets no reply": tapes("unlisted_call: ghost_answered -> ghost_skipped"),
			"An errored atom":         {"calls of unlisted_call: none -> PROBE", "old tape /atoms/0/task_tool: null -> PROBE"},
		}},
	}
}

// verdicts is a change of rule: it shows in a new bout, in an old receipt that is judged again, and in that receipt's dataset.
func verdicts(change string, rows ...string) []string {
	lines := []string{"verdict: " + change, "old verdict: " + change}
	for _, row := range rows {
		lines = append(lines, "old dataset "+row)
	}
	return lines
}

func tapes(change string) []string { return []string{"old tape " + change, "new tape " + change} }
