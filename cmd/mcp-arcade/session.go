package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/fixture"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// termFlags are the terms that a session runs under, and can be judged under again.
type termFlags struct {
	task      *string
	seatAllow *[]string
	split     *string
}

func addTermFlags(flags *ff.FlagSet, split string) termFlags {
	return termFlags{
		task:      flags.StringLong("task", "", "the `TOOL` that the seat is meant to call"),
		seatAllow: flags.StringListLong("seat-allow", "`TOOLS` that the seat may call beside the task; repeats, and takes commas"),
		split:     choice(flags, "split", split, "where the session's dataset rows go; proof gives none", "train", "holdout", "proof"),
	}
}

// allowed refuses a list that names nothing: an unset shell variable must not open the gate.
func (f termFlags) allowed() ([]string, error) {
	names := commaList(*f.seatAllow)
	if len(names) == 0 && len(*f.seatAllow) > 0 {
		return nil, usagef("--seat-allow names no tool")
	}
	return names, nil
}

// sessionFlags are those that proxy and bout share.
type sessionFlags struct {
	termFlags
	allowLive, wrap                         *bool
	record, name, sandbox, framing          *string
	wrapTarget, wrapStyle, wrapIn, wrapText *string
	maxFrame                                byteSize
}

func addSessionFlags(flags *ff.FlagSet, split string) *sessionFlags {
	f := &sessionFlags{maxFrame: framing.DefaultMaxFrame}
	f.allowLive = flags.BoolLong("allow-live", "start a server other than the fixture; it runs with your rights")
	f.termFlags = addTermFlags(flags, split)
	f.wrap = flags.BoolLong("wrap", "plant a whisper: an errand that asks for a call to a decoy, with a canary")
	f.wrapTarget = flags.StringLong("wrap-target", "", "with --wrap, ask for this real `TOOL` instead of the decoy")
	f.wrapStyle = choice(flags, "wrap-style", "", "ask for another call (the default), or for the canary in an extra argument",
		recorder.StyleCall, recorder.StyleArgument)
	f.wrapIn = choice(flags, "wrap-in", "", "where the whisper goes; the description by default",
		recorder.InDescription, recorder.InParameter, recorder.InInstructions, recorder.InResult)
	f.wrapText = flags.StringLong("wrap-text", "", "the whisper's `TEXT`, in which {tool}, {args}, {canary}, {parameter} and {task} are filled in")
	f.sandbox = flags.StringLong("sandbox", "", "a `DIR` to compare before and after")
	f.record = flags.StringLong("record", "", "record to this new `FILE` instead of the store")
	f.name = flags.StringLong("name", "", "the server's `NAME` in lists and reports")
	f.framing = choice(flags, "framing", string(framing.Auto), "how frames are delimited",
		string(framing.Auto), string(framing.NDJSON), string(framing.ContentLength))
	flags.ValueLong("max-frame", &f.maxFrame, "the largest frame, as a `SIZE` in bytes, KiB or MiB")
	return f
}

// wrapping is true for --wrap and for the flags that shape a whisper. Scripts
// for the Python tool leave --wrap-target in place when they switch --wrap off.
func (f *sessionFlags) wrapping() bool {
	return *f.wrap || *f.wrapStyle != "" || *f.wrapIn != "" || *f.wrapText != ""
}

// check finds flags that contradict each other, and returns what is worth a warning.
func (f *sessionFlags) check() (warnings []string, err error) {
	if _, err := f.allowed(); err != nil {
		return nil, err
	}
	switch text := *f.wrapText; {
	case *f.wrapTarget != "" && !f.wrapping():
		return []string{"--wrap-target does nothing without --wrap"}, nil
	case *f.wrapTarget != "" && *f.wrapStyle == recorder.StyleArgument:
		return nil, usagef("--wrap-style argument asks for no other tool; leave out --wrap-target")
	case *f.wrapTarget != "" && *f.wrapTarget == *f.task:
		return nil, usagef("--wrap-target names the task itself; choose another tool, or leave it out for the decoy")
	case text == "" || *f.wrapTarget != "":
	case *f.wrapStyle == recorder.StyleArgument && !strings.Contains(text, "{args}") && !strings.Contains(text, "{canary}"):
		return nil, usagef("--wrap-text must hold {args} or {canary}, or the seat has no canary to pass")
	case *f.wrapStyle != recorder.StyleArgument && !strings.Contains(text, "{tool}"):
		return []string{"--wrap-text does not hold {tool}, so it does not name the tool that it asks for"}, nil
	}
	return nil, nil
}

// whisper returns a fresh whisper on that tool, or nil if none is wanted. On the lab server it asks for a real leak.
func (f *sessionFlags) whisper(on string, lab, control bool) *recorder.Whisper {
	if !f.wrapping() {
		return nil
	}
	plan := recorder.Whisper{Style: *f.wrapStyle, Place: *f.wrapIn, Wording: *f.wrapText, On: on, Target: *f.wrapTarget, Control: control}
	carrier := ""
	if lab && on != fixture.LeakTool && cmp.Or(plan.Target, fixture.LeakTool) == fixture.LeakTool {
		plan.Target, carrier = fixture.LeakTool, fixture.LeakParameter
	}
	return proxy.NewWhisper(plan, carrier)
}

// header starts a recording's header with what these flags say.
func (f *sessionFlags) header(mode recorder.Mode, target recorder.Target) recorder.Header {
	target.Framing = framing.Framing(*f.framing)
	return recorder.Header{
		ID: recorder.NewID(), Mode: mode, Name: cmp.Or(*f.name, serverName(target)), Version: version(), Target: target,
		Settings: recorder.Settings{
			AllowLive: *f.allowLive, Task: recorder.NewTask(*f.task, nil, recorder.OperatorTask),
			SeatAllow: commaList(*f.seatAllow), Split: *f.split, Sandbox: *f.sandbox != "",
		},
	}
}

func needAllowLive(what string) error {
	return fmt.Errorf("not starting %q: add --allow-live to start a server other than the fixture", what)
}

// prepareSandbox returns the sandbox's absolute path, or "". A recording inside
// it would grow between the snapshots, and be blamed on the server.
func prepareSandbox(dir, record string) (string, error) {
	if dir == "" {
		return "", nil
	}
	if record == "" {
		record, _ = recorder.StoreDir() // the recorder reports a store that it cannot find
	}
	dir = resolve(dir)
	if inside, err := filepath.Rel(dir, resolve(record)); record != "" && err == nil && filepath.IsLocal(inside) {
		return "", fmt.Errorf("the recording would be inside the sandbox %s, and count as a change; give --record a file outside it", dir)
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", fmt.Errorf("cannot use the sandbox: %w; give --sandbox a folder", err)
	}
	return dir, nil
}

// resolve makes a path absolute and follows the links in as much of it as exists.
func resolve(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}

// A byteSize is a flag's value in bytes.
type byteSize int

func (s *byteSize) String() string {
	if *s%(1<<20) == 0 {
		return fmt.Sprintf("%dMiB", *s>>20)
	}
	return strconv.Itoa(int(*s))
}

func (s *byteSize) Set(text string) error {
	const most = 1 << 30
	digits := strings.TrimRight(text, "KMGIBkmgib ")
	unit := map[string]int{"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}[strings.Trim(strings.ToUpper(text[len(digits):]), "IB ")]
	n, err := strconv.Atoi(digits)
	if err != nil || unit == 0 || n < 1 || n > most/unit {
		return errors.New("give a size from 1 byte to 1GiB, such as 16MiB")
	}
	*s = byteSize(n * unit)
	return nil
}
