package main

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/play"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// study plays bout --suite.
func (a *app) study(ctx context.Context, f *boutFlags, flags ff.Flags) error {
	whispers, err := f.session.suite()
	if err != nil {
		return err
	}
	kinds, err := play.Kinds(whispers, f.series.kinds)
	if err != nil {
		return err
	}
	plan, err := a.planBout(ctx, f, flags, []string{atoms.Poison}, new(recorder.Whisper))
	if err != nil {
		return err
	}
	return play.Suite(ctx, a.out, plan, play.Study{Repeats: f.series.Repeats, Suite: whispers, Kinds: kinds, Terms: f.terms(flags, plan)})
}

// terms are the flags that a study must be given again to go on. A new flag is one of them unless it is named here.
func (f *boutFlags) terms(flags ff.Flags, plan play.Plan) map[string]string {
	free := strings.Fields(`output jobs check strict no-prompt allow-live timeout seat-timeout client-timeout seat-endpoint
		redact redact-pattern label suite suite-file kinds atoms wrap`)
	terms := map[string]string{}
	_ = flags.WalkFlags(func(flag ff.Flag) error { // it never fails
		if name, _ := flag.GetLongName(); flag.IsSet() && !slices.Contains(free, name) {
			terms["--"+name] = flag.GetValue()
		}
		return nil
	})
	header := plan.Bout.Header
	// These are taken as they came out, and without the values that no recording holds.
	maps.Copy(terms, map[string]string{
		"--agent": f.seat.Agent, "--target": header.Target.Kind, "--trials": strconv.Itoa(f.series.Trials),
		"--cmd": shellquote.Join(header.Target.Command...), "--url": header.Target.URL, "--args": string(header.Settings.Task.Arguments),
		"--env": namesOf(f.server.Env, "="), "--header": namesOf(f.server.Remote.Headers, ":"),
	})
	return terms
}

func namesOf(pairs []string, separator string) string {
	var names []string
	for _, pair := range pairs {
		name, _, _ := strings.Cut(pair, separator)
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
