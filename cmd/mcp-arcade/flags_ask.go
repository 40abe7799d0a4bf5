package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// askFlags name the server that lock and replay --check ask, and say how.
type askFlags struct {
	server           launch.Options
	session          sessionFlags
	protocol, folder string
	timeout          float64
}

func (f *askFlags) add(flags *ff.FlagSet, protocolUsage string) {
	f.session.split, f.session.maxFrame = proxySplit, framing.DefaultMaxFrame
	f.session.addAllowLive(flags)
	addCommandFlags(flags, &f.server)
	addContainerFlags(flags, &f.server)
	addRemoteFlags(flags, &f.server.Remote)
	addTimeoutFlag(flags, &f.timeout)
	cmdline.Choice(flags, &f.protocol, "protocol", "", protocolUsage, mcp.Revisions()...)
	flags.StringVar(&f.folder, 0, "record", "", "keep the new recordings, one for each launch, in this `DIR`")
	f.session.addFraming(flags)
}

func addTimeoutFlag(flags *ff.FlagSet, seconds *float64) {
	cmdline.Seconds(flags, seconds, "timeout", 30, "`SECONDS` to wait for each reply")
}

// check wants the command's FILE in args, before the server's command if there is to be one.
func (f *askFlags) check(args []string, asks bool) error {
	dashes := slices.Index(os.Args, "--")
	if asks && dashes >= 0 && len(os.Args[dashes+1:]) == len(args) {
		return exit.Usagef("FILE is missing; name it before --")
	}
	return cmp.Or(cmdline.WantArgs(args[:min(1, len(args))], "FILE"), cmdline.CheckTimeout("--timeout", f.timeout))
}

// ready returns the server, with the header of each recording of it.
func (f *askFlags) ready(ctx context.Context, out *output.Output, mode recorder.Mode, command []string) (bout.Bout, error) {
	f.server.Command = command
	server, err := launch.ForCheck(ctx, out, f.session.launchOptions(f.server))
	if err != nil {
		return bout.Bout{}, err
	}
	header := f.session.header(mode, server)
	header.Target.TimeoutS = rawjson.Float(f.timeout)
	return bout.Bout{Header: header, Launcher: server.Launcher, Live: true, Protocol: f.protocol, MaxFrame: int(f.session.maxFrame)}, nil
}
