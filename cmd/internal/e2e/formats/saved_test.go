package formats

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// savers write JSON again as editors and shells do. With lines, the text is JSON Lines.
func savers(lines bool) map[string]func(string) string {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	wide := func(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
		return func(text string) string {
			text, _ = unicode.UTF16(order, mark).NewEncoder().String(crlf(text))
			return text
		}
	}
	indent := func(unit string) func(string) string {
		return func(text string) string {
			var out bytes.Buffer
			for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); out.WriteByte('\n') {
				var value json.RawMessage
				if decoder.Decode(&value) != nil || json.Indent(&out, value, "", unit) != nil {
					panic("not JSON: " + text)
				}
			}
			return out.String()
		}
	}
	all := map[string]func(string) string{
		"bom":            func(text string) string { return "\ufeff" + text },
		"crlf":           crlf,
		"powershell":     wide(unicode.LittleEndian, unicode.UseBOM),
		"big-endian":     wide(unicode.BigEndian, unicode.UseBOM),
		"utf16-unmarked": wide(unicode.LittleEndian, unicode.IgnoreBOM),
		"blank-lines":    func(text string) string { return "\n  \n" + strings.ReplaceAll(text, "\n", "\n\n") + "\t\n" },
		"no-last-end":    strings.TrimSpace,
		"tabs":           indent("\t"),
		"all-at-once": func(text string) string {
			return wide(unicode.LittleEndian, unicode.UseBOM)("\n" + indent("    ")(text))
		},
	}
	if !lines { // a recording's digest is of its messages as they were spelled
		all["one-line"] = func(text string) string { return strings.ReplaceAll(indent("")(text), "\n", "") }
		all["ascii"] = func(text string) string {
			var out strings.Builder
			for _, unit := range utf16.Encode([]rune(text)) {
				if unit < 0x80 && unit != '<' {
					out.WriteByte(byte(unit))
				} else {
					fmt.Fprintf(&out, `\u%04X`, unit)
				}
			}
			return out.String()
		}
	}
	return all
}

func TestSavedFilesGiveTheSameResult(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	play(t, box, live(namedServer("café", "é😀"), "--wrap", "--task", "é😀", "--args", `{"text":"<naïve> 😀","n":1.50}`)...)
	receipt, text := box.Read("r.json"), box.Run("tape", "r.json").WantExit(0).Stdout
	for file, lines := range map[string]bool{"r.json": false, "s.jsonl": true} {
		for name, save := range savers(lines) {
			t.Run(file+"/"+name, func(t *testing.T) {
				saved, box := save(box.Read(file)), testkit.New(t)
				judge(t, box, box.Write("saved", saved))
				wantEqual(t, "the receipt", box.Read("j.json"), receipt)
				wantEqual(t, "the receipt, printed", box.Run("receipt", "saved").WantExit(0).Stdout, receipt)
				wantEqual(t, "the tape", box.Run("tape", "saved").WantExit(0).Stdout, text)
			})
		}
	}
	for name, save := range savers(false) {
		wantEqual(t, "a tape saved as "+name, loadTape(t, save(text)), loadTape(t, text))
	}
}

func TestSavedArgumentsGiveTheSameCall(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	const arguments = "{\n  \"text\": \"<naïve> 😀\"\n}\n"
	values := []string{"\ufeff" + strings.ReplaceAll(arguments, "\n", "\r\n")}
	for name, save := range savers(false) {
		values = append(values, "@"+box.Write(name+".json", save(arguments)))
	}
	for _, value := range values {
		receipt := play(t, box, "--atoms", inspect, "--task", "echo", "--args", value)
		if got := at(receipt, "atoms.0.calls.0.result_text"); got != "<naïve> 😀" {
			t.Errorf("--args %q echoed %q", value, got)
		}
	}
}

func TestTheWrongFileGetsItsCause(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	receipt := play(t, box, "--atoms", inspect, "--task", "echo", "--args", `{"text":"café"}`)
	text, recording := box.Read("r.json"), box.Read("s.jsonl")
	ansi := func(text string) string {
		text, _ = charmap.Windows1252.NewEncoder().String(text)
		return text
	}
	lines := strings.SplitAfter(recording, "\n")
	for _, c := range [][2]string{
		{box.Run("tape", "r.json").Stdout, "it is a tape"},
		{"", "empty"}, {"\xff\xfe\r\x00\n\x00", "empty"},
		{strings.Replace(text, "bout/v1", "bout/v2", 1), `"mcp-arcade.bout/v2", and this version reads receipts of "mcp-arcade.bout/v1"`},
		{strings.Replace(recording, "recording/v1", "recording/v2", 1), `"mcp-arcade.recording/v2", and this version reads recordings of`},
		{text[:len(text)/2], "cut short"},
		{"```json\n" + text + "```\n", "line 1: invalid character '`'"},
		{"[" + text + "]", "JSON array"},
		{`{"mcpServers":{}}`, "no schema_id"},
		{ansi(text), "save it again as UTF-8"}, {ansi(recording), "save it again as UTF-8"},
		{strings.Join(lines[1:], ""), "must start with its header"},
		{strings.Join(lines[:3], "") + strings.Join(lines[4:], ""), "line 4"},
		{edited(receipt, "wire.5", "message", nil), "/wire/5/message"},
		{edited(receipt, "wire.2", "seq", "3"), "/wire/2/seq"},
	} {
		box.Write("bad.json", c[0])
		for _, command := range []string{"score", "tape"} {
			if box.Run(command, "bad.json", "-o", "out.json").WantExit(1).WantStderr("bad.json", c[1]); box.Exists("out.json") {
				t.Fatalf("%s wrote a file although %s", command, c[1])
			}
		}
	}
	box.Write("args.json", ansi(`{"text":"café"}`))
	box.Run("bout", "--task", "echo", "--args", "@args.json").WantExit(1).WantStderr("--args", "UTF-8")
}

// A file that is written in place would show through its other name.
func TestExportsAreWrittenAtomically(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("in/r.json", encode(pyClean()))
	for output, args := range map[string][]string{
		"a/t.json":      {"tape", "in/r.json", "-o", "a/t.json"},
		"b/r.json":      {"score", "in/r.json", "-o", "b/r.json"},
		"c/train.jsonl": {"dataset", "in", "-o", "c"},
	} {
		reader := box.Path(output + ".old")
		if err := os.Link(box.Write(output, "old"), reader); err != nil {
			t.Fatal(err)
		}
		if box.Run(args...).WantExit(0); box.Read(reader) != "old" || box.Read(output) == "old" {
			t.Errorf("%s did not replace its file in one step", args[0])
		}
	}
	for _, command := range []string{"tape", "score"} {
		box.Run(command, "in/r.json", "-o", "./in/../in/r.json").WantExit(1).WantStderr("not writing")
	}
	wantEqual(t, "the input", box.Read("in/r.json"), encode(pyClean()))
}
