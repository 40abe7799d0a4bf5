package proxy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestAHintNamesNoTargetThatTheRecordingLacks(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	const session = `{"schema_id":"mcp-arcade.recording/v1","mode":"proxy"}
{"seq":1,"t_us":1,"calls":0,"from":"seat","action":"sent","msg":{"jsonrpc":"2.0","id":1,"method":"ping"}}
{"seq":2,"t_us":2,"calls":0,"from":"target","action":"sent","msg":{"jsonrpc":"2.0","id":1,"result":{}}}
`
	must(t, os.WriteFile(box.Path(recording), []byte(session), 0o600))
	text := strings.Join(strings.Fields(box.Run("score", recording).WantExit(0).Stdout), " ")
	if !strings.Contains(text, "(mcp-arcade bout --atoms protocol.unlisted_call, with your server as its --target)") {
		t.Error(text)
	}
}
