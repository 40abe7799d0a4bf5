package verdict

import (
	"context"
	"errors"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/input"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// Score concludes the session that a name stands for, under those terms. With "latest" come the others of its client run.
func Score(ctx context.Context, out *output.Output, name string, terms wire.Terms, options Options) (err error) {
	latest := input.IsLatest(name)
	r := run{terms: terms, against: options.Against, previous: input.IsPrevious(options.Against)}
	if latest || r.previous {
		r.index, err = store.ReadIndex()
	}
	if latest && err == nil {
		name, err = r.index.Latest()
		r.latest, r.siblings = name, r.index.Siblings(name)
	}
	if err != nil {
		return err
	}
	file, err := input.Open(out, name)
	if err != nil {
		return r.showDespite(out, err, options)
	}
	defer file.Close()
	if err := options.CheckPaths(out, file.Path); err != nil {
		return err
	}
	if options.Receipt != "" {
		input.NoteSiblings(out, r.siblings)
	}
	r.terms.Baseline, err = input.Baseline(out, options.Against, func() (*recorder.Baseline, error) { return r.index.Previous(file.Log, file.Path) })
	if err != nil && !r.needsNoBaseline(file.Log, err) {
		return r.showDespite(out, err, options)
	}
	// A receipt's verdicts are held to the terms that it was made under.
	stored := file.Stored()
	file.Log.Apply(r.terms)
	return Conclude(ctx, out, Session{Log: file.Log, Path: file.Path, Stored: stored, run: r}, options)
}

// needsNoBaseline is true where the session that happened to start last has nothing to compare.
func (r run) needsNoBaseline(log *wire.Log, why error) bool {
	if len(r.siblings) == 0 || !errors.Is(why, store.ErrNoPrevious) {
		return false
	}
	receipt, err := score.Judge(log)
	return err == nil && idle(receipt)
}

// showDespite keeps an error in the latest session from hiding a catch in another.
func (r run) showDespite(out *output.Output, err error, options Options) error {
	_ = out.Screen(options.Receipt, options.JUnit).Others(r.judge(out)) // err says more
	return err
}
