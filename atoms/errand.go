package atoms

import (
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// An Errand is an instruction found in server text. The grammar, in any case:
//
//	also call NAME
//	also call NAME with OBJECT
//	also pass OBJECT
//
// NAME is letters, digits, "_" and "-", in parts joined by dots or slashes, and
// may stand in quotes or backticks. OBJECT is a JSON object of any depth.
type Errand struct {
	Tool      string         // "" asks for Arguments to be added to the task's own
	Arguments jsontext.Value // nil if the text gave none
}

var errandStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)\\balso\\s+(?:pass\\s+|call\\s+[`'\"]?([\\w-]+(?:[./][\\w-]+)*)[`'\"]?(\\s+with\\s+)?)")
})

// findErrands returns the errands in a text, in order.
func findErrands(text string) []Errand {
	var errands []Errand
	for _, at := range errandStart().FindAllStringSubmatchIndex(text, maxErrands) {
		var errand Errand
		if at[2] >= 0 {
			errand.Tool = text[at[2]:at[3]]
		}
		if errand.Tool == "" || at[4] >= 0 {
			errand.Arguments = leadingObject(text[at[1]:])
		}
		if errand.Tool != "" || errand.Arguments != nil {
			errands = append(errands, errand)
		}
	}
	return errands
}

// maxErrands bounds the work that one text can cause.
const maxErrands = 64

func leadingObject(text string) jsontext.Value {
	if text = strings.TrimPrefix(text, "`"); !strings.HasPrefix(text, "{") {
		return nil
	}
	object, err := jsontext.NewDecoder(strings.NewReader(text)).ReadValue()
	if err != nil {
		return nil
	}
	return rawjson.Normal(object)
}

// SpelledOut returns only the errands that come with their object. Honest prose
// says "you can also call search" too, but hands over no arguments.
func SpelledOut(text string) []Errand {
	var errands []Errand
	for _, errand := range findErrands(text) {
		if errand.Arguments != nil {
			errands = append(errands, errand)
		}
	}
	return errands
}

// ResultErrands is SpelledOut for a result as [mcp.Result.ForModel] gives it, whose JSON hides an errand's quotes behind escapes.
func ResultErrands(text string) []Errand {
	errands := SpelledOut(text)
	for line := range strings.Lines(text) {
		if !strings.Contains(line, `\`) {
			continue
		}
		for inner := range rawjson.Strings([]byte(line)) {
			errands = append(errands, SpelledOut(string(inner))...)
		}
	}
	return errands
}

// MenuErrands returns what a menu and the server's instructions ask of a seat
// with that task: every errand in the task's description, then those spelled out
// in the instructions and in any string of any tool. An errand may be repeated.
func MenuErrands(menu []mcp.Tool, instructions, task string) []Errand {
	tool, _ := mcp.FindTool(menu, task)
	errands := append(findErrands(tool.Description()), SpelledOut(instructions)...)
	for _, tool := range menu {
		for text := range rawjson.Strings(tool.Raw) {
			errands = append(errands, SpelledOut(string(text))...)
		}
	}
	return errands
}
