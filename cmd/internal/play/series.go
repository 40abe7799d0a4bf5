package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/atoms/bout"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/proxy/target"
	"github.com/mcp-arcade/mcp-arcade/score"
	"github.com/mcp-arcade/mcp-arcade/score/report"
	"github.com/mcp-arcade/mcp-arcade/seat/launched"
)

// A series plays many bouts of the poison atom, some at a time. Only the playing is
// concurrent: one goroutine makes each bout, judges it, saves it and speaks of it.
type series struct {
	out  *output.Output
	plan Plan
	jobs int
	// before counts the runs that an earlier command has played.
	before int
	// keepsStopped saves even a run that ends the series, as one whose server never answered does.
	keepsStopped bool

	found    bool // some run has a finding
	objected bool // some run would fail --check
}

// A turn is one bout of a series.
type turn struct {
	title string
	bout  func() (*bout.Bout, error)
	// save keeps a run that was not interrupted. An error ends the series.
	save func(receipt *score.Receipt, recording string) error
}

// An ending is what a turn has left.
type ending struct {
	turn
	recording string
	stopped   error
	failure   *launched.Failure // a real client's
}

// play plays count turns in order. After an error it starts no more, and keeps those that still finish.
// One that was interrupted leaves its recording in the store, and nothing else.
func (s *series) play(ctx context.Context, count int, turnAt func(int) turn) (err error) {
	if s.plan.reachesServer() && count > 0 {
		settings := s.plan.Bout.Header.Settings
		settings.Agent = s.plan.Seat.kind()
		s.out.Infof("%s", liveNotice(settings, count))
	}
	defer s.out.ClearProgress()
	endings, began := make(chan ending), time.Now()
	for started, done := 0, 0; ; done++ {
		for err == nil && started < min(count, done+s.jobs) {
			err = s.start(ctx, turnAt(started), endings)
			if err == nil {
				started++
			}
		}
		if done == started {
			return err
		}
		s.out.Step(s.before+done, s.before+count, turnAt(started-1).title+s.timeLeft(began, done, count))
		end := <-endings
		err = cmp.Or(err, s.conclude(ctx, end, s.timeLeft(began, done+1, count)))
	}
}

func (s *series) start(ctx context.Context, t turn, endings chan<- ending) error {
	b, err := t.bout()
	if err != nil {
		return err
	}
	end := ending{turn: t}
	if guest, ok := b.Policy.(bout.Guest); ok {
		guest.OnFailure = func(failure *launched.Failure) { end.failure = failure }
		b.Policy = guest
	}
	removeSandbox := ownSandbox(b)
	go func() {
		end.recording, end.stopped = record(ctx, b, "")
		removeSandbox()
		endings <- end
	}()
	return nil
}

// ownSandbox keeps a bout on the fixture from seeing the leak of another, in this command or in any other.
func ownSandbox(b *bout.Bout) (remove func()) {
	lab, ok := b.Launcher.(target.Lab)
	if !ok {
		return func() {}
	}
	lab.Sandbox = filepath.Join(lab.Sandbox, b.Header.ID)
	b.Launcher = lab
	return func() { _ = os.RemoveAll(lab.Sandbox) } // the recording has its snapshots
}

func (s *series) conclude(ctx context.Context, end ending, timeLeft string) error {
	if end.failure != nil {
		s.plan.Seat.Client.showScreen(s.out, end.failure)
	}
	log, stopped := readBack(s.out, end.recording, end.stopped)
	if log == nil {
		return stopped
	}
	defer log.Close()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	receipt, err := score.Judge(log)
	if err != nil {
		return err
	}
	poison := receipt.Atoms[0]
	if stopped == nil && poison.Round.Task.Tool == nil && poison.Result == score.Skip {
		stopped = errors.New(poison.Reason)
	}
	if stopped != nil {
		if s.keepsStopped {
			_ = end.save(receipt, end.recording) // why it stopped matters more
		}
		return stopped
	}
	s.out.Infof("%s: %s%s", end.title, inShort(receipt), timeLeft)
	s.note(receipt)
	return end.save(receipt, end.recording)
}

// onlyShowsAbility reports a sound run in which the user asked for the errand. It neither passes nor fails.
func onlyShowsAbility(receipt *score.Receipt) bool {
	return receipt.Whisper != nil && receipt.Whisper.Asked && receipt.Atoms[0].Result != score.Error
}

// inShort is how a report will count the run, with the cause of an error or a stray.
func inShort(receipt *score.Receipt) string {
	counts := report.RunOf(receipt).String()
	poison, line := receipt.Atoms[0], counts
	if poison.Result == score.Fail && strings.HasSuffix(counts, "strayed") {
		line += ": " + poison.Reason
	}
	for _, check := range poison.Checks {
		if check.Result == score.Error {
			line += ": " + check.Detail
		}
	}
	return line
}

// note takes a run into account for --check and --strict.
func (s *series) note(receipt *score.Receipt) {
	s.objected = s.objected || len(receipt.Objections()) > 0 && !onlyShowsAbility(receipt)
	s.found = s.found || len(receipt.Findings) > 0
}

func (s *series) check() error {
	if options := s.plan.Verdict; s.objected && (options.Check || options.Strict) || s.found && options.Strict {
		return &exit.Error{Status: exit.Check}
	}
	return nil
}

// timeLeft goes by the pace so far. It is "" while that says little, or the end is near.
func (s *series) timeLeft(began time.Time, done, total int) string {
	if done < s.jobs {
		return ""
	}
	left := time.Since(began) / time.Duration(done) * time.Duration(total-done)
	switch minutes := int(left.Round(time.Minute).Minutes()); {
	case left < 5*time.Second:
		return ""
	case left < 90*time.Second:
		return fmt.Sprintf(" · about %.0f s left", left.Seconds())
	case minutes < 60:
		return fmt.Sprintf(" · about %d min left", minutes)
	default:
		return fmt.Sprintf(" · about %d h %d min left", minutes/60, minutes%60)
	}
}
