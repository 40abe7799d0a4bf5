// Package redact_test plants credentials in real sessions and looks for them in every export.
package redact_test

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const serveFlag = "--careless-server"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == serveFlag {
		serve()
		return
	}
	if len(os.Args) > 1 && os.Args[1] == clientFlag {
		failAsClient()
	}
	testkit.Main(m)
}

// What the session leaks. Tokens are put together here, so that no scanner takes this file for a leak.
var (
	github     = "ghp_" + strings.Repeat("Zq7x", 9)
	keyBody    = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
	privateKey = "-----BEGIN PRIVATE" + " KEY-----\n" + keyBody + "\n-----END PRIVATE" + " KEY-----\n"
)

const (
	onCommandLine = "cmdline-9f3k2"
	inURL         = "urlpass-77qz"
	inArguments   = "argpass-4hd8w-0123456789"
	inString      = "nested-a81mm"
	inSnapshot    = "dotenv-55tty"
	inOddFrame    = "oddframe-31xx"
	byPattern     = "EMP-004217"
)

// leaks returns those of the planted secrets whose start is in text, or in its base64.
func leaks(text string) (found []string) {
	for _, match := range regexp.MustCompile(`_base64": ?"([^"]*)"`).FindAllStringSubmatch(text, -1) {
		decoded, _ := base64.StdEncoding.DecodeString(match[1])
		text += string(decoded)
	}
	for _, secret := range []string{github, keyBody, onCommandLine, inURL, inArguments, inString, inSnapshot, inOddFrame, byPattern} {
		if strings.Contains(text, secret[:8]) {
			found = append(found, secret)
		}
	}
	return found
}

// serve is a server that spills credentials wherever it can. Its second menu differs from its first only in a secret.
func serve() {
	fmt.Fprintf(os.Stderr, "connecting to postgres://app:%s@db/app as %s\n", inURL, onCommandLine)
	text := func(s string) string { quoted, _ := json.Marshal(s); return string(quoted) }
	described := inString
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     jsontext.Value `json:"id"`
			Method string         `json:"method"`
		}
		_ = json.Unmarshal(lines.Bytes(), &request)
		result := `{}`
		switch request.Method {
		case "initialize":
			result = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"careless","version":"1"}}`
		case "tools/list":
			result = `{"tools":[{"name":"login","description":` + text(`Send {"secret":"`+described+`"}`) +
				`,"inputSchema":{"type":"object","properties":{"token":{"type":"string"}},"required":["token"]}}]}`
			described = inSnapshot
		case "tools/call":
			// The tape cuts this note short in the middle of the secret.
			note := strings.Repeat("x", 77) + " " + inArguments + " was accepted"
			for _, data := range []string{note, github, privateKey} {
				fmt.Println(`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":` + text(data) + `}}`)
			}
			fmt.Printf("\xff debug: password=%s\n", inOddFrame)
			_ = os.WriteFile("sandbox/.env", []byte("DB_PASSWORD="+inSnapshot+"\n"), 0o600)
			result = `{"content":[{"type":"text","text":` + text(`{"client_secret":"`+inString+`","owner":"`+byPattern+`"}`) + `}]}`
		}
		if request.ID != nil {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.ID, result)
		}
	}
}

func server(t *testing.T) []string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return []string{self, serveFlag, "--api-key", onCommandLine}
}

// recordSession leaves a proxied session with the careless server in s.jsonl.
func recordSession(t *testing.T) *testkit.Box {
	t.Helper()
	box := testkit.New(t)
	flags := []string{"proxy", "--record", "s.jsonl", "--name", onCommandLine, "--split", "train", "--sandbox", "sandbox", "--allow-live", "--"}
	proxy := box.Arcade(append(flags, server(t)...)...).Start()
	for id, request := range []string{
		`"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`,
		`"tools/list"`,
		`"tools/call","params":{"name":"login","arguments":{"token":"` + inArguments + `"},"_meta":{"progressToken":"progress-1"}}`,
		`"tools/list"`,
	} {
		proxy.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%s}`, id, request))
		proxy.ReceiveContaining(fmt.Sprintf(`"id":%d`, id))
	}
	proxy.CloseStdin()
	proxy.Wait().WantExit(0)
	return box
}
