//go:build unix

package target

import "os/exec"

// QuoteForScript has nothing to do: only on Windows does a shell read a script's arguments first.
func QuoteForScript(*exec.Cmd) {}
