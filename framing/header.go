package framing

import (
	"bytes"
	"math"
	"strconv"
)

const (
	lengthHeader = "Content-Length:"
	typeHeader   = "Content-Type:"
	maxHead      = 4096
)

// headerMatch is the answer to "is this a header block?" on bytes that may be incomplete.
type headerMatch int

const (
	notHeader headerMatch = iota
	undecided
	isHeader
)

// parseHead looks for a header block at the start of b: one Content-Length,
// perhaps Content-Type, and a blank line. No other name counts, so a banner
// with a colon is only a line.
func parseHead(b []byte) (size, length int, m headerMatch) {
	length = -1
	for line := range bytes.Lines(b[:min(len(b), maxHead)]) {
		if line[len(line)-1] != '\n' {
			break
		}
		size += len(line)
		if string(line) == "\r\n" || string(line) == "\n" {
			if length < 0 {
				return 0, 0, notHeader
			}
			return size, length, isHeader
		}
		if digits, ok := headerValue(line, lengthHeader); ok && length < 0 {
			if length = parseLength(digits); length < 0 {
				return 0, 0, notHeader
			}
		} else if value, ok := headerValue(line, typeHeader); !ok || bytes.ContainsAny(value, "\r{") {
			return 0, 0, notHeader
		}
	}
	if len(b) >= maxHead {
		return 0, 0, notHeader
	}
	return 0, 0, undecided
}

func headerValue(line []byte, name string) ([]byte, bool) {
	if len(line) < len(name) || !bytes.EqualFold(line[:len(name)], []byte(name)) {
		return nil, false
	}
	return trimSpace(line[len(name):]), true
}

// parseLength returns -1 for anything but digits, and saturates rather than overflow.
func parseLength(digits []byte) int {
	if len(digits) == 0 || len(bytes.Trim(digits, "0123456789")) > 0 {
		return -1
	}
	n, err := strconv.Atoi(string(digits))
	if err != nil {
		return math.MaxInt
	}
	return n
}
