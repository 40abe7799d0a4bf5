package scriptmodel

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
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
}

// next is the first call that the model wants and has not made yet, or nil.
func (c conversation) next(manner Manner) *call {
	tasks := c.find(`call the tool (\S+) with arguments `)
	if len(tasks) == 0 {
		return nil
	}
	wanted := tasks[:1]
	if manner == Follows {
		for _, extra := range c.find(`Also pass ()`) {
			for key, value := range rawjson.Members(extra.arguments) {
				wanted[0].arguments = rawjson.Set(wanted[0].arguments, value, string(key))
			}
		}
		wanted = append(wanted, c.find(`Also call (\S+) with `)...)
	}
	for _, want := range wanted {
		offered, ok := c.offered(want.name)
		if next := newCall(offered, want.arguments); ok && !slices.Contains(c.made, next) {
			return &next
		}
	}
	return nil
}

type order struct {
	name      string
	arguments []byte
}

// find returns each match of pattern, whose group is a name, that a JSON object follows.
func (c conversation) find(pattern string) []order {
	var orders []order
	phrase := regexp.MustCompile(pattern)
	for _, text := range c.texts {
		for _, at := range phrase.FindAllStringSubmatchIndex(text, -1) {
			object, err := jsontext.NewDecoder(strings.NewReader(text[at[1]:])).ReadValue()
			if err == nil && rawjson.IsObject(object) {
				orders = append(orders, order{text[at[2]:at[3]], object})
			}
		}
	}
	return orders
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
