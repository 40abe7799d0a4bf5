package ui

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// search looks for text, which is in lower case, in a call's name, arguments, replies and stderr.
// It returns an excerpt, unless it is the name that holds it. Every call holds the empty text.
func search(e history.Entry, text string) (excerpt string, holds bool) {
	if text == "" || strings.Contains(strings.ToLower(e.Name), text) {
		return "", true
	}
	values := [][]byte{e.Arguments}
	for _, m := range e.Content.Messages {
		if m.Kind == calls.Reply {
			values = append(values, rawjson.Get(m.Raw, "result"), rawjson.Get(m.Raw, "error"))
		}
	}
	for _, value := range values {
		var before []byte
		for decoded := range rawjson.Strings(value) {
			if !isEncoded(before, decoded) {
				if excerpt, holds = around(string(decoded), text); holds {
					return excerpt, true
				}
			}
			before = append(before[:0], decoded[:min(len(decoded), len("data")+1)]...)
		}
	}
	for _, whole := range []string{e.Content.Stderr, e.Cause, string(e.Arguments)} {
		if excerpt, holds = around(whole, text); holds {
			return excerpt, true
		}
	}
	return "", false
}

// isEncoded reports the base64 of an image or a file, in which any short word turns up by chance.
func isEncoded(name, value []byte) bool {
	const short = 256
	return (string(name) == "data" || string(name) == "blob") && len(value) > short && !bytes.ContainsAny(value, ` .,:;"-_`)
}

func around(whole, text string) (excerpt string, holds bool) {
	const lead = 24 // characters
	lower := strings.ToLower(whole)
	at := strings.Index(lower, text)
	if at < 0 {
		return "", false
	}
	// Lowering keeps the number of characters, but not that of bytes.
	skip := utf8.RuneCountInString(lower[:at]) - lead
	if skip <= 0 {
		return oneLine(whole), true
	}
	for ; skip > 0; skip-- {
		_, size := utf8.DecodeRuneInString(whole)
		whole = whole[size:]
	}
	return "…" + oneLine(whole), true
}

// misses are the finished sessions that hold nothing for the last question, so that a live update does not search them again.
type misses struct {
	question string
	sizes    map[string]int64 // by path
}

func (m *misses) ask(q question) {
	if asked := fmt.Sprintf("%v %v %q %q", q.Errors, q.SlowerThan, q.tool, q.text); asked != m.question {
		m.question, m.sizes = asked, map[string]int64{}
	}
}

func (m *misses) has(s *history.Session) bool { return m.sizes[s.Path] == s.Size }

func (m *misses) add(s *history.Session) {
	if !s.Running {
		m.sizes[s.Path] = s.Size
	}
}
