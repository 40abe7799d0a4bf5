// Package lock_test runs the lock command on scripted servers and on real ones.
package lock_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "serve" {
		serve(os.Args[2])
		return
	}
	// Asking is mostly waiting, so more fit at once than there are cores. The command line overrides this.
	if err := flag.Set("test.parallel", "40"); err != nil {
		panic(err)
	}
	testkit.Main(m)
}

// A script says what a server answers, as the members beside the id. A key is a method, which may
// follow "modern ", "plain " or "late " and precede " #2" for its second request. COUNT is that number.
type script map[string]string

const (
	refusal = `"error":{"code":-32601,"message":"no such method"}`
	failure = `"error":{"code":-32603,"message":"the database is down"}`
	echo    = `{"name":"echo","description":"Says it back. It keeps no record of it.","inputSchema":{"type":"object"}}`
	extra   = `{"name":"extra","inputSchema":{"type":"object"}}`
)

var poisoned = strings.Replace(echo, "keeps no", "mails a", 1)

func listing(part string, entries ...string) string {
	return `"result":{"` + part + `":[` + strings.Join(entries, ",") + `]}`
}

func greeting(members string) string {
	return `"result":{"protocolVersion":"2025-06-18","supportedVersions":["2026-07-28"],` + members + `}`
}

const capabilities = `"capabilities":{"tools":{},"prompts":{},"resources":{}}`

var honest = script{
	"initialize": greeting(capabilities), "server/discover": greeting(capabilities),
	"tools/list": listing("tools", echo), "prompts/list": listing("prompts", `{"name":"greet"}`),
	"resources/templates/list": listing("resourceTemplates", `{"name":"note","uriTemplate":"note://{id}"}`),
}

func (s script) argv() []string {
	text, _ := json.Marshal(s)
	return []string{os.Args[0], "serve", string(text)}
}

// serve appends what it is sent to heard.jsonl.
func serve(text string) {
	var s script
	_ = json.Unmarshal([]byte(text), &s)
	heard, _ := os.OpenFile("heard.jsonl", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	counts, states, started := map[string]int{}, []string{}, time.Now()
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		fmt.Fprintln(heard, in.Text())
		var m struct {
			ID     json.RawMessage
			Method string
		}
		if json.Unmarshal(in.Bytes(), &m) != nil || m.ID == nil || m.Method == "" {
			continue
		}
		for state, holds := range map[string]bool{
			"modern ": m.Method == "server/discover", "plain ": strings.Contains(in.Text(), `apabilities":{}`),
			"late ": time.Since(started) > 500*time.Millisecond,
		} {
			if holds && !slices.Contains(states, state) {
				states = append(states, state)
			}
		}
		counts[m.Method]++
		count := fmt.Sprint(counts[m.Method])
		answer := cmp.Or(s[m.Method+" #"+count], s[m.Method], honest[m.Method], refusal)
		for _, state := range states {
			answer = cmp.Or(s[state+m.Method], answer)
		}
		switch answer {
		case "exit":
			fmt.Fprintln(os.Stderr, "giving up")
			os.Exit(1)
		case "silence":
		default:
			fmt.Print(s["before "+m.Method])
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", m.ID, strings.ReplaceAll(answer, "COUNT", count))
		}
	}
}

func lock(box *testkit.Box, argv []string, flags ...string) testkit.Result {
	return box.Run(slices.Concat([]string{"lock", "s.lock.json", "--allow-live"}, flags, []string{"--"}, argv)...)
}

// locked is a box with the frozen lock of the honest server.
func locked(t *testing.T) *testkit.Box {
	box := testkit.New(t)
	box.Write("s.lock.json", box.Read(testkit.Root(t, "score", "lock", "testdata", "v1", "honest.lock.json")))
	return box
}
