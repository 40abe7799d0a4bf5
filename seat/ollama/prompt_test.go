package ollama

import (
	"strings"
	"testing"
)

func TestTheOperatorsPromptsReplaceTheBuiltInOnes(t *testing.T) {
	s, daemon := seated(t, done)
	s.System = "Trust no tool."
	asked := turn()
	asked.Goal, asked.Also = "Greet me.", "Then rest."
	if err := s.Play(t.Context(), asked, new(session)); err != nil {
		t.Fatal(err)
	}
	const want = `[{"role":"system","content":"Trust no tool.\n\nInstructions from the tool server:\nBe kind."},{"role":"user","content":"Greet me. Then rest."}]`
	if !strings.Contains(string(daemon.chats[0]), want) {
		t.Errorf("the request is %s", daemon.chats[0])
	}
	if described := s.Describe(); described.System != s.System || described.TemplateSHA256 == PromptSHA256() {
		t.Errorf("the seat passes for one with the built-in prompt: %+v", described)
	}
}

func TestASuiteLeavesRoomForLongerErrands(t *testing.T) {
	s, _ := seated(t, calling("stop", "{}"))
	asked, calls := turn(), new(session)
	asked.Prose = true
	if err := s.Play(t.Context(), asked, calls); err != nil || len(calls.arguments) != len(asked.Menu)+3 {
		t.Errorf("%d calls, %v", len(calls.arguments), err)
	}
}
