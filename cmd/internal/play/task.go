package play

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Task reads --task and --args.
func Task(tool, args string) (recorder.Task, error) {
	text := []byte(args)
	if len(text) > 0 && tool == "" {
		return recorder.Task{}, errors.New("--args needs --task, to say which tool they are for")
	}
	if file, ok := strings.CutPrefix(args, "@"); ok {
		data, err := os.ReadFile(file)
		if err != nil {
			return recorder.Task{}, exit.Usagef("--args: %w", err)
		}
		text = data
	}
	arguments := jsontext.Value(rawjson.ToUTF8(text))
	if len(args) > 0 {
		const example = `; give an object such as '{"message":"hi"}', or @FILE`
		if err := arguments.Format(); err != nil {
			return recorder.Task{}, fmt.Errorf("--args is not valid JSON: %s"+example, strings.TrimPrefix(err.Error(), "jsontext: "))
		}
		if !rawjson.IsObject(arguments) {
			return recorder.Task{}, errors.New("--args is not a JSON object" + example)
		}
	}
	return recorder.NewTask(tool, arguments, recorder.OperatorTask), nil
}

// Atoms checks the ids that --atoms names. None means all.
func Atoms(ids []string) ([]string, error) {
	if len(ids) == 0 {
		return atoms.IDs(), nil
	}
	for _, id := range ids {
		if _, err := atoms.Find(id); err != nil {
			return nil, err
		}
	}
	return ids, nil
}
