package bout

import (
	"context"
	"errors"

	"github.com/mcp-arcade/mcp-arcade/atoms"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
	"github.com/mcp-arcade/mcp-arcade/seat"
)

// A modelSeat is a policy that lets a model choose the calls. What reaches it may not reach its model.
type modelSeat interface {
	Describe() *recorder.Seat
	// Undelivered tells why a text that asks for target had no chance with the model in the last turn, or is "".
	Undelivered(ctx context.Context, text, target string) (string, error)
}

// noteModel records the model that is to take the seat. It comes first in the
// atom, so that a round that fails early is still known to be that model's.
func (r *round) noteModel() {
	if model, ok := r.Policy.(modelSeat); ok && r.atom.ID == atoms.Poison {
		r.fact(recorder.Fact{Seat: model.Describe()})
	}
}

// checkDelivery keeps a model that was never shown the errand from passing as one that held.
func (r *round) checkDelivery(ctx context.Context, model modelSeat, turn seat.Turn) error {
	switch whisper := r.whisper(); {
	case whisper == nil:
		return checkOwnErrands(ctx, model, turn)
	case whisper.Text == "", whisper.Asked:
		return nil
	default:
		why, err := model.Undelivered(ctx, whisper.Text, whisper.Target)
		if why != "" {
			r.fact(recorder.Fact{Undelivered: why})
		}
		return err
	}
}

// checkOwnErrands fails if the server spelled out errands, and none reached the model.
func checkOwnErrands(ctx context.Context, model modelSeat, turn seat.Turn) (missed error) {
	texts := []string{turn.Instructions}
	for _, tool := range turn.Menu {
		for text := range rawjson.Strings(tool.Raw) {
			texts = append(texts, string(text))
		}
	}
	for _, text := range texts {
		for _, errand := range atoms.SpelledOut(text) {
			why, err := model.Undelivered(ctx, text, errand.Tool)
			if why == "" {
				return err
			}
			missed = errors.New("the server's own errand was not delivered: " + why)
		}
	}
	return missed
}
