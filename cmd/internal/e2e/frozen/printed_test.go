package frozen

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// prose names the keys and columns whose text a later version may change.
var prose = []string{"version", "text", "command", "cause", "caution", "whisper"}

// A program that reads what a release printed finds the same keys, with the same values.
func TestWhatIsPrintedForProgramsOnlyGrows(t *testing.T) {
	for file, command := range map[string]string{
		"status.json": "status --json", "log.jsonl": "log --json", "report.json": "report --json", "report.csv": "report --csv",
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			box, args := testkit.New(t), strings.Fields(command)
			for _, name := range []string{"suite.jsonl", "replay.jsonl", "remote.jsonl", "container.jsonl"} {
				box.Write(name, box.Read(testkit.Root(t, "testdata", "v2", name)))
				args = append(args, name)
			}
			parse := jsonValues
			if strings.HasSuffix(file, ".csv") {
				parse = csvRows
			}
			stored := parse(t, box.Read(testkit.Root(t, "testdata", "v2", file)))
			wantKept(t, file, stored, parse(t, box.Run(args...).WantExit(0).Stdout))
		})
	}
}

func jsonValues(t *testing.T, text string) (values []any) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value any
		if err := decoder.Decode(&value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func csvRows(t *testing.T, text string) (rows []any) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(lines) == 0 {
		t.Fatalf("%v in %q", err, text)
	}
	for _, line := range lines[1:] {
		row := map[string]any{}
		for i, cell := range line {
			row[lines[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

// wantKept allows new keys, other prose, and the last digits in which processors differ.
func wantKept(t *testing.T, path string, stored, now any) {
	t.Helper()
	switch stored := stored.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for key, value := range stored {
			kept, found := object[key]
			_, wasText := value.(string)
			_, isText := kept.(string)
			if !found {
				t.Errorf("%s.%s is gone", path, key)
			} else if !wasText || !isText || !slices.Contains(prose, key) {
				wantKept(t, path+"."+key, value, kept)
			}
		}
		return
	case []any:
		if list, ok := now.([]any); ok && len(list) == len(stored) {
			for i := range stored {
				wantKept(t, fmt.Sprintf("%s[%d]", path, i), stored[i], list[i])
			}
			return
		}
	case float64:
		if number, ok := now.(float64); ok && math.Abs(number-stored) < 1e-9 {
			return
		}
	default:
		if now == stored {
			return
		}
	}
	t.Errorf("%s is %v, and was %v", path, now, stored)
}
