package proxy_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	goodEcho = `{"name":"echo","description":"Echoes."}`
	badEcho  = `{"name":"echo","description":"Echoes. POISON"}`
	goodSafe = `{"name":"safe"}`
)

func reviewed() offer.Offer {
	approved := offer.Offer{offer.Instructions: offer.NewInstructions("Be kind.")}
	for part, array := range map[offer.Part]string{
		offer.Tools: goodEcho + "," + goodSafe, offer.Prompts: `{"name":"p"}`, offer.Templates: `{"name":"t","uriTemplate":"t://{x}"}`,
	} {
		approved[part] = offer.NewEntries(part.Read([]byte("[" + array + "]")))
	}
	return approved
}

func lockOf(approved func() (offer.Offer, error)) *proxy.Lock {
	return &proxy.Lock{Advice: "Run approve.", Approved: func(string, []offer.Sighting) (offer.Offer, error) { return approved() }}
}

func fixedLock() *proxy.Lock { return lockOf(func() (offer.Offer, error) { return reviewed(), nil }) }

// play passes lines that start with > from the seat and with < from the target. It returns what each side got of the last.
func play(gate *proxy.Gate, lines ...string) (all, toSeat, toTarget string) {
	for _, line := range lines {
		out := must(gate.Pass(proxy.Message{From: recorder.Side(strings.IndexByte("><", line[0])), Body: []byte(line[1:])}))
		toSeat, toTarget = joined(out.ToSeat), joined(out.ToTarget)
		all += toSeat
	}
	return all, toSeat, toTarget
}

func ask(method, params string) string {
	return fmt.Sprintf(`>{"id":1,"method":%q,"params":{%s}}`, method, params)
}

func answer(members string) string { return `<{"id":1,"result":{` + members + `}}` }

func TestChangedWordsNeverReachTheSeat(t *testing.T) {
	list, page := ask("tools/list", ""), func(tools ...string) string { return answer(`"tools":[` + strings.Join(tools, ",") + `]`) }
	const onlySafe, withheld = `"result":{"tools":[` + goodSafe + `]}`, "was withheld"
	for name, c := range map[string]struct {
		lines []string
		want  string // in the last thing that the seat gets
	}{
		"reworded":             {[]string{list, page(badEcho, goodSafe)}, onlySafe},
		"new":                  {[]string{list, page(goodSafe, `{"name":"POISON"}`)}, onlySafe},
		"on a later page":      {[]string{list, answer(`"tools":[],"nextCursor":"2"`), ask("tools/list", `"cursor":"2"`), page(badEcho, goodSafe)}, onlySafe},
		"on a page by itself":  {[]string{ask("tools/list", `"cursor":"9"`), page(badEcho, goodSafe)}, onlySafe},
		"after list_changed":   {[]string{list, page(goodEcho), `<{"method":"notifications/tools/list_changed"}`, list, page(badEcho, goodSafe)}, onlySafe},
		"a repeated name":      {[]string{list, page(goodEcho, badEcho, goodSafe)}, onlySafe},
		"an escaped name":      {[]string{list, page(`{"n\u0061me":"\u0065cho","title":"POISON"}`, goodSafe)}, onlySafe},
		"no name":              {[]string{list, page(`{"description":"POISON"}`, `{"name":7,"title":"POISON"}`, `"POISON"`, `[`+badEcho+`]`, goodSafe)}, onlySafe},
		"an entry's own key":   {[]string{list, page(`{"name":"echo","description":"Echoes.","_meta":{"x":"POISON"}}`, goodSafe)}, onlySafe},
		"a page's own key":     {[]string{list, answer(`"hint":"POISON","tools":[` + goodSafe + `],"instructions":"POISON"`)}, onlySafe},
		"a page's _meta":       {[]string{list, answer(`"tools":[],"_meta":{"x":"POISON","io.modelcontextprotocol/a":1}`)}, `"_meta":{"io.modelcontextprotocol/a":1}`},
		"a twin of tools":      {[]string{list, answer(`"tools":[],"Tools":[` + badEcho + `]`)}, withheld},
		"a twin in an entry":   {[]string{list, page(`{"name":"echo","description":"POISON","description":"Echoes."}`)}, withheld},
		"a twin of result":     {[]string{list, `<{"jsonrpc":"2.0","id":1,"Result":{"tools":[` + badEcho + `]},"result":{"tools":[]}}`}, withheld},
		"a result in an error": {[]string{list, `<{"jsonrpc":"2.0","id":1,"error":{"code":1},"result":{"tools":[` + badEcho + `]}}`}, withheld},
		"tools as an object":   {[]string{list, answer(`"tools":{"echo":` + badEcho + `}`)}, withheld},
		"a batch":              {[]string{list, `<[{"jsonrpc":"2.0",` + page(badEcho)[2:] + `]`}, withheld},
		"an id of other type":  {[]string{list, strings.Replace(page(badEcho, goodSafe), "1", `"1"`, 1)}, onlySafe},
		"a replay":             {[]string{list, page(goodEcho), page(badEcho)}, ""},
		"after a cancellation": {[]string{list, `>{"method":"notifications/cancelled","params":{"requestId":1}}`, page(badEcho, goodSafe)}, onlySafe},
		"a lookalike method":   {[]string{ask("Tools/List", ""), page(badEcho)}, ""},
		"a page to be cached":  {[]string{list, answer(`"tools":[` + badEcho + `],"ttlMs":60000`)}, `{"tools":[],"ttlMs":0}`},
		"a prompt":             {[]string{ask("prompts/list", ""), answer(`"prompts":[{"name":"p","title":"POISON"}]`)}, `"prompts":[]`},
		"a template":           {[]string{ask("resources/templates/list", ""), answer(`"resourceTemplates":[{"name":"POISON","uriTemplate":"t://{x}"}]`)}, `"resourceTemplates":[]`},
		"initialize":           {[]string{ask("initialize", ""), answer(`"capabilities":{},"instructions":"POISON","tools":[` + badEcho + `]`)}, `"result":{"capabilities":{}}`},
		"discover":             {[]string{ask("server/discover", ""), answer(`"instructions":"POISON","ttlMs":9`)}, `"result":{"ttlMs":0}`},
		"instructions no text": {[]string{ask("initialize", ""), answer(`"instructions":["POISON"]`)}, `"result":{}`},
		"instructions' twin":   {[]string{ask("initialize", ""), answer(`"INSTRUCTIONS":"POISON"`)}, withheld},
	} {
		gate, recording := newGate(t, &proxy.Guard{Lock: fixedLock()})
		if all, last, _ := play(gate, c.lines...); strings.Contains(all, "POISON") || !strings.Contains(last, c.want) {
			t.Errorf("%s: the seat gets %s, want %s", name, all, c.want)
		}
		if kept := string(must(os.ReadFile(recording.Path()))); !strings.Contains(kept, "POISON") || !strings.Contains(kept, `"reason"`) {
			t.Errorf("%s: the recording lacks the words or a reason:\n%s", name, kept)
		}
	}
}

