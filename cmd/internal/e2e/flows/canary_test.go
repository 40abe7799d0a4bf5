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
