package sse

import (
	"strconv"
	"strings"
)

// Append adds the event to dst. Each line break in its data starts a new data line,
// and reads back as a line feed. The zero event is a comment, which keeps a stream alive.
func Append(dst []byte, e Event) []byte {
	start := len(dst)
	if e.Type != "" {
		dst = appendField(dst, "event: ", e.Type)
	}
	if e.HasID {
		dst = appendField(dst, "id: ", e.ID)
	}
	if e.Retry > 0 {
		dst = appendField(dst, "retry: ", strconv.FormatInt(e.Retry.Milliseconds(), 10))
	}
	for rest := e.Data; rest != nil; {
		line := rest
		end := lineEnd(rest, 0)
		switch {
		case end < 0:
			rest = nil
		case rest[end] == '\r' && end+1 < len(rest) && rest[end+1] == '\n':
			line, rest = rest[:end], rest[end+2:]
		default:
			line, rest = rest[:end], rest[end+1:]
		}
		dst = append(append(append(dst, "data: "...), line...), '\n')
	}
	if len(dst) == start {
		dst = append(dst, ":\n"...)
	}
	return append(dst, '\n')
}

// appendField keeps a value on its line.
func appendField(dst []byte, prefix, value string) []byte {
	if end := strings.IndexAny(value, "\r\n"); end >= 0 {
		value = value[:end]
	}
	return append(append(append(dst, prefix...), value...), '\n')
}
