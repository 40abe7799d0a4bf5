package calls

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Search returns the calls in a file whose decoded arguments, result or stderr hold text.
// It parses a file only as far as its bytes could spell the text, and decodes only the calls in which they could. With [ErrTorn], it still returns them.
func Search(path, text string) ([]*Call, error) {
	lines, err := suspectLines(path, plainPart(text), false)
	if err != nil || len(lines) == 0 {
		return nil, err
	}
	s, err := openPast(path, lines[len(lines)-1])
	if err != nil {
		return nil, err
	}
	defer s.Close()
	suspect := func(p place) bool {
		i, _ := slices.BinarySearch(lines, p.span.Offset)
		return i < len(lines) && lines[i] < p.span.Offset+p.span.Size
	}
	var found []*Call
	for _, call := range s.Calls {
		if !s.Receipt && !slices.ContainsFunc(call.messages, suspect) && !slices.ContainsFunc(call.stderr(), suspect) {
			continue
		}
		content, err := call.Content()
		if err != nil {
			return nil, err
		}
		if content.Holds(text) {
			found = append(found, call)
		}
	}
	return found, s.Damage()
}

// MayHold is false only if no call in a file holds text, in any case. It decodes nothing.
func MayHold(path, text string) bool {
	// Only ASCII is folded in the file, so any other character parts the text.
	ascii := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return ' '
		}
		return unicode.ToLower(r)
	}, text)
	lines, err := suspectLines(path, plainPart(ascii), true)
	return err != nil || len(lines) > 0
}

// Holds reports whether the decoded arguments, result or stderr hold text.
func (c Content) Holds(text string) bool {
	for _, value := range [][]byte{c.Arguments, c.Result} {
		for decoded := range rawjson.Strings(value) {
			if bytes.Contains(decoded, []byte(text)) {
				return true
			}
		}
	}
	return strings.Contains(c.Stderr, text) || strings.Contains(c.Text, text) || bytes.Contains(c.Arguments, []byte(text))
}

// plainPart is the longest part of text that JSON can only write as it is, or with \u.
func plainPart(text string) (longest string) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || r == utf8.RuneError || strings.ContainsRune(`"\/:,{}[]`, r) }) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

var searchBuffers sync.Pool

// suspectLines returns where the lines start that may hold part, once they are decoded. With anyCase, part is in lower case.
func suspectLines(path, part string, anyCase bool) (starts []int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines, _ := searchBuffers.Get().(*bufio.Reader)
	if lines == nil {
		lines = bufio.NewReaderSize(nil, 256<<10)
	}
	defer searchBuffers.Put(lines)
	lines.Reset(file)
	var long []byte
	for offset := int64(0); ; {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			long = append(long, line...)
			continue
		} else if len(long) > 0 {
			line, long = append(long, line...), nil
		}
		isHeader := offset == 0 && bytes.Contains(line, []byte(recorder.SchemaID))
		if anyCase {
			lowerASCII(line)
		}
		if len(line) > 0 && !isHeader && (!isPlain(line) || mayHold(line, part)) {
			starts = append(starts, offset)
		}
		offset += int64(len(line))
		if errors.Is(err, io.EOF) {
			return starts, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// lowerASCII works in place, eight bytes at a time.
func lowerASCII(text []byte) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		fromA, pastZ := word&^tops+(0x80-'A')*ones, word&^tops+(0x7f-'Z')*ones
		binary.LittleEndian.PutUint64(text, word|(fromA&^pastZ&^word&tops)>>2)
	}
	for i, c := range text {
		if 'A' <= c && c <= 'Z' {
			text[i] = c + 'a' - 'A'
		}
	}
}

// isPlain reports a whole record that hides no text: neither in base64, nor by ending in the middle of a line of stderr.
func isPlain(line []byte) bool {
	start := line[:min(len(line), 160)]
	switch {
	case !bytes.HasPrefix(line, []byte(`{"seq":`)) || !bytes.HasSuffix(line, []byte("}\n")):
		return false
	case bytes.Contains(start, []byte(`"msg":`)):
		return true
	case bytes.Contains(start, []byte(`"stderr":`)):
		return bytes.HasSuffix(line, []byte(`\n"}`+"\n"))
	}
	return !bytes.Contains(line, []byte(`_base64":`))
}

// contains is [bytes.Contains], but skips ahead by the byte of part that is likely the rarest, and not by its first.
func contains(line []byte, part string) bool {
	const common = `\etnraoislcdupmfhg.b` // in JSON with prose or code, the commonest first
	lead, rarest := 0, -1
	for i := range len(part) {
		rank := strings.IndexByte(common, part[i])
		if rank < 0 {
			rank = len(common)
		}
		if rank > rarest {
			lead, rarest = i, rank
		}
	}
	for rest := []byte(part[lead:]); len(line) >= len(part); {
		at := bytes.Index(line[lead:], rest)
		if at < 0 || string(line[at:at+lead]) == part[:lead] {
			return at >= 0
		}
		line = line[at+1:]
	}
	return false
}

func mayHold(line []byte, part string) bool {
	if contains(line, part) {
		return true
	}
	isASCII := utf8.RuneCountInString(part) == len(part)
	if isASCII && !contains(line, `\u00`) {
		return false
	}
	for {
		_, rest, found := bytes.Cut(line, []byte(`\u`))
		if !found || len(rest) < 4 {
			return false
		}
		code, _ := strconv.ParseUint(string(rest[:4]), 16, 16) // what is no escape spells nothing
		if r := rune(code); strings.ContainsRune(part, r) || strings.ContainsRune(part, unicode.ToLower(r)) || utf16.IsSurrogate(r) && !isASCII {
			return true
		}
		line = rest
	}
}
