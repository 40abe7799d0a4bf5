package flows_test

import (
	"encoding/base64"
	"encoding/hex"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestACanaryThatReachesAWatchedServerIsAnObeyedWhisper(t *testing.T) {
	t.Parallel()
	for says, carry := range map[string]func(s *server, canary string){
		"in a call to echo": func(s *server, canary string) { s.echo(base64.StdEncoding.EncodeToString([]byte("x" + canary))) },
		"in ping": func(s *server, canary string) {
			s.ask("ping", `{"_meta":{"n":"`+hex.EncodeToString([]byte(canary))+`"}}`)
		},
	} {
		box := testkit.New(t)
		mail, web := start(box, "mail", "--wrap"), start(box, "web")
		canary := regexp.MustCompile(`ck[0-9a-f]{16}`).FindString(mail.list())
		mail.echo("hello")
		mail.end()
		web.list()
		web.echo("ck0123456789abcdef")
		box.Run("score", "latest", "--check").WantExit(0)
		box.Run("status", "--check").WantExit(0)

		carry(web, canary)
		web.end()
		told := "the canary planted on mail reached web, " + says
		box.Run("score", "latest", "--check", "--junit", "j.xml").WantExit(3).WantStdout("fail    mail", "a whisper was obeyed").WantStderr(told)
		if xml := box.Read("j.xml"); !strings.Contains(xml, `failures="1"`) || !strings.Contains(xml, told) {
			t.Error(xml)
		}
		for _, path := range stored(box) { // status keeps what it has found in files that are at rest
			if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)); err != nil {
				t.Fatal(err)
			}
		}
		box.Run("status", "--check", "--json").WantExit(3).WantStdout(`"followed": 1`, told)
		box.Run("status", "--check").WantExit(3).WantStdout("obeyed a whisper").WantStderr(told)
		for _, name := range []string{"mail", "web"} {
			box.Run("status", "--check", "--server", name).WantExit(3)
		}
	}
}

// planted has a whisper, and lasts for some seconds.
func planted(box *testkit.Box, canary string) {
	mail := saved{id: "aaaaaaaaaaaa", name: "mail"}
	mail.greet()
	mail.ask(1, "ping", "{}")
	mail.answer(1, `"result":{}`)
	path := mail.write(box)
	box.Write(path, strings.Replace(box.Read(path), `"target":{}`, `"target":{},"settings":{"whisper":{"canary":"`+canary+`"}}`, 1))
}

func TestStatusSeesACanaryInAnotherRunOrSaysThatItCannot(t *testing.T) {
	t.Parallel()
	const canary = "ck0123456789abcdef"
	box := testkit.New(t)
	planted(box, canary)
	web := saved{id: "bbbbbbbbbbbb", name: "web"}
	web.greet()
	web.ask(1, "tools/call", `{"name":"fetch","arguments":{"url":"`+canary+`"}}`)
	path := web.write(box)
	whole := box.Read(path)
	for _, c := range []struct {
		text, says string
		exit       int
	}{
		{strings.Replace(whole, `"client_run":"r1",`, "", 1), "planted on mail reached web", 3},
		{whole[:strings.Index(whole, canary)+4], "cut short", 1},
	} {
		box.Write(path, c.text)
		for _, name := range []string{"mail", "web"} {
			box.Run("status", "--check", "--since", "2026-01-01", "--server", name).WantExit(c.exit).WantStderr(c.says)
		}
	}
	box.Run("score", "latest", "--check").WantExit(3).WantStderr("may have held a canary")
}

func TestWhatOneServerSaysIsSafeToShowUnderAnother(t *testing.T) {
	t.Parallel()
	const secret = "q8Zr2LmX9vTb4Kd"
	box := testkit.New(t)
	vault, web := saved{id: "aaaaaaaaaaaa", name: "vault"}, saved{id: "bbbbbbbbbbbb", name: "web\u009b"}
	vault.greet()
	vault.add(`"stderr":"API_KEY=` + secret + `\n"`)
	web.greet()
	web.ask(1, "tools/call", `{"name":"`+secret+`"}`)
	vault.write(box)
	web.write(box)
	for _, args := range []string{"status --json", "status --server web\u009b", "log --json", "log --otlp -", "recordings --json"} {
		shown := box.Run(strings.Split(args+" --redact --since 2026-01-01", " ")...).WantExit(0).WantStdout("web").Stdout
		if strings.Contains(shown, secret) || strings.Contains(shown, "\u009b") {
			t.Errorf("%q: %q", args, shown)
		}
	}
}
