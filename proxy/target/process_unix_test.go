//go:build unix

package target

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedStartNamesTheNextStep(t *testing.T) {
	dir := t.TempDir()
	foreign := filepath.Join(dir, "foreign")
	if err := os.WriteFile(foreign, []byte("\x7fELF\x00 for no machine"), 0o700); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"no-such-mcp-server":         "give its full path",
		filepath.Join(dir, "absent"): "check the path",
		dir:                          "make it executable",
		foreign:                      "not a program for this machine",
	} {
		if _, err := (Command{Argv: []string{command}}).Launch(t.Context(), Spec{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", command, err, want)
		}
	}
}

func TestAScriptWithNoInterpreterLineRunsInTheShell(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "script"), []byte(`echo "got $1"`), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	for _, name := range []string{filepath.Join(dir, "script"), "./script", "script"} {
		server, err := Command{Argv: []string{name, "a b"}, Dir: dir}.Launch(t.Context(), Spec{})
		if err != nil {
			t.Fatal(err)
		}
		if said, _ := io.ReadAll(server); string(said) != "got a b\n" {
			t.Errorf("%s said %q", name, said)
		}
		_, _ = server.Close()
	}
}

func TestEachLaunchOfAPreparedCommandHasItsOwnWatchdog(t *testing.T) {
	command := Prepare(Command{Argv: []string{"cat"}})
	var servers [2]Target
	for i := range servers {
		server, err := command.Launch(t.Context(), Spec{})
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()
		servers[i] = server
	}
	for i, server := range servers {
		if _, err := io.WriteString(server, "x"); err != nil {
			t.Fatalf("launch %d ended with another: %v", i, err)
		}
		if _, err := io.ReadFull(server, make([]byte, 1)); err != nil {
			t.Fatalf("launch %d ended with another: %v", i, err)
		}
		_ = server.(*process).tree.watchdogStdin.Close() // as the end of this process would
		if exit := server.Wait(); exit.Signal != "killed" {
			t.Errorf("launch %d ended as %+v, want it killed by its watchdog", i, exit)
		}
	}
}
