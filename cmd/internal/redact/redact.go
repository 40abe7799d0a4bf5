// Package redact masks credentials in what leaves the machine.
//
// It works in two passes. Learning finds secrets by their shape or by where
// they stand. Masking replaces them there and wherever else they are repeated.
// A placeholder stands for exactly one value, so whatever was equal or
// different before still is, and that is why a masked receipt scores the same.
package redact

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// A Redactor masks the exports of one command, with one set of placeholders.
// Let it learn from all of them before it masks any. Once it has its patterns,
// it is safe for concurrent use: a launcher may warn while a receipt is written.
type Redactor struct {
	mu          sync.Mutex
	patterns    []*regexp.Regexp
	generations []*generation // only one, unless it is trimmed
	canaries    dictionary    // the house's own, which scoring looks for
	last        int           // the last placeholder's number
}

// New returns a Redactor that has learned nothing yet.
func New() *Redactor { return &Redactor{generations: []*generation{newGeneration()}} }

// AddPattern makes every match of a regular expression a secret.
func (r *Redactor) AddPattern(pattern string) error {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	if re.MatchString("") {
		return errors.New("it matches the empty string")
	}
	r.patterns = append(r.patterns, re)
	return nil
}

// LearnJSON returns a writer that takes note of the secrets in a stream of JSON values.
func (r *Redactor) LearnJSON() io.WriteCloser {
	return &stream{walker: walker{pass: pass{r, true}}, out: io.Discard}
}

// JSON returns a writer that copies a stream of JSON values to out, changing
// nothing but their secrets. It holds little more than the longest string in
// memory. Close writes the rest, and leaves out open.
func (r *Redactor) JSON(out io.Writer) io.WriteCloser {
	return &stream{walker: walker{pass: pass{r, false}}, out: out}
}

// LearnText takes note of the secrets in plain text.
func (r *Redactor) LearnText(text []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	pass{r, true}.text(text, freeText)
}

// Text returns plain text with its secrets masked.
func (r *Redactor) Text(text []byte) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return apply(nil, text, pass{r, false}.text(text, freeText))
}

// Excerpt is [Redactor.Text] for the end of some output, whose start and whose lines may have been cut anywhere.
func (r *Redactor) Excerpt(text []byte) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	as := freeText
	as.startCut, as.linesCut = true, true
	return apply(nil, text, pass{r, false}.text(text, as))
}

const placeholderStart = "[REDACTED-"

// HoldsPlaceholder reports whether part of text was masked.
func HoldsPlaceholder(text []byte) bool { return len(New().findPlaceholders(text)) > 0 }

// Unnumbered drops the numbers of the placeholders in text, which differ from one command to the next.
func Unnumbered(text string) string {
	found := New().findPlaceholders([]byte(text))
	for _, at := range slices.Backward(found) {
		text = text[:at.start] + "[REDACTED]" + text[at.end:]
	}
	return text
}

// Secret returns the placeholder of a value that the caller takes for a secret.
func (r *Redactor) Secret(value []byte) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.placeholder(value)
}

// placeholder numbers values in the order that they are met, which tells
// nothing about them. A hash would let a reader test guesses.
func (r *Redactor) placeholder(value []byte) string {
	return placeholderStart + strconv.Itoa(r.number(value)) + "]"
}

// findPlaceholders returns those that an earlier run left in text, and reserves their numbers.
func (r *Redactor) findPlaceholders(text []byte) (found []span) {
	for start := range occurrences(text, []byte(placeholderStart)) {
		digits := start + len(placeholderStart)
		end := skip(text, digits, isDigit)
		if n, err := strconv.Atoi(string(text[digits:end])); err == nil && byteAt(text, end) == ']' {
			r.reserve(n)
			found = append(found, span{start, end + 1})
		}
	}
	return found
}

func (r *Redactor) addCanary(canary []byte) {
	const room = 16 << 20 // far more than the house's own take
	if len(canary) >= minRepeated && len(canary) < longStart && r.canaries.size < room {
		r.canaries.addExactly(canary)
	}
}

// appendCanaries finds each whole canary in text.
func (r *Redactor) appendCanaries(found []span, text []byte) []span {
	for i := 0; r.canaries.filter != nil && i < len(text); i++ {
		if _, n := r.canaries.starts.match(text[i:], anyLength); n > 0 {
			found = append(found, span{i, i + n})
			i += n - 1
		}
	}
	return found
}
