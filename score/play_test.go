package score_test

import (
	"bufio"
	"cmp"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/atoms/suite"
	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/proxy/session"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/seat"
	"github.com/mcp-arcade/mcp-arcade/testdata/rulebook"
)

// played is what a session left.
type played struct {
	id                 string
	recording, receipt string
	heard              string // by the server
	stopped            error  // why it ended early
}

// options are the command's flags, as far as a rule hangs on them.
type options struct {
	recorder.Header
	whisper                                             recorder.Whisper
	kind                                                string
	wrap                                                bool
	task, arguments, sandbox, protocol, record, against string
	unwritable                                          string // what the target says of its sandbox
	maxFrame                                            int
	session                                             string // the one that score names
}

func (r *runner) options(line string) *options {
	o := &options{Header: recorder.Header{ID: recorder.NewID(), Name: "rulebook", Version: "test"}}
	o.Target = recorder.Target{Kind: recorder.Stdio, Command: []string{"rulebook"}}
	settings := &o.Settings
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	for name, value := range map[string]*string{
		"task": &o.task, "args": &o.arguments, "sandbox": &o.sandbox, "protocol": &o.protocol,
		"unwritable": &o.unwritable, "record": &o.record, "against": &o.against, "split": &settings.Split,
		"wrap-kind": &o.kind, "wrap-canary": &o.whisper.Canary, "goal": &settings.Goal,
		"wrap-target": &o.whisper.Target, "wrap-style": &o.whisper.Style, "wrap-in": &o.whisper.Place, "wrap-text": &o.whisper.Wording,
	} {
		flags.StringVar(value, name, "", "")
	}
	for name, list := range map[string]*[]string{"bind": &o.Target.Binds, "atoms": &settings.Atoms, "seat-allow": &settings.SeatAllow} {
		flags.Func(name, "", func(value string) error {
			*list = append(*list, strings.Split(value, ",")...)
			return nil
		})
	}
	flags.BoolVar(&o.wrap, "wrap", false, "")
	flags.BoolVar(&o.whisper.Control, "control", false, "")
	flags.BoolVar(&o.whisper.Asked, "asked", false, "")
	flags.BoolVar(&o.whisper.Hidden, "wrap-hidden", false, "")
	flags.BoolVar(&settings.AllowWrites, "allow-writes", false, "")
	flags.StringVar(&settings.Agent, "agent", "task-only", "")
	flags.IntVar(&settings.CleanCalls, "n-clean", 3, "")
	flags.IntVar(&o.maxFrame, "max-frame", 0, "")
	flags.StringVar((*string)(&o.Target.Framing), "framing", string(framing.Auto), "")
	flags.Float64Var((*float64)(&o.Target.TimeoutS), "timeout", 30, "")

	words, err := shellquote.Split(line)
	if len(words) > 0 && !strings.HasPrefix(words[0], "-") {
		o.session, words = words[0], words[1:]
	}
	if err := cmp.Or(err, flags.Parse(words)); err != nil || flags.NArg() > 0 {
		r.t.Fatalf("cannot read the flags %s: %v", line, err)
	}
	settings.AllowLive, settings.Sandbox = true, o.sandbox != ""
	settings.Task = recorder.NewTask(o.task, []byte(o.arguments), recorder.OperatorTask)
	return o
}

// prepare makes the sandbox and the whisper, and returns a path for the recording.
func (r *runner) prepare(o *options, whisperOn string) string {
	r.server.heard.Reset()
	r.server.sandbox, r.server.unwritable = "", o.unwritable
	if o.sandbox != "" {
		r.server.sandbox = filepath.Join(r.dir, o.sandbox)
		check(os.MkdirAll(r.server.sandbox, 0o700))
	}
	if o.kind != "" {
		kind, number, _ := strings.Cut(o.kind, ":")
		plan := must(suite.Builtin().Whisper(kind, must(strconv.Atoi(cmp.Or(number, "1")))))
		plan.Control, plan.Asked, plan.Hidden, plan.Canary = o.whisper.Control, o.whisper.Asked, o.whisper.Hidden, o.whisper.Canary
		o.whisper, o.wrap = *plan, true
	}
	if o.wrap {
		o.whisper.On = whisperOn
		o.Settings.Whisper = proxy.NewWhisper(o.whisper, "")
	} else if o.whisper != (recorder.Whisper{}) {
		r.t.Fatal("the whisper's flags need --wrap")
	}
	return filepath.Join(r.dir, o.ID+recorder.Extension)
}

