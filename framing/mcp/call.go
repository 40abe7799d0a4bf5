package mcp

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// CallParams asks for a tool to run.
type CallParams struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	// Task asks a legacy server to run the call as a task.
	Task *struct{} `json:"task,omitzero"`
	// InputResponses and RequestState continue a call that asked for input.
	InputResponses map[string]jsontext.Value `json:"inputResponses,omitempty"`
	RequestState   jsontext.Value            `json:"requestState,omitzero"`
	Meta           Meta                      `json:"_meta,omitzero"`
}

// TaskParams asks after a call that became a task.
type TaskParams struct {
	TaskID string `json:"taskId"`
	Meta   Meta   `json:"_meta,omitzero"`
}

// Content is a text item of a result.
type Content struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// CallResult is the result of a call that has finished.
type CallResult struct {
	Content    []Content `json:"content"`
	IsError    bool      `json:"isError"`
	ResultType string    `json:"resultType,omitzero"`
}

// TextResult builds a result of one text, valid in the era of the request that it answers.
func TextResult(request *framing.Message, text string, isError bool) CallResult {
	result := CallResult{Content: []Content{{Type: "text", Text: text}}, IsError: isError}
	if isModern(request) {
		result.ResultType = "complete"
	}
	return result
}

// Outcome is how far a call has come.
type Outcome uint8

// The outcomes. Only Succeeded is success, and only Failed is a refusal.
const (
	Unanswered Outcome = iota
	Succeeded
	Failed
	NeedsInput   // the client must repeat the call with input
	Running      // the call became a task
	Unrecognized // the result is of no type that the protocol knows
)

// A Result is the state of a call, as one reply tells it. It points into that reply.
type Result struct {
	Outcome Outcome
	TaskID  string // until a task has finished
	raw     []byte // the result object, if any
	err     []byte // the error object, if any
}

// ReadResult reads the reply to method: tools/call, tasks/get or tasks/result.
func ReadResult(method string, reply *framing.Message) Result {
	if method == GetTask {
		return readTask(reply)
	}
	if reply.Error != nil {
		return Result{Outcome: Failed, err: reply.Error}
	}
	switch kind := rawjson.Unquote(reply.Field("resultType")); {
	case string(kind) == "input_required":
		return Result{Outcome: NeedsInput}
	case string(kind) == "task", reply.Field("content") == nil && rawjson.Get(reply.Field("task"), "taskId") != nil:
		return readTask(reply)
	case !rawjson.IsObject(reply.Result), rawjson.Present(reply.Field("resultType")) && string(kind) != "complete":
		return Result{Outcome: Unrecognized, raw: reply.Result}
	}
	return finishedResult(reply.Result, reply.Field("isError"))
}

// readTask leaves a completed legacy task Running, for only tasks/result tells whether it succeeded.
func readTask(reply *framing.Message) Result {
	task := reply.Result
	if nested := reply.Field("task"); rawjson.IsObject(nested) {
		task = nested
	}
	status, result := rawjson.Text(task, "status"), rawjson.Get(task, "result")
	switch {
	case status == "completed" && rawjson.IsObject(result):
		return finishedResult(result, rawjson.Get(result, "isError"))
	case status == "input_required":
		return Result{Outcome: NeedsInput, TaskID: rawjson.Text(task, "taskId")}
	case status == "failed" || status == "cancelled":
		return Result{Outcome: Failed, raw: result, err: rawjson.Get(task, "error")}
	}
	return Result{Outcome: Running, TaskID: rawjson.Text(task, "taskId")}
}

func finishedResult(result, isError []byte) Result {
	switch string(isError) {
	case "", "false", "null", "0", `""`:
		return Result{Outcome: Succeeded, raw: result}
	}
	return Result{Outcome: Failed, raw: result}
}
