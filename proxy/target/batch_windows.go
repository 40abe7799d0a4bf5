package target

import (
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// QuoteForScript makes a command that names a .cmd or .bat file, such as npx, pass
// its arguments as they are. If it cannot, the command fails to start and says why.
func QuoteForScript(cmd *exec.Cmd) {
	if cmd.Err == nil {
		cmd.Err = quoteForScript(cmd)
	}
}

func quoteForScript(cmd *exec.Cmd) error {
	// A path is still as it was typed: perhaps without its extension, or relative to Dir.
	path := cmd.Path
	if filepath.Base(cmd.Args[0]) != cmd.Args[0] && filepath.VolumeName(path) == "" && !isRooted(path) {
		path = filepath.Join(cmd.Dir, path)
	}
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = exec.LookPath(path)
	}
	if err != nil {
		return err
	}
	cmd.Path = path
	if !isBatch(path) {
		return nil
	}
	line, err := batchLine(path, cmd.Args[1:])
	if err != nil {
		return err
	}
	// Not ComSpec, which may name a shell with other rules.
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	cmd.Path, cmd.SysProcAttr = filepath.Join(system, "cmd.exe"), &windows.SysProcAttr{CmdLine: line}
	return nil
}

func isRooted(path string) bool { return path != "" && (path[0] == '\\' || path[0] == '/') }
