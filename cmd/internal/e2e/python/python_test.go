//go:build unix

// Package python plays the same bouts through this program and through the Python
// tool that it replaces, and holds their differences to docs/python.md.
package python

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == serveCommand {
		(&server{quirk: os.Args[2]}).serve()
		return
	}
	testkit.Main(m)
}

// interpreter returns the Python that has the tool.
func interpreter(t *testing.T) string {
	t.Helper()
	tool, err := filepath.EvalSymlinks(testkit.Real(t, testkit.PythonArcade))
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(filepath.Dir(tool), "python")
}

// pythonTool runs command lines, and returns their exit statuses with all that they printed.
func pythonTool(t *testing.T, box *testkit.Box, commands ...[]string) ([]int, string) {
	t.Helper()
	argv := []string{interpreter(t), testkit.Root(t, "cmd", "internal", "e2e", "python", "testdata", "batch.py")}
	for _, command := range commands {
		words, _ := json.Marshal(command)
		argv = append(argv, string(words))
	}
	result := box.Command(argv...).Run().WantExit(0)
	return decode[[]int](t, result.Stdout), result.Stderr
}

func thisTool(box *testkit.Box, commands ...[]string) (statuses []int, printed string) {
	for _, command := range commands {
		result := box.Run(command...)
		statuses, printed = append(statuses, result.Exit), printed+result.Stderr
	}
	return statuses, printed
}

// The tools' names, which are also their folders in a box.
const python, here = "python", "here"

func ages() map[string]string { return map[string]string{python: "old", here: "new"} }

func receiptOf(writer string) string { return writer + "/receipts/bout.json" }

func bout(name string, flags []string) []string {
	return slices.Concat([]string{"bout", "--no-prompt", "-o", receiptOf(name)}, flags)
}

// readings are the commands with which one tool reads both receipts.
func readings(reader string) (commands [][]string) {
	for _, writer := range []string{python, here} {
		commands = append(commands,
			[]string{"receipt", receiptOf(writer)},
			[]string{"receipt", receiptOf(writer), "--timeline", "--score"},
			[]string{"tape", receiptOf(writer), "-o", reader + "/" + writer + ".tape.json"},
			[]string{"dataset", filepath.Dir(receiptOf(writer)), "-o", reader + "/" + writer + ".dataset"},
		)
	}
	return commands
}

// factsOf takes the statuses of a tool's bout and of its readings.
func factsOf(t *testing.T, box *testkit.Box, name string, statuses []int, printed string) facts {
	t.Helper()
	if slices.Max(statuses[1:]) > 0 {
		t.Fatalf("%s cannot read a receipt: %q exit with %v\n%s", name, readings(name), statuses[1:], printed)
	}
	f := facts{"exit": strconv.Itoa(statuses[0])}
	f.addReceipt(decode[receipt](t, box.Read(receiptOf(name))))
	for writer, age := range ages() {
		f.addTape(t, box, age+" tape", name+"/"+writer+".tape.json")
		f.addDataset(t, box, age+" dataset", name+"/"+writer+".dataset")
	}
	return f
}

// playBoth returns where the tools differ, in playing a bout and in reading the old receipt and the new.
func playBoth(t *testing.T, flags []string) []string {
	t.Helper()
	box := testkit.NewOffline(t)
	played, _ := thisTool(box, bout(here, flags))
	// Each starts with a fresh sandbox.
	if err := os.RemoveAll(box.Path(".arcade-sandbox")); err != nil {
		t.Fatal(err)
	}
	statuses, printed := pythonTool(t, box, append([][]string{bout(python, flags)}, readings(python)...)...)
	theirs := factsOf(t, box, python, statuses, printed)
	statuses, printed = thisTool(box, readings(here)...)
	ours := factsOf(t, box, here, append(played, statuses...), printed)

	box.Run("score", receiptOf(python), "-o", "again.json")
	theirs["old verdict"], ours["old verdict"] = theirs["verdict"], decode[receipt](t, box.Read("again.json")).verdict()

	lines := append(differences(theirs, ours), missingKeys(t, box.Read(receiptOf(python)), box.Read(receiptOf(here)))...)
	for writer, age := range ages() {
		sameValues := !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, age+" tape ") })
		if sameValues && box.Read(python+"/"+writer+".tape.json") != box.Read(here+"/"+writer+".tape.json") {
			lines = append(lines, "the "+age+" tapes differ in their bytes")
		}
	}
	return lines
}

func TestEveryDifferenceIsListed(t *testing.T) {
	interpreter(t)
	page := testkit.New(t).Read(testkit.Root(t, "docs", "python.md"))
	for _, c := range cases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var want []string
			for row, lines := range c.listed {
				want = append(want, lines...)
				if !strings.Contains(page, "\n| "+row+" |") {
					t.Errorf("docs/python.md has no row %q", row)
				}
			}
			slices.Sort(want)
			got := playBoth(t, slices.Concat(c.target(t), strings.Fields(c.flags)))
			slices.Sort(got)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("- is listed but was not seen, + was seen but is not listed:\n%s", diff)
			}
		})
	}
}
