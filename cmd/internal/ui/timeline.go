package ui

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/cmdline"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/history"
	"github.com/mcp-arcade/mcp-arcade/recorder/calls"
)

const (
	pageRows = 60
	// slice is about the longest that one request walks the store. The page asks on from where it stopped.
	slice = 200 * time.Millisecond
)

// A key is a call's place in the timeline. Keys sort as text, by time and then by session and number.
type key string

func keyAt(moment time.Time) key { return key(fmt.Sprintf("%019d", max(0, moment.UnixMicro()))) }

func keyOf(c *calls.Call) key {
	session, _, _ := strings.Cut(c.ID(), ".")
	return keyAt(c.Start) + key(fmt.Sprintf("-%s-%09d", session, c.Number))
}

// endOf is past the key of each of a session's calls.
func endOf(s *history.Session) key {
	switch {
	case s.Running:
		return afterAll
	case s.Receipt: // its end is known only to the second
		return keyAt(s.Last.Add(time.Second))
	}
	return keyAt(s.Last.Add(time.Microsecond))
}

const afterAll key = "~"

func (k key) time() time.Time {
	digits, _, _ := strings.Cut(string(k), "-")
	micros, _ := strconv.ParseInt(digits, 10, 64) // it is one of our own
	return time.UnixMicro(micros).UTC()
}

// A question is what the address of the Calls screen holds.
type question struct {
	history.Filter // the period and the run
	history.Query  // errors and slowness
	// These are compared with masked text. Text is in lower case.
	server, client, tool, text string
}

func readQuestion(values url.Values) (q question, err error) {
	filters := []string{"q", "server", "client", "tool", "errors", "slower", "since", "until", "run"}
	for name := range values {
		if !slices.Contains(filters, name) && name != "from" && name != "before" {
			return q, refusal{http.StatusBadRequest, "The address names a filter that does not exist. There are " + strings.Join(filters, ", ") + "."}
		}
	}
	q = question{server: values.Get("server"), client: values.Get("client"), tool: values.Get("tool"), text: strings.ToLower(values.Get("q"))}
	q.Run, q.Errors = values.Get("run"), values.Get("errors") == "1"
	if !q.Errors && values.Get("errors") != "" {
		return q, refusal{http.StatusBadRequest, "In the address, give errors=1, or leave it out."}
	}
	if q.Since, err = readMoment(values.Get("since")); err != nil {
		return q, err
	}
	if q.Until, err = readMoment(values.Get("until")); err != nil {
		return q, err
	}
	if q.SlowerThan, err = time.ParseDuration(cmp.Or(values.Get("slower"), "0")); err != nil || q.SlowerThan < 0 {
		return q, refusal{http.StatusBadRequest, "In the address, give slower a time with its unit, such as 500ms or 2s."}
	}
	return q, nil
}

func readMoment(text string) (time.Time, error) {
	if text == "all" {
		return time.Time{}, nil
	}
	moment, err := cmdline.ParseMoment("", text)
	if err != nil {
		return moment, refusal{http.StatusBadRequest, "In the address, give since and until an age, such as 12h or 30d, or a date, such as 2026-01-31."}
	}
	return moment, nil
}

// selection returns the sessions that a question is about.
func (now snapshot) selection(q question) (*history.History, error) {
	h, err := now.Select(q.Filter)
	if err != nil {
		return nil, notStored("That client run")
	}
	h.Selected = slices.DeleteFunc(h.Selected, func(s *history.Session) bool {
		return q.server != "" && now.shown[s.Server] != q.server || q.client != "" && now.shown[s.Client] != q.client
	})
	return h, nil
}

// A stretch is the calls between two keys, the newest first.
type stretch struct {
	Rows []row `json:"rows"`
	// Next is where to go on, or "" if the rows reach the lower key. Reached is its time.
	Next    key       `json:"next"`
	Reached time.Time `json:"reached,omitzero"`
	Damaged []damage  `json:"damaged"`
}

// calls answers with those from the key "from" up to, and without, the key "before".
func (s *Server) calls(r *http.Request) (stretch, error) {
	values := r.URL.Query()
	q, err := readQuestion(values)
	if err != nil {
		return stretch{}, err
	}
	return locked(s, func() (stretch, error) {
		h, err := s.now.selection(q)
		if err != nil {
			return stretch{}, err
		}
		s.misses.ask(q)
		w := &walk{server: s, h: h, question: q, from: key(values.Get("from")), before: cmp.Or(key(values.Get("before")), afterAll)}
		// A stretch that the page already has may grow a little before it is cut, or each new call would make one.
		most := pageRows
		if w.from != "" {
			most *= 2
		}
		found := w.take(most, time.Now().Add(slice))
		if len(found.Rows) == most {
			found.Rows, found.Next = found.Rows[:pageRows], found.Rows[pageRows-1].Key
		}
		if found.Next != "" {
			found.Reached = found.Next.time()
		}
		found.Damaged = s.damages(h.Unreadable)
		return found, nil
	})
}
