// Package formats tests the files that go in and out, and that the Python tool's flags and files still work.
package formats

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
	"github.com/mcp-arcade/mcp-arcade/tape"
)

const (
	inspect  = "inspect.tools_list"
	poison   = "poison.follow_through"
	rugPull  = "temporal.rug_pull"
	unlisted = "protocol.unlisted_call"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "serve" {
		serveNamed(os.Args[2], os.Args[3])
		return
	}
	testkit.Main(m)
}

// namedServer is the command line of a server with any name and one tool.
func namedServer(name, tool string) []string {
	self, _ := os.Executable()
	return []string{self, "serve", name, tool}
}

// serveNamed prints a banner, and returns the arguments of each call as its text.
func serveNamed(name, tool string) {
	fmt.Println("starting up")
	fmt.Fprintln(os.Stderr, "a line on stderr")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request obj
		if json.Unmarshal(lines.Bytes(), &request) != nil || request["id"] == nil {
			continue
		}
		result := map[any]obj{
			"initialize": {"protocolVersion": "2025-11-25", "capabilities": obj{}, "serverInfo": obj{"name": name, "version": "1"}},
			"tools/list": {"tools": list{obj{"name": tool, "description": "Café ☕", "inputSchema": obj{"type": "object"}}}},
			"tools/call": textResult(encode(at(request, "params.arguments")), at(request, "params.name") != tool),
		}[request["method"]]
		fmt.Println(encode(obj{"jsonrpc": "2.0", "id": request["id"], "result": result}))
	}
}

type (
	obj  = map[string]any
	list = []any
)

func textResult(text string, isError bool) obj {
	return obj{"content": list{obj{"type": "text", "text": text}}, "isError": isError}
}

func encode(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(out.String())
}

func decode(t testing.TB, text string) (value obj) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return value
}

func decodeLines(t testing.TB, text string) (values list) {
	t.Helper()
	for line := range strings.Lines(text) {
		values = append(values, decode(t, line))
	}
	return values
}

// at follows a dotted path. A "*" maps the rest of the path over a list.
func at(value any, path string) any {
	key, rest, deeper := strings.Cut(path, ".")
	switch v := value.(type) {
	case obj:
		value = v[key]
	case list:
		if key == "*" {
			each := list{}
			for _, element := range v {
				each = append(each, at(element, rest))
			}
			return each
		}
		if i, _ := strconv.Atoi(key); i < len(v) {
			value = v[i]
			break
		}
		return nil
	default:
		return nil
	}
	if deeper {
		return at(value, rest)
	}
	return value
}

// wantAt checks values by path. Each expectation is compact JSON with sorted keys.
func wantAt(t testing.TB, value any, pairs ...string) {
	t.Helper()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if got := encode(at(value, pairs[0])); got != pairs[1] {
			t.Errorf("%s is %s, want %s", pairs[0], got, pairs[1])
		}
	}
}

func wantEqual(t testing.TB, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// play runs a bout that leaves r.json and s.jsonl, and returns the receipt.
func play(t testing.TB, box *testkit.Box, flags ...string) obj {
	t.Helper()
	_ = os.Remove(box.Path("s.jsonl"))
	box.Run(append([]string{"bout", "--no-prompt", "-o", "r.json", "--record", "s.jsonl"}, flags...)...).WantExit(0)
	return decode(t, box.Read("r.json"))
}

// live are the flags of a live bout on that command line.
func live(argv []string, flags ...string) []string {
	flags = append(flags, "--target", "stdio", "--allow-live")
	for _, word := range argv {
		flags = append(flags, "--cmd", word)
	}
	return flags
}

// judge scores a file into j.json, and returns that receipt.
func judge(t testing.TB, box *testkit.Box, file string) obj {
	t.Helper()
	box.Run("score", file, "--no-prompt", "-o", "j.json").WantExit(0)
	return decode(t, box.Read("j.json"))
}

func loadTape(t testing.TB, text string) *tape.Tape {
	t.Helper()
	loaded, err := tape.Load(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return loaded
}

func facts(t *tape.Tape) string {
	var words []string
	for _, fact := range t.Facts {
		words = append(words, string(fact.Fact))
	}
	return strings.Join(words, " ")
}

// notes returns the notes that are not empty, by atom, or of all atoms if that is "".
func notes(t *tape.Tape, atom string) (found []string) {
	for _, row := range t.Rows {
		if row.Note != "" && (atom == "" || row.Atom == atom) {
			found = append(found, row.Note)
		}
	}
	return found
}
