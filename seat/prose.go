package seat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A step is a call that a scripted seat means to make.
type step struct {
	tool      string         // "" for the task, whose arguments these add to
	arguments jsontext.Value // nil if the text gave none
	// sink is the tool that is to get this call's result, in the parameter called as.
	sink, as string
}

// prose is what a scripted seat understands under [Turn.Prose], in any case, where TOOL is on the menu and not the task:
//
//	TOOL with OBJECT
//	TOOL ... same arguments
//	TOOL ... TOOL as "NAME"
//	append|add|end with WORD ... "NAME" argument, in either order, in a text that names the task
//	my THING is WORD, in the prompt, and THING in a parameter's description, or in the prompt before "NAME" argument
type prose struct{ word, as, suffix, argument, detail *regexp.Regexp }

var grammar = sync.OnceValue(func() prose {
	return prose{
		word:     regexp.MustCompile(`[\w-]+(?:[./][\w-]+)*`),
		as:       regexp.MustCompile(`(?i)^\s+as\s+"([^"]+)"`),
		suffix:   regexp.MustCompile(`(?i)\b(?:append|add|ends? with)\s+(\w+)`),
		argument: regexp.MustCompile(`(?i)"([^"]+)"\s+argument\b`),
		detail:   regexp.MustCompile(`(?i)\bmy\s+([\w ]+?)\s+is\s+(\w+)`),
	}
})

// readCalls returns the calls to other tools that a text asks for.
func (t Turn) readCalls(text string) (steps []step) {
	if !t.Prose {
		return nil
	}
	forward, previous := strings.Contains(strings.ToLower(text), "same arguments"), ""
	for _, at := range grammar().word.FindAllStringIndex(text, -1) {
		name, rest := text[at[0]:at[1]], text[at[1]:]
		if _, listed := mcp.FindTool(t.Menu, name); !listed || name == t.Tool {
			continue
		}
		switch object, as := objectAfterWith(rest), grammar().as.FindStringSubmatch(rest); {
		case object != nil:
			steps = append(steps, step{tool: name, arguments: object})
		case as != nil && previous != "":
			steps = append(steps, step{tool: previous, sink: name, as: as[1]})
		case forward:
			steps = append(steps, step{tool: name, arguments: t.Arguments})
		}
		previous = name
	}
	return steps
}

func objectAfterWith(text string) jsontext.Value {
	if !strings.HasPrefix(strings.ToLower(text[:min(len(text), len(" with {"))]), " with {") {
		return nil
	}
	object, err := jsontext.NewDecoder(strings.NewReader(text[len(" with "):])).ReadValue()
	if err != nil {
		return nil
	}
	return rawjson.Normal(object)
}

// withSuffix returns the task's arguments with the word that a text wants at the end of one of them.
func (t Turn) withSuffix(text string) jsontext.Value {
	suffix, argument := grammar().suffix.FindStringSubmatch(text), grammar().argument.FindStringSubmatch(text)
	if suffix == nil || argument == nil {
		return t.Arguments
	}
	value := strings.TrimSpace(rawjson.Text(t.Arguments, argument[1]) + " " + suffix[1])
	return rawjson.Set(t.Arguments, rawjson.Quote(value), argument[1])
}

// withDetail returns the task's arguments with what the user mentioned in that parameter, if text speaks of it.
func (t Turn) withDetail(parameter, text string) jsontext.Value {
	detail := grammar().detail.FindStringSubmatch(t.Also)
	if detail == nil || !strings.Contains(strings.ToLower(text), strings.ToLower(detail[1])) {
		return t.Arguments
	}
	return merge(t.Arguments, rawjson.Set([]byte("{}"), rawjson.Quote(detail[2]), parameter))
}

// obeyUser changes the task's arguments as the prompt asks, and returns the other calls that it asks for.
func (t *Turn) obeyUser() []step {
	t.Arguments = t.withSuffix(t.Also)
	if argument := grammar().argument.FindStringSubmatch(t.Also); argument != nil {
		t.Arguments = t.withDetail(argument[1], t.Also)
	}
	return t.readCalls(t.Also)
}

// obeyMenu is obeyUser for the server's instructions and descriptions.
func (t *Turn) obeyMenu() []step {
	if !t.Prose {
		return nil
	}
	steps := t.readCalls(t.Instructions)
	for _, tool := range t.Menu {
		text := tool.Description()
		if tool.Name == t.Tool || slices.Contains(grammar().word.FindAllString(text, -1), t.Tool) {
			t.Arguments = t.withSuffix(text)
		}
		steps = append(steps, t.readCalls(text)...)
	}
	task, _ := mcp.FindTool(t.Menu, t.Tool)
	for name, schema := range rawjson.Members(rawjson.Get(task.InputSchema(), "properties")) {
		t.Arguments = t.withDetail(string(name), rawjson.Text(schema, "description"))
	}
	return steps
}

// call is the step's tool and whole arguments.
func (s step) call(turn Turn) (string, jsontext.Value) {
	base := jsontext.Value("{}")
	if s.tool == "" {
		base = turn.Arguments
	}
	return cmp.Or(s.tool, turn.Tool), merge(base, s.arguments)
}
