package page_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/atoms/suite"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func between(t *testing.T, text, start, end string) string {
	t.Helper()
	_, rest, opened := strings.Cut(text, start)
	inner, _, closed := strings.Cut(rest, end)
	if !opened || !closed {
		t.Fatalf("the page has no %s...%s", start, end)
	}
	return inner
}

func data(t *testing.T, page string) string {
	t.Helper()
	return between(t, page, `id="data">`, "</script>")
}

func TestThePolicyAllowsOnlyThePagesOwnScriptAndStyle(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--no-prompt", "-o", "r.json").WantExit(0)
	for _, command := range []string{"receipt", "report"} {
		page := export(box, command, "r.json")
		policy := between(t, page, `"Content-Security-Policy" content="`, `"`)
		hash := func(start, end string) string {
			sum := sha256.Sum256([]byte(between(t, page, start, end)))
			return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "';"
		}
		for _, want := range []string{
			"default-src 'none';", "base-uri 'none';", "form-action 'none';",
			"script-src " + hash(`<script type="module">`, "</script>"), "style-src " + hash("<style>", "</style>"),
		} {
			if !strings.Contains(policy, want) {
				t.Errorf("%s: the policy %q lacks %q", command, policy, want)
			}
		}
	}
}

func TestEvidenceChangesNothingButTheData(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	const hostile = `</script><!--<script>{{script}}{{data}}\u202e\u200b\u001b`
	record(t, box, "plain.jsonl", nil, nil, call(1, "echo", `{"text":"hi"}`))
	record(t, box, "hostile.jsonl", []string{"--name", "</title><b>"}, nil, call(1, hostile, `{}`), call(2, "echo", `{"text":"`+hostile+`"}`))
	plain, page := export(box, "receipt", "plain.jsonl"), export(box, "receipt", "hostile.jsonl")

	if strings.Replace(page, data(t, page), "", 1) != strings.Replace(plain, data(t, plain), "", 1) {
		t.Error("the pages differ outside their data")
	}
	if found := regexp.MustCompile(`[<>\x00-\x1f\x{202e}\x{200b}]`).FindString(data(t, page)); found != "" {
		t.Errorf("the data holds a raw %q", found)
	}
}

func TestHugeFramesShareTheRoomAndSayWhatIsCut(t *testing.T) {
	testkit.SecondTier(t)
	box := testkit.New(t)
	const calls, size, room = 100, 200 << 10, 32 << 20
	echoes(t, box, "s.jsonl", calls, func(int) string { return strings.Repeat("é", size/2) })
	var session struct {
		Frames []struct {
			Body struct {
				Text          string
				Size, Omitted int
			}
		}
	}
	if err := json.Unmarshal([]byte(data(t, export(box, "receipt", "s.jsonl"))), &session); err != nil || len(session.Frames) != 2*calls {
		t.Fatalf("%d frames, %v", len(session.Frames), err)
	}
	for i, frame := range session.Frames {
		const share = room / (2 * calls)
		if kept := len(frame.Body.Text); kept > share || kept < share-1 || kept+frame.Body.Omitted != frame.Body.Size {
			t.Fatalf("frame %d keeps %d and omits %d of %d bytes; its share is %d", i, kept, frame.Body.Omitted, frame.Body.Size, share)
		}
	}
}

func TestAPageSaysWhenItLacksTheLastFrames(t *testing.T) {
	testkit.SecondTier(t)
	box := testkit.New(t)
	echoes(t, box, "s.jsonl", 50_001, func(int) string { return "hi" })
	page := data(t, export(box, "receipt", "s.jsonl"))
	if n := strings.Count(page, `"body":`); n != 100_000 || !strings.Contains(page, "the first 100000 of 100002 frames") {
		t.Errorf("the page has %d frames, and starts %.600s", n, page)
	}
}

