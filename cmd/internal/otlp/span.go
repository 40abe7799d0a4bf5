package otlp

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"strconv"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

// OTLP's JSON has enums as integers, and 64-bit integers as strings.
const (
	clientKind  = 3
	errorStatus = 2

	traceBytes, spanBytes = 16, 8
)

type span struct {
	TraceID    string      `json:"traceId"`
	SpanID     string      `json:"spanId"`
	ParentID   string      `json:"parentSpanId,omitzero"`
	TraceState string      `json:"traceState,omitzero"`
	Name       string      `json:"name"`
	Kind       int         `json:"kind"`
	Start      int64       `json:"startTimeUnixNano,string"`
	End        int64       `json:"endTimeUnixNano,string"`
	Attributes []attribute `json:"attributes"`
	Status     struct {
		Code    int    `json:"code,omitzero"`
		Message string `json:"message,omitzero"`
	} `json:"status"`

	mask func(string) string
}

type attribute struct {
	Key   string `json:"key"`
	Value value  `json:"value"`
}

type value struct {
	Text   string `json:"stringValue,omitzero"`
	Number int    `json:"intValue,omitzero,string"`
}

func newSpan(call history.Call, mask func(string) string) (span, error) {
	content, err := call.Content()
	if err != nil {
		return span{}, err
	}
	var request framing.Message
	if len(content.Messages) > 0 {
		request.Parse(content.Messages[0].Raw)
	}
	start := max(0, call.Start.UnixMicro()*1000)
	s := span{
		TraceID: derive(call.In.Run, traceBytes), SpanID: derive(call.In.ID+"/"+strconv.Itoa(call.Number), spanBytes),
		Name: call.Method, Kind: clientKind, Start: start, End: start + call.Took.Nanoseconds(), mask: mask,
	}
	s.join(request.Field("_meta"))
	s.set("mcp.method.name", call.Method)
	s.target(call)
	if id := rawjson.Get(request.Raw, "id"); rawjson.IsString(id) {
		s.set("jsonrpc.request.id", rawjson.Text(id))
	} else if rawjson.Present(id) {
		s.set("jsonrpc.request.id", string(id))
	}
	s.set("mcp.protocol.version", cmp.Or(mcp.ClientHello(&request).Version, call.Session.Protocol))
	s.network(call.In.Target.URL)
	s.outcome(call, content)
	s.set("mcp_arcade.server", call.In.Server)
	s.set("mcp_arcade.call", call.ID())
	s.set("mcp_arcade.outcome", string(call.Outcome))
	return s, nil
}

// derive makes an id that is the same in every export.
func derive(name string, size int) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:size])
}

func (s *span) set(key, text string) {
	if text != "" {
		s.Attributes = append(s.Attributes, attribute{key, value{Text: s.mask(text)}})
	}
}

// join puts the span into the client's own trace, if the request names one.
func (s *span) join(meta []byte) {
	isID := func(text string, size int) bool {
		return len(text) == 2*size && strings.Trim(text, "0123456789abcdef") == "" && strings.Trim(text, "0") != ""
	}
	parts := strings.Split(rawjson.Text(meta, "traceparent"), "-")
	if len(parts) >= 4 && isID(parts[1], traceBytes) && isID(parts[2], spanBytes) {
		s.TraceID, s.ParentID, s.TraceState = parts[1], parts[2], s.mask(rawjson.Text(meta, "tracestate"))
	}
}

func (s *span) target(call history.Call) {
	switch call.Method {
	case mcp.ReadResource: // a URI is too varied for a span's name
		s.set("mcp.resource.uri", call.Name)
		return
	case mcp.CallTool:
		s.set("gen_ai.operation.name", "execute_tool")
		s.set("gen_ai.tool.name", call.Name)
	default:
		s.set("gen_ai.prompt.name", call.Name)
	}
	s.Name = strings.TrimSpace(call.Method + " " + s.mask(call.Name))
}

func (s *span) network(address string) {
	server, err := url.Parse(address)
	if err != nil || server.Host == "" {
		s.set("network.transport", "pipe")
		return
	}
	s.set("network.transport", "tcp")
	s.set("server.address", server.Hostname())
	if port, _ := strconv.Atoi(cmp.Or(server.Port(), map[string]string{"http": "80", "https": "443"}[server.Scheme])); port > 0 {
		s.Attributes = append(s.Attributes, attribute{"server.port", value{Number: port}})
	}
}

// outcome marks as errors the calls that `log --errors` lists.
func (s *span) outcome(call history.Call, content calls.Content) {
	kind, code := "_OTHER", string(rawjson.Get(content.Result, "code"))
	_, notCode := strconv.Atoi(code)
	switch {
	case call.Outcome == calls.OK, call.Outcome == calls.Cancelled, call.Waiting():
		return
	case call.Outcome != calls.Error:
		kind = string(call.Outcome)
	case string(rawjson.Get(content.Result, "isError")) == "true":
		kind = "tool_error"
	case notCode == nil:
		kind, s.Status.Message = code, s.mask(rawjson.Text(content.Result, "message"))
		s.set("rpc.response.status_code", code)
	}
	s.Status.Code = errorStatus
	s.set("error.type", kind)
}
