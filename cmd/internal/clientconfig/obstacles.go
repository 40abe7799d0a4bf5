package clientconfig

import (
	"cmp"
	"os/exec"
	"path"
	"slices"
	"strings"
)

// unfit notes a reason, if there is one, why the server would not work behind the proxy.
// An entry that is attached all the same can still be detached.
func (s *Server) unfit(reason string) {
	if s.Proxy != nil {
		s.Trouble = cmp.Or(s.Trouble, reason)
	} else {
		s.Skip = cmp.Or(s.Skip, reason)
	}
}

// obstacle finds a setting under which the client does more than start the command here.
func (s *Server) obstacle() string {
	switch {
	case s.entry.member("dev").member("debug").is(objectKind):
		return "with dev.debug, VS Code would start its debugger on the proxy"
	case s.entry.member("sandboxEnabled").value() == "true":
		return "with sandboxEnabled, the proxy could not write its recording"
	case s.entry.member("remote").value() == "true":
		return "with remote, Zed starts it on another machine, where the proxy is not"
	}
	return ""
}

// batchObstacle finds an argument that Windows would change. Clients escape what they
// pass to a batch file such as npx.cmd; the proxy passes it on as it is, and cmd.exe reads it.
func batchObstacle(goos string, command []string) string {
	if goos != "windows" {
		return ""
	}
	program := command[0]
	if found, err := exec.LookPath(program); err == nil && path.Ext(found) != "" {
		program = found
	}
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	if !slices.Contains([]string{".cmd", ".bat"}, path.Ext(name)) && !slices.Contains([]string{"npx", "npm", "pnpm", "pnpx", "yarn"}, name) {
		return ""
	}
	for _, arg := range command[1:] {
		special := `%"^&|<>`
		if strings.ContainsAny(arg, " \t") {
			special = `%"` // the argument is quoted, which protects the others
		}
		if at := strings.IndexAny(arg, special); at >= 0 {
			return "its command is a batch file, and cmd.exe would act on the " + arg[at:at+1] + " in its args: start the server with node itself"
		}
	}
	return ""
}
