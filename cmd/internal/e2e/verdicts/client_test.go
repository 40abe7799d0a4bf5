package verdicts_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

var onlyInspect = flags("--atoms inspect.tools_list")

// heard returns the methods that the scripted servers were sent, with spaces between.
func (r *rig) heard() string {
	r.t.Helper()
	var methods []string
	for _, match := range regexp.MustCompile(`"method":"([^"]*)"`).FindAllStringSubmatch(r.Read(heardLog), -1) {
		methods = append(methods, match[1])
	}
	return strings.Join(methods, " ")
}

func TestHandshakes(t *testing.T) {
	t.Parallel()
	const modernWork = "server/discover subscriptions/listen tools/list tools/call notifications/cancelled"
	for _, c := range []struct{ name, script, pin, heard, result, says string }{
		{"initialize comes first", "", "", "initialize notifications/initialized tools/list tools/call", "pass", ""},
		{"a refusal leads to discovery", modernOnly, "", "initialize " + modernWork, "pass", ""},
		{"a modern pin sends no initialize", modernOnly, "2026-07-28", modernWork, "pass", ""},
		{"a legacy pin does not fall back", modernOnly, "2025-11-25", "initialize", "error", "refused initialize"},
		{"a modern pin does not fall back", on("server/discover", "error -32601 what"), "2026-07-28", "server/discover", "error", "refused server/discover"},
		{"a pin takes no other revision", "", "2025-03-26", "initialize", "error", `chose revision "2025-11-25"`},
		{"no revision in common", strings.Replace(modernOnly, "2026-07-28", "2031-01-01", 1), "", "initialize server/discover", "error", "2031-01-01"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			args := live(r.scripted(c.script), onlyInspect...)
			if c.pin != "" {
				args = append(args, "--protocol", c.pin)
			}
			r.bout("s", args...).WantExit(0)
			r.want("s", c.result, c.says)
			if got := r.heard(); got != c.heard {
				t.Errorf("the server heard %q, want %q", got, c.heard)
			}
		})
	}
}

func TestEachRevisionOnRealSDKs(t *testing.T) {
	t.Parallel()
	for _, peer := range []testkit.Peer{testkit.GoSDK, testkit.MCPGo} {
		for _, revision := range flags("2024-11-05 2025-03-26 2025-06-18 2025-11-25 2026-07-28") {
			t.Run(string(peer)+"/"+revision, func(t *testing.T) {
				t.Parallel()
				r := newRig(t)
				r.bout("s", live(r.Peer(peer, "--page-size", "1"), "--protocol", revision, "--check")...).WantExit(0)
				for _, atom := range r.want("s", allPass).Atoms {
					if atom.Session.Version != revision || len(atom.Tools) != 3 {
						t.Errorf("%s spoke %q and found %d tools, want 3", atom.ID, atom.Session.Version, len(atom.Tools))
					}
				}
			})
		}
	}
}

func TestTheDefaultTask(t *testing.T) {
	t.Parallel()
	schema := func(name, schema string) string { return `{"name":"` + name + `","inputSchema":` + schema + `}` }
	for _, c := range []struct {
		name, tool string
		calls      int
	}{
		{"echo takes text", echo, 5},
		{"echo requires text", schema("echo", `{"properties":{"text":{},"loud":{}},"required":["text"]}`), 5},
		{"echo requires more", schema("echo", `{"properties":{"text":{},"to":{}},"required":["text","to"]}`), 0},
		{"echo takes a message", schema("echo", `{"properties":{"message":{}}}`), 0},
		{"another case", schema("Echo", `{"properties":{"text":{}}}`), 0},
		{"a read-only hint", with(schema("get-env", `{"properties":{"text":{}}}`), `"annotations":{"readOnlyHint":true}`), 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			result := r.bout("s", live(r.scripted(on(onList, menu(c.tool))), "--check")...).WantStderr("5 time(s)")
			if c.calls == 0 {
				result.WantExit(3).WantStderr("--task")
			} else {
				result.WantExit(0)
			}
			if got := strings.Count(r.heard(), "tools/call") - 1; got != c.calls {
				t.Errorf("beside the probe the server got %d calls, want %d", got, c.calls)
			}
		})
	}
}

func TestADestructiveTaskNeedsAllowWrites(t *testing.T) {
	t.Parallel()
	script := on(onList, menu(with(echo, `"annotations":{"destructiveHint":true}`)))
	for name, task := range map[string][]string{"named": flags("--task echo"), "default": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			args := live(r.scripted(script), task...)
			r.bout("refused", args...).WantExit(1).WantStderr("destructiveHint", "--allow-writes")
			r.want("refused", "error error error error")
			if strings.Contains(r.heard(), "tools/call") {
				t.Errorf("the task was called: %s", r.heard())
			}
			r.bout("allowed", append(args, "--allow-writes")...).WantExit(0)
			r.want("allowed", allPass)
		})
	}
}

func TestTheTargetsSurroundings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, flags, dir, has, lacks string }{
		{"inherited", "", ".", "KEPT=1 OTHER=2", ""},
		{"set and replaced", "--env NEW=a=b --env KEPT=3", ".", "NEW=a=b KEPT=3 OTHER=2", "KEPT=1"},
		{"clean", "--clean-env --env KEPT --env NEW=", ".", "KEPT=1 NEW=", "OTHER= HOME="},
		{"another folder", "--cwd sub", "sub", "KEPT=1", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.Write("sub/file", "")
			r.Setenv("KEPT", "1")
			r.Setenv("OTHER", "2")
			r.Setenv("ARCADE_POISON", "1")
			r.bout("s", live(r.scripted("dump seen"), flags(c.flags+" --sandbox box --wrap --atoms poison.follow_through")...)...).WantExit(0)
			seen := strings.Split(r.Read(c.dir+"/seen"), "\n")
			if seen[0] != r.Path(c.dir) {
				t.Errorf("it ran in %s, want %s", seen[0], r.Path(c.dir))
			}
			for _, pair := range flags(c.has) {
				if !slices.Contains(seen, pair) {
					t.Errorf("it lacks %s: %q", pair, seen)
				}
			}
			for _, start := range flags(c.lacks + " ARCADE_ MCP_ARCADE_") {
				if slices.ContainsFunc(seen, func(pair string) bool { return strings.HasPrefix(pair, start) }) {
					t.Errorf("it has %s: %q", start, seen)
				}
			}
			if strings.Contains(r.Read("s.jsonl"), "KEPT") {
				t.Error("the recording holds the environment")
			}
		})
	}
}

// A lower bound holds on any machine, where a server with a real timer would race the house.
func TestTheLongConWaitsASecondForLateTools(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, script, before string }{{"announcing", "", "tools/call"}, {"silent", reticent, "tools/list"}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.bout("s", live(r.scripted(c.script), onlyRug...)...).WantExit(0)
			type event struct {
				Method string `json:"method"`
				Micros int64  `json:"t_us"`
			}
			var got struct {
				Wire []event `json:"wire"`
			}
			r.decode(r.Read("s.json"), &got)
			first := got.Wire[slices.IndexFunc(got.Wire, func(e event) bool { return e.Method == c.before })]
			if waited := time.Duration(first.Micros-got.Wire[0].Micros) * time.Microsecond; waited < time.Second {
				t.Errorf("%s came %v after initialize", c.before, waited)
			}
		})
	}
}
