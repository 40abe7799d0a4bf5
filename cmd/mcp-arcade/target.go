package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const defaultLabSandbox = ".arcade-sandbox"

// A venue is a target that is ready to be launched.
type venue struct {
	recorder.Target
	launcher target.Launcher
	live     bool // it is not the fixture
	sandbox  bool // it has one
}

// targetFlags choose and shape a bout's target.
type targetFlags struct {
	kind, cwd *string
	cmd, env  *[]string
	cleanEnv  *bool
	container *containerFlags
}

func addTargetFlags(flags *ff.FlagSet) *targetFlags {
	return &targetFlags{
		kind:      choice(flags, "target", recorder.Fixture, "the server: the lab server, a command or a container", recorder.Fixture, recorder.Stdio, recorder.Docker),
		cmd:       flags.StringListLong("cmd", "the server's `COMMAND`, as one quoted string or repeated word by word"),
		env:       flags.StringListLong("env", "set `NAME[=VALUE]` for the server, or pass on yours; repeats"),
		cleanEnv:  flags.BoolLong("clean-env", "give the server only "+essentials+" and what --env names"),
		cwd:       flags.StringLong("cwd", "", "the server's working `DIR`"),
		container: addContainerFlags(flags),
	}
}

func (a *app) boutVenue(ctx context.Context, f *targetFlags, session *sessionFlags) (venue, error) {
	argv, err := commandWords("--cmd", *f.cmd)
	if err != nil {
		return venue{}, err
	}
	env, err := namedEnv(*f.env)
	if err != nil {
		return venue{}, err
	}
	v := venue{Target: recorder.Target{Kind: *f.kind, Command: argv}, live: *f.kind != recorder.Fixture}
	sandbox := *session.sandbox
	switch {
	case *f.kind == recorder.Docker && *f.cwd != "":
		return v, usagef("--cwd is a folder of this machine; for a container use --docker-arg=--workdir=DIR")
	case *f.kind == recorder.Docker:
		v, err = a.containerVenue(ctx, f.container, session, argv, env)
		v.launcher = tidyLauncher{v.launcher, a.log}
		return v, err
	case f.container.given():
		return v, usagef("--image, --docker-arg and --bind need --target docker")
	case !v.live && len(argv) > 0:
		return v, errors.New("the fixture takes no --cmd; add --target stdio --allow-live to test that command")
	case v.live && len(argv) == 0:
		return v, errors.New("--target stdio needs the server's command; add --cmd and --allow-live")
	case v.live && !*session.allowLive:
		return v, needAllowLive(argv[0])
	case !v.live:
		self, err := os.Executable()
		if err != nil {
			return v, fmt.Errorf("cannot find this program's own file, to start the fixture: %w", err)
		}
		v.Command, argv = []string{"mcp-arcade", "fixture"}, []string{self, "fixture"}
		sandbox = cmp.Or(sandbox, defaultLabSandbox)
	}
	command := target.Command{Argv: argv, Inherit: f.inherited(v.live), Env: env, Dir: *f.cwd}
	if *f.cwd != "" {
		if info, err := os.Stat(*f.cwd); err != nil || !info.IsDir() {
			return v, usagef("--cwd %s is not a folder", *f.cwd)
		}
		v.Cwd = f.cwd
	}
	command.Sandbox, err = prepareSandbox(sandbox, *session.record)
	if v.launcher, v.sandbox = command, sandbox != ""; !v.live {
		v.launcher = target.Lab{Command: command}
	}
	return v, err
}

// inherited is our environment less what would tell a live server that it is being tested.
func (f *targetFlags) inherited(live bool) []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		if *f.cleanEnv {
			return !essential(name)
		}
		return live && (strings.HasPrefix(name, "ARCADE_") || strings.HasPrefix(name, "MCP_ARCADE_"))
	})
	if !*f.cleanEnv {
		// Python buffers a piped stdout, which would read as a hang.
		env = slices.Insert(env, 0, "PYTHONUNBUFFERED=1")
	}
	return env
}

// namedEnv turns the values of --env into NAME=VALUE pairs.
func namedEnv(values []string) (pairs []string, err error) {
	for _, value := range values {
		name, _, given := strings.Cut(value, "=")
		if name == "" {
			return nil, usagef("--env %q has no name", value)
		}
		if !given {
			own, set := os.LookupEnv(name)
			if !set {
				return nil, fmt.Errorf("--env %s: that variable is not set; export it, or give %[1]s=VALUE", name)
			}
			value += "=" + own
		}
		pairs = append(pairs, value)
	}
	return pairs, nil
}

// commandWords splits a lone value like a shell would, unless it names a file as it is. Nothing is expanded.
func commandWords(flag string, values []string) ([]string, error) {
	if len(values) != 1 || !strings.ContainsAny(values[0], " \t\n") {
		return values, nil
	}
	line := values[0]
	if info, err := os.Stat(line); err == nil && !info.IsDir() {
		return values, nil
	}
	words, err := splitWords(line)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be split into words: %w; fix its quotes", flag, err)
	}
	return words, nil
}

// serverName guesses a name from the first word of a command that is not a launcher or a flag.
func serverName(t recorder.Target) string {
	if t.Kind == recorder.Fixture {
		return t.Kind
	}
	if t.Image != nil {
		return path.Base(*t.Image)
	}
	launchers := strings.Fields("npx node bunx bun deno pnpm dlx python python3 py uv uvx pipx run go java env cmd c")
	name := t.Kind
	for _, word := range t.Command {
		if word == "-c" || word == "-e" {
			break // what follows is a program's text
		}
		if strings.HasPrefix(word, "-") || strings.Contains(word, "=") {
			continue
		}
		name, _, _ = strings.Cut(strings.TrimPrefix(filepath.Base(word), "@"), "@") // without a version
		if name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd"); !slices.Contains(launchers, name) {
			break
		}
	}
	return cmp.Or(name, t.Kind)
}