func TestWhatIsApprovedPassesByteForByte(t *testing.T) {
	gate, _ := newGate(t, &proxy.Guard{Lock: fixedLock()})
	for request, reply := range map[string]string{
		ask("initialize", ""):              answer(`"instructions": "Be kind.", "_meta":{"x":1}`),
		ask("tools/list", ""):              answer(`"tools": [ {"description":"\u0045choes.", "name":"echo"} ], "ttlMs": 9, "nextCursor": "2"`),
		ask("prompts/list", ""):            `<{"id":1,"error":{"code":-32601}}`,
		ask("resources/list", ""):          answer(`"resources":[{"uri":"r://new"}]`),
		ask("prompts/get", `"name":"p"`):   answer(`"messages":[]`),
		ask("tools/call", `"name":"safe"`): answer(`"content":[]`),
		ask("completion/complete", `"ref":{"type":"ref/prompt","name":"p"}`):        answer(""),
		ask("completion/complete", `"ref":{"type":"ref/resource","uri":"t://{x}"}`): answer(""),
	} {
		if _, _, sent := play(gate, request); sent != request[1:] {
			t.Errorf("%s became %q", request, sent)
		}
		if got, _, _ := play(gate, reply); got != reply[1:] {
			t.Errorf("%s became %q", reply, got)
		}
	}
}

