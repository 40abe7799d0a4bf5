package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/clientconfig"
)

type attachFlags struct {
	*configFlags
	proxy proxyFlags
	// words are the proxy's flags as they go into a config, without --name and --allow-live.
	words []string
}

func (a *app) attachCommand() *ff.Command {
	flags, theirs := ff.NewFlagSet("attach"), ff.NewFlagSet("proxy")
	f := &attachFlags{configFlags: addConfigFlags(flags), proxy: addProxyFlags(theirs)}
	_ = theirs.WalkFlags(func(flag ff.Flag) error {
		name, _ := flag.GetLongName()
		usage := flag.GetUsage()
		if name == "record" {
			usage = "refused: every launch needs a new file"
		}
		_, err := flags.AddFlag(ff.FlagConfig{
			LongName: name, Usage: usage, Value: &passedOn{flag, &f.words},
			Placeholder: flag.GetPlaceholder(), NoPlaceholder: flag.GetPlaceholder() == "",
		})
		return err
	})
	return &ff.Command{
		Name:      "attach",
		Usage:     "mcp-arcade attach --allow-live [--client NAME | --config FILE]\n      [--server NAME] [proxy flags]",
		ShortHelp: "put the proxy in front of the servers in a client's config",
		LongHelp: `With no flags, it lists the configs that it finds and what is attached. It
changes only command and args, and keeps a backup; detach undoes it.

Examples:
  mcp-arcade attach
  mcp-arcade attach --client cursor --dry-run
  mcp-arcade attach --allow-live --client codex --server files --seat-allow read`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if err := wantArgs(args); err != nil {
				return err
			}
			bare := true
			_ = flags.WalkFlags(func(flag ff.Flag) error {
				bare = bare && !flag.IsSet()
				return nil
			})
			if bare {
				return a.listConfigs(f.configFlags)
			}
			return a.attach(ctx, f)
		},
	}
}

// passedOn sets one of the proxy's flags, and writes down how to say so again.
type passedOn struct {
	ff.Flag
	words *[]string
}

func (p *passedOn) String() string   { return p.GetDefault() }
func (p *passedOn) IsBoolFlag() bool { return p.GetPlaceholder() == "" }

func (p *passedOn) Set(value string) (err error) {
	// A client may start its servers anywhere.
	if kind := p.GetPlaceholder(); (kind == "DIR" || kind == "FILE") && value != "" && !hasVariable(value) {
		if value, err = filepath.Abs(value); err != nil {
			return err
		}
	}
	if err := p.SetValue(value); err != nil {
		return err
	}
	switch name, _ := p.GetLongName(); {
	case name == "name" || name == "allow-live":
	case !p.IsBoolFlag():
		*p.words = append(*p.words, "--"+name, value)
	case p.GetValue() == "true":
		*p.words = append(*p.words, "--"+name)
	default:
		*p.words = append(*p.words, "--"+name+"=false")
	}
	return nil
}

// hasVariable reports whether a value holds something for the client to fill in, like ${workspaceFolder}.
func hasVariable(value string) bool { return strings.Contains(value, "${") }

// check refuses what proxy would, and what cannot work in a config.
func (f *attachFlags) check() (warnings []string, err error) {
	if isSet(f.flags, "record") {
		return nil, errors.New("not attaching with --record: a recording is never overwritten, so the client's second launch would fail; " +
			"leave it out, and each launch goes to the store")
	}
	for _, name := range []string{"task", "seat-allow", "wrap-target", "name"} {
		if isSet(f.flags, name) && *f.server == "" {
			return nil, fmt.Errorf("--%s describes one server; say which with --server NAME", name)
		}
	}
	if warnings, err = f.proxy.check(); err != nil || *f.dryRun {
		return warnings, err
	}
	if !*f.proxy.allowLive {
		return nil, errors.New("not attaching: add --allow-live to let the proxy start your servers, or --dry-run to see the change")
	}
	if !hasVariable(*f.proxy.sandbox) {
		_, err = prepareSandbox(*f.proxy.sandbox, "")
	}
	return warnings, err
}

// proxyFor returns what is to stand in front of a server. Without flags to
// replace them, an attached server keeps its own: they may be a guard.
func (f *attachFlags) proxyFor(server clientconfig.Server, self string) clientconfig.Proxy {
	if server.Proxy != nil && len(f.words) == 0 && *f.proxy.name == "" {
		return clientconfig.Proxy{Path: self, Flags: server.Proxy.Flags}
	}
	return clientconfig.Proxy{Path: self, Flags: slices.Concat([]string{"--name", cmp.Or(*f.proxy.name, server.Name)}, f.words)}
}

// gates reports whether a proxy has an allowlist.
func gates(proxy clientconfig.Proxy) bool {
	return slices.ContainsFunc(proxy.Flags, func(word string) bool { return strings.HasPrefix(word, "--seat-allow") })
}

func (a *app) attach(ctx context.Context, f *attachFlags) error {
	warnings, err := f.check()
	if err != nil {
		return err
	}
	self, err := clientconfig.Self()
	if err != nil {
		return &exitError{status: exitFault, err: err, hint: "make a binary that stays, with `go install` or `go build`, and attach with that"}
	}
	configs, err := f.load()
	if err != nil {
		return a.refuseBroken(err)
	}
	var skipped []string
	attachable := false
	for _, c := range configs {
		for i, server := range f.selected(c) {
			if server.Skip != "" {
				c.report(server, "skipped: "+server.Skip)
				skipped = append(skipped, fmt.Sprintf("; %q: %s", server.Name, server.Skip))
				continue
			}
			proxy := f.proxyFor(server, self)
			changed, err := c.Attach(i, proxy)
			if err != nil {
				return err
			}
			status := "attached"
			if !changed {
				status = "already attached"
			} else if server.Proxy != nil {
				status = "attached anew"
			}
			if server.Proxy != nil && gates(*server.Proxy) && !gates(proxy) {
				warnings = append(warnings, fmt.Sprintf("%q in %s loses its --seat-allow, so any tool can be called; new flags replace the old, which were: %s",
					server.Name, c.Path, shellquote.Join(server.Proxy.Flags...)))
			}
			c.report(server, status+flagsOf(proxy, server.Name))
			attachable = true
		}
	}
	if !attachable {
		return errors.New("found no stdio server to attach" + strings.Join(skipped, ""))
	}
	for _, c := range configs {
		if c.Changed() && c.Tracked(ctx) {
			warnings = append(warnings, c.Path+" is tracked by git, and attaching writes a path of this machine into it; detach before you commit")
		}
	}
	for _, warning := range warnings {
		a.log.Warn().Msg(warning)
	}
	return a.saveConfigs(configs, *f.dryRun)
}
