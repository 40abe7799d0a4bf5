package redact_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

const (
	pattern = `--redact-pattern=EMP-\d+`
	warning = "a GitHub token"
)

// exported runs a command and returns all that it printed, and wrote at or under "out".
func exported(t *testing.T, box *testkit.Box, args ...string) (text, stderr string) {
	t.Helper()
	result := box.Run(args...).WantExit(0)
	text = result.Stdout + result.Stderr
	_ = filepath.WalkDir(box.Path("out"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text += box.Read(path)
		}
		return nil
	})
	return text, result.Stderr
}

func TestEveryExport(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"receipt s.jsonl",
		"receipt s.jsonl --timeline --score --verbose",
		"receipt s.jsonl --html out",
		"receipt in/s.json --html out",
		"score s.jsonl -o out",
		"score s.jsonl --junit out",
		"tape s.jsonl",
		"tape in/s.json -o out",
		"dataset in -o out",
		"report s.jsonl",
		"report in --json",
		"report in --html out",
	} {
		t.Run(command, func(t *testing.T) {
			box := recordSession(t)
			recording := box.Read("s.jsonl")
			box.Run("score", "s.jsonl", "-o", "in/s.json").WantExit(0)

			plain, stderr := exported(t, box, strings.Fields(command)...)
			if len(leaks(plain)) == 0 {
				t.Fatalf("this export holds no secret, so it tests nothing:\n%s", plain)
			}
			if strings.Contains(plain, github) && (!strings.Contains(stderr, warning) || !strings.Contains(stderr, "--redact")) {
				t.Errorf("no warning in %q", stderr)
			}
			masked, stderr := exported(t, box, append(strings.Fields(command), "--redact", pattern)...)
			if found := leaks(masked); found != nil || strings.Contains(stderr, warning) {
				t.Errorf("leaked %q:\n%s", found, masked)
			}
			if box.Read("s.jsonl") != recording {
				t.Error("the recording changed")
			}
		})
	}
}

func TestOnlySecretsChange(t *testing.T) {
	t.Parallel()
	box := recordSession(t)
	plain := box.Run("receipt", "s.jsonl").WantExit(0).Stdout
	if found := leaks(plain); len(found) != 9 {
		t.Fatalf("the receipt holds only %q", found)
	}
	masked := box.Run("receipt", "s.jsonl", pattern).WantExit(0).Stdout

	// Give each secret a placeholder of its own, and expect the same but for their numbers.
	key := strings.ReplaceAll(strings.TrimSpace(privateKey), "\n", `\n`)
	for i, secret := range []string{github, key, onCommandLine, inURL, inArguments, inString, inSnapshot, byPattern} {
		plain = strings.ReplaceAll(plain, secret, fmt.Sprintf("[REDACTED-%d]", i))
	}
	renumber := func(receipt string) string {
		numbers := map[string]int{}
		receipt = regexp.MustCompile(`_base64": ".*"`).ReplaceAllString(receipt, "")
		return regexp.MustCompile(`\[REDACTED-\d+\]`).ReplaceAllStringFunc(receipt, func(placeholder string) string {
			numbers[placeholder] = cmp.Or(numbers[placeholder], len(numbers)+1)
			return fmt.Sprint("#", numbers[placeholder])
		})
	}
	equal(t, "the masked receipt", renumber(plain), renumber(masked))
}

func TestALiveBoutsOutputAndErrors(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	args := []string{"bout", "--target", "stdio", "--allow-live", "--sandbox", "sandbox", "--no-prompt", "-o", "out", "--redact", pattern}
	for _, word := range server(t) {
		args = append(args, "--cmd", word)
	}
	text, _ := exported(t, box, append(args, "--task", "login", "--args", `{"token":"`+inArguments+`"}`)...)
	if found := leaks(text); found != nil {
		t.Errorf("leaked %q:\n%s", found, text)
	}

	// A server that dies is quoted on stderr.
	dying := box.Run("bout", "--target", "stdio", "--allow-live", "--redact", "--cmd", testkit.Binary(t), "--cmd", github).WantExit(1)
	dying.WantStderr("there is no command", "[REDACTED-1]")
	if found := leaks(dying.Stdout + dying.Stderr); found != nil {
		t.Errorf("leaked %q:\n%s", found, dying)
	}
}

func TestNoWarningWithoutAToken(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	if stderr := box.Run("bout", "--no-prompt", "-o", "r.json").WantExit(0).Stderr; strings.Contains(stderr, "--redact") {
		t.Errorf("warned: %s", stderr)
	}
}

func TestABadPatternStopsABoutBeforeItStarts(t *testing.T) {
	t.Parallel()
	for bad, cause := range map[string]string{"(": "missing closing )", "a*": "empty string"} {
		box := testkit.New(t)
		box.Run("bout", "--redact-pattern", bad).WantExit(2).WantStderr("--redact-pattern", cause)
		equal(t, "a recording was made", false, box.Exists(box.State))
	}
}

// A receipt this large is read from its file on demand, as is its masked copy.
func TestALargeReceiptIsMaskedAlikeAndLeavesNoCopy(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	scratch := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		box.Setenv(name, scratch)
	}
	arguments := `{"text":"` + github + strings.Repeat(" hay", 30_000) + `"}`
	proxy := box.Arcade("proxy", "--record", "s.jsonl", "--allow-live", "--", testkit.Binary(t), "fixture").Start()
	for id := range 12 {
		proxy.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"echo","arguments":%s}}`, id, arguments))
		proxy.ReceiveContaining(fmt.Sprintf(`"id":%d`, id))
	}
	proxy.CloseStdin()
	proxy.Wait().WantExit(0)

	box.Run("score", "s.jsonl", "-o", "r.json").WantExit(0)
	box.Run("score", "r.json", "-o", "again.json").WantExit(0)
	receipt := box.Read("r.json")
	equal(t, "the receipt is over 4 MiB", true, len(receipt) > 4<<20)
	equal(t, "judging it again gives the same bytes", true, box.Read("again.json") == receipt)

	masked := box.Run("tape", "s.jsonl", "--redact").WantExit(0).Stdout
	equal(t, "leaks", nil, leaks(masked))
	equal(t, "the tape of the receipt", masked, box.Run("tape", "r.json", "--redact").WantExit(0).Stdout)
	left, _ := filepath.Glob(filepath.Join(scratch, "*"))
	equal(t, "temporary files", nil, left)

	for _, name := range []string{"TMPDIR", "TMP"} {
		box.Setenv(name, box.Path("missing"))
	}
	equal(t, "the tape with no temporary folder", masked, box.Run("tape", "s.jsonl", "--redact").WantExit(0).Stdout)

	box.Write("cut.json", receipt[:len(receipt)-100])
	box.Run("score", "cut.json").WantExit(1).WantStderr("cut short")
}
