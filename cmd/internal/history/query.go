package history

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
)

// A Query selects among the calls of the selected sessions. An empty field leaves nothing out.
type Query struct {
	Errors     bool     // those that failed, were withheld or had no reply
	Tools      []string // or prompts, or the URIs of resources
	SlowerThan time.Duration
	Grep       string
}

// A Call is a call with the session that it was made in.
type Call struct {
	*calls.Call
	In *Session
}

// Waiting reports a call that may still get its reply.
func (c Call) Waiting() bool { return c.Outcome == calls.NoReply && c.In.Running && !c.Session.Ended }

// Passes asks all but the search, which takes the call's frames.
func (h *History) Passes(q Query, c Call) bool {
	failed := c.Outcome != calls.OK && c.Outcome != calls.Cancelled && !c.Waiting()
	return h.Covers(c.Start) && (failed || !q.Errors) && (q.SlowerThan == 0 || c.Took > q.SlowerThan) &&
		(len(q.Tools) == 0 || slices.Contains(q.Tools, c.Name))
}

// Calls yields the calls that a query selects, in the order in which they were made.
// A call's content can be read until the next is yielded.
func (h *History) Calls(q Query) iter.Seq[Call] {
	return h.timeline(h.Selected, func(s *Session) ([]*calls.Call, error) { return h.find(q, s) })
}

func (h *History) find(q Query, s *Session) (found []*calls.Call, err error) {
	if q.Grep != "" {
		found, err = calls.Search(s.Path, q.Grep)
	} else if whole, openErr := calls.Open(s.Path); openErr == nil {
		found, err = slices.Clone(whole.Calls), whole.Damage()
	} else {
		err = openErr
	}
	return slices.DeleteFunc(found, func(c *calls.Call) bool { return !h.Passes(q, Call{c, s}) }), err
}

// timeline merges what find returns for each session.
func (h *History) timeline(sessions []*Session, find func(*Session) ([]*calls.Call, error)) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		byPath, wanted := map[string]*Session{}, map[*calls.Call]bool{}
		opened := func(yield func(*calls.Session) bool) {
			for s, found := range Each(sessions, find) {
				if found.Err != nil {
					h.Note(s, found.Err)
				}
				byPath[s.Path] = s
				for _, call := range found.Value {
					wanted[call] = true
				}
				if len(found.Value) > 0 && !yield(found.Value[0].Session) {
					return
				}
			}
		}
		for call := range calls.Timeline(opened) {
			if wanted[call] && !yield(Call{call, byPath[call.Session.Path]}) {
				return
			}
			delete(wanted, call)
		}
	}
}

// IsCallID reports whether a word has the shape of a call's id.
func IsCallID(word string) bool {
	letters, digits, _ := strings.Cut(word, ".")
	number, err := strconv.Atoi(digits)
	return err == nil && number > 0 && len(word) == len(calls.ID("", number)) && strings.Trim(letters, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// Find returns the call with that id, whatever the filter. Its session must be closed.
func (h *History) Find(id string) (Call, error) {
	return h.FindWith(id, func(s *Session) (*calls.Session, error) { return calls.Open(s.Path) })
}

// FindWith is [History.Find] for a caller that keeps sessions open.
func (h *History) FindWith(id string, open func(*Session) (*calls.Session, error)) (Call, error) {
	_, digits, _ := strings.Cut(id, ".")
	number, _ := strconv.Atoi(digits) // no call has the number 0
	for _, s := range slices.Backward(h.All) {
		if calls.ID(s.ID, number) != id {
			continue
		}
		whole, err := open(s)
		if err != nil {
			return Call{}, err
		}
		if number > 0 && number <= len(whole.Calls) {
			return Call{whole.Calls[number-1], s}, nil
		}
	}
	return Call{}, store.NameError(fmt.Sprintf("there is no call %s; give an id from `mcp-arcade log`, and after it the files that you gave there", id))
}
