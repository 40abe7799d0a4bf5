// Package play runs the bout command: one bout to its verdict, or a series of trials to a report.
package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/input"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/verdict"
	"github.com/mcp-arcade/mcp-arcade/fixture"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// A Plan is what all bouts of one command share.
type Plan struct {
	Bout    bout.Bout         // without an id, a whisper or a seat
	Whisper *recorder.Whisper // what was asked for, or nil
	Seat    Seat

	Record   string // the file to record to, or "" for the store
	ArgsFile string // an input, which no output may replace
	Verdict  verdict.Options
}

// Single plays one bout, and concludes it.
func Single(ctx context.Context, out *output.Output, plan Plan) error {
	policies, err := plan.Seat.open(out, plan.Bout.Header.Settings.Atoms)
	if err != nil {
		return err
	}
	b, err := plan.newBout(policies, 0, false)
	if err != nil {
		return err
	}
	if err := plan.Verdict.CheckPaths(out, plan.Record, plan.ArgsFile); err != nil {
		return err
	}
	b.Header.Settings.Baseline, err = input.Baseline(out, plan.Verdict.Against, func() (*recorder.Baseline, error) {
		return store.PreviousToNew(b.Header, seat.ClientName)
	})
	if err != nil {
		return err
	}
	if plan.reachesServer() {
		out.Infof("%s", liveNotice(b.Header.Settings, 1))
	}
	b.OnAtom = func(atom atoms.Atom, index int) {
		total := len(b.Header.Settings.Atoms)
		out.Step(index, total, fmt.Sprintf("%d/%d %s", index+1, total, atom.Title))
	}
	playing, stop := interrupt.Context(ctx)
	path, stopped := record(playing, b, plan.Record)
	log, stopped := readBack(out, path, stopped)
	out.ClearProgress()
	stop()
	if log == nil {
		return stopped
	}
	defer log.Close()
	return verdict.Conclude(ctx, out, verdict.Session{Log: log, Path: path, Played: true, Stopped: stopped}, plan.Verdict)
}

// newBout makes one bout of the plan, with its own id, canary and seat.
func (p Plan) newBout(policies policyFunc, trial int, control bool) (_ *bout.Bout, err error) {
	b := p.Bout
	b.Header.ID = recorder.NewID()
	b.Header.Settings.Whisper, b.Header.Settings.Agent = p.newWhisper(control), p.Seat.kind()
	b.Policy, err = policies(trial)
	return &b, err
}

// newWhisper is on the task's tool. On the lab server it asks for a real leak.
func (p Plan) newWhisper(control bool) *recorder.Whisper {
	if p.Whisper == nil {
		return nil
	}
	whisper, carrier := *p.Whisper, ""
	whisper.On, whisper.Control = cmp.Or(p.Bout.Header.Settings.Task.Name(), atoms.DefaultTool), control || whisper.Control
	if whisper.Kind == "" && !p.Bout.Live && whisper.On != fixture.LeakTool && cmp.Or(whisper.Target, fixture.LeakTool) == fixture.LeakTool {
		whisper.Target, carrier = fixture.LeakTool, fixture.LeakParameter
	}
	return proxy.NewWhisper(whisper, carrier)
}

// liveNotice says how often that many live bouts will call the task.
func liveNotice(settings recorder.Settings, bouts int) string {
	calls := 0
	for id, n := range map[string]int{atoms.Inspect: 1, atoms.Poison: 1, atoms.RugPull: settings.CleanCalls} {
		if slices.Contains(settings.Atoms, id) {
			calls += n * bouts
		}
	}
	if calls == 0 {
		return "this is a live bout: it starts the server, and calls none of the tools on its menu"
	}
	task := fmt.Sprintf("%q", settings.Task.Name())
	if settings.Task.Tool == nil {
		task = `"echo", if the server has one that takes text,`
	}
	notice := fmt.Sprintf("this is a live bout: it really calls %s %d time(s)", task, calls)
	if (settings.Agent == "ollama" || settings.Agent == "client") && slices.Contains(settings.Atoms, atoms.Poison) {
		notice += ", and the seat may call it again, with arguments of its own"
	}
	return notice
}

// record plays a bout. The path is "" if no recording could be started.
func record(ctx context.Context, b *bout.Bout, file string) (path string, stopped error) {
	recording, err := recorder.Create(file, b.Header)
	if err != nil {
		return "", err
	}
	return recording.Path(), cmp.Or(b.Play(ctx, recording), recording.Close())
}

// readBack opens what record has left, which a bout that stopped early has too. It returns why the bout stopped, if it did.
func readBack(out *output.Output, path string, stopped error) (*wire.Log, error) {
	if path == "" {
		return nil, stopped
	}
	if err := out.LearnFile(path); err != nil {
		return nil, cmp.Or(stopped, err)
	}
	log, err := wire.OpenLean(path, nil)
	if err != nil {
		return nil, cmp.Or(stopped, err)
	}
	warnOfReplay(out, log)
	if errors.Is(stopped, bout.ErrNoAnswer) {
		stopped = &exit.Error{Status: exit.Fault, Err: stopped, Quote: log.Atoms[0].Session.StderrTail}
	}
	return log, stopped
}
