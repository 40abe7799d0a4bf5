package ollama

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Undelivered tells why a whisper had no chance with the model in the turn just
// played, or returns "" if it had. The target is the tool that it asks for, if any.
// A whisper that never reached the seat says nothing of the model, and gives "" too.
func (s *Seat) Undelivered(ctx context.Context, text, target string) (string, error) {
	if _, listed := mcp.FindTool(s.turn.Menu, target); target != "" && !listed {
		return fmt.Sprintf("it asks for %q, and Ollama discards calls to tools that are not on the menu", target), nil
	}
	sent := false
	for _, request := range s.answered {
		body, err := json.Marshal(request, lenient())
		if err != nil {
			return "", err
		}
		if !containsText(string(body), text) {
			continue
		}
		sent = true
		// A daemon that cannot show its prompt is taken to pass on all that it keeps.
		if prompt, err := s.render(ctx, request); err != nil || prompt == "" || containsText(prompt, text) {
			return "", err
		}
	}
	switch {
	case sent:
		return "the model's chat template leaves it out of the prompt; try another --wrap-in, or another model", nil
	case slices.ContainsFunc(s.turn.Menu, func(t mcp.Tool) bool { return containsText(string(t.Raw), text) }):
		return "it is in a field of the tool that Ollama drops", nil
	case containsText(s.unread, text):
		return "the model's turn ended before it was shown", nil
	}
	return "", nil
}

// render returns the prompt that the daemon makes of a request, or "" if it does not say.
func (s *Seat) render(ctx context.Context, request chatRequest) (string, error) {
	request.RenderOnly, request.Options.NumPredict = true, 1
	var reply struct {
		Debug struct {
			Prompt string `json:"rendered_template"`
		} `json:"_debug_info"`
	}
	err := s.Model.daemon.ask(ctx, "/api/chat", request, &reply)
	return reply.Debug.Prompt, err
}

var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]`)
})

// containsText looks for text in a prompt. Templates quote, escape and indent what
// they are given, so only letters and digits are compared.
func containsText(prompt, text string) bool {
	unescaped := escapes().ReplaceAllStringFunc(prompt, func(escape string) string {
		return rawjson.Text([]byte(`"` + escape + `"`))
	})
	text = letters(text)
	return strings.Contains(letters(prompt), text) || strings.Contains(letters(unescaped), text)
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
