package replaying

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/replayed"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/proxy/session"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// A server may add tools just after it starts or answers, or take in its roots, and no message says that it is done.
const lateTools, lateListings = 500 * time.Millisecond, 4

// A run is one script being played on a fresh server.
type run struct {
	*check
	client  *seat.Client
	sent    []step
	missed  map[string]bool // the tools that were waited for in vain
	skipped string          // a tool whose call was left out, though it may have changed something
	roots   string          // the result that roots/list gets
	rooted  bool            // the server has had time to take that in
	opened  bool
}

// play records a script's calls through the proxy. stopped is why it ended early.
func (c *check) play(ctx context.Context, s *script, path string) (_ *run, stopped, err error) {
	header := c.Header
	header.ID, header.Settings.SeatAllow = recorder.NewID(), nil
	for _, step := range s.steps {
		if step.chosen && !step.read && !c.barred(step) {
			header.Settings.SeatAllow = append(header.Settings.SeatAllow, step.call.Name)
		}
	}
	header.Settings.SeatAllow = slices.Compact(slices.Sorted(slices.Values(header.Settings.SeatAllow)))

	fromClient, clientOut := io.Pipe()
	clientIn, toClient := io.Pipe()
	signals, relayed := make(chan os.Signal, 1), make(chan error, 1)
	go func() {
		_, err := session.Relay(ctx, struct {
			io.Reader
			io.Writer
		}{fromClient, toClient}, session.Options{Header: header, Record: path, Launcher: c.Launcher, MaxFrame: c.MaxFrame, Signals: signals})
		relayed <- errors.Join(err, fromClient.Close(), toClient.Close())
	}()
	r := &run{check: c, missed: map[string]bool{}, client: seat.NewClient(clientIn, clientOut, seat.Options{
		Framing: header.Target.Framing, Protocol: cmp.Or(c.Protocol, s.revision), Capabilities: string(s.capabilities),
		Timeout: time.Duration(float64(header.Target.TimeoutS) * float64(time.Second)), Version: header.Version,
	})}
	stopped = r.sendAll(ctx, s)
	r.client.Close()
	if stopped != nil {
		signals <- syscall.SIGTERM // nobody waits for what it still owes
	}
	return r, stopped, cmp.Or(<-relayed, context.Cause(ctx))
}

// sendAll stops at the first call that gets no answer, since the server's state is unknown from there on.
func (r *run) sendAll(ctx context.Context, s *script) error {
	if r.roots = s.steps[0].roots; r.roots != "" {
		r.client.GiveRoots([]byte(r.roots))
	}
	if err := r.client.Open(ctx); err != nil {
		return errors.New(strings.TrimSuffix(err.Error(), "; leave out --protocol to accept it"))
	}
	r.opened = true
	var stopped error
	if slices.ContainsFunc(s.steps, func(s step) bool { return !s.read }) { // or it may have no menu
		stopped = r.client.List(ctx)
	}
	why := fmt.Sprint("not sent, since the menu could not be had: ", stopped)
	for _, step := range s.steps {
		report := &r.result.Calls[step.report]
		switch {
		case step.chosen && stopped == nil:
			r.out.Step(step.report, len(r.result.Calls), "calling "+step.call.Name)
			stopped = r.giveRoots(ctx, step.roots)
			if stopped == nil {
				stopped = r.send(ctx, step, report)
			}
			if stopped != nil {
				report.Fate, report.Why = replayed.Unanswered, stopped.Error()
				why = "not sent, since the call at " + report.Where + " got no answer"
			}
		case step.chosen && (step.read || declaresReadOnly(step.tool) || r.permitted(step.call.Name)):
			report.Fate, report.Why = replayed.Unanswered, why
		case step.chosen:
			report.Why = notReadOnly
		}
		if report.Fate == replayed.Skipped && !step.read && !declaresReadOnly(step.tool) && !step.call.Failed() {
			r.skipped = cmp.Or(r.skipped, step.call.Name)
		}
	}
	return stopped
}

// giveRoots lets the server take in the roots that it had at a call.
func (r *run) giveRoots(ctx context.Context, roots string) error {
	if roots != r.roots {
		r.client.GiveRoots([]byte(roots))
	} else if r.rooted || roots == "" {
		return nil
	}
	r.roots, r.rooted = roots, true
	for root := range rawjson.Elements(rawjson.Get([]byte(roots), "roots")) {
		r.note("The server was given the recorded client's root " + rawjson.Text(root, "uri") + ".")
	}
	return r.client.Settle(ctx, lateTools)
}

// send holds a call to what the server declares now, whatever it declared when it was recorded.
func (r *run) send(ctx context.Context, s step, report *replayed.Call) error {
	if s.read {
		return r.call(ctx, s, report)
	}
	name, wasReadOnly := s.call.Name, declaresReadOnly(s.tool)
	expected := wasReadOnly || s.tool.Name != "" && (!s.late || r.permitted(name))
	tool, listed, err := r.find(ctx, name, expected)
	switch {
	case err != nil:
		return err
	case !listed && s.late && r.skipped != "":
		report.Why = "it came on the menu after a call to " + r.skipped + ", which was skipped"
	case r.permitted(name), declaresReadOnly(tool) && !r.barred(s):
		return r.call(ctx, s, report)
	case !wasReadOnly && (listed || !expected):
		report.Why = notReadOnly
	case listed:
		report.Fate, report.Why = replayed.Unanswered, "not sent, since it no longer declares readOnlyHint; if it is safe to call, name it with --seat-allow"
	default:
		report.Fate, report.Why = replayed.Unanswered, "not sent, since it is no longer on the menu"
	}
	return nil
}

func (r *run) call(ctx context.Context, s step, report *replayed.Call) error {
	request, err := r.log.Event(s.call.Request)
	if err != nil {
		return err
	}
	if s.read {
		err = r.client.Ask(ctx, s.call.Name, argumentsOf(request))
	} else {
		_, err = r.client.Call(ctx, s.call.Name, argumentsOf(request))
	}
	if err != nil {
		return err
	}
	// It fails until its answer has been compared.
	report.Fate, report.Why = replayed.Unanswered, "its answer is not in the new recording"
	s.after = r.skipped
	r.sent = append(r.sent, s)
	return nil
}

// find looks a tool up after any change that was announced. It waits, once, for one that is expected.
func (r *run) find(ctx context.Context, name string, expected bool) (tool mcp.Tool, listed bool, err error) {
	err = r.client.Settle(ctx, time.Millisecond)
	for listings := 0; err == nil; listings++ {
		tool, listed = mcp.FindTool(r.client.Menu(), name)
		if listed || !expected || r.missed[name] {
			break
		}
		r.missed[name] = listings == lateListings
		if err = r.client.Settle(ctx, min(lateTools, time.Duration(listings)*lateTools)); err == nil {
			err = r.client.List(ctx)
		}
	}
	return tool, listed, err
}
