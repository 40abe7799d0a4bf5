package windows

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// TestMain lets this program stand in for a server, by its first argument.
func TestMain(m *testing.M) {
	switch append(os.Args, "")[1] {
	case "print-args":
		fmt.Printf("%q\n", os.Args[2:])
	case "save-env":
		_ = os.WriteFile("env.txt", []byte("\n"+strings.ToUpper(strings.Join(os.Environ(), "\n"))), 0o600)
	case "leave-child":
		child := exec.Command(os.Args[0], "linger")
		if child.Start() == nil {
			fmt.Println(child.Process.Pid)
			_, _ = io.Copy(io.Discard, os.Stdin)
		}
	case "linger":
		time.Sleep(5 * time.Minute)
	default:
		testkit.Main(m)
	}
}

const launcherDir = `My Tools (x86) & co`

// withLauncher makes a box with a script on its PATH that passes its arguments on, as npx.cmd does.
func withLauncher(t *testing.T, name string) *testkit.Box {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	box := testkit.New(t)
	box.Write(launcherDir+`\launch`, "#!/bin/sh\n") // npm puts one beside each script
	box.Write(launcherDir+`\`+name, "@echo off\r\n\""+self+"\" %*\r\n")
	box.Setenv("PATH", box.Path(launcherDir)+";"+os.Getenv("PATH"))
	return box
}

func proxy(box *testkit.Box, argv ...string) *testkit.Command {
	return box.Arcade(append([]string{"proxy", "--allow-live", "--"}, argv...)...)
}

func TestAScriptStartsByAnyOfItsNames(t *testing.T) {
	for _, script := range []string{"launch.cmd", "launch.BAT"} {
		box := withLauncher(t, script)
		for _, name := range []string{"launch", script, launcherDir + "/launch", box.Path(launcherDir + `\launch`)} {
			proxy(box, name, "print-args", "two words").Start().Wait().WantExit(0).WantStdout(`["two words"]`)
		}
	}
}

func TestArgumentsReachAScriptAsGiven(t *testing.T) {
	box := withLauncher(t, "launch.cmd")
	for _, arg := range []string{
		"-y", "", `C:\My Files\`, "--key=a,b;c", "größe", `{"a b":"c\\"}`, "(a^b)", "!PATH!",
		"a&echo>ran", "a|b",
	} {
		t.Run(arg, func(t *testing.T) {
			got := proxy(box, "launch", "print-args", arg, "last").Start().Wait()
			if want := fmt.Sprintf("%q\n", []string{arg, "last"}); got.Stdout != want {
				t.Errorf("want %s%s", want, got)
			}
		})
	}
	proxy(box, "launch", "print-args", `" & echo>ran "`).Run().WantExit(1).WantStderr("argument 2", "cmd.exe")
	proxy(box, "launch", "print-args", "%PATH%").Run().WantExit(1).WantStderr("a percent sign")
	if box.Exists("ran") {
		t.Error("an argument ran as a command")
	}
}

func TestAClientThatIsAScriptGetsItsArguments(t *testing.T) {
	box := withLauncher(t, "launch.cmd")
	const prompt = `Call echo & tell me of {"text":"ping"}.`
	box.Run("client-keeper", "--", "launch", "print-args", prompt).WantExit(0).WantStdout(fmt.Sprintf("%q", []string{prompt}))
}

func TestTheTreeEndsWithTheProxy(t *testing.T) {
	for name, end := range map[string]func(*testkit.Process){
		"closed": (*testkit.Process).CloseStdin,
		"killed": func(p *testkit.Process) { p.Signal(os.Kill) },
	} {
		t.Run(name, func(t *testing.T) {
			running := proxy(withLauncher(t, "launch.cmd"), "launch", "leave-child").Start()
			pid, err := strconv.Atoi(running.Receive())
			if err != nil {
				t.Fatal(err)
			}
			child, err := windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_TERMINATE, false, uint32(pid))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = windows.CloseHandle(child) }()
			end(running)
			running.Wait()
			if event, err := windows.WaitForSingleObject(child, 60_000); event != windows.WAIT_OBJECT_0 {
				t.Errorf("the server's child outlived the proxy: %v", err)
				_ = windows.TerminateProcess(child, 1)
			}
		})
	}
}

func TestCleanEnvKeepsWhatWindowsNeeds(t *testing.T) {
	box := withLauncher(t, "launch.cmd")
	box.Setenv("API_TOKEN", "private")
	command := "'" + box.Path(launcherDir+`\launch`) + "' save-env"
	box.Run("bout", "--target", "stdio", "--allow-live", "--task", "echo", "--no-prompt", "--clean-env", "--cmd", command)
	env := box.Read("env.txt")
	for name, want := range map[string]bool{"PATH": true, "SYSTEMROOT": true, "TMP": true, "API_TOKEN": false} {
		if strings.Contains(env, "\n"+name+"=") != want {
			t.Errorf("%s kept: %v, want %v", name, !want, want)
		}
	}
}

func TestAnOpenFileIsLeftWhole(t *testing.T) {
	box := testkit.New(t)
	box.Run("bout", "--no-prompt", "--record", box.State+`\recordings\held.jsonl`).WantExit(0)
	box.Run("bout", "--no-prompt").WantExit(0)
	var held []*os.File
	for _, path := range []string{box.Write("out.json", "old"), box.State + `\recordings\held.jsonl`} {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		held = append(held, file)
	}
	box.Run("tape", "latest", "-o", "out.json").WantExit(1).WantStderr("out.json")
	if got := box.Read("out.json"); got != "old" {
		t.Errorf("the open file became %q", got)
	}
	box.Run("recordings", "prune", "--older-than", "2999-01-01").WantExit(1).WantStdout("removed 1 of 2").WantStderr("held.jsonl")

	if err := held[0].Close(); err != nil {
		t.Fatal(err)
	}
	box.Run("tape", "latest", "-o", "out.json").WantExit(0)
	if got := box.Read("out.json"); !strings.Contains(got, "mcp-arcade.tape/v1") {
		t.Errorf("once closed, the file became %q", got)
	}
}
