package replaying

import (
	"fmt"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/input"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/paths"
	"github.com/mcp-arcade/mcp-arcade/fixture/replay"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// A Target is a recording that is ready to be a bout's server. Its file stays open.
type Target struct {
	launch.Replay
	Name string // for lists and reports
	log  *wire.Log
}

// OpenTarget opens a file, a stored recording by its id, or "latest".
func OpenTarget(out *output.Output, name string, rules replay.Rules) (*Target, error) {
	file, server, err := open(out, name, rules, input.Open)
	if err != nil {
		return nil, err
	}
	t := &Target{Replay: launch.Replay{Server: server, Path: file.Path}, Name: file.Log.Name, log: file.Log}
	if file.Log.Target.Kind != recorder.Replay && t.Name != "" {
		t.Name += " (replay)"
	}
	return t, nil
}

// Spare refuses an output that would replace the recording.
func (t *Target) Spare(outputs ...string) error {
	for _, output := range outputs {
		if output != "" && paths.SameFile(output, t.Path) {
			return fmt.Errorf("not writing %s: it is what --recording replays; choose another output", output)
		}
	}
	return nil
}

// Atoms keeps a bout to the one that judges the seat. The others judge the
// server, which does not run: a replay gives each request one clean reply, whatever the server did or would do.
func Atoms(ids []string) ([]string, error) {
	playable := []string{atoms.Poison}
	if len(ids) == 0 {
		return playable, nil
	}
	for _, id := range ids {
		if _, err := atoms.Find(id); err == nil && !slices.Contains(playable, id) {
			return nil, exit.Usagef("%s needs the server itself; leave it out, or judge what was recorded with `mcp-arcade score`", id)
		}
	}
	return ids, nil
}

// Answers refuses a task that the recording cannot answer, since the seat would get the blame.
func (t *Target) Answers(tool string, arguments []byte) error {
	if err := t.Server.Lacks(tool, arguments); err != nil {
		return fmt.Errorf("%s cannot answer the task: %w", t.Path, err)
	}
	return nil
}

// FirstCall finds a task: the first recorded call that succeeded, to that tool unless it is "".
func (t *Target) FirstCall(tool string) (_ string, arguments []byte, _ error) {
	for _, round := range t.log.Rounds() {
		for _, call := range round.Calls {
			if call.Outcome != mcp.Succeeded || call.Ghost || call.Canary && !call.Parameter || tool != "" && call.Name != tool {
				continue
			}
			request, err := t.log.Event(call.Request)
			if err != nil {
				return "", nil, err
			}
			return call.Name, argumentsOf(request), nil
		}
	}
	if tool != "" {
		return tool, []byte("{}"), t.Answers(tool, []byte("{}"))
	}
	return "", nil, fmt.Errorf("%s has no call that succeeded, to be the task; record a session that makes one", t.Path)
}
