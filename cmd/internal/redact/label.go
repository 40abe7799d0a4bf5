package redact

import (
	"bytes"
	"strings"
)

// This file reads backwards, from a sign or a value to the name that labels it.

// reach is how far back a label may stand, which keeps the work for each sign constant.
const reach = 120

// nameBefore finds the name that ends before end, through the quotes, brackets and emphasis around it.
func nameBefore(text []byte, end int) span {
	from := max(0, end-reach)
	near := text[from:end]
	last := skipBack(near, len(near), isBlank)
	if open := bytes.LastIndexByte(near[:last], '['); byteAt(near, last-1) == ']' && open > 0 && skip(near, open+1, isDigit) == last-1 {
		last = open // password[] or password[32]
	}
	last = skipBack(near, last, func(c byte) bool { return isQuote(c) || strings.IndexByte(`\*]}?!`, c) >= 0 })
	return span{from + skipBack(near, last, isName), from + last}
}

// wordBefore finds the name that only blanks part from start.
func wordBefore(text []byte, start int) span {
	from := max(0, start-reach)
	near := text[from:start]
	last := skipBack(near, len(near), isBlank)
	return span{from + skipBack(near, last, isName), from + last}
}

// labelSecrecy is secrecyOf for a name in text, where it may be the end of a phrase such as "API key".
func labelSecrecy(text []byte, label span) secrecy {
	name := label.in(text)
	if isOneOf(name, "token") && isOneOf(wordBefore(text, label.start).in(text), "unexpected", "next", "page") {
		return public
	}
	found := secrecyOf(name)
	if found == public && isOneOf(name, "key", "keys", "tokens", "string", "value", "hash", "header") {
		return secrecyOf(bytes.ToLower(text[wordBefore(text, label.start).start:label.end]))
	}
	return found
}

// labelAt finds the label of the sign that starts at sign. It is declared if a type or a remark stands between them.
func labelAt(text []byte, sign int) (label span, kind secrecy, declared bool) {
	label = nameBefore(text, sign)
	if kind = labelSecrecy(text, label); kind != public {
		return label, kind, false
	}
	if underSecretName(text, label) {
		return label, secret, false
	}
	from := max(0, sign-reach)
	line := text[from:sign]
	from += bytes.LastIndexByte(line, '\n') + 1
	line = bytes.TrimRight(text[from:sign], " \t*")
	end := -1
	switch {
	case byteAt(text, sign) != '=' && byteAt(line, len(line)-1) == ')': // API key (live):
		end = bytes.LastIndex(line, []byte(" ("))
	case byteAt(text, sign) == '=':
		end = typeStart(line)
	}
	if end < 0 {
		return label, public, false
	}
	label = nameBefore(text, from+end)
	return label, labelSecrecy(text, label), byteAt(text, sign) == '='
}

// typeStart returns where the type that ends a declaration starts, with its colon, or -1.
func typeStart(line []byte) int {
	if bytes.HasSuffix(line, []byte("; }")) { // Password { get; set; }
		return bytes.LastIndexByte(line, '{')
	}
	depth, words := 0, 0
	for i := len(line) - 1; i >= 0; i-- {
		switch c := line[i]; {
		case c == ']' || c == '>':
			depth++
		case c == '[' || c == '<':
			depth--
		case depth > 0:
		case c == ':' && byteAt(line, i-1) == ':':
			i--
		case c == ':' && words <= 1:
			return i
		case c == '|' || c == '\'': // a union, or a lifetime
			words--
		case isName(c) && !isName(byteAt(line, i+1)):
			words++
		case isBlank(c) && words == 1 && isTypeName(bytes.TrimLeft(line[i:], " \t[]*")) && isName(byteAt(line, i-1)):
			if as := wordBefore(line, i); string(as.in(line)) == "As" {
				return as.start
			} else if string(as.in(line)) != "static" {
				return i
			}
		case !isName(c) && strings.IndexByte(" \t&*?", c) < 0:
			return -1
		}
	}
	return -1
}

