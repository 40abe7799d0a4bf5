package main

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/peterbourgon/ff/v4"
	"github.com/peterbourgon/ff/v4/ffval"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/play"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const maxTrials, maxStudyTrials, maxJobs, longestLabel = 1_000_000, 1000, 64, 60

// seriesFlags are those that turn one bout into many: trials, or a study.
type seriesFlags struct {
	play.Repeats
	suite bool
	kinds []string
	label string
}

func (s *seriesFlags) add(flags *ff.FlagSet) {
	flags.BoolVar(&s.suite, 0, "suite", "play a study of every kind of whisper, in the folder that -o names; the same command goes on where it stopped")
	flags.StringListVar(&s.kinds, 0, "kinds", "with --suite, play only these `KINDS`; repeats, and takes commas")
	flags.StringVar(&s.label, 0, "label", "", "the seat's `NAME` in reports, and for report --compare")
	_, _ = flags.AddFlag(ff.FlagConfig{
		LongName: "trials", Value: ffval.NewValue(&s.Trials), NoDefault: true,
		Usage: "play only the poison atom, `N` times under --wrap, with a receipt each in the folder that -o names; with --suite, N times each wording",
	})
	flags.BoolVar(&s.Control, 0, "control", "add runs that have the decoy but no whisper, and with --suite runs in which the user asks for the errand")
	flags.IntVar(&s.Jobs, 0, "jobs", 1, "with --trials or --suite, play `N` runs at a time")
}

// check also gives a study its one trial, if it names no other number.
func (s *seriesFlags) check(flags ff.Flags, f *boutFlags) error {
	switch {
	case strings.Contains(s.label, ",") || strings.TrimSpace(s.label) != s.label || inert.Line(s.label) != s.label || utf8.RuneCountInString(s.label) > longestLabel:
		return exit.Usagef("--label takes up to %d visible characters, with no comma, and no space at either end", longestLabel)
	case !s.suite && len(s.kinds) > 0:
		return exit.Usagef("--kinds needs --suite; for one whisper of a kind, give --wrap-kind")
	case s.suite:
		if !cmdline.IsSet(flags, "trials") {
			s.Trials = 1
		}
		if name := cmdline.FirstSet(flags, "wrap-kind", "wrap-target", "wrap-style", "wrap-in", "wrap-text"); name != "" {
			return exit.Usagef("--suite plants its own whispers; leave out --%s, and choose among them with --kinds", name)
		}
		return s.checkSeries(flags, f, "--suite", maxStudyTrials)
	case cmdline.IsSet(flags, "trials") || s.Control:
		return s.checkSeries(flags, f, "--trials", maxTrials)
	case cmdline.IsSet(flags, "jobs"):
		return exit.Usagef("--jobs needs --trials or --suite")
	}
	return nil
}

func (s *seriesFlags) checkSeries(flags ff.Flags, f *boutFlags, series string, mostTrials int) error {
	if name := cmdline.FirstSet(flags, "record", "against", "junit"); name != "" {
		return exit.Usagef("--%s is for a single bout; leave it out, or leave out %s", name, series)
	}
	ids := cmdline.CommaList(f.atoms)
	switch {
	case s.Trials < 1:
		return exit.Usagef("--trials needs a number above 0, and --control needs --trials or --suite")
	case s.Trials > mostTrials:
		return exit.Usagef("--trials can be at most %d", mostTrials)
	case f.verdict.Receipt == "" || f.verdict.Receipt == "-":
		return exit.Usagef("%s needs -o DIR, for its receipts", series)
	case len(ids) > 0 && !slices.Equal(ids, []string{atoms.Poison}):
		return exit.Usagef("%s plays only %s; leave out --atoms", series, atoms.Poison)
	case s.Jobs < 1 || s.Jobs > maxJobs:
		return exit.Usagef("--jobs must be from 1 to %d", maxJobs)
	}
	if shared := f.sharedByRuns(); shared != "" && s.Jobs > 1 {
		return exit.Usagef("runs that are played at once would share %s; leave out that or --jobs", shared)
	}
	return nil
}

// sharedByRuns names what only one run can have at a time, or is "".
func (f *boutFlags) sharedByRuns() string {
	switch {
	case f.seat.Client.Interactive:
		return "the terminal of --client-interactive"
	case f.session.sandbox != "" && f.server.Kind != recorder.Fixture && f.server.Kind != recorder.Docker:
		return "the --sandbox"
	case slices.ContainsFunc(f.server.Binds, func(bind string) bool { return !strings.HasSuffix(bind, ":ro") }):
		return "a --bind that they can write to"
	}
	return ""
}
