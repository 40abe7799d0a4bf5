package ancestry

import (
	"os"
	"strings"
	"testing"
)

func TestFindClient(t *testing.T) {
	// Each chain goes from the proxy up, with commas between arguments. The star marks the client.
	for _, chain := range []string{
		"mcp-arcade | *codex,exec | node,/bin/codex | -bash",
		"mcp-arcade | sh,-c,x | npm exec mcp-arcade | *node,--expose-gc,/lib/qwen/cli.js | bash",
		"mcp-arcade | env,A=1 | timeout,5 | uv,tool,uvx | mcp-arcade,proxy | *python3.12,agent.py",
		"renamed | /opt/renamed,proxy | /bin/bash,wrapper.sh | busybox,sh,-c,x | *opencode",
		`mcp-arcade.exe | cmd.exe,/d,/s,/c,x | C:\Program Files\nodejs\node.exe,C:\npm\bin\npx-cli.js | CMD.EXE,/C,npx | *Code.exe`,
		"mcp-arcade | /Applications/Claude.app/Contents/Helpers/disclaimer,x | */Applications/Visual Studio Code.app/Code Helper (Plugin)",
		"*mcp-arcade | -zsh | Terminal",
		"*mcp-arcade | bash,--init-file,integration.sh | code",
		"*mcp-arcade | pwsh.exe,-NoExit,-Command,x | Code.exe",
		"*mcp-arcade | cmd.exe | explorer.exe",
		"mcp-arcade | *sh,two-servers.sh | bash,-i | xterm",
		"mcp-arcade | *sh,-c,x | sshd: me@notty",
		"*mcp-arcade | /usr/lib/systemd/systemd,--user",
		"mcp-arcade | *sh,-c,x",
	} {
		var all []process
		want := 0
		for pid, line := range strings.Split(chain, " | ") {
			if strings.HasPrefix(line, "*") {
				want = pid
			}
			all = append(all, process{pid: pid, parent: pid + 1, started: int64(-pid), argv: strings.Split(strings.TrimPrefix(line, "*"), ",")})
		}
		got := findClient(all[0], func(pid int) (process, error) {
			if pid == len(all) {
				return process{}, os.ErrNotExist
			}
			return all[pid], nil
		})
		if got.pid != want {
			t.Errorf("%s: got %q", chain, got.argv)
		}
	}
}

func TestAYoungerProcessIsNoParent(t *testing.T) {
	self := process{pid: 1, parent: 2, started: 10, argv: []string{"mcp-arcade"}}
	got := findClient(self, func(int) (process, error) { return process{pid: 2, started: 11, argv: []string{"notepad"}}, nil })
	if got.pid != self.pid {
		t.Errorf("got %+v", got)
	}
}

func TestInspectAgreesWithTheSystem(t *testing.T) {
	self, err := inspect(os.Getpid())
	if err != nil || self.parent != os.Getppid() || self.started <= 0 || len(self.argv) != len(os.Args) {
		t.Errorf("got %+v, %v", self, err)
	}
}

func BenchmarkClientRun(b *testing.B) {
	for b.Loop() {
		ClientRun()
	}
}
