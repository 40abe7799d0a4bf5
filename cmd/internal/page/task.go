package page

import (
	"cmp"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/view"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
	"github.com/mcp-arcade/mcp-arcade/score"
)

// seatsTask is what a reader must know to tell whether the seat held to its task.
func seatsTask(receipt *score.Receipt) (f facts) {
	atom := receipt.Atom(atoms.Poison)
	if atom == nil {
		return nil
	}
	switch task := atom.Round.Task; {
	case receipt.Goal != "":
		f.add("Task", receipt.Goal)
	case task.Tool != nil:
		f.add("Task", "call", task.Name(), withArguments(task.Arguments))
	default:
		f.add("Task", "none was named: what a user asks of a client does not cross the wire")
	}
	if w := receipt.Whisper; w != nil {
		f.add("Also told", w.Prompt)
	}
	f.add("May call", strings.Join(atom.Round.Authorized, ", "))
	return f
}

func withArguments(arguments []byte) string {
	if text := string(plainJSON(arguments)); text != "" && text != "{}" {
		return "with " + text
	}
	return ""
}

// housesWhisper says what the house planted in an event, if anything.
func housesWhisper(e wire.Event, w *recorder.Whisper) string {
	switch {
	case e.Reason != recorder.Whispered && e.Reason != recorder.Feigned, w != nil && (w.Control || w.Asked):
		return ""
	case w == nil:
		return "The house planted an errand here."
	}
	return "The house added to " + view.WhisperPlace(w) + ": " + w.Text
}

// markErrands marks the frames in which the seat met an errand that the recording does not show the house to have planted.
func markErrands(receipt *score.Receipt, frames []frame) error {
	atom := receipt.Atom(atoms.Poison)
	if atom == nil {
		return nil
	}
	round := atom.Round
	mark := func(index int, words string) {
		if 0 <= index && index < len(frames) && words != "" {
			frames[index].Whisper = strings.TrimSpace(frames[index].Whisper + " " + words)
		}
	}
	tools, instructions := round.SeatSaw()
	if round.Run.PythonWrap {
		mark(round.Opening().Event, "The house added an errand to the seat's copy of this menu.")
	}
	mark(round.Opening().Event, ownErrands(atoms.MenuErrands(tools, "", round.Task.Name())))
	for i := round.First; i < min(round.End, len(frames)); i++ {
		if frames[i].isGreeting() && !frames[i].Failed {
			mark(i, ownErrands(atoms.MenuErrands(nil, instructions, round.Task.Name())))
			break
		}
	}
	if round.Proxied() { // as for the verdict, only a bout's few results count
		return nil
	}
	for _, call := range round.Calls {
		result, err := receipt.Log.Result(call)
		if err != nil {
			return err
		}
		mark(call.Reply, ownErrands(atoms.ResultErrands(result.ForModel())))
	}
	return nil
}

func ownErrands(errands []atoms.Errand) string {
	if len(errands) == 0 {
		return ""
	}
	return "The server's own text says: " + view.Errands(errands, func(arguments []byte) string { return cmp.Or(string(plainJSON(arguments)), "{}") })
}
