package main

import (
	"cmp"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/play"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/replaying"
	"github.com/mcp-arcade/mcp-arcade/fixture/replay"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const matchTool = "tool"

// matchFlags say what a replay takes for the same.
type matchFlags struct {
	ignore []string
	match  string
}

func (f *matchFlags) add(flags *ff.FlagSet) {
	flags.StringListVar(&f.ignore, 0, "ignore", "in a replay, leave out the field at this `POINTER`, in which * is any key; TOOL: before it keeps it to one tool; repeats")
	cmdline.Choice(flags, &f.match, "match", "arguments", "in a replay, what a call must share with a recorded one to get its answer", "arguments", matchTool)
}

func (f *matchFlags) rules() (replay.Rules, error) {
	rules, err := replay.Ignoring(f.ignore)
	if err != nil {
		return rules, exit.Usagef("--ignore: %w", err)
	}
	rules.ByTool = f.match == matchTool
	return rules, nil
}

// words are the flags as they could have been given.
func (f *matchFlags) words() (words []string) {
	if f.match == matchTool {
		words = []string{"--match", matchTool}
	}
	for _, pointer := range f.ignore {
		words = append(words, "--ignore", pointer)
	}
	return words
}

// replayTargetFlags make a recording the server of a bout.
type replayTargetFlags struct {
	file string
	matchFlags
}

func (f *replayTargetFlags) add(flags *ff.FlagSet) {
	flags.StringVar(&f.file, 0, "recording", "", "with --target replay, the recording or receipt (`FILE`) that answers")
	f.matchFlags.add(flags)
}

// readyReplay opens the recording of --target replay, and completes the flags and the atoms from it.
func (a *app) readyReplay(f *boutFlags, flags ff.Flags, ids []string) ([]string, error) {
	switch stray := cmdline.FirstSet(flags, "recording", "ignore", "match"); {
	case f.server.Kind != recorder.Replay && stray != "":
		return nil, exit.Usagef("--%s needs --target replay", stray)
	case f.server.Kind != recorder.Replay:
		return ids, nil
	case f.replay.file == "":
		return nil, exit.Usagef("--target replay needs --recording FILE, an id, or latest")
	}
	ids, errAtoms := replaying.Atoms(ids)
	rules, errRules := f.replay.rules()
	task, errTask := play.Task(f.session.task, f.args)
	if err := cmp.Or(errAtoms, errRules, errTask); err != nil {
		return nil, err
	}
	target, err := replaying.OpenTarget(a.out, f.replay.file, rules)
	if err != nil {
		return nil, err
	}
	if err := target.Spare(f.verdict.Receipt, f.verdict.JUnit); err != nil {
		return nil, err
	}
	target.Flags = f.replay.words()
	f.server.Replay, f.session.name = &target.Replay, cmp.Or(f.session.name, target.Name)
	if f.args != "" {
		return ids, target.Answers(task.Name(), task.Arguments)
	}
	tool, arguments, err := target.FirstCall(task.Name())
	f.session.task, f.args = tool, string(arguments)
	return ids, err
}