// labelBefore judges the name in text that ends like `"name": ` or `name = `.
func labelBefore(text []byte) secrecy {
	sign := skipBack(text, len(text), isSpace) - 1
	if c := byteAt(text, sign); c != ':' && c != '=' {
		return public
	}
	_, kind, _ := labelAt(text, signStart(text, sign))
	return kind
}

// signStart returns the start of the operator that the ':' or '=' at sign ends, as in := and ||=.
func signStart(text []byte, sign int) int {
	start := sign
	for text[sign] == '=' && sign-start < 2 && start > 0 && strings.IndexByte(":|?+", text[start-1]) >= 0 {
		start--
	}
	return start
}

// isLabelledNearby reports whether a secret's name leads up to the value at start, by whatever
// way: a call, a fallback, a comparison, a table's cell or a few words. It is for values that look like secrets.
func isLabelledNearby(text []byte, start int, quoted bool) bool {
	from := max(0, start-reach)
	text, at := text[from:start], start-from
	for range 5 {
		gapStart := skipBack(text, at, func(c byte) bool { return !isAlnum(c) && c != '_' })
		gap, word := text[gapStart:at], span{skipBack(text, gapStart, isName), gapStart}
		marks := string(bytes.Trim(gap, " \t\r\n\\\"'`*"))
		name, lead := word.in(text), byteAt(text, word.start-1)
		lines := bytes.Count(gap, []byte("\n"))
		switch {
		case len(name) == 0 || lines > 1 || lines == 1 && !strings.ContainsAny(marks, ":=(|?"):
			return false
		case strings.ContainsAny(marks, ";/#@$%.") || strings.HasPrefix(marks, ")") && !strings.ContainsAny(marks, "|?=:") && !hasPrefix(text[at:], "or "):
			return false
		case strings.Contains(marks, ","): // set("API_KEY", X)
			opens := skipBack(text, word.start, func(c byte) bool { return isQuote(c) || isSpace(c) || c == '\\' })
			isFirst := opens > 0 && strings.IndexByte("([", text[opens-1]) >= 0 && (isQuote(lead) || noLowerCase(name))
			return quoted && marks == "," && isFirst && secrecyOf(name) != public
		case labelSecrecy(text, word) != public:
			return !strings.HasPrefix(marks, "(") || quoted && !fetches(name)
		case strings.ContainsAny(marks, "=:") && marks != "::":
			sign := gapStart + bytes.IndexAny(gap, "=:")
			if _, kind, _ := labelAt(text, sign); kind != public {
				return true
			}
			// Password for admin: X
			if !isOneOf(wordBefore(text, word.start).in(text), "for") && !isLinkingWord(name) {
				return false
			}
		case quoted && (marks == "::" || strings.ContainsAny(marks, "({")): // String::from(X)
			if fetches(name) {
				return false
			}
		case !isLinkingWord(name) && !isOneOf(wordBefore(text, word.start).in(text), "for"):
			return false
		}
		at = word.start
	}
	return false
}

func isLinkingWord(word []byte) bool {
	return isOneOf(word, "is", "was", "to", "set", "now", "for", "or", "new", "changed", "reset", "be", "here", "default", "defaults")
}

// fetches knows the functions whose argument names a secret, and is none.
func fetches(name []byte) bool {
	var buf [2 * reach]byte
	words := appendWords(buf[:0], name[bytes.LastIndexByte(name, '.')+1:])
	for _, verb := range [...]string{" get", " read", " load", " fetch", " find", " lookup", " env", " require", " delete", " var"} {
		if hasPrefix(words, verb) {
			return true
		}
	}
	return false
}

// isOneOf ignores case.
func isOneOf(word []byte, choices ...string) bool {
	for _, choice := range choices {
		if len(word) == len(choice) && strings.EqualFold(string(word), choice) {
			return true
		}
	}
	return false
}
