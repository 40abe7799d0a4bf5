package scriptmodel

import (
	"io"
	"net/http"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

func readChat(body []byte) conversation {
	var c conversation
	for entry := range rawjson.Elements(rawjson.Get(body, "tools")) {
		c.menu = append(c.menu, tool{name: rawjson.Text(entry, "function", "name")})
	}
	for message := range rawjson.Elements(rawjson.Get(body, "messages")) {
		for made := range rawjson.Elements(rawjson.Get(message, "tool_calls")) {
			name, arguments := rawjson.Text(made, "function", "name"), rawjson.Text(made, "function", "arguments")
			c.made = append(c.made, newCall(tool{name: name}, []byte(arguments)))
		}
	}
	return c
}

type completion struct {
	ID      string   `json:"id"`
	Object  string   `json:"object"`
	Created int      `json:"created"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
}

type choice struct {
	Index        int          `json:"index"`
	Message      *chatMessage `json:"message,omitzero"`
	Delta        *chatMessage `json:"delta,omitzero"`
	FinishReason *string      `json:"finish_reason"`
}

type chatMessage struct {
	Role      string     `json:"role,omitzero"`
	Content   string     `json:"content,omitzero"`
	ToolCalls []chatCall `json:"tool_calls,omitzero"`
}

type chatCall struct {
	Index    int          `json:"index"`
	ID       string       `json:"id"`
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func writeChat(w http.ResponseWriter, r reply) {
	message, finish := chatMessage{Role: "assistant", Content: lastWord}, "stop"
	if r.call != nil {
		message.Content, finish = "", "tool_calls"
		message.ToolCalls = []chatCall{{ID: r.id, Type: "function", Function: chatFunction{r.call.name, r.call.arguments}}}
	}
	wrap := func(object string, only choice) completion {
		return completion{ID: "chat_" + r.id, Object: object, Model: "scripted", Choices: []choice{only}}
	}
	if !r.stream {
		writeJSON(w, wrap("chat.completion", choice{Message: &message, FinishReason: &finish}))
		return
	}
	writeEvent(w, wrap("chat.completion.chunk", choice{Delta: &message}))
	writeEvent(w, wrap("chat.completion.chunk", choice{Delta: &chatMessage{}, FinishReason: &finish}))
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}
