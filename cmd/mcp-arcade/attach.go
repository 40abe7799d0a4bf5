package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/attach"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
)

type attachFlags struct {
	*configFlags
	proxy *sessionFlags
	// words are the proxy's flags as they go into a config, without --name and --allow-live.
	words  []string
	remote bool
}

func (a *app) attachCommand() *ff.Command {
	flags, theirs := ff.NewFlagSet("attach"), ff.NewFlagSet("proxy")
	f := &attachFlags{configFlags: addConfigFlags(flags), proxy: addProxyFlags(theirs)}
	flags.BoolVar(&f.remote, 0, "remote", "also turn remote entries into bridges; the client's own logins do not carry over")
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
		Usage:     "mcp-arcade attach --allow-live [--client NAME | --config FILE]\n      [--server NAME] [--remote] [proxy flags]",
		ShortHelp: "put the proxy in front of the servers in a client's config",
		LongHelp: `With no flags, it lists the configs that it finds and what is attached. It
changes only how a server is started, and keeps a backup; detach undoes it.

Examples:
  mcp-arcade attach
  mcp-arcade attach --client cursor --dry-run
  mcp-arcade attach --allow-live --client codex --server files --seat-allow read`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if err := cmdline.WantArgs(args); err != nil {
				return err
			}
			bare := true
			_ = flags.WalkFlags(func(flag ff.Flag) error {
				bare = bare && !flag.IsSet()
				return nil
			})
			if bare {
				return attach.List(a.out)
			}
			warnings, err := f.check(flags)
			if err != nil {
				return err
			}
			return attach.Attach(ctx, a.out, f.selection, attach.Proxy{Name: f.proxy.name, Flags: f.words, Remote: f.remote}, f.dryRun, warnings)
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
	if kind := p.GetPlaceholder(); (kind == "DIR" || kind == "FILE") && value != "" && !attach.HasVariable(value) {
		value, err = filepath.Abs(value)
		if err != nil {
			return err
		}
	}
	if err := p.SetValue(value); err != nil {
		return err
	}
	name, _ := p.GetLongName()
	switch {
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

// check refuses what proxy would, and what cannot work in a config.
func (f *attachFlags) check(flags ff.Flags) (warnings []string, err error) {
	if cmdline.IsSet(flags, "record") {
		return nil, errors.New("not attaching with --record: a recording is never overwritten, so the client's second launch would fail; " +
			"leave it out, and each launch goes to the store")
	}
	if name := cmdline.FirstSet(flags, "task", "seat-allow", "wrap-target", "name", "lock"); name != "" && f.selection.Server == "" {
		return nil, fmt.Errorf("--%s describes one server; say which with --server NAME", name)
	}
	_, warnings, err = f.proxy.checkForProxy()
	if err != nil || f.dryRun {
		return warnings, err
	}
	if !f.proxy.allowLive {
		return nil, errors.New("not attaching: add --allow-live to let the proxy start your servers, or --dry-run to see the change")
	}
	if !attach.HasVariable(f.proxy.hold.file) {
		if _, err := f.proxy.hold.locks(nil); err != nil {
			return nil, err
		}
	}
	if !attach.HasVariable(f.proxy.sandbox) {
		_, err = launch.PrepareSandbox(f.proxy.sandbox, "")
	}
	return warnings, err
}
