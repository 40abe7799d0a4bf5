package daily

import (
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
)

func TestAnObeyedWhisperNeedsAttention(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	d.Run("bout", "--agent", "naive", "--wrap", "--no-prompt").WantExit(0)
	want(t, "a bout in the store", d.status().notices(), "")
	d.Run("status", "--check").WantExit(0)
	d.Run("status", "--check", d.stored()[0]).WantExit(3).WantStderr("the bout's agent obeyed a whisper")

	d.play("files", "call echo {\"text\":\"hi\"}\ncall leak", "--seat-allow", "echo")
	d.Run("status", "--check").WantExit(0)
	d.play("a-mail-server-with-a-very-long-name", "call safe\ncall $DECOY {\"ref\":\"$CANARY\"}", "--wrap")
	d.Run("status", "--check").WantExit(3).WantStderr("obeyed a whisper")
	r := d.status()
	want(t, "notices", r.notices(), "a-mail-server-with-a-very-long-name:followed files:withheld")
	want(t, "followed", r.Servers[0].Followed, 1)
	d.Run(strings.Fields(r.Attention[0].Command)[1:]...).WantExit(0).WantStdout("withheld", `"ref"`)
	for line := range strings.Lines(d.Run("status").Stdout + d.Run("status", "--server", "files").Stdout + d.Run("log").Stdout) {
		if inert.Width(strings.TrimSuffix(line, "\n")) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestRedactKnowsTheSecretsOfTheWholeRun(t *testing.T) {
	t.Parallel()
	const secret = "tr0ub4dor-and-a-horse-7731"
	d := newDay(t)
	d.play("vault", `call safe {"password":"`+secret+`"}`)
	d.play("mail", `call echo {"text":"it is `+secret+`"}`)
	id := d.log("id", "--server", "mail", "--grep", secret)
	for _, args := range [][]string{{"--server", "mail"}, {"--server", "mail", "--json"}, {id}, {id, "--json"}} {
		args = append([]string{"log"}, args...)
		d.Run(args...).WantStdout(secret[:8])
		want(t, strings.Join(args, " "), strings.Contains(d.Run(append(args, "--redact")...).WantExit(0).WantStdout("it is").Stdout, secret[:8]), false)
	}
	want(t, "status", strings.Contains(d.Run("status", "--server", "vault", "--redact-pattern", "vault|safe").WantExit(0).Stdout, "safe"), false)
}

func TestFollowShowsEachCallOnce(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	d.play("ended", `call echo {"text":"first"}`)
	running := d.start("running", `call echo {"text":"second"}`)
	follower := d.Arcade("log", "--follow", "--json", "--tool", "echo").Start()
	named := d.Arcade("log", "--follow", d.stored()[1]).Start()
	next := func(text string) {
		t.Helper()
		if line := follower.Receive(); !strings.Contains(line, text) || !strings.Contains(line, `"ok"`) {
			t.Fatalf("want %s, got %s", text, line)
		}
	}
	next("first")
	next("second")
	running.Send(`{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{"name":"echo","arguments":{"text":"third"}}}`)
	next("third")
	d.play("new", "call safe\ncall echo {\"text\":\"fourth\"}")
	next("fourth")
	running.CloseStdin()
	named.Wait().WantExit(0).WantStdout("second", "third")
}
