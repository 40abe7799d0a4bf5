package launched

import (
	"os"
	"strings"
)

const scriptName = "server.cmd"

// socketParent is the user's own folder for temporary files, which other users cannot enter.
func socketParent() string { return os.TempDir() }

func writeScript(path string, argv []string) error {
	line := `@"` + strings.Join(argv, `" "`) + `"`
	return os.WriteFile(path, []byte(strings.ReplaceAll(line, "%", "%%")+"\r\n"), 0o600)
}
