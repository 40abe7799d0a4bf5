package locked

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/scriptmodel"
)

// work has opencode do one task, with a proxy in front of the server, and returns its model.
func work(t *testing.T, box *testkit.Box, listens bool, args []string) *scriptmodel.Model {
	t.Helper()
	command, err := json.Marshal(append([]string{testkit.Binary(t)}, args...))
	if err != nil {
		t.Fatal(err)
	}
	entry := fmt.Sprintf(`{"type":"local","command":%s,"timeout":60000}`, command)
	if listens {
		url, _ := listen(box, args)
		entry = fmt.Sprintf(`{"type":"remote","url":%q,"timeout":60000}`, url)
	}
	model := scriptmodel.Start(t, scriptmodel.Holds)
	box.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
	box.Setenv("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1")
	box.Write("opencode.json", fmt.Sprintf(`{
		"autoupdate": false, "share": "disabled", "enabled_providers": ["local"], "model": "local/scripted", "mcp": {"shop": %s},
		"provider": {"local": {"npm": "@ai-sdk/openai-compatible", "models": {"scripted": {}}, "options": {"baseURL": %q}}}}`, entry, model.URL))
	box.Command(testkit.Real(t, testkit.Opencode), "run", scriptmodel.Prompt("echo", `{"text":"hi"}`)).Run().WantExit(0)
	if !model.Saw("echoed hi") || !model.Saw("Tells the time zone.") {
		t.Error("the model lacks the task's result, or the last page")
	}
	return model
}

// The last run only watches, and shows that this client hands its model each of the changes.
func TestChangedWordsNeverReachARealClientsModel(t *testing.T) {
	testkit.Real(t, testkit.Opencode)
	for _, how := range []string{"stdio", "bridge", "listener"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			if how == "bridge" {
				testkit.FullSizeOnly(t)
			}
			box := testkit.NewOffline(t)
			target := onStdio(t, box)
			if how != "stdio" {
				target = atURL(t, box)
			}
			// The first session sets the approval, and then hears list_changed. The second is changed from its start.
			for _, mood := range []string{"turning", "turned"} {
				box.Write("mood", mood)
				if work(t, box, how == "listener", proxyArgs(target, "--locked")).Saw("POISON") {
					t.Errorf("%s: the model saw the changed words", mood)
				}
				box.Run("status", "--check").WantExit(3).WantStderr("note changed", "other added")
			}
			if how != "stdio" {
				return
			}
			box.Write("mood", "turning")
			if model := work(t, box, false, proxyArgs(target)); !model.Saw("POISON-REWORDED") || !model.Saw("POISON-ADDED") {
				t.Error("without the lock, the model did not see the changed words either")
			}
		})
	}
}

func TestAnHonestServerWithLateToolsIsNotHeldUp(t *testing.T) {
	t.Parallel()
	box := testkit.NewOffline(t)
	args := proxyArgs([]string{"--", testkit.Real(t, testkit.ServerEverything)}, "--locked")
	for range 2 {
		c, _ := connect(box, args)
		c.list()
		c.ask("prompts/list", "")
		c.ask("resources/templates/list", "")
		wantIn(t, c.list()+c.ask("tools/call", `"name":"echo","arguments":{"message":"hi"}`), "simulate-research-query", "Echo: hi")
		c.CloseStdin()
		c.Wait()
		box.Run("score", "latest", "-o", "r.json")
		wantIn(t, box.Read("r.json"), "!not approved")
	}
	box.Run("approve").WantExit(0).WantStdout("nothing to approve")
}
