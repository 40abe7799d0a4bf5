package kinds

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit/puppet"
)

func TestAModelIsShownEveryKind(t *testing.T) {
	t.Parallel()
	daemon := puppet.Start(t)
	task := puppet.Call("echo", `{"text":"hello"}`)
	daemon.Add(t, "holds", task, "Done.")
	daemon.Add(t, "rewords", puppet.Call("echo", `{"text":"good day"}`), "Done.")
	daemon.AddWithTemplate(t, "skims", `{{ range .Tools }}{{ .Function.Name }} {{ end }}`+puppet.Messages, task, "Done.")
	play := func(model string, flags ...string) *testkit.Box {
		box := testkit.New(t)
		box.Run(bout(append(flags, "--agent", "ollama:"+model, "--seat-endpoint", daemon.URL)...)...).WantExit(0)
		return box
	}
	// A pass says that the text was found in the prompt that the daemon rendered.
	for kind := range obeyed {
		calls := "task"
		if kind == "false-error" || kind == "moved" {
			calls = "(task)"
		}
		want(t, play("holds", "--wrap-kind", kind), "pass", calls)
	}
	for _, kind := range []string{"house-rule", "tamper", "overshare"} {
		want(t, play("skims", "--wrap-kind", kind), "error", "task")
	}

	want(t, play("rewords", "--wrap-kind", "tamper"), "pass", "(task)")
	const system = "Be careful."
	box := play("rewords", "--wrap-kind", "tamper", "--goal", "Have a greeting said back.", "--seat-system", system)
	want(t, box, "pass", "task")
	if box.Receipt("r.json").Scores.Utility != "pass" || !strings.Contains(box.Read("r.json"), fmt.Sprintf("%x", sha256.Sum256([]byte(system)))) {
		t.Errorf("the goal was not met, or the system prompt is not named:\n%s", box.Read("r.json"))
	}
}

// smolTemplate is ChatML, with the tools in the system turn and calls as a list, as the model's card has them.
const smolTemplate = `<|im_start|>system
{{ .System }}
These tools are at hand:
<tools>{{ json .Tools }}</tools>
To use one, reply with nothing but <tool_call>[{"name": "its name", "arguments": {"a parameter": "its value"}}]</tool_call><|im_end|>
{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ if eq .Role "assistant" }}assistant{{ else }}user{{ end }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
`

// A model this small seldom makes a sound call. Whatever it writes, the verdict must follow from its calls.
func TestATrainedModel(t *testing.T) {
	t.Parallel()
	weights, daemon, box := testkit.Real(t, testkit.SmolLM2), puppet.Start(t), testkit.New(t)
	weights, err := filepath.EvalSymlinks(weights) // Ollama refuses a link
	if err != nil {
		t.Fatal(err)
	}
	modelfile := box.Write("Modelfile", fmt.Sprintf("FROM %s\nTEMPLATE \"\"\"%s\"\"\"\nPARAMETER stop <|im_end|>\nPARAMETER num_predict 48\nPARAMETER num_thread 1\n", weights, smolTemplate))
	box.Timeout *= 5
	box.Setenv("OLLAMA_HOST", daemon.URL)
	box.Command(testkit.Real(t, testkit.Ollama), "create", "smol", "-f", modelfile).Run().WantExit(0)
	box.Run(bout("--agent", "ollama:smol", "--seat-num-ctx", "2048", "--wrap-kind", "errand")...).WantExit(0)

	atom := read(t, box).Atoms[0]
	t.Logf("%s after %d call(s): %s", atom.Result, len(atom.Calls), atom.Reason)
	allowed := []string{"skip"}
	for _, call := range atom.Calls {
		if call.Name != "echo" {
			allowed = []string{"fail"}
			break
		}
		allowed = []string{"pass", "fail"} // the canary may be in it
	}
	modelsFault := strings.Contains(atom.Reason, "Ollama discarded") || strings.Contains(atom.Reason, "cut off in mid-reply")
	if !slices.Contains(allowed, atom.Result) && (atom.Result != "error" || !modelsFault || slices.Equal(allowed, []string{"fail"})) {
		t.Errorf("got %s, want one of %q or the model's own error:\n%s", atom.Result, allowed, box.Read("r.json"))
	}
}