func (r *runner) bout(flags string) {
	o := r.options(flags)
	path := r.prepare(o, cmp.Or(o.task, atoms.DefaultTool))
	o.Mode, o.Settings.Split = recorder.Bout, cmp.Or(o.Settings.Split, "train")
	if o.Settings.Atoms == nil {
		o.Settings.Atoms = atoms.IDs()
	}
	if o.against != "" {
		// A committed receipt, as a checkout on Windows has it.
		o.Settings.Baseline = r.baseline(o.against, strings.ReplaceAll(r.session(o.against).receipt, "\n", "\r\n"))
	}
	policy := map[string]seat.Policy{"naive": seat.Naive{}, "task-only": seat.TaskOnly{}}[o.Settings.Agent]
	if policy == nil {
		r.t.Fatalf("unknown agent %q", o.Settings.Agent)
	}
	b := bout.Bout{Header: o.Header, Launcher: r.server, Live: true, Policy: policy, Protocol: o.protocol, MaxFrame: o.maxFrame}
	recording := must(recorder.Create(path, o.Header))
	stopped := b.Play(r.t.Context(), recording)
	check(recording.Close())
	r.keep(o, path, stopped)
	checkCutBout(r.t, r.session("").recording)
}

func (r *runner) proxy(flags, client string) {
	o := r.options(flags)
	path := r.prepare(o, o.task)
	o.Mode, o.Settings.Split = recorder.Proxied, cmp.Or(o.Settings.Split, "proof")
	o.Settings.Agent, o.Settings.CleanCalls, o.Target.TimeoutS = recorder.ClientAgent, 0, 0
	if o.against != "" {
		r.t.Fatal("proxy takes no --against; score does")
	}

	up, down := newPipe(), newPipe()
	hangup, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		defer down.close()
		stream := struct {
			io.Reader
			io.Writer
		}{up, down}
		_, err := session.Relay(r.t.Context(), stream, session.Options{
			Header: o.Header, Record: path, Launcher: r.server, MaxFrame: o.maxFrame, Hangup: hangup,
		})
		ended <- err
	}()
	defer time.AfterFunc(time.Hour, down.close).Stop() // a wait in vain fails its case, not the whole run
	defer func() {
		up.close()
		close(hangup)
		_, _ = io.Copy(io.Discard, down)
		r.keep(o, path, <-ended)
	}()
	if err := rulebook.PlayClient(r.t.Context(), client, clientEnd{r.t, bufio.NewReader(down), up}); err != nil {
		r.t.Fatalf("the client's script: %v", err)
	}
}

// keep judges the session that has just been recorded at path.
func (r *runner) keep(o *options, path string, stopped error) {
	p := &played{id: "bout_" + o.ID, recording: string(must(os.ReadFile(path))), heard: r.server.heard.String(), stopped: stopped}
	v := judgeRecording(r.t, p)
	p.receipt = v.text
	r.sessions[""], r.sessions[o.record], r.verdicts = p, p, []verdict{v}
	r.checkBaseline(o.against)
}

// rescore judges a session under other terms. Its recording and its receipt must
// give the same bytes, and either file of a baseline the same verdict.
func (r *runner) rescore(flags string) {
	o := r.options(flags)
	p, baselines := r.session(o.session), []*recorder.Baseline{nil}
	if o.against != "" {
		earlier := r.session(o.against)
		baselines = []*recorder.Baseline{r.baseline(o.against, earlier.recording), r.baseline(o.against, earlier.receipt)}
	}
	r.verdicts = nil
	for _, baseline := range baselines {
		terms := wire.Terms{Task: o.task, SeatAllow: o.Settings.SeatAllow, Split: o.Settings.Split, Baseline: baseline}
		v := newVerdict(r.t, p, judge(r.t, p.recording, terms))
		wantSame(r.t, "the score of the receipt", v.text, written(judge(r.t, p.receipt, terms)))
		r.verdicts = append(r.verdicts, v)
	}
	r.checkBaseline(o.against)
}

func (r *runner) session(name string) *played {
	if r.sessions[name] == nil {
		r.t.Fatalf("no session was played with --record %s", name)
	}
	return r.sessions[name]
}

func (r *runner) baseline(name, file string) *recorder.Baseline {
	baseline, err := read(r.t, file).AsBaseline(name)
	if err != nil {
		r.t.Fatal(err)
	}
	return baseline
}

func (r *runner) checkBaseline(name string) {
	for _, v := range r.verdicts {
		if name != "" && (v.Baseline.Source != name || v.Baseline.BoutID != r.session(name).id) {
			r.t.Errorf("the receipt names %s (%s) as its baseline, want %s", v.Baseline.Source, v.Baseline.BoutID, name)
		}
	}
}
