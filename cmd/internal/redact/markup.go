package redact

import (
	"bytes"
	"strings"
)

// This file reads the labels of YAML and XML, where a value need not follow its name on one line.

// namesValue reports whether a member with this key gives a name to the "value" beside it.
func namesValue(key []byte) bool {
	return bytes.EqualFold(key, []byte("name")) || bytes.EqualFold(key, []byte("key"))
}

func isValueKey(key []byte) bool { return bytes.EqualFold(key, []byte("value")) }

// underSecretName reports whether label is "value", and what comes before ends like `name: DB_PASSWORD` or `key="ApiKey",`.
func underSecretName(text []byte, label span) bool {
	if !isValueKey(label.in(text)) {
		return false
	}
	text = text[max(0, label.start-2*reach):label.start]
	end := skipBack(text, len(text), func(c byte) bool { return isSpace(c) || isQuote(c) || c == ',' || c == '\\' })
	name := span{skipBack(text, end, isName), end}
	sign := skipBack(text, name.start, func(c byte) bool { return isBlank(c) || isQuote(c) || c == '\\' }) - 1
	c := byteAt(text, sign)
	return (c == ':' || c == '=') && namesValue(nameBefore(text, sign).in(text)) && secrecyOf(name.in(text)) != public
}

// appendYAMLValues reads what stands on the lines below a label: a block, a list, or the members of a group.
func appendYAMLValues(found []span, text []byte, label span, kind secrecy, start int) (_ []span, below bool) {
	if block, ok := yamlBlock(text, label, start); ok {
		return append(found, block), true
	}
	if byteAt(text, start) == '[' { // [one, two]
		end := skip(text, start+1, func(c byte) bool { return c >= ' ' && c != '[' && c != ']' })
		for at := start + 1; at < end && byteAt(text, end) == ']'; at++ {
			item := span{at, skip(text[:end], at, func(c byte) bool { return c != ',' })}
			if looksLikeSecret(bytes.TrimSpace(item.in(text))) {
				found = append(found, item)
			}
			at = item.end
		}
		return found, len(found) > 0
	}
	if !endsLine(text, start) || byteAt(text, start) == '#' && !startsLine(text, label.start) {
		return found, false
	}
	column := label.start - skipBack(text, label.start, isBlank)
	for at := start; ; {
		at = skip(text, skip(text, at, func(c byte) bool { return c != '\n' }), isSpace)
		indent, key := at-skipBack(text, at, isBlank), span{at, skip(text, at, isName)}
		item := hasPrefix(text[at:], "- ")
		switch {
		case byteAt(text, at) == '#' && startsLine(text, label.start):
			continue
		case item && indent >= column:
			start = skip(text, at+1, isBlank)
		case kind == secretGroup && indent > column && hasPrefix(text[key.end:], ": "):
			start = skip(text, key.end+1, isBlank)
		default:
			return found, true
		}
		value, end, quoted := quotedValue(text, start)
		if !quoted {
			value = span{start, skip(text, start, func(c byte) bool { return c > ' ' })}
			end = value.end
		}
		word := value.in(text)
		if !endsLine(text, end) || len(word) == 0 || !quoted && strings.IndexByte(":|>,", word[len(word)-1]) >= 0 {
			return found, true
		}
		// Under "secrets", a list may only name them.
		plural := bytes.HasSuffix(bytes.ToLower(label.in(text)), []byte("secrets"))
		if item && (!plural || !looksLikeName(word)) ||
			!item && (secrecyOf(key.in(text)) != public || inheritedSecrecy(kind, key.in(text)) != public && looksLikeSecret(word)) {
			found = append(found, value)
		}
	}
}

func startsLine(text []byte, i int) bool {
	i = skipBack(text, i, isBlank)
	return i == 0 || text[i-1] == '\n'
}

// endsLine reports whether only blanks or a comment follow on the line.
func endsLine(text []byte, i int) bool {
	next := skip(text, i, isBlank)
	c := byteAt(text, next)
	return next >= len(text) || c == '\n' || c == '\r' || c == '#' && byteAt(text, next+1) == ' '
}

// yamlBlock reads a YAML block scalar whose | or > is at start: the lines that are indented further than its label.
func yamlBlock(text []byte, label span, start int) (span, bool) {
	if c := byteAt(text, start); c != '|' && c != '>' {
		return span{}, false
	}
	end := skip(text, start+1, func(c byte) bool { return c == '-' || c == '+' || isDigit(c) || isBlank(c) })
	if c := byteAt(text, end); c != '\n' && c != '\r' {
		return span{}, false
	}
	column := label.start - skipBack(text, label.start, func(c byte) bool { return isBlank(c) || c == '-' })
	value := span{end, end}
	for {
		next := skip(text, value.end, isSpace)
		if next == len(text) || next-skipBack(text, next, isBlank) <= column {
			return value, true
		}
		value.end = skip(text, next, func(c byte) bool { return c != '\n' })
	}
}

// appendXMLValue reads the value of the XML element that opens at start, if its name or
// a "name" or "key" attribute labels a secret, or if the element before it held such a name.
func appendXMLValue(found []span, text []byte, start int) []span {
	name := span{start + 1, skip(text, start+1, func(c byte) bool { return isName(c) || c == ':' })}
	if !isLetter(byteAt(text, name.start)) {
		return found
	}
	labelled := secrecyOf(name.in(text)) != public || followsSecretName(text, start)
	at, value := skip(text, name.end, isSpace), span{}
	for at > name.end {
		key := span{at, skip(text, at, func(c byte) bool { return isName(c) || c == ':' })}
		quote := byteAt(text, key.end+1)
		if byteAt(text, key.end) != '=' || !isQuote(quote) {
			break
		}
		inside := span{key.end + 2, skip(text, key.end+2, func(c byte) bool { return c != quote && c != '<' })}
		if byteAt(text, inside.end) != quote {
			return found
		}
		switch local := key.in(text)[bytes.LastIndexByte(key.in(text), ':')+1:]; {
		case namesValue(local):
			labelled = labelled || secrecyOf(inside.in(text)) != public
		case isValueKey(local) || isOneOf(local, "content"):
			value = inside
		}
		at = skip(text, inside.end+1, isSpace)
	}
	switch {
	case !labelled:
		return found
	case value.end > value.start:
		return append(found, value)
	case byteAt(text, at) != '>':
		return found
	}
	const cdata = "<![CDATA["
	if open := skip(text, at+1, isSpace); hasPrefix(text[open:], cdata) {
		rest := text[open+len(cdata):]
		end := bytes.Index(rest, []byte("]]>"))
		if end < 0 {
			end = len(rest)
		}
		return append(found, span{open + len(cdata), open + len(cdata) + end})
	}
	value = span{at + 1, skip(text, at+1, func(c byte) bool { return c != '<' })}
	if !hasPrefix(text[value.end:], "</"+string(name.in(text))+">") {
		return found
	}
	return append(found, value)
}

// followsSecretName reports whether the element at start comes after one like <key>Password</key>.
func followsSecretName(text []byte, start int) bool {
	before := bytes.TrimRight(text[max(0, start-2*reach):start], " \t\r\n")
	if !hasPrefix(text[start:], "<value>") && !hasPrefix(text[start:], "<string>") {
		return false
	}
	for _, closing := range [...]string{"</key>", "</name>"} {
		if rest, ok := bytes.CutSuffix(before, []byte(closing)); ok {
			return secrecyOf(rest[bytes.LastIndexByte(rest, '>')+1:]) != public
		}
	}
	return false
}
