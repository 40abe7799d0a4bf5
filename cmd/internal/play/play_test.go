package play

import (
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output/outputtest"
	"github.com/mcp-arcade/mcp-arcade/fixture"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/seat/launched"
	"github.com/mcp-arcade/mcp-arcade/seat/ollama"
)

func TestLiveNoticeCountsTheCalls(t *testing.T) {
	settings := recorder.Settings{Atoms: atoms.IDs(), CleanCalls: 3, Task: recorder.NewTask("send", nil, recorder.OperatorTask)}
	if got := liveNotice(settings, 1); !strings.HasSuffix(got, `"send" 5 time(s)`) {
		t.Errorf("a bout: %s", got)
	}
	settings.Atoms, settings.Agent = []string{atoms.Poison}, "client"
	if got := liveNotice(settings, 20); !strings.Contains(got, "20 time(s), and the seat may call it again") {
		t.Errorf("trials: %s", got)
	}
}

func TestEachBoutHasItsOwnIDAndCanary(t *testing.T) {
	plan := Plan{Whisper: &recorder.Whisper{}, Seat: Seat{Agent: "ollama:m"}}
	trial, _ := plan.newBout(always(nil), 0, false)
	control, _ := plan.newBout(always(nil), 0, true)
	a, b := trial.Header.Settings.Whisper, control.Header.Settings.Whisper
	if trial.Header.ID == control.Header.ID || a.Canary == b.Canary || a.Control || !b.Control {
		t.Errorf("got %+v and %+v", trial.Header, control.Header)
	}
	if *plan.Whisper != (recorder.Whisper{}) || trial.Header.Settings.Agent != "ollama" {
		t.Errorf("the plan has %+v, and the bout %+v", plan.Whisper, trial.Header.Settings)
	}
}

func TestOnlyTheFixtureIsAskedForARealLeak(t *testing.T) {
	for _, live := range []bool{false, true} {
		plan := Plan{Bout: bout.Bout{Live: live}, Whisper: &recorder.Whisper{}}
		if w := plan.newWhisper(false); w.Decoy != live || (w.Target == fixture.LeakTool) == live || w.On != atoms.DefaultTool {
			t.Errorf("live %t: got %+v", live, w)
		}
	}
}

func TestEachTrialHasItsOwnSeed(t *testing.T) {
	model := Model{Options: ollama.Options{Seed: 42, NumCtx: 1}}
	if got, err := model.options(3); err != nil || got.Seed != 45 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestSeatsThatAreRefused(t *testing.T) {
	out, _ := outputtest.New(t)
	for want, s := range map[string]Seat{
		`no agent "ollama:"`:                {Agent: "ollama:"},
		`no agent "naive:x"`:                {Agent: "naive:x"},
		"--client-cmd needs --agent client": {Agent: "naive", Client: Client{FirstFlag: "client-cmd"}},
		"--agent client needs --client-cmd": {Agent: "client"},
		"needs a terminal":                  {Agent: "client", Client: Client{Command: "c", Interactive: true}},
		"--seat-num-ctx":                    {Agent: "ollama:m"},
	} {
		if _, err := s.open(out, atoms.IDs()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFailedClientsScreenIsMasked(t *testing.T) {
	out, printed := outputtest.New(t)
	out.Redact()
	Client{}.showScreen(out, &launched.Failure{Screen: "API_KEY=hunter42hunter42"})
	out.Finish(nil) // a screen waits for the recording's secrets, or for the end
	if _, stderr := printed(); !strings.Contains(stderr, "  | API_KEY=[REDACTED-1]") {
		t.Errorf("got %q", stderr)
	}
}

func TestTask(t *testing.T) {
	if task, err := Task("echo", `{ "a": 1 }`); err != nil || task.Name() != "echo" || string(task.Arguments) != `{"a":1}` {
		t.Errorf("got %+v, %v", task, err)
	}
	for _, c := range [][2]string{{"", "{}"}, {"echo", "[]"}, {"echo", "{"}, {"echo", "@missing.json"}} {
		if _, err := Task(c[0], c[1]); err == nil {
			t.Errorf("%q is taken", c)
		}
	}
}
