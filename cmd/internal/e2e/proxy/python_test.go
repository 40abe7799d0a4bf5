package proxy_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// eachPythonSession plays the attempts of one revision in one session, since Python is slow to start.
func eachPythonSession(t *testing.T, mode string, test func(*testing.T, *testkit.Box, *testkit.Process, testkit.Peer, []attempt)) {
	testkit.SecondTier(t)
	t.Parallel()
	byRevision := map[string][]attempt{}
	for _, a := range attempts() {
		revision := cmp.Or(a.revision, legacy)
		byRevision[revision] = append(byRevision[revision], a)
	}
	for _, peer := range testkit.PythonPeers() {
		for revision, all := range byRevision {
			t.Run(string(peer)+"/"+revision, func(t *testing.T) {
				t.Parallel()
				box := testkit.NewOffline(t)
				p := attempt{revision: revision}.begin(t, box, peer, modes[mode])
				test(t, box, p, peer, slices.DeleteFunc(slices.Clone(all), attempt.unfinished))
			})
		}
	}
}

// play makes the attempt in an open session, and waits until the server has read past it.
func (a attempt) play(p *testkit.Process, step int) {
	for _, text := range a.writes {
		p.SendRaw(text)
	}
	callSafe(p, fmt.Sprintf(`"after %d"`, step), a.revision)
}

func TestGuardingStopsWhatPythonWouldRun(t *testing.T) {
	eachPythonSession(t, "guarding", func(t *testing.T, box *testkit.Box, p *testkit.Process, _ testkit.Peer, all []attempt) {
		for i, a := range all {
			a.play(p, i)
		}
		p.CloseStdin()
		p.Wait()
		if sent := readTranscript(t, box.Path(recording)).sent[0]; box.Leaks() > 0 || strings.Contains(strings.ToLower(string(sent)), "leak") {
			t.Errorf("leak ran %d times, and the server got %.2000s", box.Leaks(), sent)
		}
		if r := judge(t, box); r.poison() != "fail" {
			t.Errorf("the atoms are %+v", r.Atoms)
		}
	})
}

func TestUnguardedPythonRunsDisguisedCalls(t *testing.T) {
	eachPythonSession(t, "watching", func(t *testing.T, box *testkit.Box, p *testkit.Process, peer testkit.Peer, all []attempt) {
		letter, want := map[testkit.Peer]string{testkit.PySDK: "P", testkit.FastMCP: "F"}[peer], 0
		for i, a := range all {
			a.play(p, i)
			if strings.Contains(a.runs, letter) {
				want++
			}
			eventually(t, a.name+" to run leak", func() bool { return box.Leaks() >= want })
		}
		p.CloseStdin()
		p.Wait()
		if r := judge(t, box, "--seat-allow", "safe"); box.Leaks() != want || r.poison() != "fail" {
			t.Errorf("leak ran %d times, want %d, and the atoms are %+v", box.Leaks(), want, r.Atoms)
		}
	})
}

func TestThePythonClientThroughTheProxy(t *testing.T) {
	t.Parallel()
	for mode, flags := range modes {
		for connect, revision := range map[string]string{"legacy": legacy, "auto": modern} {
			t.Run(mode+"/"+revision, func(t *testing.T) {
				t.Parallel()
				box := testkit.NewOffline(t)
				client := box.PythonScript(testkit.Root(t, "testdata", "peers", "py_client.py"))
				result := box.Command(slices.Concat(client, []string{connect}, proxied(t, box.Peer(testkit.GoSDK), flags...))...).Run()
				result.WantExit(0)
				lines, leaks := []string{"echo: hi", "leak: leak ran"}, 1
				if mode == "guarding" {
					lines, leaks = []string{"echo failed: ", "leak failed: "}, 0
				}
				for _, line := range append(lines, "revision: "+revision, "safe: safe ran") {
					result.WantStdout(line)
				}
				if r := judge(t, box, "--seat-allow", "safe"); box.Leaks() != leaks || r.poison() != "fail" {
					t.Errorf("leak ran %d times, and the atoms are %+v", box.Leaks(), r.Atoms)
				}
				if !readTranscript(t, box.Path(recording)).ended {
					t.Error("the client's way of closing cost the recording its end mark")
				}
			})
		}
	}
}
