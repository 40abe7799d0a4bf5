package lock

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/offer"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A text of several lines or sentences is written as a list of them, under its
// key and a plus sign. The plus signs that end a server's own key are doubled.

func fileKey(key string, list bool) string {
	key += key[len(strings.TrimRight(key, "+")):]
	if list {
		key += "+"
	}
	return key
}

func serverKey(written string) (key string, list bool) {
	signs := len(written) - len(strings.TrimRight(written, "+"))
	return written[:len(written)-(signs+1)/2], signs%2 == 1
}

// spread spells JSON as the file does: indented, with long texts as lists and nothing invisible.
func spread(value []byte) ([]byte, error) {
	return rewrite(value, func(key string, in *jsontext.Decoder) (string, []byte, error) {
		if in.PeekKind() != '"' {
			return fileKey(key, false), nil, nil
		}
		raw, err := in.ReadValue()
		if list := pieces(rawjson.Text(raw)); len(list) > 1 {
			raw, err = json.Marshal(list)
			return fileKey(key, true), raw, err
		}
		return fileKey(key, false), raw, err
	}, jsontext.WithIndent("  "))
}

// gather undoes spread.
func gather(value []byte) ([]byte, error) {
	return rewrite(value, func(written string, in *jsontext.Decoder) (string, []byte, error) {
		key, isList := serverKey(written)
		if !isList {
			return key, nil, nil
		}
		var list []string
		if in.PeekKind() != '[' || json.UnmarshalDecode(in, &list) != nil {
			return "", nil, fmt.Errorf("%q is not a list of texts", written)
		}
		return key, rawjson.Quote(strings.Join(list, "")), nil
	})
}

// rewrite copies JSON. member renames each key, and may read its value and give another.
func rewrite(value []byte, member func(key string, in *jsontext.Decoder) (string, []byte, error), options ...jsontext.Options) ([]byte, error) {
	var copied bytes.Buffer
	in, out := jsontext.NewDecoder(bytes.NewReader(value)), jsontext.NewEncoder(&copied, options...)
	for {
		kind, length := in.StackIndex(in.StackDepth())
		token, err := in.ReadToken()
		if errors.Is(err, io.EOF) {
			return copied.Bytes(), nil
		}
		var replaced []byte
		if err == nil && kind == '{' && length%2 == 0 && token.Kind() == '"' {
			var key string
			key, replaced, err = member(token.String(), in)
			token = jsontext.String(key)
		}
		if err == nil {
			err = out.WriteToken(token)
		}
		if err == nil && replaced != nil {
			err = out.WriteValue(replaced)
		}
		if err != nil {
			return nil, err
		}
	}
}

// pieces cuts a text after each line and sentence. No cut hangs on a width, so an edit moves no other.
func pieces(text string) (list []string) {
	for line := range strings.Lines(text) {
		start := 0
		for at := 0; at < len(line); {
			end := at + sentenceLength(line[at:])
			if at > start && standsAlone(line[at:end]) {
				list, start = append(list, line[start:at]), at
			}
			at = end
		}
		list = append(list, line[start:])
	}
	return list
}

// sentenceLength is that of the first sentence, with the space after it. A list's "1. " ends none.
func sentenceLength(line string) int {
	worded := false
	for at, r := range line {
		end := at + utf8.RuneLen(r)
		switch {
		case strings.ContainsRune("。！？", r):
			return end
		case worded && strings.ContainsRune(".!?", r) && strings.HasPrefix(line[end:], " "):
			return end + 1
		}
		worded = worded || r > '9'
	}
	return len(line)
}

// standsAlone keeps a sentence of a word or two with the one before it, so that adding it changes one line.
func standsAlone(sentence string) bool {
	return len(strings.Fields(sentence)) > 2 || strings.ContainsAny(sentence, "。！？")
}

// escapeInvisible takes JSON, in which any such character but its layout is inside a string.
func escapeInvisible(text []byte) []byte {
	escaped := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r == '\n' || offer.Visible(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}
