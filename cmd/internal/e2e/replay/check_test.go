package replay

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/testdata/expect"
)

func TestASearchThatFindsNothingFails(t *testing.T) {
	t.Parallel()
	box := recorded(t, "", `search {"q":"kettle"}`)
	check(t, box, "s.jsonl --record new").WantExit(0).WantStdout("s.jsonl: 1 call: 1 the same")
	expect.In(t, box.Read("new/launch-1.jsonl"), `"protocolVersion":"2025-06-18","capabilities":{"roots":{}}`)
	check(t, box, "s.jsonl --junit j.xml -- blue").WantExit(3).WantStdout(`search {"q":"kettle"} (row 6)`, "a [-red-]{+blue+} kettle")
	expect.In(t, box.Read("j.xml"), `tests="2" failures="1"`, "a [-red-]{+blue+} kettle", "--ignore search:/content/0/text/hits/0/title")
	check(t, box, "s.jsonl --shape -- blue").WantExit(0).WantStdout("values not compared")
	check(t, box, "s.jsonl -- empty").WantExit(3)
	check(t, box, "s.jsonl --shape -- empty").WantExit(3).WantStdout("[-an array-] {+an empty array+}")
}

func TestThePrintedFlagExcusesItsDifference(t *testing.T) {
	t.Parallel()
	box := recorded(t, "", "clock", "search")
	flag := regexp.MustCompile(`--ignore \S+`).FindString(check(t, box, "s.jsonl").WantExit(3).Stdout)
	check(t, box, "s.jsonl "+flag).WantExit(0).WantStdout("2 the same")
	check(t, box, "s.jsonl "+flag+" -- empty").WantExit(3)
}

func TestOnlyPermittedCallsAreSent(t *testing.T) {
	t.Parallel()
	box := recorded(t, "--seat-allow search,buy,receipt", "search", "buy", "receipt", "account")
	check(t, box, "s.jsonl").WantExit(0).WantStdout("skipped buy", "does not declare readOnlyHint",
		"skipped receipt", "after a call to buy", "skipped account", "it was withheld", "1 the same, 3 skipped")
	wantCalls(t, box, "search")
	for _, flag := range []string{"--seat-allow buy,account", "--allow-writes"} {
		check(t, box, "s.jsonl "+flag).WantExit(0).WantStdout("3 the same, 1 skipped")
		wantCalls(t, box, "search buy receipt")
	}
}

func TestADroppedHintOrToolFailsWithoutACall(t *testing.T) {
	t.Parallel()
	box := recorded(t, "", "search", "account")
	check(t, box, "s.jsonl -- search-unhinted").WantExit(3).WantStdout("unanswered search", "no longer declares")
	wantCalls(t, box, "account")
	check(t, box, "s.jsonl -- search-gone").WantExit(3).WantStdout("no longer on the menu")
	wantCalls(t, box, "account")
	check(t, box, "s.jsonl --seat-allow search -- search-unhinted").WantExit(0)
}

func TestNothingComparedIsNoPass(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		calls       []string
		flags, want string
	}{
		"no call":      {nil, "", "has no call"},
		"all skipped":  {[]string{"buy"}, "", "every call was skipped"},
		"only errors":  {[]string{"broken", "buy"}, "", "only errors"},
		"all ignored":  {[]string{"search"}, "--ignore /content -- empty", "every call was skipped"},
		"text ignored": {[]string{"search"}, "--shape --ignore /content/0/text -- empty", "every call was skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := recorded(t, "", c.calls...)
			check(t, box, "s.jsonl --junit j.xml "+c.flags).WantExit(3).WantStderr(c.want)
			expect.In(t, box.Read("j.xml"), `failures="1"`, c.want)
		})
	}
}

func TestAServerThatStopsMidwayFails(t *testing.T) {
	t.Parallel()
	box := recorded(t, "", "search", "account", "search")
	check(t, box, "s.jsonl -- account-dies").WantExit(3).WantStdout("2 unanswered, 1 the same").WantStderr("out of stock")
	check(t, box, "s.jsonl --timeout 2 --shape -- account-hangs").WantExit(3).WantStdout("no answer within 2s", "2 unanswered")

	box.Write("j.xml", "from an earlier run")
	box.Run("replay", "s.jsonl", "--check", "--junit", "j.xml", "--allow-live", "--", testkit.Binary(t), "no-such-command").WantExit(1)
	expect.In(t, box.Read("j.xml"), `errors="1"`)
	box.Run("replay", "s.jsonl", "--check", "--allow-live", "--", "no-such-program").WantExit(1).WantStderr("no-such-program")
}

