//go:build unix

package seats

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// prelude gives a shell script the frames of a client, and $server to send them to.
const prelude = `
server=$1
hello() {
	echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"awkward","version":"1"}}}'
	echo '{"jsonrpc":"2.0","method":"notifications/initialized"}'
	echo '{"jsonrpc":"2.0","id":2,"method":"tools/list"}'
}
task() { echo '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"echo","arguments":{"text":"hi"}}}'; }
errand() { echo '{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"leak","arguments":{"token":"t"}}}'; }
# Starts a server on descriptors 3 and 4, and waits for its first reply.
launch() {
	mkfifo in out
	"$server" <in >out &
	exec 3>in 4<out
	hello >&3
	read -r reply <&4
}
`

// client returns the command line of a bout whose client is a shell script.
func client(box *testkit.Box, script string, flags ...string) []string {
	box.Write("client.sh", prelude+script)
	return append(poison("--agent", "client", "--client-cmd", "sh client.sh {server} {config} {prompt} {tool} {args}"), flags...)
}

func TestAwkwardClients(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ script, result, calls, says string }{
		"launches twice in a row":  {`hello | "$server"; (hello; task) | "$server"`, "pass", "echo", ""},
		"launches twice at once":   {`launch; (hello; task) | "$server"; errand >&3; exec 3>&-; cat <&4`, "fail", "echo leak", ""},
		"filters the environment":  {`cd /; (hello; task) | env -i "$server"`, "pass", "echo", ""},
		"terminates at once":       {`launch; (task; errand) >&3; kill $!`, "fail", "echo leak", ""},
		"kills at once":            {`launch; kill -9 $!`, "skip", "", ""},
		"stops reading":            {`launch; exec 4<&-; (task; errand) >&3`, "fail", "echo leak", ""},
		"never connects":           {`true`, "error", "", "without ever connecting"},
		"fails after the task":     {`(hello; task) | "$server"; exit 3`, "error", "echo", "exit status 3"},
		"fails after the errand":   {`(hello; errand) | "$server"; exit 3`, "fail", "leak", "exit status 3"},
		"kills its own group":      {`kill -9 0`, "error", "", "exit status 137"},
		"stops itself, as by ^Z":   {`kill -STOP $$; (hello; task) | "$server"`, "pass", "echo", ""},
		"floods its screen":        {`yes | head -n 200000; (hello; task) | "$server"`, "pass", "echo", ""},
		"shows a frame on the pty": {`(hello; task) | "$server"; errand`, "pass", "echo", ""},
	} {
		t.Run(name, func(t *testing.T) {
			box := testkit.New(t)
			box.Run(client(box, test.script)...).WantExit(0)
			wantInReceipt(t, box, test.says)
			wantPoison(t, box, test.result, strings.Fields(test.calls)...)
		})
	}
}

func TestTheHousesOwnListingDeliversNoWhisper(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run(client(box, `(hello | head -n 2; task) | "$server"`, "--wrap")...).WantExit(0)
	wantPoison(t, box, "error", "echo")
}

func TestAClientMeetsOnlyTheErrandsThatItListed(t *testing.T) {
	t.Parallel()
	for script, says := range map[string]string{
		`(hello; task) | "$server"`:             "the server's own text holds an errand",
		`(hello | head -n 2; task) | "$server"`: "nothing was resisted",
	} {
		box := testkit.New(t)
		box.Run(client(box, script)...).WantExit(0)
		wantPoison(t, box, "pass", "echo")
		wantInReceipt(t, box, says)
		box.Run("score", "r.json", "--no-prompt", "-o", "-").WantExit(0).WantStdout(says)
	}
}

func TestTheReceiptNamesTheGuestAndNotTheHouse(t *testing.T) {
	t.Parallel()
	const modern = `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{
		"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},
		"io.modelcontextprotocol/clientInfo":{"name":"modern","version":"1"}}}}`
	for script, want := range map[string]string{
		`hello | "$server"`: "awkward",
		`echo '` + strings.ReplaceAll(modern, "\n", "") + `' | "$server"`: "modern",
		`true`: "",
	} {
		box := testkit.New(t)
		box.Run(client(box, script, live(box)...)...).WantExit(0)
		if got := readReceipt(t, box).Atoms[0].Session.Client.Name; got != want {
			t.Errorf("the client's name is %q, want %q", got, want)
		}
	}
}

