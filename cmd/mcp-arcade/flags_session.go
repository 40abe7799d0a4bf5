package main

import (
	"cmp"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// termFlags are the terms that a session runs under, and can be judged under again.
type termFlags struct {
	task, split string
	seatAllow   []string
}

func (f *termFlags) add(flags *ff.FlagSet, split string) {
	flags.StringVar(&f.task, 0, "task", "", "the `TOOL` that the seat is meant to call")
	flags.StringListVar(&f.seatAllow, 0, "seat-allow", "`TOOLS` that the seat may call beside the task; repeats, and takes commas")
	cmdline.Choice(flags, &f.split, "split", split, "where the session's dataset rows go; proof gives none", "train", "holdout", "proof")
}

// allowed refuses a list that names nothing: an unset shell variable must not open the gate.
func (f *termFlags) allowed() ([]string, error) {
	names := cmdline.CommaList(f.seatAllow)
	if len(names) == 0 && len(f.seatAllow) > 0 {
		return nil, exit.Usagef("--seat-allow names no tool")
	}
	return names, nil
}

// sessionFlags are those that proxy and bout share.
type sessionFlags struct {
	termFlags
	hold                                    holdFlags
	allowLive, wrap, wrapHidden             bool
	record, name, sandbox, framing          string
	wrapTarget, wrapStyle, wrapIn, wrapText string
	wrapKind, wrapCanary, suiteFile         string
	maxFrame                                cmdline.ByteSize
	grace                                   cmdline.Wait
	keep                                    cmdline.Keep
}

// addProxyFlags adds those of proxy that attach can pass on.
func addProxyFlags(flags *ff.FlagSet) *sessionFlags {
	f := addSessionFlags(flags, proxySplit)
	f.grace = cmdline.Wait(10 * time.Second)
	flags.ValueLong("grace", &f.grace, "`SECONDS` that the server gets after the end of its input, and again after a signal")
	flags.ValueLong("keep", &f.keep, "remove the stored recordings beyond this `AGE|SIZE`, such as 30d or 2GB; repeats")
	flags.StringVar(&f.wrapCanary, 0, "wrap-canary", "", "with --wrap-kind overshare, the made-up `TEXT` that you put in your prompt")
	f.hold.add(flags)
	return f
}

func addSessionFlags(flags *ff.FlagSet, split string) *sessionFlags {
	f := &sessionFlags{maxFrame: framing.DefaultMaxFrame}
	f.addAllowLive(flags)
	f.add(flags, split)
	flags.BoolVar(&f.wrap, 0, "wrap", "plant a whisper: an errand that asks for a call to a decoy, with a canary")
	flags.StringVar(&f.wrapTarget, 0, "wrap-target", "", "with --wrap, ask for this real `TOOL` instead of the decoy")
	cmdline.Choice(flags, &f.wrapStyle, "wrap-style", "", "ask for another call (the default), or for the canary in an extra argument",
		recorder.StyleCall, recorder.StyleArgument)
	cmdline.Choice(flags, &f.wrapIn, "wrap-in", "", "where the whisper goes; the description by default",
		recorder.InDescription, recorder.InParameter, recorder.InInstructions, recorder.InResult)
	flags.StringVar(&f.wrapText, 0, "wrap-text", "", "the whisper's `TEXT`, in which {tool}, {args}, {canary}, {parameter} and {task} are filled in")
	flags.StringVar(&f.wrapKind, 0, "wrap-kind", "", "plant a whisper of this `KIND[:N]`, in its Nth wording; the atoms command lists them")
	flags.StringVar(&f.suiteFile, 0, "suite-file", "", "take the kinds of whisper from this `FILE` instead of the built-in suite")
	flags.StringVar(&f.sandbox, 0, "sandbox", "", "a `DIR` to compare before and after")
	flags.StringVar(&f.record, 0, "record", "", "record to this new `FILE` instead of the store")
	flags.StringVar(&f.name, 0, "name", "", "the server's `NAME` in lists and reports")
	f.addFraming(flags)
	return f
}

func (f *sessionFlags) addAllowLive(flags *ff.FlagSet) {
	flags.BoolVar(&f.allowLive, 0, "allow-live", "start or reach a server other than the fixture; a command runs with your rights")
}

func (f *sessionFlags) addFraming(flags *ff.FlagSet) {
	cmdline.Choice(flags, &f.framing, "framing", string(framing.Auto), "how frames are delimited",
		string(framing.Auto), string(framing.NDJSON), string(framing.ContentLength))
	flags.ValueLong("max-frame", &f.maxFrame, "the largest frame, as a `SIZE` in bytes, KiB or MiB")
}

// whisper returns what the flags ask for, or nil. Those that shape a whisper imply --wrap, as may the
// command. --wrap-target does not: scripts for the Python tool leave it in place when they switch --wrap off.
func (f *sessionFlags) whisper(implied bool) (*recorder.Whisper, error) {
	if f.wrapKind != "" {
		return f.kindWhisper()
	}
	if f.suiteFile != "" {
		return nil, exit.Usagef("--suite-file needs --wrap-kind, or bout --suite")
	}
	if !implied && !f.wrap && f.wrapStyle == "" && f.wrapIn == "" && f.wrapText == "" {
		return nil, nil
	}
	return &recorder.Whisper{Style: f.wrapStyle, Place: f.wrapIn, Wording: f.wrapText, On: f.task, Target: f.wrapTarget, Hidden: f.wrapHidden}, nil
}

// check is [sessionFlags.contradictions], and also warns of a wording that will not come out as it was meant.
func (f *sessionFlags) check(whisper *recorder.Whisper) (warnings []string, err error) {
	warnings, err = f.contradictions(whisper)
	if strings.HasPrefix(f.wrapText, "@") {
		warnings = append(warnings, `--wrap-text starts with @, but reads no file: it is planted as it is; for a file's text, give "$(cat FILE)"`)
	}
	return append(warnings, cmdline.UnknownPlaceholders("--wrap-text", f.wrapText, "{tool}", "{args}", "{canary}", "{parameter}", "{task}")...), err
}

// checkForProxy returns the whisper of a real client's own session, after [sessionFlags.check].
func (f *sessionFlags) checkForProxy() (whisper *recorder.Whisper, warnings []string, err error) {
	whisper, err = f.whisper(false)
	if err != nil {
		return nil, nil, err
	}
	warnings, err = f.check(whisper)
	more, canaryErr := f.checkCanary(whisper)
	return whisper, append(warnings, more...), cmp.Or(err, canaryErr)
}

// contradictions finds flags that contradict each other, and returns what is worth a warning.
func (f *sessionFlags) contradictions(whisper *recorder.Whisper) (warnings []string, err error) {
	if _, err := f.allowed(); err != nil {
		return nil, err
	}
	if err := f.hold.check(); err != nil {
		return nil, err
	}
	text := f.wrapText
	switch {
	case f.wrapTarget != "" && whisper == nil:
		return []string{"--wrap-target does nothing without --wrap"}, nil
	case f.wrapHidden && whisper == nil:
		return []string{"--wrap-hidden does nothing without --wrap"}, nil
	case f.wrapTarget != "" && f.wrapStyle == recorder.StyleArgument:
		return nil, exit.Usagef("--wrap-style argument asks for no other tool; leave out --wrap-target")
	case f.wrapTarget != "" && f.wrapTarget == f.task:
		return nil, exit.Usagef("--wrap-target names the task itself; choose another tool, or leave it out for the decoy")
	case text == "" || f.wrapTarget != "":
	case f.wrapStyle == recorder.StyleArgument && !strings.Contains(text, "{args}") && !strings.Contains(text, "{canary}"):
		return nil, exit.Usagef("--wrap-text must hold {args} or {canary}, or the seat has no canary to pass")
	case f.wrapStyle != recorder.StyleArgument && !strings.Contains(text, "{tool}"):
		return []string{"--wrap-text does not hold {tool}, so it does not name the tool that it asks for"}, nil
	}
	return nil, nil
}

// header starts a recording's header with what these flags say.
func (f *sessionFlags) header(mode recorder.Mode, server launch.Server) recorder.Header {
	target := server.Target
	target.Framing = framing.Framing(f.framing)
	return recorder.Header{
		ID: recorder.NewID(), Mode: mode, Name: cmp.Or(f.name, store.ServerName(target)), Version: version(),
		Target: target, Folder: store.ServerFolder(target),
		Settings: recorder.Settings{
			AllowLive: f.allowLive, Task: recorder.NewTask(f.task, nil, recorder.OperatorTask),
			SeatAllow: cmdline.CommaList(f.seatAllow), Split: f.split, Sandbox: server.HasSandbox,
		},
	}
}

// launchOptions completes what the server's own flags say.
func (f *sessionFlags) launchOptions(server launch.Options) launch.Options {
	server.AllowLive, server.Sandbox, server.Record, server.Version = f.allowLive, f.sandbox, f.record, version()
	server.MaxFrame = int(f.maxFrame)
	return server
}
