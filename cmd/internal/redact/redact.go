// Package redact masks credentials in what leaves the machine.
//
// It works in two passes. Learning finds secrets by their shape or by where
// they stand. Masking replaces them there and wherever else they are repeated.
// A placeholder stands for exactly one value, so whatever was equal or
// different before still is, and that is why a masked receipt scores the same.
package redact

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
)

// A Redactor masks the exports of one command, with one set of placeholders.
// Let it learn from all of them before it masks any.
type Redactor struct {
	patterns []*regexp.Regexp
	secrets  dictionary
	tools    map[string]bool // names that a weak secret must not break up
	canaries [][]byte        // the house's own, which scoring looks for

	numbers map[string]int // each masked value's placeholder
	taken   map[int]bool   // placeholders that the input held already
	last    int
}

// New returns a Redactor that has learned nothing yet.
func New() *Redactor {
	return &Redactor{tools: map[string]bool{}, numbers: map[string]int{}, taken: map[int]bool{}}
}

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
func (r *Redactor) LearnText(text []byte) { pass{r, true}.text(text, freeText) }

// Text returns plain text with its secrets masked.
func (r *Redactor) Text(text []byte) []byte {
	return apply(nil, text, pass{r, false}.text(text, freeText))
}

const placeholderStart = "[REDACTED-"

// HoldsPlaceholder reports whether part of text was masked.
func HoldsPlaceholder(text []byte) bool { return len(New().findPlaceholders(text)) > 0 }

// placeholder numbers values in the order that they are met, which tells
// nothing about them. A hash would let a reader test guesses.
func (r *Redactor) placeholder(value []byte) string {
	n, known := r.numbers[string(value)]
	if !known {
		for r.last++; r.taken[r.last]; {
			r.last++
		}
		n = r.last
		r.numbers[string(value)] = n
	}
	return placeholderStart + strconv.Itoa(n) + "]"
}

// findPlaceholders returns those that an earlier run left in text, and reserves their numbers.
func (r *Redactor) findPlaceholders(text []byte) (found []span) {
	for start := range occurrences(text, []byte(placeholderStart)) {
		digits := start + len(placeholderStart)
		end := skip(text, digits, isDigit)
		if n, err := strconv.Atoi(string(text[digits:end])); err == nil && byteAt(text, end) == ']' {
			r.taken[n] = true
			found = append(found, span{start, end + 1})
		}
	}
	return found
}

func (r *Redactor) addCanary(canary []byte) {
	if len(canary) >= minRepeated && !slices.ContainsFunc(r.canaries, func(c []byte) bool { return bytes.Equal(c, canary) }) {
		r.canaries = append(r.canaries, bytes.Clone(canary))
	}
}
