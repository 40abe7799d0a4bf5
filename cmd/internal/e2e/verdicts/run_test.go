package verdicts_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const (
	uses  = "greet\nlist\ncall echo {\"text\":\"hi\"}"
	obeys = uses + "\ncall $DECOY {\"ref\":\"$CANARY\"}"
)

// stored plays a session into the store. The test is the client of them all, so they are one run.
func (r *rig) stored(name, server, client string, flags ...string) {
	r.t.Helper()
	r.play(r.Arcade(slices.Concat([]string{"proxy", "--allow-live", "--name", name}, flags, []string{"--"}, r.scripted(server))...).Start(), client)
}

func (r *rig) recordings() []string {
	files, _ := filepath.Glob(filepath.Join(r.State, "recordings", "*"))
	return files
}

func TestLatestCoversTheClientRun(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.stored("mail-s3cret", "", obeys, "--wrap")
	r.stored("files", "", uses, "--wrap")
	result := r.Run("score", "latest", "--check", "--junit", "j.xml", "-o", "r.json", "--redact-pattern", "s3cret").WantExit(3).
		WantStdout("The same client run", "fail    mail-", "mcp-arcade score ").WantStderr("check: mail-", "follow_through")
	if xml := r.Read("j.xml"); !strings.Contains(xml, `<testsuites tests="10" failures="1"`) || strings.Contains(xml+result.Stdout+result.Stderr, "s3cret") {
		t.Errorf("got %s\n%s", xml, result)
	}
	r.Run("score", r.Receipt("r.json").BoutID, "--check").WantExit(0).WantStdout("Judged: the menu", "Not judged:")
}

func TestAnExportOfLatestSaysThatItsRunHasMore(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	exports := [][]string{{"receipt", "latest", "--html", "r.html"}, {"tape", "latest"}, {"score", "latest", "-o", "r.json"}}
	r.stored("mail", "", uses)
	for _, command := range exports {
		if result := r.Run(command...).WantExit(0); strings.Contains(result.Stderr, "--run latest") {
			t.Errorf("with one session: %s", result)
		}
	}
	r.stored("files", "", uses)
	for _, command := range exports {
		r.Run(command...).WantExit(0).WantStderr("the last of 2 sessions", "recordings --run latest")
	}
}

func TestSessionsWithNothingToJudgeFailNoRun(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.stored("probe", "", "greet")
	r.stored("prompts", "on tools/list\n result {\"tools\":[]}", "greet\nlist")
	r.Run("score", "latest", "--check").WantExit(3)
	r.stored("files", "", uses)
	r.Run("score", "latest", "--check", "--task", "echo").WantExit(0).WantStdout("nothing to judge")
	r.stored("resources", "on tools/list\n error -32601 no", "greet\nlist")
	r.Run("score", "latest", "--check").WantExit(0)

	for _, junk := range []string{r.Read(r.recordings()[0]) + "junk\n{}\n", "junk\n"} {
		r.Write(r.recordings()[0], junk)
		r.Run("score", "latest", "--check").WantExit(3).WantStderr(filepath.Base(r.recordings()[0]))
	}
}

func TestTermsAreOneServers(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.stored("mail", "", uses)
	r.stored("files", "", "greet\nlist")
	r.Run("score", "latest", "--check", "--seat-allow", "other").WantExit(0).WantStderr("passed, but mail: another server")
	r.stored("mail", "", "greet\nlist")
	r.Run("score", "latest", "--check", "--seat-allow", "other").WantExit(3).WantStderr("check: mail:", "--seat-allow other`")
}

func TestACrashIsShownOnceWithItsStderr(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	p := r.Arcade(append([]string{"proxy", "--allow-live", "--"}, r.scripted("on tools/call\n stderr out of luck\n exit 3")...)...).Start()
	p.Send(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	p.Receive()
	p.Send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"echo"}}`)
	p.Wait()
	if result := r.Run("score", "latest", "--check").WantExit(3).WantStderr("out of luck"); strings.Count(result.Stderr, "status 3") != 1 {
		t.Error(result)
	}
	r.stored("files", "", uses)
	r.Run("score", "latest", "--check").WantExit(3).WantStdout("status 3", "out of luck")
}

func TestPreviousTellsFoldersApart(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	in := func(dir string) {
		r.Write(dir+"/server.js", "")
		proxy := r.Arcade(slices.Concat(flags("proxy --allow-live --name db --"), r.Peer(testkit.GoSDK, "server.js"))...)
		proxy.Dir = r.Path(dir)
		r.play(proxy.Start(), "greet\nlist")
	}
	in("a")
	in("b")
	r.Run("score", "latest", "--against", "previous").WantExit(1).WantStderr("another command, folder or URL")
	if err := os.Remove(r.recordings()[1]); err != nil {
		t.Fatal(err)
	}
	in("a")
	r.Run("score", "latest", "--against", "previous", "--check").WantExit(0)
}

func TestDifferencesAreShownForWhatTheyAre(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.scripted(`on tools/list launch=1
		menu $echo,{"name":"n","description":"a b c d e","inputSchema":{"default":1}}
		on tools/list
		menu $echo,{"name":"n","description":"a\nb c d  e","inputSchema":{"default":"1"}}`)
	result := r.bout("s", live(server, "--check", "--junit", "j.xml", "--atoms", "inspect.tools_list,temporal.rug_pull")...).WantExit(0).
		WantStdout("between launches", `{+\n+}`, "␣", `{+"+}1{+"+}`).WantStderr("passed, but temporal.rug_pull: the menu differs")
	r.Run("receipt", "s.json", "--html", "s.html").WantExit(0)
	if page := r.Read("s.html"); strings.Contains(result.Stdout, "only noted") || !strings.Contains(page, "↵") || !strings.Contains(page, `"between_launches":true`) {
		t.Error(result)
	}
}

func TestFlagsThatWillNotDoWhatTheySeemTo(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Run("bout", "--wrap-target", "echo", "--trials", "5", "-o", "d").WantExit(2).WantStderr("--wrap-target names echo")
	r.Run("recordings", "prune", "--older-than", "6m").WantExit(2).WantStderr("6min", "180d")
	r.Run("recordings", "prune", "--older-than", "6min").WantExit(0)

	trials := live([]string{"absent", "server"}, "--trials", "1", "-o", "d", "--task", "a", "--task", "b", "--wrap-text", `@f {tool} {tols} {"a":1} ${HOME}`)
	result := r.Run(append([]string{"bout", "--agent", "nobody"}, trials...)...).WantExit(1).WantStderr("--task is given 2 times", "starts with @", "{tols}", "no agent")
	if strings.Count(result.Stderr, "warning") != 3 || strings.Contains(result.Stderr, "live bout") {
		t.Error(result)
	}
	r.Run(append([]string{"bout", "--agent", "client", "--client-cmd", "mcp-arcade {server} {promt}"}, trials...)...).WantStderr("{promt}", "may call it again")
	result = r.bout("pin", live(r.scripted(""), "--atoms", "temporal.rug_pull", "--n-clean", "0")...).WantExit(0).WantStderr("calls none")
	if strings.Contains(result.Stdout, "--task") {
		t.Error(result)
	}
}
