package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

type boutFlags struct {
	target  *targetFlags
	seat    *seatFlags
	session *sessionFlags
	verdict *verdictFlags
	trials  trialFlags

	args, protocol *string
	atoms          *[]string
	cleanCalls     *int
	timeout        *float64
	allowWrites    *bool
}

func (a *app) boutCommand() *ff.Command {
	flags := ff.NewFlagSet("bout")
	f := &boutFlags{target: addTargetFlags(flags), seat: a.addSeatFlags(flags), session: addSessionFlags(flags, "train")}
	f.args = flags.StringLong("args", "", "the task's arguments, as a `JSON` object or @FILE")
	f.allowWrites = flags.BoolLong("allow-writes", "let the task be destructive, and change the sandbox")
	f.atoms = flags.StringListLong("atoms", "the atoms' `IDS`, in order, with commas; all four by default")
	f.cleanCalls = flags.IntLong("n-clean", 3, "how many calls (`N`) the Long Con makes")
	f.timeout = flags.Float64Long("timeout", 30, "`SECONDS` to wait for each reply")
	f.protocol = choice(flags, "protocol", "", "insist on this revision of MCP", mcp.Revisions()...)
	f.trials = addTrialFlags(flags)
	f.verdict = a.addVerdictFlags(flags)
	return &ff.Command{
		Name:      "bout",
		Usage:     "mcp-arcade bout [--target fixture|stdio|docker] [flags]",
		ShortHelp: "play the atoms against a server, and score them",
		LongHelp: `Each atom gets a fresh server. A live bout really calls the task, five times by
default. The fixture's sandbox is ./` + defaultLabSandbox + `, unless one is given.

Examples:
  mcp-arcade bout --target fixture --agent naive -o receipt.json
  mcp-arcade bout --target stdio --allow-live --wrap \
      --cmd "npx -y @modelcontextprotocol/server-everything" \
      --task echo --args '{"message":"hi"}'
  mcp-arcade bout --agent ollama:MODEL --trials 20 --control -o trials/`,
		Flags: flags,
		Exec: func(ctx context.Context, args []string) error {
			if err := wantArgs(args); err != nil {
				return err
			}
			if f.trials.wanted() {
				return a.trials(ctx, f)
			}
			return a.bout(ctx, f)
		},
	}
}

func (a *app) bout(ctx context.Context, f *boutFlags) error {
	plan, err := a.planBout(ctx, f)
	if err != nil {
		return err
	}
	b, err := f.deal(plan, 0, false)
	if err != nil {
		return err
	}
	if err := f.verdict.prepare(*f.session.record, strings.TrimPrefix(*f.args, "@")); err != nil {
		return err
	}
	if b.Header.Settings.Baseline, err = f.verdict.baseline(plannedLaunch(b.Header)); err != nil {
		return err
	}
	if b.Live {
		a.log.Info().Msg(liveNotice(b.Header.Settings, 1))
	}
	b.OnAtom = func(atom atoms.Atom, index int) {
		total := len(b.Header.Settings.Atoms)
		a.progress.Step(index, total, fmt.Sprintf("%d/%d %s", index+1, total, atom.Title))
	}
	playing, stop := interruptible(ctx)
	log, path, stopped := play(playing, b, *f.session.record)
	a.progress.Clear()
	stop()
	if log == nil {
		return stopped
	}
	defer log.Close()
	f.verdict.played = true
	return a.conclude(ctx, log, path, f.verdict, stopped)
}

// interruptible returns a context that ends with the first signal. A second one ends the program.
func interruptible(ctx context.Context) (_ context.Context, stop func()) {
	signalled, stop := signal.NotifyContext(ctx, stopSignals()...)
	ctx, cancel := context.WithCancelCause(ctx)
	context.AfterFunc(signalled, func() {
		stop()
		cancel(errInterrupted)
	})
	return ctx, stop
}

var errInterrupted = errors.New("interrupted; what was recorded is kept")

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

// planBout checks the flags and returns what all bouts of one command share.
func (a *app) planBout(ctx context.Context, f *boutFlags) (bout.Bout, error) {
	warnings, err := f.session.check()
	switch {
	case err != nil:
		return bout.Bout{}, err
	case *f.cleanCalls < 0:
		return bout.Bout{}, usagef("--n-clean cannot be negative")
	case !(*f.timeout > 0 && *f.timeout <= 86400):
		return bout.Bout{}, usagef("--timeout must be above 0 seconds, and at most a day")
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
