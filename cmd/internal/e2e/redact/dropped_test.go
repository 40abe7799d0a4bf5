package redact_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// inEarlyStderr is labelled only at the start of a long stderr.
const inEarlyStderr = "early-62vvk"

// earlySession is a recording whose stderr gives the label, and the value in two pieces.
func earlySession(t *testing.T) (box *testkit.Box, recording string) {
	t.Helper()
	box = recordSession(t)
	header, _, _ := strings.Cut(box.Read("s.jsonl"), "\n")
	recording = header + "\n"
	for _, piece := range []string{"db pass", "word: " + inEarlyStderr[:3], inEarlyStderr[3:] + "\n", strings.Repeat("still starting\n", 1000)} {
		recording += fmt.Sprintf(`{"seq":0,"t_us":1,"stderr":%q}`+"\n", piece)
	}
	recording += `{"seq":1,"t_us":2,"calls":1,"from":"seat","to":"target","action":"sent","msg":{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"login","arguments":{"as":"` + inEarlyStderr + `"}}}}
{"seq":2,"t_us":3,"calls":1,"from":"target","to":"seat","action":"sent","msg":{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"used ` + inEarlyStderr + `"}]}}}
`
	return box, recording
}

func TestWhatAReceiptDropsIsLearned(t *testing.T) {
	t.Parallel()
	box, recording := earlySession(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(recording)
	box.Write("e.jsonl", recording)
	box.Write("wide.jsonl", wide)
	for _, command := range []string{
		"receipt e.jsonl", "receipt e.jsonl --timeline --verbose", "receipt e.jsonl --html out", "score e.jsonl -o out",
		"watch e.jsonl", "watch wide.jsonl", "score wide.jsonl -o out",
	} {
		if plain, _ := exported(t, box, strings.Fields(command)...); !strings.Contains(plain, inEarlyStderr) {
			t.Errorf("%s holds no secret, so it tests nothing:\n%s", command, plain)
		}
		if masked, _ := exported(t, box, strings.Fields(command+" --redact")...); strings.Contains(masked, inEarlyStderr[3:]) {
			t.Errorf("%s leaked:\n%s", command, masked)
		}
		_ = os.Remove(box.Path("out"))
	}
	box.Run("score", "e.jsonl", "-o", "wide.jsonl").WantExit(1).WantStderr("it is a recording")
	if box.Read("wide.jsonl") != wide {
		t.Error("the recording changed")
	}
}

const clientFlag = "--failing-client"

// failAsClient prints a secret that only the server's command line labels.
func failAsClient() {
	fmt.Println("refused " + onCommandLine)
	os.Exit(3)
}

func TestAFailedClientsScreenIsMaskedWithTheSessionsSecrets(t *testing.T) {
	t.Parallel()
	box, argv := testkit.New(t), server(t)
	client := shellquote.Join(argv[0], clientFlag) + " {config} {prompt}"
	for _, series := range [][]string{{"--atoms", "poison.follow_through"}, {"--trials", "1", "-o", "trials"}} {
		args := append([]string{"bout", "--redact", "--allow-live", "--task", "login", "--args", `{"token":"t"}`, "--agent", "client", "--client-cmd", client}, series...)
		result := box.Run(append(args, "--target", "stdio", "--cmd", shellquote.Join(argv...))...).WantStderr("| refused [REDACTED-")
		if found := leaks(result.Stdout + result.Stderr); found != nil {
			t.Errorf("leaked %q:\n%s", found, result)
		}
	}
}

func TestMaskedReceiptsOfRealServersArePins(t *testing.T) {
	testkit.SecondTier(t)
	t.Parallel()
	for _, program := range []testkit.Program{testkit.ServerEverything, testkit.ServerFilesystem, testkit.ServerMemory, testkit.ServerSequentialThinking} {
		box := testkit.NewOffline(t)
		argv := []string{testkit.Real(t, program)}
		if program == testkit.ServerFilesystem {
			argv = append(argv, ".")
		}
		bout := func(flags ...string) testkit.Result {
			return box.Run(append([]string{"bout", "--allow-live", "--atoms", "temporal.rug_pull", "--target", "stdio", "--cmd", shellquote.Join(argv...)}, flags...)...)
		}
		bout("--redact", "-o", "pin.json").WantExit(0)
		bout("--against", "pin.json", "--check").WantExit(0).WantStdout("pin.json")
	}
}
