package store

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// ServerFolder returns the working folder of a server that is about to start, if its command
// takes the server's code from there, as `node server.js` does. For an installed server it is "".
func ServerFolder(t recorder.Target) string {
	dir := *cmp.Or(t.Cwd, new("."))
	if t.Kind != recorder.Stdio || len(t.Command) == 0 || !runsLocalCode(t.Command, dir) {
		return ""
	}
	dir, _ = filepath.Abs(dir)
	resolved, _ := filepath.EvalSymlinks(dir) // "" if the folder is gone
	return resolved
}

func runsLocalCode(command []string, dir string) bool {
	local := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil && !filepath.IsAbs(name)
	}
	scripts := strings.Fields(".js .mjs .cjs .ts .mts .py .rb .php .pl .sh .ps1 .go .jar .dll .csproj")
	projectTools := strings.Fields("npm pnpm yarn bun deno uv poetry pipenv pdm go cargo dotnet mvn gradle bundle make")
	// With one of these words, such a tool fetches the server, or looks in another folder.
	elsewhere := strings.Fields("dlx x tool --directory --project --prefix --with -C")
	program := ServerName(recorder.Target{Command: command})
	for i, word := range command {
		base := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(word), ".exe"), ".cmd")
		isProgram := i == 0 || base == program
		switch {
		case slices.Contains(elsewhere, word):
			return false
		case i > 0 && command[i-1] == "-c" && len(strings.Fields(word)) > 1: // a shell's command line
			return runsLocalCode(strings.Fields(word), dir)
		case slices.Contains(scripts, filepath.Ext(word)):
			return local(word)
		case i > 0 && command[i-1] == "-m":
			module, _, _ := strings.Cut(word, ".")
			if local(module) || local(module+".py") {
				return true
			}
		case isProgram && (i > 0 || base != word) && !slices.Contains(command[:i], "npx") && !slices.Contains(command[:i], "uvx") && local(word):
			return true
		}
	}
	tool, _, _ := strings.Cut(filepath.Base(command[0]), ".")
	fetched := slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, "@") || strings.HasPrefix(word, "npm:") })
	return slices.Contains(projectTools, tool) && !fetched
}
