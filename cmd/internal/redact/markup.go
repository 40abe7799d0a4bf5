package redact

import "bytes"

// This file reads the labels of YAML and XML, where a value need not follow its name on one line.

// namesValue reports whether a member with this key gives a name to the "value" beside it.
func namesValue(key []byte) bool {
	return bytes.EqualFold(key, []byte("name")) || bytes.EqualFold(key, []byte("key"))
}

func isValueKey(key []byte) bool { return bytes.EqualFold(key, []byte("value")) }

// underSecretName reports whether label is "value", and the line before ends like "name: DB_PASSWORD".
func underSecretName(text []byte, label span) bool {
	if !isValueKey(label.in(text)) {
		return false
	}
	end := skipBack(text, label.start, func(c byte) bool { return isSpace(c) || c == '"' || c == '\'' })
	name := span{skipBack(text, end, isName), end}
	sign := skipBack(text, name.start, func(c byte) bool { return isBlank(c) || c == '"' || c == '\'' }) - 1
	return byteAt(text, sign) == ':' && namesValue(nameBefore(text, sign).in(text)) && secrecyOf(name.in(text)) != public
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

// xmlElement reads the text of the XML element that opens at start, if its name labels a secret.
func xmlElement(text []byte, start int) (span, bool) {
	end := skip(text, start+1, func(c byte) bool { return isName(c) || c == ':' })
	name := text[start+1 : end]
	if byteAt(text, end) != '>' || secrecyOf(name) == public {
		return span{}, false
	}
	value := span{end + 1, skip(text, end+1, func(c byte) bool { return c != '<' })}
	return value, hasPrefix(text[value.end:], "</"+string(name)+">")
}