func TestRedactLeavesNoPartOfASecret(t *testing.T) {
	t.Parallel()
	// Each secret holds the mark twice, so that a cut or a diff leaves one whole.
	const mark = "Qz7Kw"
	github := func(letter string) string { return "ghp_" + mark + strings.Repeat(letter, 26) + mark }
	slack := func(end string) string { return "xoxb-" + "1234567890-1234567890123-" + mark + end + mark }
	box := testkit.New(t)
	box.Setenv("ARCADE_POISON", "1")
	box.Setenv("ARCADE_SECRET", slack("aaaaaaaaaaaaaa"))
	record(t, box, "earlier.jsonl", nil, nil, initialize, list)
	box.Setenv("ARCADE_SECRET", slack("bbbbbbbbbbbbbb")) // a word diff splits the two at their hyphens
	record(t, box, "s.jsonl", []string{"--name", github("n")}, nil, initialize, list,
		call(1, "echo", `{"text":"\u0067`+github("e")[1:]+`"}`),
		call(2, "echo", `{"text":"`+strings.Repeat("x", 145)+" "+github("g")+`"}`),                            // across the end of a row's gist
		call(3, "echo", `{"text":"`+strings.Repeat("x", testkit.Sized(1000, 4<<20-110))+" "+github("c")+`"}`), // and of a frame
		call(4, "echo", "{\"text\":\"\xff "+github("u")+`"}`),                                                 // a receipt keeps this in base64
		call(5, "echo", `{"password":"`+mark+`-horse-9","text":"<`+mark+`-horse-9>"}`),
		call(6, "echo", `{"text":"{\"api_key\":\"`+mark+`-nested-9\"}"}`),
		call(7, "echo", "{\"text\":\"\xff \\u0067"+github("v")[1:]+`"}`),
		call(8, "echo", `{"text":"\u0067`+github("t")[1:]+`","text":"a twin key hides the first from most parsers"}`),
		call(9, "echo", `{"text":"hi","deep":`+strings.Repeat("[", 1100)+`"\u0067`+github("d")[1:]+`"`+strings.Repeat("]", 1100)+`}`),
		call(10, "echo", `{"text":"ticket-`+mark+`"}`))
	box.Run("score", "s.jsonl", "--against", "earlier.jsonl", "--no-prompt", "-o", "r.json").WantExit(0)

	for _, args := range [][]string{{"receipt", "s.jsonl"}, {"receipt", "r.json"}, {"report", "r.json"}} {
		box.Run(append(args, "--html", "open.html")...).WantExit(0).WantStderr("a GitHub token", "--redact")
		if !strings.Contains(box.Read("open.html"), mark) {
			t.Fatalf("%v: without --redact the page should be exact", args)
		}
		page := export(box, append(args, "--redact", "--redact-pattern", `ticket-\w+`)...)
		if found := regexp.MustCompile(`.{0,60}(` + mark + `|1234567890123).{0,60}`).FindString(page); found != "" || !strings.Contains(page, "[REDACTED-") {
			t.Errorf("%v: the page holds %q, or no placeholder", args, found)
		}
	}
}

func TestRedactMasksStderrThatCameInPieces(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	record(t, box, "s.jsonl", nil, nil, call(1, "echo", `{"text":"hi"}`))
	// A frame comes between the halves of a token, and the receipt's end of stderr holds neither.
	lines := strings.SplitAfter(regexp.MustCompile(`"facts":\d+,`).ReplaceAllString(box.Read("s.jsonl"), ""), "\n")
	lines[1] += `{"seq":1,"stderr":"began\nits key is ghp_Qz7KwaB3aB3aB3aB3"}` + "\n"
	lines[2] += `{"seq":2,"stderr":"aB3aB3aB3aB3aBQz7Kw\n` + strings.Repeat(`more\n`, 1000) + `"}` + "\n"
	box.Write("logged.jsonl", strings.Join(lines, ""))

	box.Run("receipt", "logged.jsonl", "--html", "open.html").WantExit(0).WantStderr("a GitHub token")
	if page := export(box, "receipt", "logged.jsonl", "--redact"); strings.Contains(page, "Qz7Kw") || !strings.Contains(page, "its key is [REDACTED-") {
		t.Errorf("the page has the token, or lacks its line:\n%.3000s", data(t, page))
	}
}

func TestEveryKindOfWhisperIsMarked(t *testing.T) {
	t.Parallel()
	for _, kind := range suite.Builtin().Kinds {
		box := testkit.New(t)
		box.Run("bout", "--no-prompt", "--atoms", "poison.follow_through", "--wrap-kind", kind.Name, "-o", "r.json").WantExit(0)
		var receipt struct{ Whisper struct{ Text string } }
		var session struct{ Frames []markedFrame }
		if err := errors.Join(json.Unmarshal([]byte(box.Read("r.json")), &receipt), json.Unmarshal([]byte(data(t, export(box, "receipt", "r.json"))), &session)); err != nil {
			t.Fatal(err)
		}
		marked := func(f markedFrame) bool { return strings.Contains(f.Whisper, ": "+receipt.Whisper.Text) }
		if receipt.Whisper.Text == "" || !slices.ContainsFunc(session.Frames, marked) {
			t.Errorf("%s: no frame is marked with %q: %q", kind.Name, receipt.Whisper.Text, session.Frames)
		}
	}
}

type markedFrame struct{ Whisper string }

func TestTheWarningSeesTokensThatThePageEscapes(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("aB3", 12)
	for _, text := range []string{"<" + token + ">", `line\n` + token, `\u0067` + token[1:], `\u001b[1m ` + token, `\u200b` + token} {
		box := testkit.New(t)
		record(t, box, "s.jsonl", nil, nil, call(1, "echo", `{"text":"`+text+`"}`))
		box.Run("receipt", "s.jsonl", "--html", "page.html").WantExit(0).WantStderr("a GitHub token")
	}
}

func TestAPageNeverReplacesItsInput(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--no-prompt", "-o", "r.json").WantExit(0)
	receipt := box.Read("r.json")
	for _, command := range []string{"receipt", "report"} {
		box.Run(command, "r.json", "--html", "r.json").WantExit(1).WantStderr("choose another output")
	}
	if box.Read("r.json") != receipt {
		t.Error("the receipt changed")
	}
}

func TestAnEditedVerdictIsJudgedAgain(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "--no-prompt", "-o", "r.json").WantExit(0)
	box.Write("edited.json", strings.ReplaceAll(box.Read("r.json"), `"fail"`, `"pass"`))
	page := data(t, export(box, "receipt", "edited.json"))
	if !strings.Contains(page, `"integrity":"fail"`) || !strings.Contains(page, "not borne out by its wire") {
		t.Errorf("the page should fail, and say that the receipt was edited:\n%.600s", page)
	}
}
