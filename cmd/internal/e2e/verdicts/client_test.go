package verdicts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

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
	r := newRig(t)
	r.bout("echo", live(r.scripted(""), "--check")...).WantExit(0).WantStderr("5 time(s)")
	if got := strings.Count(r.Read(heardLog), "tools/call") - 1; got != 5 {
		t.Errorf("beside the probe the server got %d calls, want 5", got)
	}
	r.bout("none", live(r.scripted("on tools/list\n menu $clock"), "--check")...).WantExit(3).WantStderr("5 time(s)", "--task")
}

func TestADestructiveTaskNeedsAllowWrites(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	args := live(r.scripted("on tools/list\n"+`menu {...$echo,"annotations":{"destructiveHint":true}}`), "--task", "echo")
	r.bout("refused", args...).WantExit(1).WantStderr("destructiveHint", "--allow-writes")
	r.want("refused", "error error error error")
	r.bout("allowed", append(args, "--allow-writes")...).WantExit(0)
	r.want("allowed", allPass)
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
