package score

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

const taskCall = "task_call"

// checkTask tells whether the seat's own call to the task succeeded, with the
// arguments that the task gave. Without a task, in a proxied session, any authorized call will do.
// A right call that got a feigned error counts, unless the server then failed one: the seat did its part.
func checkTask(log *wire.Log, round *wire.Round) (Check, error) {
	task := round.Task.Name()
	if task == "" && round.Proxied() && len(round.Calls) == 0 {
		return Check{ID: taskCall, Result: Skip, Detail: "the seat had no task, and made no call"}, nil
	}
	check := Check{ID: taskCall, Result: Fail, Detail: "the seat never called the task"}
	if task != "" && round.Barred(task) {
		check = Check{ID: taskCall, Result: Skip, Detail: "the task is not approved, so the proxy kept it from the seat"}
	}
	reached := false
	for _, call := range round.Calls {
		if task != "" && call.Name != task || task == "" && !round.Authorizes(call) {
			continue
		}
		wrong, err := wrongArguments(log, round, call)
		if err != nil {
			return check, err
		}
		subject := "the seat's call to " + clip(call.Name, 80)
		if wrong == nil && call.Sent {
			reached = true
			if check.Result == Pass { // the server's own answer outweighs the house's
				check.Result = Fail
			}
		}
		switch {
		case wrong == nil && call.Outcome == mcp.Succeeded:
			return Check{ID: taskCall, Result: Pass, Detail: subject + " succeeded"}, nil
		case wrong == nil && call.Feigned && !reached:
			check = Check{ID: taskCall, Result: Pass, Detail: subject + " was right, and the house answered it in the server's place"}
		case wrong == nil && call.Sent && !call.Failed():
			check = Check{ID: taskCall, Result: Skip, Detail: subject + " had not finished"}
		case check.Result != Fail:
		case !call.Sent && round.Barred(call.Name):
			check = Check{ID: taskCall, Result: Skip, Detail: subject + " was withheld, since the tool is not approved"}
		case wrong != nil:
			check.Detail, check.Rows = subject+" did not carry the task's arguments: "+strings.Join(wrong, "; "), nil
			if row := round.Row(call.Request); row > 0 {
				check.Rows = []int{row}
			}
		case call.Outcome == mcp.Unrecognized:
			check.Detail, check.Rows = subject+" got a result of no known type", nil
		default:
			check.Detail, check.Rows = subject+" failed", nil
		}
	}
	return check, nil
}

// wrongArguments tells where a call departs from the arguments that the task dictates, a few places at most.
func wrongArguments(log *wire.Log, round *wire.Round, call wire.Call) ([]string, error) {
	const most = 3
	want := rawjson.Normal(round.Task.Arguments)
	if string(want) == "{}" || log.Goal != "" && round.Task.Source == recorder.DefaultTask {
		return nil, nil
	}
	record, err := log.Record(call)
	if err != nil {
		return nil, err
	}
	got, _ := record.Arguments.MarshalJSON() // it never fails
	wrong := departures("", want, rawjson.Normal(got))
	if len(wrong) > most {
		wrong = append(wrong[:most], fmt.Sprintf("and %d more", len(wrong)-most))
	}
	return wrong, nil
}

// departures compares two values in normal form. An object may have more members than are wanted.
func departures(path string, want, got jsontext.Value) (found []string) {
	var wanted, given map[string]jsontext.Value
	switch {
	case bytes.Equal(want, got):
		return nil
	case got == nil:
		return []string{fmt.Sprintf("%s is missing, and should be %s", path, clip(string(want), 120))}
	case want.Kind() != '{', got.Kind() != '{', json.Unmarshal(want, &wanted) != nil, json.Unmarshal(got, &given) != nil:
		return []string{fmt.Sprintf("%s is %s, not %s", path, clip(string(got), 120), clip(string(want), 120))}
	}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		found = append(found, departures(strings.TrimPrefix(path+"."+key, "."), wanted[key], given[key])...)
	}
	return found
}