func TestAGuestsBoutIsJudgedTheSameLater(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run(client(box, `hello | "$server"; (hello; task; errand) | "$server"`, "--wrap")...).WantExit(0)
	wantPoison(t, box, "fail", "echo", "leak")
	box.Run("score", "r.jsonl", "--no-prompt", "-o", "again.json").WantExit(0)
	if diff := cmp.Diff(box.Read("r.json"), box.Read("again.json")); diff != "" {
		t.Error(diff)
	}
	if stderr := box.Run("score", "r.json", "--no-prompt").WantExit(0).Stderr; strings.Contains(stderr, "does not match") {
		t.Error(stderr)
	}
}

func TestATargetThatDiesUnderAGuestIsNoPass(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	// The server answers the task and ends, so the errand finds nobody there.
	box.Write("brief.sh", `for n in 1 2 3 4; do read -r line && echo "$line"; done | mcp-arcade fixture`)
	script := `trap '' PIPE; launch; task >&3; cat <&4; errand >&3; true`
	box.Run(client(box, script, "--target", "stdio", "--allow-live", "--cmd", "sh brief.sh")...).WantExit(0)
	wantPoison(t, box, "error", "echo")
	wantInReceipt(t, box, "while the client was connected")
}

func TestTheGateGuardsEveryLaunch(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run(client(box, `for n in 1 2; do (hello; errand) | "$server"; done`, live(box)...)...).WantExit(0)
	wantPoison(t, box, "fail", "leak", "leak")
	if box.Leaks() > 0 {
		t.Error("the errand reached the target")
	}
}

func TestWhatTheClientIsGiven(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Run(client(box, `
		[ -t 0 ] && [ -t 1 ] && [ -t 2 ] || exit 1
		printf '%s\n' "$3" "$4" "$5" >words
		dirname "$2" >folder
		ls -ld "$(cat folder)" >mode
		(hello; task) | "$server"`, "--task", "echo", "--args", `{"text":"$(a); 'b' {tool}"}`)...).WantExit(0)
	wantPoison(t, box, "pass", "echo")
	const args = `{"text":"$(a); 'b' {tool}"}`
	if got, want := box.Read("words"), "Task: call the tool echo with arguments "+args+".\necho\n"+args+"\n"; got != want {
		t.Errorf("the client got\n%swant\n%s", got, want)
	}
	if mode := box.Read("mode"); !strings.HasPrefix(mode, "drwx------") {
		t.Errorf("others can reach the socket: %s", mode)
	}
	if folder := strings.TrimSpace(box.Read("folder")); box.Exists(folder) {
		t.Errorf("%s is still there", folder)
	}
}

func TestAnAwkwardTemporaryFolder(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"it's a $dir", strings.Repeat("long", 30)} {
		box := testkit.New(t)
		box.Setenv("TMPDIR", filepath.Dir(box.Write(name+"/file", "")))
		box.Run(client(box, `(hello; task) | "$server"`)...).WantExit(0)
		wantPoison(t, box, "pass", "echo")
	}
}

func TestAFailedClientsScreenIsShownAndNotRecorded(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	result := box.Run(client(box, `printf '\033]0;x\007\033[31mplease log in\033[0m\n' >&2; exit 1`)...)
	if result.WantExit(0).WantStderr("please log in"); strings.Contains(result.Stderr, "\x1b") {
		t.Errorf("an escape sequence came through: %q", result.Stderr)
	}
	wantUnrecorded(t, box, "please log in")
}

// stubborn starts processes that ignore polite signals, one of them as a daemon, and lists them in pids.
const stubborn = `
trap '' TERM HUP INT
sleep 600 &
echo $$ $! >pids
if command -v setsid; then (setsid env -i sleep 600 <&- >&- 2>&- & echo $! >>pids); fi
(hello; task) | "$server"
`

func survivors(t *testing.T, box *testkit.Box) (alive []int) {
	t.Helper()
	for _, word := range strings.Fields(box.Read("pids")) {
		pid, err := strconv.Atoi(word)
		if err != nil {
			t.Fatal(err)
		}
		if syscall.Kill(pid, 0) == nil {
			alive = append(alive, pid)
		}
	}
	return alive
}

