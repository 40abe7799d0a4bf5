package ancestry

import (
	"slices"
	"strings"
)

// A role is what an ancestor is to the processes below it.
type role uint8

const (
	client   role = iota
	launcher      // it runs one command for its own parent
	host          // it outlives many unrelated commands
)

// Names, between spaces.
const (
	shells = " sh ash bash dash zsh ksh mksh csh tcsh fish nu "
	// Claude Desktop on macOS starts each server through its own "disclaimer".
	launchers = " mcp-arcade env timeout gtimeout nice nohup stdbuf setsid time sudo doas caffeinate disclaimer" +
		" npx npx-cli npm npm-cli pnpm pnpx yarn corepack bunx cross-env dotenv dotenvx volta uv uvx pipx poetry go mise asdf direnv op doppler "
	interpreters = " node nodejs bun python python3 "
	hosts        = " init systemd launchd cron crond sshd sshd-session login tmux screen explorer svchost windowsterminal "
)

func among(names, name string) bool { return strings.Contains(names, " "+name+" ") }

func roleOf(argv []string) role {
	name, args := programName(argv[0]), argv[1:]
	switch {
	case name == "busybox" && len(args) > 0:
		return roleOf(args)
	case among(hosts, name):
		return host
	case among(launchers, name):
		return launcher
	case among(shells, name):
		return shellRole(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	case name == "cmd":
		return shellRole(args, func(arg string) bool { return strings.Contains(arg, "/c") })
	case name == "powershell", name == "pwsh":
		return shellRole(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	case among(interpreters, name):
		// Many clients are scripts, and so is npx.
		script := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if script >= 0 && (among(launchers, programName(args[script])) || name == "bun" && args[script] == "x") {
			return launcher
		}
	}
	return client
}

// shellRole tells a shell that was given a command or a script from one at which somebody types.
func shellRole(args []string, isCommand func(arg string) bool) role {
	role := host
	for _, arg := range args {
		// An editor's terminal names a file to start with, and then stays.
		if among(" --init-file --rcfile --init-command -noexit /k ", strings.ToLower(arg)) {
			return host
		}
		if isCommand(strings.ToLower(arg)) {
			role = launcher
		}
	}
	return role
}

// programName is a program's name without its folder and extension. It also
// reads the titles that programs give themselves: "npm exec pkg", "-bash", "sshd: me@pts/0".
func programName(word string) string {
	first, _, _ := strings.Cut(word, " ")
	if !strings.ContainsAny(first, `/\`) {
		word = first
	}
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	name, _, _ = strings.Cut(strings.Trim(name, "-:"), ".")
	return name
}
