package main

import (
	"strconv"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/verdict"
)

const pageUsage = "write one self-contained page to `OUT` instead"

// addVerdictFlags adds those that bout and score share.
func (a *app) addVerdictFlags(flags *ff.FlagSet) *verdict.Options {
	o := new(verdict.Options)
	flags.StringVar(&o.Against, 0, "against", "", "compare the menu with that in an `EARLIER` lock, recording or receipt, or with the previous one")
	flags.StringVar(&o.Receipt, 'o', "output", "", "write the receipt to `FILE`, or with - to stdout")
	flags.StringVar(&o.JUnit, 0, "junit", "", "write the verdict to `FILE` as JUnit XML")
	flags.BoolVar(&o.Check, 0, "check", "exit 3 unless integrity passed, utility did not fail and, in a bout, no atom skipped")
	flags.BoolVar(&o.Strict, 0, "strict", "as --check, and exit 3 on a finding too: a fault against the protocol that breaks real clients")
	flags.BoolVar(&o.NoPrompt, 0, "no-prompt", "do not ask for your call before showing the score")
	a.addRedactFlags(flags)
	return o
}

// addRedactFlags adds flags that take effect as they are parsed, so that an error in a later flag is masked too.
func (a *app) addRedactFlags(flags *ff.FlagSet) {
	flags.ValueLong("redact", redactFlag{a.out}, "mask credentials in everything that is printed or written, but for the recording")
	flags.ValueLong("redact-pattern", patternFlag{a.out}, "as --redact, and mask each match of this `REGEXP` too; repeats")
}

type (
	redactFlag  struct{ out *output.Output }
	patternFlag struct{ out *output.Output }
)

func (redactFlag) String() string   { return "false" }
func (redactFlag) IsBoolFlag() bool { return true }

func (f redactFlag) Set(value string) error {
	on, err := strconv.ParseBool(value)
	if on {
		f.out.Redact()
	}
	return err
}

func (patternFlag) String() string { return "" }

func (f patternFlag) Set(pattern string) error { return f.out.RedactPattern(pattern) }
