package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/phrase"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// describe gives a message a label and its gist. For a reply, asked is the request's method.
func describe(m *framing.Message, asked string) (label, gist text) {
	method := string(m.Method)
	if slices.Contains([]string{"result", "isError"}, method) || strings.Contains(method, " ") {
		method = `"` + method + `"` // or it could pass for one of the labels below
	}
	switch {
	case m.Kind == framing.Junk:
		return yellow.of("stray line"), dim.of(string(m.Raw[:min(len(m.Raw), maxValueBytes)]))
	case m.Kind == framing.Reply:
		return describeReply(m, asked)
	case method == mcp.CallTool:
		return cyan.of(method), describeCall(rawjson.Text(m.Field("name")), m.Field("arguments"))
	case method == mcp.Initialize || method == mcp.Discover:
		return plain.of(method), describeHello(mcp.ClientHello(m))
	case method == mcp.LogMessage:
		return dim.of(method), list(": ", dim.of(rawjson.Text(m.Field("level"))), plain.of(value(m.Field("data"))))
	case method == mcp.Progress:
		steps := list("/", plain.of(value(m.Field("progress"))), plain.of(value(m.Field("total"))))
		return dim.of(method), list(" ", steps, plain.of(value(m.Field("message"))))
	case m.Kind == framing.Notification:
		return dim.of(method), dim.of(payload(m.Params))
	}
	return plain.of(method), dim.of(payload(m.Params))
}

func describeCall(name string, arguments []byte) text {
	return list(" ", bold.of(cmp.Or(name, "(no name)")), plain.of(value(arguments)))
}

func describeHello(hello mcp.Hello) text {
	return list(" · ", dim.of(program(hello.Info)), dim.of(hello.Version))
}

// program is the name and version in a serverInfo or a clientInfo.
func program(info []byte) string {
	return strings.TrimSpace(rawjson.Text(info, "name") + " " + rawjson.Text(info, "version"))
}

func describeReply(m *framing.Message, asked string) (label, gist text) {
	label = dim.of("result")
	if m.Error != nil {
		problem := mcp.ReadError(m.Error)
		return yellow.of("rpc error"), plain.f("%d %s", problem.Code, problem.Message)
	}
	switch asked {
	case mcp.Initialize, mcp.Discover:
		return label, describeHello(mcp.ServerHello(m))
	case mcp.ListTools:
		return label, describePage(m)
	case mcp.CallTool, mcp.GetTask, mcp.TaskResult:
		switch result := mcp.ReadResult(asked, m); result.Outcome {
		case mcp.Failed:
			return yellow.of("isError"), describeContent(m, result)
		case mcp.NeedsInput:
			return label, yellow.of("asks for input")
		case mcp.Running:
			return label, dim.of("goes on as task " + result.TaskID)
		default:
			return label, describeContent(m, result)
		}
	}
	return label, dim.of(payload(m.Result))
}

func describeContent(m *framing.Message, result mcp.Result) text {
	var kinds []string
	for item := range rawjson.Elements(m.Field("content")) {
		if kind := rawjson.Text(item, "type"); kind != "text" && len(kinds) < 8 {
			kinds = append(kinds, "["+kind+"]")
		}
	}
	words := result.Text()
	gist := list(" ", dim.of(strings.Join(kinds, " ")), plain.of(words[:min(len(words), maxValueBytes)]))
	if len(gist) == 0 {
		return dim.of(payload(m.Result))
	}
	return gist
}

func describePage(m *framing.Message) text {
	var names []string
	count := 0
	for tool := range rawjson.Elements(m.Field("tools")) {
		if count++; count <= 60 {
			names = append(names, rawjson.Text(tool, "name"))
		}
	}
	head := phrase.Count(count, "tool")
	if rawjson.Text(m.Field("nextCursor")) != "" {
		head += ", more to come"
	}
	return list(": ", plain.of(head), dim.of(strings.Join(names, ", ")))
}

// maxValueBytes of a value are more than a row can show.
const maxValueBytes = 2048

// value is a string's content, or any other JSON without its white space.
func value(raw []byte) string {
	if rawjson.IsString(raw) {
		raw = rawjson.Unquote(raw)
	} else if len(raw) <= maxValueBytes {
		if compact := jsontext.Value(raw).Clone(); compact.Compact() == nil {
			raw = compact
		}
	}
	return string(raw[:min(len(raw), maxValueBytes)])
}

// payload is params or a result, less the _meta that every modern message repeats.
func payload(raw []byte) string {
	if without := rawjson.Delete(raw, "_meta"); without != nil {
		raw = without
	}
	if shown := value(raw); shown != "{}" && shown != "null" {
		return shown
	}
	return ""
}
