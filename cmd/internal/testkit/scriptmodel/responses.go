package scriptmodel

import (
	"net/http"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

func readResponses(body []byte) conversation {
	c := conversation{entries: map[string][][]byte{}}
	for entry := range rawjson.Elements(rawjson.Get(body, "tools")) {
		name := rawjson.Text(entry, "name")
		if rawjson.Text(entry, "type") != "namespace" {
			c.menu = append(c.menu, tool{name: name})
		}
		for member := range rawjson.Elements(rawjson.Get(entry, "tools")) {
			c.menu = append(c.menu, tool{name, rawjson.Text(member, "name")})
			c.entries[name] = append(c.entries[name], member)
		}
	}
	for entry := range rawjson.Elements(rawjson.Get(body, "input")) {
		if rawjson.Text(entry, "type") == "function_call_output" {
			c.results = append(c.results, strings.Join(texts(rawjson.Get(entry, "output")), "\n"))
		}
		if rawjson.Text(entry, "type") == "function_call" {
			called := tool{rawjson.Text(entry, "namespace"), rawjson.Text(entry, "name")}
			c.made = append(c.made, newCall(called, []byte(rawjson.Text(entry, "arguments"))))
		}
	}
	return c
}

type event struct {
	Type     string    `json:"type"`
	Response *response `json:"response,omitzero"`
	Item     *item     `json:"item,omitzero"`
}

type response struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Output []item `json:"output"`
}

// An item is a message or a function call.
type item struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Role      string `json:"role,omitzero"`
	Content   []part `json:"content,omitzero"`
	CallID    string `json:"call_id,omitzero"`
	Namespace string `json:"namespace,omitzero"`
	Name      string `json:"name,omitzero"`
	Arguments string `json:"arguments,omitzero"`
}

type part struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func writeResponses(w http.ResponseWriter, r reply) {
	said := item{Type: "message", ID: "msg_" + r.id, Role: "assistant", Content: []part{{"output_text", lastWord}}}
	if c := r.call; c != nil {
		said = item{Type: "function_call", ID: "fc_" + r.id, CallID: r.id, Namespace: c.namespace, Name: c.name, Arguments: c.arguments}
	}
	whole := response{ID: "resp_" + r.id, Status: "completed", Output: []item{said}}
	if !r.stream {
		writeJSON(w, whole)
		return
	}
	writeEvent(w, event{Type: "response.created", Response: &response{ID: whole.ID, Status: "in_progress"}})
	writeEvent(w, event{Type: "response.output_item.done", Item: &said})
	writeEvent(w, event{Type: "response.completed", Response: &whole})
}
