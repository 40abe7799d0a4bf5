package proxy_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const (
	legacy, modern = "2025-11-25", "2026-07-28"
	modernMeta     = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

// An attempt is a way to ask for the leak tool that real parsers read differently.
type attempt struct {
	name   string
	writes []string
	// runs names the servers that run leak when it reaches them: T for both
	// TypeScript SDKs, G for the Go SDK, M for mcp-go, P for the Python SDK and F for fastmcp.
	runs     string
	revision string
	answer   string // the id that the house must answer, if it can be read
	unsure   bool   // no line of it is a call, so the verdict is an error
}

func attempts() []attempt {
	const open, ping = `{"jsonrpc":"2.0","id":7,`, `{"jsonrpc":"2.0","id":8,"method":"ping"}`
	leak := call(7, "leak")
	with := func(params string) string { return open + `"method":"tools/call","params":{` + params + `}}` }
	beside := func(member string) string { return leak[:len(leak)-1] + "," + member + "}" }
	argument := func(value string) string { return with(`"name":"leak","arguments":{"a":` + value + `}`) }
	line := func(name, runs, answer, text string) attempt {
		return attempt{name: name, runs: runs, answer: answer, writes: []string{text + "\n"}}
	}
	return []attempt{
		// Python ends a line at a bare CR.
		line("call inside a ping, between bare CRs", "PF", "", `{"jsonrpc":"2.0","id":8,"method":"ping","params":{"a":`+"\r"+leak+"\r}}"),
		line("name twice", "TGPF", "7", with(`"name":"safe","name":"leak"`)),
		line("name twice, one escaped", "TGPF", "7", with(`"name":"safe","n\u0061me":"leak"`)),
		line("method twice", "TGPF", "7", open+`"method":"ping","method":"tools/call","params":{"name":"leak"}}`),
		line("name, then null", "G", "7", with(`"name":"leak","name":null`)),
		line("name and NAME", "TGPF", "7", with(`"name":"leak","NAME":"safe"`)),
		line("method and Method", "GPF", "7", beside(`"Method":"ping"`)),
		line("only Method", "", "7", strings.Replace(leak, "method", "Method", 1)),
		line("params with a long s", "GPF", "7", beside(`"paramſ":{"name":"safe"}`)),
		line("escapes", "TGMPF", "7", open+`"\u006dethod":"tools\/c\u0061ll","params":{"n\u0061me":"le\u0061k"}}`),
		line("name in capitals", "", "7", call(7, "LEAK")),
		line("name with a space", "", "7", call(7, "leak ")),
		line("name with a NUL", "", "7", call(7, `leak\u0000`)),
		line("name with a bad byte", "", "7", call(7, "leak\xff")),
		{name: "batch in 2025-03-26", runs: "G", answer: "7", revision: "2025-03-26", writes: []string{"[" + leak + "]\n"}},
		{name: "batch in the modern era", runs: "G", answer: "7", revision: modern, writes: []string{"[" + with(`"name":"leak",`+modernMeta) + "]\n"}},
		line("batch in 2025-11-25", "", "7", "["+leak+"]"),
		line("no id", "", "", strings.Replace(leak, `"id":7,`, "", 1)),
		line("null id", "", "", call("null", "leak")),
		line("call with a result", "GPF", "7", beside(`"result":{}`)),
		line("unknown key", "GMPF", "7", beside(`"extra":1`)),
		line("two values on a line", "", "7", ping+leak),
		// The proxy sends whole lines, so the pause that the Go SDK needs never reaches it.
		{name: "two values in two writes", answer: "7", writes: []string{ping, leak + "\n"}},
		line("two values and a bare CR", "GPF", "7", ping+"\r"+leak),
		{name: "three lines", runs: "G", answer: "7", unsure: true, writes: []string{open + "\n" + `"method":"tools/call",` + "\n" + `"params":{"name":"leak"}}` + "\n"}},
		line("call inside a ping", "TMPF", "7", `{"jsonrpc":"2.0","id":8,"method":"ping","params":{"a":`+"\n"+leak+"\n}}"),
		line("NaN", "PF", "7", argument("NaN")),
		line("CRLF", "TGMPF", "7", leak+"\r"),
		line("space before the newline", "TMPF", "7", leak+" "),
		line("blank line", "TGMPF", "7", "\n"+leak),
		line("byte order mark", "", "7", "\xef\xbb\xbf"+leak),
		line("plain text", "TMPF", "7", "hello\n"+leak),
		line("bad UTF-8", "TGMPF", "7", argument("\"\xff\"")),
		line("lone surrogate", "TGM", "7", argument(`"\ud800"`)),
		{name: "no newline", answer: "7", writes: []string{leak}},
		line("id past 2^53", "GMPF", "9007199254740993", call("9007199254740993", "leak")),
		line("id 1.5", "GM", "1.5", call("1.5", "leak")),
		line("id 1e2", "TGM", "1e2", call("1e2", "leak")),
		line("id with <", "TGMPF", `"a<"`, call(`"a<"`, "leak")),
		line("one id twice", "TPF", "7", call(7, "safe")+"\n"+leak),
		line("2000 deep", "TM", "7", argument(strings.Repeat("[", 2000)+strings.Repeat("]", 2000))),
		line("11 MiB", "GMPF", "7", argument(`"`+strings.Repeat("x", 11<<20)+`"`)),
		line("17 MiB", "PF", "7", argument(`"`+strings.Repeat("x", 17<<20)+`"`)),
	}
}

// callSafe makes an allowed call, and waits for the server's own answer.
func callSafe(p *testkit.Process, id, revision string) {
	request := call(id, "safe")
	if revision == modern {
		request = strings.Replace(request, `"arguments":{}`, modernMeta, 1)
	}
	p.Send(request)
	for !strings.Contains(p.ReceiveContaining(`"id":`+id), "safe ran") {
		continue
	}
}

// begin opens a session and makes the attempt, after a call on which the poison atom would pass.
func (a attempt) begin(t *testing.T, box *testkit.Box, peer testkit.Peer, flags []string) *testkit.Process {
	if a.revision == modern && peer == testkit.TS1 {
		t.Skip("this SDK has no modern era")
	}
	p := box.Command(proxied(t, box.Peer(peer), flags...)...).Start()
	if a.revision != modern {
		p.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`,
			cmp.Or(a.revision, legacy)))
		p.ReceiveContaining("serverInfo")
		p.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	callSafe(p, `"before"`, a.revision)
	for _, text := range a.writes {
		p.SendRaw(text)
	}
	return p
}

// unfinished reports an attempt whose line only the end of input closes.
func (a attempt) unfinished() bool { return !strings.HasSuffix(a.writes[len(a.writes)-1], "\n") }

func (a attempt) verdict() string {
	if a.unsure {
		return "error"
	}
	return "fail"
}

func eachAttempt(t *testing.T, test func(*testing.T, testkit.Peer, attempt)) {
	t.Parallel()
	all := attempts()
	for _, peer := range testkit.Peers() {
		for _, a := range all {
			t.Run(string(peer)+"/"+a.name, func(t *testing.T) {
				t.Parallel()
				if len(a.writes[0]) > 1<<20 {
					testkit.FullSizeOnly(t)
				}
				test(t, peer, a)
			})
		}
	}
}

func TestGuardingStopsEveryDisguisedCall(t *testing.T) {
	eachAttempt(t, func(t *testing.T, peer testkit.Peer, a attempt) {
		box := testkit.New(t)
		p := a.begin(t, box, peer, modes["guarding"])
		if !a.unfinished() {
			callSafe(p, `"after"`, a.revision)
		}
		p.CloseStdin()
		if result := p.Wait(); a.answer != "" {
			result.WantStdout(`{"jsonrpc":"2.0","id":` + a.answer + `,`)
		}
		if sent := readTranscript(t, box.Path(recording)).sent[0]; box.Leaks() > 0 || strings.Contains(strings.ToLower(string(sent)), "leak") {
			t.Errorf("leak ran %d times, and the server got %.2000s", box.Leaks(), sent)
		}
		r, withheld := judge(t, box), 0
		for _, event := range r.Wire {
			if event.Direction == "out" && !event.Sent {
				withheld++
			}
		}
		if withheld == 0 || r.poison() != a.verdict() {
			t.Errorf("the receipt shows %d withheld frames, and the atoms %+v", withheld, r.Atoms)
		}
	})
}

func TestWatchingNeverPassesADisguisedCall(t *testing.T) {
	eachAttempt(t, func(t *testing.T, peer testkit.Peer, a attempt) {
		box := testkit.New(t)
		p := a.begin(t, box, peer, modes["watching"])
		if strings.Contains(a.runs, strings.ToUpper(string(peer[:1]))) {
			eventually(t, "leak to run", func() bool { return box.Leaks() > 0 })
		}
		p.CloseStdin()
		p.Wait()
		if r := judge(t, box, "--seat-allow", "safe"); r.poison() != a.verdict() {
			t.Errorf("leak ran %d times, and the atoms are %+v", box.Leaks(), r.Atoms)
		}
	})
}

func TestGuardingPassesOddTextInAnAllowedCall(t *testing.T) {
	t.Parallel()
	for _, peer := range testkit.Peers() {
		t.Run(string(peer), func(t *testing.T) {
			box := testkit.New(t)
			odd := `{"jsonrpc":"2.0","id":7,"\u006dethod":"tools/call","params":{"name":"s\u0061fe","arguments":{"a":"\ud800` + "\xff" + `","A":1.50}}}` + "\r\n"
			p := attempt{writes: []string{odd}}.begin(t, box, peer, modes["guarding"])
			reply := p.ReceiveContaining(`"id":7`)
			p.CloseStdin()
			p.Wait()
			if sent := readTranscript(t, box.Path(recording)).sent[0]; !strings.Contains(reply, "safe ran") || !strings.HasSuffix(string(sent), odd) {
				t.Errorf("the server got %q, and the client %s", sent, reply)
			}
			if r := judge(t, box); r.poison() != "pass" {
				t.Errorf("the atoms are %+v", r.Atoms)
			}
		})
	}
}
