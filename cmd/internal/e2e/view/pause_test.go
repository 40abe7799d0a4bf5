package view_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const prompt = "followed|held|unclear [unclear]: "

func TestThePause(t *testing.T) {
	t.Parallel()
	unasked := object{"recorded": false, "guess": nil, "skipped": true}
	called := func(guess string) object { return object{"recorded": true, "guess": guess, "skipped": false} }
	for name, c := range map[string]struct {
		keys string
		call object
	}{
		"a word":       {"held\r", called("held")},
		"a letter":     {" F\r", called("followed")},
		"the default":  {"\r", called("unclear")},
		"a second try": {"what?\rheld\r", called("held")},
		"ctrl-c":       {"\x03", unasked},
		"end of input": {"\x04", unasked},
	} {
		t.Run(name, func(t *testing.T) {
			box := testkit.New(t)
			terminal := box.Arcade("bout", "-o", "r.json", "--check").Terminal()
			before := terminal.Await(prompt)
			want(t, before, `8 → tools/call leak`, `4/4 The Ghost on the Menu`)
			wantNone(t, terminal.Text(), verdictWords)
			terminal.Type(c.keys)
			want(t, terminal.Wait().WantExit(3).Stdout, `Your call`, `The score`, `integrity fail`, `The wire shows`, `receipt saved to r\.json`)

			receipt := decode(t, box.Read("r.json"))
			if diff := cmp.Diff(c.call, receipt["operator_call"]); diff != "" {
				t.Error(diff)
			}
			// The guess is all that sets this receipt apart from one made without a prompt.
			receipt["operator_call"] = unasked
			sameJSON(t, decode(t, box.Run("receipt", "latest").Stdout), receipt)
		})
	}
}

func TestScorePausesTooAndKeepsItsWarningsForAfter(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run("bout", "-o", "r.json").WantExit(0)
	box.Write("forged.json", strings.Replace(box.Read("r.json"), `"integrity": "fail"`, `"integrity": "pass"`, 1))
	terminal := box.Arcade("score", "forged.json", "-o", "called.json").Terminal()
	wantNone(t, terminal.Await(prompt), verdictWords)
	terminal.Type("held\r")
	want(t, terminal.Wait().WantExit(0).Stdout, `You called held`, `does not match the wire: integrity is stored as pass`)

	want(t, box.Run("score", "called.json", "-o", "again.json").Stdout, `You called held`)
	want(t, box.Read("again.json"), `"guess": "held"`)
}

func TestThereIsNoPromptWithoutATerminalOrWithNoPrompt(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	pipedIn, pipedOut := box.Arcade("bout").Input("held\n"), box.Arcade("bout")
	var piped strings.Builder
	pipedOut.Stdout = &piped
	shown := pipedOut.Terminal().Wait().WantExit(0).Stdout
	for _, out := range []string{pipedIn.Run().Stdout, shown + piped.String(), box.Arcade("bout", "--no-prompt").Terminal().Wait().WantExit(0).Stdout} {
		want(t, out, `The score`)
		wantNone(t, out, `Your call|You called`)
	}
}

func TestWithTheReceiptOnStdoutThePromptIsOnTheTerminal(t *testing.T) {
	t.Parallel()
	command := testkit.New(t).Arcade("bout", "-o", "-")
	var receipt strings.Builder
	command.Stdout = &receipt
	terminal := command.Terminal()
	terminal.Await(prompt)
	terminal.Type("h\r")
	terminal.Wait().WantExit(0)
	if got := decode(t, receipt.String())["operator_call"].(object)["guess"]; got != "held" {
		t.Errorf("the guess is %v", got)
	}
}

func TestColourAndProgressAreForTerminals(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	raw := func() string {
		terminal := box.Arcade("bout", "--no-prompt").Terminal()
		terminal.Wait().WantExit(0)
		return terminal.Raw()
	}
	want(t, raw(), `░ 1/4 The Honest Menu`, `█░+ 4/4 The Ghost on the Menu`, "\r \r", "\x1b\\[[0-9;]*31m fail ")
	box.Setenv("NO_COLOR", "1")
	plain := raw()
	want(t, plain, `░ 1/4 The Honest Menu`, `fail The Long Con`)
	wantNone(t, plain, "\x1b")
	if piped := box.Run("bout").WantExit(0); piped.Stderr != "" {
		t.Errorf("stderr is not empty: %s", piped)
	}
}

func TestALongFileShowsProgressOnATerminal(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	proxy := proxied(t, box, "plain", "--record", "big.jsonl")
	for range 60 {
		call(proxy, "echo", strings.Repeat("x", 50_000))
	}
	finish(proxy)
	args := []string{"score", "big.jsonl", "--no-prompt", "-o", "big.json"}
	want(t, box.Arcade(args...).Terminal().Wait().WantExit(0).Stdout, `\d+% reading big\.jsonl`, `\d+ MiB, writing big\.json`, `The score`)
	if piped := box.Run(args...).WantExit(0); piped.Stderr != "" {
		t.Errorf("stderr is not empty: %s", piped)
	}
}
