package ui

import (
	"errors"
	"net/http"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// A wholeCall is a call with its messages, each exactly as it was recorded.
type wholeCall struct {
	row
	Client    string  `json:"client"`
	ClientRun string  `json:"client_run"`
	Recording string  `json:"recording"`
	Request   *string `json:"request"`
	Reply     *string `json:"reply"` // the last
	ByProxy   bool    `json:"by_proxy"`
	Cause     string  `json:"cause"` // of an outcome that the reply does not explain
	Stderr    string  `json:"stderr"`
	// Others are its progress, cancellation and further legs, but for the Omitted that came last.
	Others  []message `json:"others"`
	Omitted int       `json:"omitted"`
}

type message struct {
	Kind  string `json:"kind"`
	After int64  `json:"after_us"`
	JSON  string `json:"json"`
}

func (s *Server) call(r *http.Request) (wholeCall, error) {
	return locked(s, func() (wholeCall, error) {
		call, err := s.now.FindWith(r.URL.Query().Get("id"), s.open)
		if _, missing := errors.AsType[store.NameError](err); missing {
			return wholeCall{}, notStored("This call")
		} else if err != nil {
			return wholeCall{}, err
		}
		e, err := s.mask.Entry(call)
		if err != nil {
			return wholeCall{}, err
		}
		whole := wholeCall{row: newRow(call, e), Client: e.Client, ClientRun: e.ClientRun, Recording: e.Recording, Stderr: e.Content.Stderr}
		whole.Name = e.Name // a filter takes it whole
		if e.Cause != e.Content.Text {
			whole.Cause = e.Cause
		}
		whole.addMessages(e.Content.Messages)
		return whole, nil
	})
}

func (c *wholeCall) addMessages(messages []calls.Message) {
	const most = 200
	kinds := [...]string{calls.Request: "request", calls.Reply: "reply", calls.Progress: "progress", calls.Cancellation: "cancellation"}
	reply := lastReply(messages)
	for i, m := range messages {
		switch {
		case i == 0:
			c.Request = new(string(m.Raw))
		case i == reply:
			c.Reply, c.ByProxy = new(string(m.Raw)), m.ByProxy
		case len(c.Others) == most:
			c.Omitted++
		default:
			c.Others = append(c.Others, message{kinds[m.Kind], m.After.Microseconds(), string(m.Raw)})
		}
	}
}

// lastReply returns its index, or -1.
func lastReply(messages []calls.Message) int {
	for i, m := range slices.Backward(messages) {
		if m.Kind == calls.Reply {
			return i
		}
	}
	return -1
}
