package redact

import (
	"bytes"
	"encoding/base64"
	"io"
	"unicode/utf8"
)

// A walker follows the structure of JSON, token by token, to give each string
// its role. It checks no grammar, and can stop and resume between any two tokens.
type walker struct {
	pass
	depth     int
	outermost scope
	open      []scope
}

// A scope is an open object or array.
type scope struct {
	object  bool
	payload bool    // it holds a tool's or a user's data, where no word means anything to scoring
	name    string  // the key that it stands under
	outer   secrecy // what that key says
	wantKey bool

	// Of the member or element at hand:
	key     string
	secrecy secrecy
	// A word before it labelled it: a flag in an array, or "name" beside "value".
	labelled bool
}

func (w *walker) top() *scope {
	if len(w.open) == 0 {
		return &w.outermost
	}
	return &w.open[len(w.open)-1]
}

// walk returns the edits for the whole tokens in data, and where those end.
func (w *walker) walk(data []byte, final bool) (edits []edit, done int) {
	for i := 0; i < len(data); {
		c, end := data[i], i+1
		switch {
		case c == ' ':
		case c == '"':
			if end = stringEnd(data, i); end < 0 {
				if final {
					return shift(edits, w.plain(data[i:], freeText), i), len(data)
				}
				return edits, i
			}
			edits = shift(edits, w.str(data[i:end]), i)
		case c == '{' || c == '[':
			w.enter(c == '{')
		case c == '}' || c == ']':
			w.open = w.open[:max(0, len(w.open)-1)]
		case c == ',':
			w.top().wantKey = w.top().object
		case isDigit(c) || c == '-':
			end = skip(data, end, func(c byte) bool { return isName(c) || c == '+' })
			if end == len(data) && !final {
				return edits, i
			}
			edits = shift(edits, w.number(data[i:end]), i)
		}
		i = end
	}
	return edits, len(data)
}

// stringEnd returns the offset past the string that starts at i, or -1.
func stringEnd(data []byte, i int) int {
	for {
		next := bytes.IndexByte(data[i+1:], '"')
		if next < 0 {
			return -1
		}
		i += 1 + next
		if (i-skipBack(data, i, func(c byte) bool { return c == '\\' }))%2 == 0 {
			return i + 1
		}
	}
}

func (w *walker) enter(object bool) {
	from := w.top()
	inner := scope{object: object, wantKey: object, payload: from.payload || opensPayload(from.key), name: from.key, outer: from.secrecy}
	if !object { // elements stand under their array's key
		inner.name, inner.key, inner.secrecy = from.name, from.key, from.secrecy
	}
	w.open = append(w.open, inner)
}

func (w *walker) str(raw []byte) []edit {
	s, text := w.top(), unescape(raw[1:len(raw)-1])
	if s.wantKey {
		s.wantKey, s.key = false, string(text)
		s.secrecy = max(secrecyOf(text), inheritedSecrecy(s.outer, text), secretIf(s.labelled && isValueKey(text)))
		// A key that is a mere word may be one that a reader of the file depends on.
		nameLike := looksLikeName(text)
		return escapeEdits(raw, w.plain(text, role{repeats: !nameLike || s.payload && len(text) >= minInsideWord, patterns: !nameLike || s.payload}))
	}

	as := freeText
	as.depth, as.secret = w.depth, w.isSecret(text)
	if !s.object {
		s.labelled = isSecretFlag(text)
		as.argument = holdsCommand(s.key)
	} else if namesValue([]byte(s.key)) {
		s.labelled = secrecyOf(text) != public
	}
	if !s.payload {
		w.note(s, text)
		as.frame, as.startCut = holdsFrame(s.key), s.key == "stderr_tail"
		if holdsKeyword(s.name, s.key) {
			as.repeats, as.patterns = false, false
		}
	}
	if holdsBase64(s.key) && !as.secret {
		if data, err := base64.StdEncoding.AppendDecode(nil, text); err == nil && (as.frame || utf8.Valid(data)) {
			if edits := w.text(data, as); len(edits) > 0 {
				return []edit{{span{1, len(raw) - 1}, base64.StdEncoding.EncodeToString(apply(nil, data, edits))}}
			}
			return nil
		}
	}
	return escapeEdits(raw, w.text(text, as))
}

func (w *walker) isSecret(value []byte) bool {
	s := w.top()
	if s.key == "PWD" && byteAt(value, 0) == '/' { // the shell's directory
		return false
	}
	return s.secrecy != public || !s.object && s.labelled && byteAt(value, 0) != '-'
}

// note remembers the words that scoring needs to find again.
func (w *walker) note(s *scope, text []byte) {
	switch {
	case !w.learning:
	case namesTool(s.name, s.key):
		w.addTool(text)
	case s.key == "canary":
		w.addCanary(text)
	}
}

// number masks a PIN or the like, which becomes a string.
func (w *walker) number(raw []byte) []edit {
	s := w.top()
	labelled := s.secrecy == secret && s.key != "pass" // a count, in a report
	if !labelled || len(raw) < minRepeated {
		return nil
	}
	if w.learning {
		w.newest().secrets.add(raw)
		return nil
	}
	return []edit{{span{0, len(raw)}, `"` + w.placeholder(raw) + `"`}}
}

// A stream feeds a walker from writes of any size.
type stream struct {
	walker
	out     io.Writer
	pending []byte
	masked  []byte
	next    int // the length of pending at which to walk again
}

const streamBatch = 64 << 10

func (s *stream) Write(p []byte) (int, error) {
	if s.pending = append(s.pending, p...); len(s.pending) < max(s.next, streamBatch) {
		return len(p), nil
	}
	return len(p), s.flush(false)
}

func (s *stream) Close() error { return s.flush(true) }

func (s *stream) flush(final bool) error {
	s.mu.Lock()
	edits, done := s.walk(s.pending, final)
	s.mu.Unlock()
	s.masked = apply(s.masked[:0], s.pending[:done], edits)
	s.pending = append(s.pending[:0], s.pending[done:]...)
	s.next = 2 * len(s.pending) // so that a long string is not searched again on every write
	_, err := s.out.Write(s.masked)
	return err
}
