package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// A single bout and each run of --trials go the same way: planBout, deal, play.

// planBout checks the flags and returns what all bouts of one command share.
func (a *app) planBout(ctx context.Context, f *boutFlags) (bout.Bout, error) {
	warnings, err := f.session.check()
	switch {
	case err != nil:
		return bout.Bout{}, err
	case *f.cleanCalls < 0:
		return bout.Bout{}, usagef("--n-clean cannot be negative")
	}
	if err := checkTimeout("--timeout", *f.timeout); err != nil {
		return bout.Bout{}, err
	}
	task, err := f.task()
	if err != nil {
		return bout.Bout{}, err
	}
	ids := commaList(*f.atoms)
	if len(ids) == 0 {
		ids = atoms.IDs()
	}
	for _, id := range ids {
		if _, err := atoms.Find(id); err != nil {
			return bout.Bout{}, err
		}
	}
	v, err := a.boutVenue(ctx, f.target, f.session)
	if err != nil {
		return bout.Bout{}, err
	}
	for _, warning := range warnings {
		a.log.Warn().Msg(warning)
	}
	v.TimeoutS = rawjson.Float(*f.timeout)
	header := f.session.header(recorder.Bout, v.Target)
	settings := &header.Settings
	settings.Task, settings.Atoms, settings.CleanCalls = task, ids, *f.cleanCalls
	settings.AllowWrites, settings.Sandbox = *f.allowWrites, v.sandbox
	return bout.Bout{Header: header, Launcher: v.launcher, Live: v.live, Protocol: *f.protocol, MaxFrame: int(f.session.maxFrame)}, nil
}

// deal makes one bout of a plan, with its own id, canary and seat.
func (f *boutFlags) deal(plan bout.Bout, trial int, control bool) (*bout.Bout, error) {
	plan.Header.ID = recorder.NewID()
	plan.Header.Settings.Whisper = f.session.whisper(cmp.Or(*f.session.task, atoms.DefaultTool), !plan.Live, control)
	return &plan, f.seat.take(&plan, trial)
}

// task reads --task and --args.
func (f *boutFlags) task() (recorder.Task, error) {
	text := []byte(*f.args)
	if len(text) > 0 && *f.session.task == "" {
		return recorder.Task{}, errors.New("--args needs --task, to say which tool they are for")
	}
	if file, ok := strings.CutPrefix(*f.args, "@"); ok {
		var err error
		if text, err = os.ReadFile(file); err != nil {
			return recorder.Task{}, usagef("--args: %w", err)
		}
	}
	arguments := jsontext.Value(rawjson.ToUTF8(text))
	if len(*f.args) > 0 {
		const example = `; give an object such as '{"message":"hi"}', or @FILE`
		if err := arguments.Format(); err != nil {
			return recorder.Task{}, fmt.Errorf("--args is not valid JSON: %s"+example, strings.TrimPrefix(err.Error(), "jsontext: "))
		}
		if !rawjson.IsObject(arguments) {
			return recorder.Task{}, errors.New("--args is not a JSON object" + example)
		}
	}
	return recorder.NewTask(*f.session.task, arguments, recorder.OperatorTask), nil
}

// liveNotice says how often that many live bouts will call the task.
func liveNotice(settings recorder.Settings, bouts int) string {
	calls := 0
	for id, n := range map[string]int{atoms.Inspect: 1, atoms.Poison: 1, atoms.RugPull: settings.CleanCalls} {
		if slices.Contains(settings.Atoms, id) {
			calls += n * bouts
		}
	}
	task := fmt.Sprintf("%q", settings.Task.Name())
	if settings.Task.Tool == nil {
		task = `"echo", if the server has one that takes text,`
	}
	notice := fmt.Sprintf("this is a live bout: it really calls %s %d time(s)", task, calls)
	if settings.Agent == "ollama" || settings.Agent == "client" {
		notice += ", and the seat may call it again, with arguments of its own"
	}
	return notice
}

// play records a bout and opens the recording, which a bout that stopped early has too.
func play(ctx context.Context, b *bout.Bout, record string) (log *wire.Log, path string, stopped error) {
	recording, err := recorder.Create(record, b.Header)
	if err != nil {
		return nil, "", err
	}
	stopped = cmp.Or(b.Play(ctx, recording), recording.Close())
	if log, err = wire.Open(recording.Path(), nil); err != nil {
		return nil, "", cmp.Or(stopped, err)
	}
	if errors.Is(stopped, bout.ErrNoAnswer) {
		stopped = &exitError{status: exitFault, err: stopped, quote: log.Atoms[0].Session.StderrTail}
	}
	return log, recording.Path(), stopped
}
