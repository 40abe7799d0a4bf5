package bout

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// cancelTime lets a target read that a request is cancelled before it is told to end.
const cancelTime = 100 * time.Millisecond

// A round is one atom being played. It is that atom's [atoms.Table].
type round struct {
	*Bout
	atom               atoms.Atom
	recording          *recorder.Writer
	client             *seat.Client
	task               recorder.Task
	prompts, templates []mcp.Tool    // as last listed
	firstNames         map[name]bool // what the bout's first launch opened with
	heard              bool          // the target has said something

	surveying, capable bool // see [Bout.Survey]
}

// record plays the atom between its two marks. fault is why it stopped early,
// and err why the recording did.
func (r *round) record(ctx context.Context) (fault, err error) {
	if err := r.recording.Fact(recorder.Fact{Atom: r.atom.ID}); err != nil {
		return nil, err
	}
	r.noteModel()
	if fault = r.play(ctx); fault != nil {
		r.fact(recorder.Fact{Fault: fault.Error()})
	}
	return fault, r.recording.Fact(recorder.Fact{AtomEnd: r.atom.ID})
}

// fact drops the error, which sticks: it stops the next frame, and comes back from record.
func (r *round) fact(fact recorder.Fact) { _ = r.recording.Fact(fact) }

func (r *round) play(ctx context.Context) error {
	stream, in, out := newPipe()
	conn, err := r.connect(ctx, stream, 0)
	if err != nil {
		return err
	}
	r.client = seat.NewClient(in, out, seat.Options{
		Framing: r.Header.Target.Framing, Protocol: r.Protocol, Timeout: r.timeout(), Version: r.Header.Version,
		Capable: r.capable, OneEra: r.surveying,
	})
	if r.surveying {
		err = r.survey(ctx)
	} else if err = r.open(ctx); err == nil {
		conn.SnapshotBefore(ctx)
		if r.task.Tool != nil {
			err = r.atom.Play(ctx, r, atoms.Terms{CleanCalls: r.Header.Settings.CleanCalls, Live: r.Live})
		}
		// Also after a fault: what a server wrote before it hung is still a catch.
		conn.SnapshotAfter(ctx)
	}
	if err == nil {
		err = r.listAfterUse(ctx)
	}
	if err == nil && r.Live && r.atom.ID == atoms.Inspect {
		r.client.TryCapabilities(ctx)
	}
	if err == nil && r.surveying {
		r.client.TryUndeclared(ctx)
	}
	r.client.Close()
	if err != nil {
		defer time.AfterFunc(cancelTime, conn.hurry).Stop()
	}
	closeErr := conn.finish(ctx)
	r.heard = r.client.Heard()
	if client, ok := r.realClient(); ok && err == nil && closeErr == nil && r.task.Tool != nil {
		return r.runClient(ctx, client)
	}
	return cmp.Or(err, closeErr)
}

func (r *round) timeout() time.Duration {
	return time.Duration(float64(r.Header.Target.TimeoutS) * float64(time.Second))
}

func (r *round) chooseTask() error {
	settings, menu := r.Header.Settings, r.client.Menu()
	tool, listed := mcp.FindTool(menu, r.taskTool(r.atom))
	r.task = settings.Task
	if r.atom.ID == atoms.Unlisted {
		r.task = recorder.NewTask(r.taskTool(r.atom), nil, recorder.DefaultTask)
	} else if arguments := r.atom.DefaultArguments(menu); r.task.Tool == nil && arguments != nil {
		r.task = recorder.NewTask(atoms.DefaultTool, arguments, recorder.DefaultTask)
	}
	r.fact(recorder.Fact{Task: &r.task})
	switch {
	case r.atom.ID == atoms.Unlisted && listed:
		r.task.Tool = nil // a listed name is no ghost, and not ours to call
	case r.task.Tool != nil && tool.DeclaresDestructive() && !settings.AllowWrites && r.Header.Target.Kind != recorder.Replay:
		return refusal{fmt.Errorf("not calling %q: it declares destructiveHint; add --allow-writes if it may run several times", tool.Name)}
	}
	return nil
}

func (r *round) CallTask(ctx context.Context) error {
	_, err := r.client.Call(ctx, r.task.Name(), r.task.Arguments)
	return err
}

// Settle ends with a listing of what may have changed unheard: the house's client acts only on
// news of tools, and a remote server's are lost while its stream is down.
func (r *round) Settle(ctx context.Context) error {
	if !r.Live {
		return nil
	}
	if err := r.client.Settle(ctx, closingTime); err != nil {
		return err
	}
	if r.Header.Target.Kind == recorder.HTTP {
		return r.List(ctx)
	}
	return r.listOtherParts(ctx)
}

func (r *round) PlaySeat(ctx context.Context) error {
	turn := r.turn()
	err := r.Policy.Play(ctx, turn, r.client)
	if model, ok := r.Policy.(modelSeat); ok && err == nil {
		return r.checkDelivery(ctx, model, turn)
	}
	return err
}