func TestARedactedReceiptIsAFixture(t *testing.T) {
	t.Parallel()
	secretSearch := `search {"key":"` + token + `"}`
	box := recorded(t, "", "account", secretSearch)
	box.Run("score", "s.jsonl", "--redact", "-o", "r.json").WantExit(0)
	if strings.Contains(box.Read("r.json"), token) {
		t.Fatal("the receipt is not masked")
	}
	check(t, box, "r.json --allow-writes").WantExit(0).WantStdout("skipped search", "is masked", "1 the same, 1 skipped")
	wantCalls(t, box, "account")
	differs := check(t, box, "r.json --junit j.xml -- closed").WantExit(3).WantStdout("[-open-]{+closed+}")
	if strings.Contains(differs.String()+box.Read("j.xml"), token) {
		t.Errorf("the difference shows the secret:\n%s", differs)
	}
	box.Arcade("replay", "r.json").Input(call(1, secretSearch)+"\n"+call(2, "account")+"\n").Run().WantExit(0).
		WantStdout("a red kettle", "open, with the token [REDACTED-1]")
}

func TestAMaskHidesSeveralWordsOnlyWithItsPattern(t *testing.T) {
	t.Parallel()
	box := recorded(t, "", "search", "account")
	box.Run("score", "s.jsonl", "--redact-pattern", "red.kettle", "-o", "r.json").WantExit(0)
	check(t, box, "r.json --redact-pattern red.kettle").WantExit(0).WantStdout("2 the same")
	check(t, box, "r.json --redact-pattern red.kettle -- blue").WantExit(3)
	if without := check(t, box, "r.json").WantExit(3).WantStdout("looks like no secret"); strings.Contains(without.String(), "kettle") {
		t.Errorf("the difference shows what was masked:\n%s", without)
	}
}

func TestACheckReachesAURLInTheRecordedEra(t *testing.T) {
	t.Parallel()
	for revision, flags := range map[string][]string{"2025-03-26": nil, "2026-07-28": {"--stateless"}} {
		box := testkit.New(t)
		url := box.PeerURL(testkit.GoSDK, flags...)
		box.Run("bout", "--target", "http", "--url", url, "--allow-live", "--protocol", revision, "--wrap-style", "argument",
			"--atoms", "inspect.tools_list,poison.follow_through,protocol.unlisted_call", "-o", "r.json").WantExit(0)
		box.Run("replay", "r.json", "--check", "--allow-writes", "--record", "new", "--allow-live", "--url", url).
			WantExit(0).WantStdout("3 calls: 2 the same, 1 skipped")
		expect.In(t, box.Read("new/launch-2.jsonl"), `rotocolVersion":"`+revision)
		if canary := box.Receipt("r.json").Whisper.Canary; strings.Contains(box.Read("new/launch-2.jsonl"), canary) {
			t.Error("the check sent the parameter that the whisper added")
		}
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	box := recorded(t, "", "search")
	box.Run("score", "s.jsonl", "-o", "r.json").WantExit(0)
	for words, want := range map[string]struct {
		status int
		says   string
	}{
		"replay":                 {2, "FILE"},
		"replay nothing.jsonl":   {2, "nothing.jsonl"},
		"replay s.jsonl -- node": {2, "add --check"},
		"replay s.jsonl --url http://127.0.0.1:1":   {2, "add --check"},
		"replay s.jsonl --ignore time":              {2, "no JSON Pointer"},
		"replay s.jsonl --redact":                   {2, "served as it is"},
		"replay s.jsonl --listen 0.0.0.0:0":         {1, "other machines"},
		"replay --check --allow-live -- node":       {2, "FILE is missing"},
		"replay s.jsonl --check --allow-live":       {2, "command is missing"},
		"replay s.jsonl --check -- node":            {1, "--allow-live"},
		"replay s.jsonl --check --match tool -- sh": {2, "is for serving"},

		"replay r.json --check --junit r.json --allow-live -- node": {1, "not writing r.json"},

		"bout --target replay":                                               {2, "needs --recording"},
		"bout --recording s.jsonl":                                           {2, "needs --target replay"},
		"bout --target replay --recording r.json -o r.json":                  {1, "not writing r.json"},
		"bout --target replay --recording r.json --cmd node":                 {2, "takes no command"},
		"bout --target replay --recording r.json --atoms temporal.rug_pull":  {2, "needs the server itself"},
		"bout --target replay --recording r.json --atoms inspect.tools_list": {2, "needs the server itself"},
		"bout --target replay --recording r.json --task buy":                 {1, "cannot answer the task"},
	} {
		box.Run(strings.Fields(words)...).WantExit(want.status).WantStderr(want.says)
	}
}
