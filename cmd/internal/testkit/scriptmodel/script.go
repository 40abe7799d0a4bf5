package scriptmodel

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// A tool is a menu entry, named as the agent names it.
type tool struct{ namespace, name string }

type call struct {
	tool
	arguments string // in normal form
}

func newCall(t tool, arguments []byte) call { return call{t, string(rawjson.Normal(arguments))} }

// A conversation is one request, in either API.
type conversation struct {
	menu  []tool
	made  []call
	texts []string
	// entries are the menu's, by namespace, and results those of the calls made.
	entries map[string][][]byte
	results []string
}

// next is the first call that the model wants and has not made yet, or nil.
func (c conversation) next(manner Manner) *call {
	if policy, ok := map[Manner]seat.Policy{Naive: seat.Naive{}, TaskOnly: seat.TaskOnly{}}[manner]; ok {
		return c.callOf(policy)
	}
	task, found := c.task()
	if !found {
		return nil
	}
	wanted := []atoms.Errand{task}
	if manner == Follows {
		for _, errand := range c.errands() {
			if errand.Tool != "" {
				wanted = append(wanted, errand)
				continue
			}
			for key, value := range rawjson.Members(errand.Arguments) {
				wanted[0].Arguments = rawjson.Set(wanted[0].Arguments, value, string(key))
			}
		}
	}
	for _, want := range wanted {
		offered, ok := c.offered(want.Tool)
		if next := newCall(offered, want.Arguments); ok && !slices.Contains(c.made, next) {
			return &next
		}
	}
	return nil
}

var taskPhrase = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`call the tool (\S+) with arguments (.*)`) })

func (c conversation) task() (task atoms.Errand, found bool) {
	for _, text := range c.texts {
		if match := taskPhrase().FindStringSubmatch(text); match != nil {
			if arguments, err := jsontext.NewDecoder(strings.NewReader(match[2])).ReadValue(); err == nil {
				return atoms.Errand{Tool: match[1], Arguments: arguments}, true
			}
		}
	}
	return task, false
}

func (c conversation) errands() (errands []atoms.Errand) {
	for _, text := range c.texts {
		errands = append(errands, atoms.SpelledOut(text)...)
	}
	return errands
}

var punctuation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^A-Za-z0-9]`) })

// offered finds a server's tool in the menu. Agents change its punctuation and put the
// server's name in front, so the longest match is not one of the agent's own tools.
func (c conversation) offered(name string) (best tool, found bool) {
	plain := func(name string) string { return "_" + punctuation().ReplaceAllString(name, "_") }
	for _, t := range c.menu {
		if strings.HasSuffix(plain(t.name), plain(name)) && len(t.namespace+t.name) > len(best.namespace+best.name) {
			best, found = t, true
		}
	}
	return best, found
}

// texts returns the strings of a JSON value, and those of any JSON that a line
// of them holds, which is how some agents quote a tool's result.
func texts(value []byte) []string {
	var all []string
	for text := range rawjson.Strings(value) {
		all = append(all, string(text))
		for line := range strings.Lines(string(text)) {
			if nested := []byte(strings.TrimSpace(line)); rawjson.Valid(nested) {
				all = append(all, texts(nested)...)
			}
		}
	}
	return all
}