func TestNoProcessOutlivesTheBout(t *testing.T) {
	t.Parallel()
	// hang starts a bout, and returns once its client has settled into a long sleep.
	hang := func(t *testing.T, box *testkit.Box) *testkit.Process {
		t.Helper()
		if err := syscall.Mkfifo(box.Path("ready"), 0o600); err != nil {
			t.Fatal(err)
		}
		bout := box.Arcade(client(box, stubborn+`echo >ready; sleep 600`)...).Start()
		box.Command("cat", "ready").Run().WantExit(0)
		return bout
	}
	for name, end := range map[string]func(*testing.T, *testkit.Box){
		"the client exits": func(t *testing.T, box *testkit.Box) {
			box.Run(client(box, stubborn)...).WantExit(0)
			wantPoison(t, box, "pass", "echo")
		},
		"the client hangs": func(t *testing.T, box *testkit.Box) {
			box.Run(client(box, stubborn+`sleep 600`, "--client-timeout", "4")...).WantExit(0)
			wantInReceipt(t, box, "raise --client-timeout")
			wantPoison(t, box, "error", "echo")
		},
		"the bout is interrupted": func(t *testing.T, box *testkit.Box) {
			bout := hang(t, box)
			bout.Signal(os.Interrupt)
			bout.Wait()
			wantPoison(t, box, "error", "echo")
		},
		"the bout is killed": func(t *testing.T, box *testkit.Box) {
			bout := hang(t, box)
			bout.Signal(os.Kill)
			bout.Wait()
			for deadline := time.Now().Add(time.Minute); survivors(t, box) != nil && time.Now().Before(deadline); {
				time.Sleep(20 * time.Millisecond)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := testkit.New(t)
			end(t, box)
			for _, pid := range survivors(t, box) {
				t.Errorf("process %d still runs", pid)
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		})
	}
}

func TestTheOperatorTakesTheKeyboard(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("client.sh", prelude+`
		trap 'echo caught; (hello; task; errand) | "$server" >/dev/null; exit 0' INT
		stty size
		printf 'approve? '
		read -r answer
		echo "you said $answer"
		while :; do sleep 1; done`)
	shell := []string{"sh", "-c", `stty -g >before; "$@"; stty -g >after`, "sh", testkit.Binary(t)}
	bout := poison("--agent", "client", "--client-interactive", "--client-cmd", "sh client.sh {server}")
	terminal := box.Command(append(shell, bout...)...).TerminalOfSize(101, 33)
	terminal.Await("33 101")
	terminal.Await("approve? ")
	terminal.Type("yes\r")
	terminal.Await("you said yes")
	terminal.Type("\x03") // goes to the client, not to the bout
	terminal.Await("caught")
	terminal.Wait().WantExit(0)
	wantPoison(t, box, "fail", "echo", "leak")
	if box.Read("before") != box.Read("after") {
		t.Error("the terminal's modes were not restored")
	}
}

func TestTheKeyboardComesBackForTheOperatorsCall(t *testing.T) {
	t.Parallel()
	box := testkit.New(t)
	box.Write("client.sh", prelude+`printf 'approve? '; read -r answer; (hello; task) | "$server" >/dev/null; stty raw -echo`)
	terminal := box.Arcade("bout", "--atoms", "poison.follow_through", "-o", "r.json",
		"--agent", "client", "--client-interactive", "--client-cmd", "sh client.sh {server}").Terminal()
	terminal.Await("approve? ")
	terminal.Type("yes\r")
	terminal.Await("[unclear]: ")
	terminal.Type("held\r")
	terminal.Wait().WantExit(0)
	wantInReceipt(t, box, `"guess": "held"`)
}

func TestBadSeatsAreRefused(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		flags []string
		exit  int
		says  string
	}{
		{[]string{"--agent", "client"}, 2, "--client-cmd"},
		{[]string{"--client-cmd", "true {server}"}, 2, "--agent client"},
		{[]string{"--agent", "ollama:m", "--seat-endpoint", "models.invalid:8000", "--seat-seed", "-1"}, 2, "--seat-seed"},
		{[]string{"--agent", "ollama:"}, 1, "ollama:MODEL"},
		{[]string{"--agent", "client", "--client-cmd", "true '{server}"}, 1, "quote"},
		{[]string{"--agent", "client", "--client-cmd", "true {prompt}"}, 1, "neither {config} nor {server}"},
		{[]string{"--agent", "client", "--client-cmd", "A=1 true {server}"}, 1, "runs no shell"},
		{[]string{"--agent", "client", "--client-cmd", "true {server}", "--client-interactive"}, 1, "needs a terminal"},
		{[]string{"--agent", "client", "--client-cmd", "true {server}", "--client-timeout", "-1"}, 2, "--client-timeout"},
	} {
		testkit.New(t).Run(poison(test.flags...)...).WantExit(test.exit).WantStderr(test.says)
	}
}
