package mcp

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// Text is the result's text items, a line each, or the error in words.
func (r Result) Text() string {
	if rawjson.Present(r.err) {
		return ReadError(r.err).Error()
	}
	var lines []string
	for item := range rawjson.Elements(rawjson.Get(r.raw, "content")) {
		if rawjson.Text(item, "type") == "text" {
			lines = append(lines, rawjson.Text(item, "text"))
		}
	}
	return strings.Join(lines, "\n")
}

// Structured is the result's structuredContent, or nil.
func (r Result) Structured() []byte { return rawjson.Get(r.raw, "structuredContent") }

// ForModel is all of the result that a model can read: its text items, embedded
// resources and links, and its structured content unless an item repeats that.
func (r Result) ForModel() string {
	if rawjson.Present(r.err) {
		return r.Text()
	}
	var lines []string
	for item := range rawjson.Elements(rawjson.Get(r.raw, "content")) {
		switch rawjson.Text(item, "type") {
		case "text":
			lines = append(lines, rawjson.Text(item, "text"))
		case "resource":
			lines = append(lines, rawjson.Text(item, "resource", "text"))
		case "resource_link":
			lines = append(lines, strings.TrimSpace(rawjson.Text(item, "uri")+" "+rawjson.Text(item, "description")))
		}
	}
	if structured := r.Structured(); rawjson.Present(structured) {
		normal := rawjson.Normal(structured)
		if !slices.ContainsFunc(lines, func(line string) bool { return bytes.Equal(rawjson.Normal([]byte(line)), normal) }) {
			lines = append(lines, string(normal))
		}
	}
	return strings.Join(lines, "\n")
}