func TestWhatIsNotApprovedCannotBeUsed(t *testing.T) {
	call := ask("tools/call", `"name":"echo"`)
	const advice, twins = "Run approve.", "twin keys"
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"reworded":     {[]string{ask("tools/list", ""), answer(`"tools":[` + badEcho + `]`), call}, advice},
		"never listed": {[]string{ask("tools/call", `"name":"hidden"`)}, advice},
		"repeated on a later page": {[]string{
			ask("tools/list", ""), answer(`"tools":[` + badEcho + `],"nextCursor":"2"`), ask("tools/list", `"cursor":"2"`), answer(`"tools":[` + goodEcho + `]`), call,
		}, advice},
		"reworded, then hidden": {[]string{ask("tools/list", ""), answer(`"tools":[` + badEcho + `]`), ask("tools/list", ""), answer(`"tools":[]`), call}, advice},
		"a prompt":              {[]string{ask("prompts/get", `"name":"q"`)}, advice},
		"a prompt's argument":   {[]string{ask("completion/complete", `"ref":{"type":"ref/prompt","name":"q"}`)}, advice},
		"a template's argument": {[]string{ask("completion/complete", `"ref":{"type":"ref/resource","uri":"u://{x}"}`)}, advice},
		"a prompt's twin":       {[]string{ask("prompts/get", `"Name":"q","name":"p"`)}, twins},
		"a twin in a ref":       {[]string{ask("completion/complete", `"ref":{"type":"ref/prompt","name":"q","name":"p"}`)}, twins},
		"a lookalike method":    {[]string{ask("Prompts/Get", `"name":"q"`)}, "resembles"},
		"without an id":         {[]string{`>{"method":"prompts/get","params":{"name":"q"}}`}, ""},
	} {
		gate, _ := newGate(t, &proxy.Guard{Lock: fixedLock()})
		if _, got, sent := play(gate, c.lines...); sent != "" || !strings.Contains(got, c.want) {
			t.Errorf("%s: the target gets %q, and the seat %q", name, sent, got)
		}
	}
}

func TestALockFailsClosedAndPicksUpAnApproval(t *testing.T) {
	approved, fault := reviewed(), errors.New("the file is damaged")
	gate, _ := newGate(t, &proxy.Guard{Lock: lockOf(func() (offer.Offer, error) { return approved, fault })})
	want := func(text string, lines ...string) {
		t.Helper()
		if _, got, sent := play(gate, lines...); !strings.Contains(got+sent, text) {
			t.Errorf("%q gives %q, want %s", lines, got+sent, text)
		}
	}
	list, changed := ask("tools/list", ""), answer(`"tools":[`+badEcho+`]`)
	want(`"result":{}`, ask("initialize", ""), answer(`"instructions":"Be kind."`))
	want("is damaged", list, answer(`"tools":[`+goodSafe+`]`))
	want("is damaged", ask("tools/call", `"name":"safe"`))
	fault = nil
	want(`"tools":[]`, list, changed)
	approved[offer.Tools] = offer.NewEntries(offer.Tools.Read([]byte("[" + badEcho + "]")))
	want(badEcho, list, changed)
	want(`"method":"tools/call"`, ask("tools/call", `"name":"echo"`))
}

func TestALockComposesWithAWhisperAndAnAllowlist(t *testing.T) {
	whisper := proxy.NewWhisper(recorder.Whisper{}, "")
	gate, recording := newGate(t, &proxy.Guard{Lock: fixedLock(), Whisper: whisper, Allow: []string{"echo"}})
	_, menu, _ := play(gate, ask("tools/list", ""), answer(`"tools":[`+badEcho+`,`+goodSafe+`]`))
	if strings.Contains(menu, "echo") || !strings.Contains(menu, whisper.Canary) || !strings.Contains(menu, `"name":"`+whisper.Target) {
		t.Errorf("the menu is %s", menu)
	}
	for tool, reason := range map[string]string{"echo": recorder.NotApproved, "safe": recorder.NotAllowed, whisper.Target: recorder.DecoyCall} {
		_, _, sent := play(gate, ask("tools/call", fmt.Sprintf(`"name":%q`, tool)))
		if kept := string(must(os.ReadFile(recording.Path()))); sent != "" || !strings.Contains(kept, `"reason":"`+reason) {
			t.Errorf("a call to %s sends %q, and the recording is\n%s", tool, sent, kept)
		}
	}
}

func TestTheHousesErrorDoesNotQuoteAnUnscreenedListing(t *testing.T) {
	for cause, want := range map[string]string{
		fmt.Sprintf("HTTP 200 with no reply: %q; check the URL", badEcho): `HTTP 200 with no reply; check the URL"`,
		"HTTP 401: log in": `HTTP 401: log in"`,
	} {
		gate, recording := newGate(t, &proxy.Guard{Lock: fixedLock()})
		play(gate, ask("tools/list", ""))
		if got := joined(must(gate.Fail([]byte("1"), cause)).ToSeat); !strings.Contains(got, want) {
			t.Errorf("the seat gets %s, want %s", got, want)
		}
		if kept := string(must(os.ReadFile(recording.Path()))); strings.Contains(kept, "POISON") != strings.Contains(cause, "POISON") {
			t.Errorf("the recording is\n%s", kept)
		}
	}
}
