package redact

import (
	"bytes"
	"slices"
	"strings"
)

// appendLabelled finds the secrets that plain text labels as such, in configs, logs, prose, code and URLs.
func appendLabelled(found []span, text []byte) []span {
	var values []span
	for i := 0; i < len(text); i++ {
		values = values[:0]
		switch c := text[i]; {
		case c == ':' && hasPrefix(text[i:], "://"):
			values = appendURLPassword(values, text, i+3)
		case c == ':' || c == '=':
			values = appendAssigned(values, text, i)
		case c == '@':
			values = appendDSNPassword(values, text, i)
		case c == '-' && !isName(byteAt(text, i-1)):
			values = appendFlagValue(values, text, i)
		case c == '<':
			values = appendXMLValue(values, text, i)
		case c == 'B' && hasPrefix(text[i:], "Bearer "):
			values = appendBearer(values, text, i+7)
		case (c == 'B' || c == 'b') && isOneOf(text[i:min(len(text), i+3)], "by ") && isOneOf(wordBefore(text, i).in(text), "identified"):
			values = appendLiterals(values, text, i+3, false)
		}
		for _, value := range values {
			if credential, ok := credentialIn(text, value); ok {
				found = append(found, credential)
			}
			i = max(i, value.end-1)
		}
	}
	return appendNearby(found, text)
}

// appendNearby finds the words that look like secrets and that a secret's name leads up to.
func appendNearby(found []span, text []byte) []span {
	inWord := func(c byte) bool {
		return isAlnum(c) || c > ' ' && c < 0x7f && !isQuote(c) && strings.IndexByte(`\,;()[]{}<>|`, c) < 0
	}
	for i := 0; i < len(text); i++ {
		start := i
		i = skip(text, i, inWord)
		if i-start < 7 || byteAt(text, start-1) == '\\' {
			continue
		}
		quoted := isQuote(byteAt(text, start-1))
		word, lead := text[start:i], start
		if quoted {
			lead = skipBack(text, start, func(c byte) bool { return isQuote(c) || c == '\\' || c == '#' || c == '@' })
			if prefix := skipBack(text[:lead], lead, isAlnum); skipStringPrefix(text, prefix) > prefix {
				lead = prefix
			}
		} else {
			word = bytes.TrimRight(bytes.TrimLeft(word, "*"), "*.:")
			start = skip(text, start, func(c byte) bool { return c == '*' })
			if c := byteAt(text, i); c == '(' || c == '[' || bytes.IndexByte(bytes.TrimRight(word, "="), '=') >= 0 {
				continue
			}
		}
		if looksLikeSecret(word) && !isDummyValue(word) && isLabelledNearby(text, lead, quoted) {
			value := span{start, start + len(word)}
			if quoted && !isQuote(byteAt(text, i)) {
				if whole, _, ok := quotedValue(text[:min(len(text), i+reach)], start-1); ok && byteAt(text, i) != '\\' && !isBlank(byteAt(text, i)) {
					value = whole
				}
			}
			found = append(found, value)
		}
	}
	return found
}

func appendBearer(found []span, text []byte, start int) []span {
	end := skip(text, start, func(c byte) bool { return isName(c) || isBase64(c) || c == '~' })
	value := span{start, skipBack(text, end, func(c byte) bool { return c == '.' })}
	word := text[start:max(start, value.end)]
	if len(word) < 8 || looksLikeName(word) && !looksRandom(word) || isParameter(word) {
		return found
	}
	return append(found, value)
}

// isParameter knows the realm= and the like of a server's challenge, which is no padded base64.
func isParameter(word []byte) bool {
	name, _, ok := bytes.Cut(word, []byte("="))
	return ok && isOneOf(name, "realm", "error", "scope", "resource_metadata", "charset")
}

// appendAssigned reads the values after the ':' or '=' at sign, if the name before it labels a secret.
func appendAssigned(found []span, text []byte, at int) []span {
	sign := span{signStart(text, at), at + 1}
	label, kind, declared := labelAt(text, sign.start)
	name, lead := label.in(text), byteAt(text, label.start-1)
	inQuery := text[at] == '=' && (lead == '?' || lead == '&')
	if kind == public && (!inQuery || !isSecretParameter(name)) {
		return found
	}
	unspaced := text[at] == '=' && label.end == at
	switch next := byteAt(text, sign.end); {
	case next == '>': // name => value
		sign.end++
		unspaced = false
	case next == '=' || next == ':': // code, unless a word is glued to NAME=
		if !unspaced || isBlank(byteAt(text, at+2)) || byteAt(text, at+2) == '=' || isQuote(byteAt(text, at+2)) {
			return found
		}
	case byteAt(text, at-1) == '!':
		return found
	case next == '-' && lead == '{': // ${NAME:-value}
		sign.end++
	}
	start := sign.end
	if hasPrefix(text[start:], "** ") || hasPrefix(text[start:], "__ ") || hasPrefix(text[start:], "* ") { // **Password:** value
		start = skip(text, start, func(c byte) bool { return c == '*' || c == '_' })
	}
	if !unspaced || isQuote(byteAt(text, skip(text, start, isBlank))) {
		start = skip(text, start, isBlank)
	}
	if closesString(text, start) {
		return found
	}
	if c := byteAt(text, start); c == '[' || c == '(' || c == '{' && text[at] == '=' {
		if list := appendLiterals(found, text, skip(text, start+1, isSpace), true); len(list) > 0 && !isMapping(text, list[0]) {
			return list
		}
	}
	if literals := appendLiterals(found, text, skipConversion(text, start), text[at] == '=' && !unspaced); len(literals) > 0 {
		return slices.DeleteFunc(literals, func(s span) bool { return spellsLabel(name, s.in(text)) })
	}
	if text[at] == ':' {
		if values, ok := appendYAMLValues(found, text, label, kind, start); ok {
			return values
		}
	}
	if declared {
		return found
	}
	return appendBare(found, text, label, sign, start, inQuery)
}

func isWordRune(r rune) bool { return r > 127 || isAlnum(byte(r)) }

// isMapping reports whether the literal is a key.
func isMapping(text []byte, literal span) bool { return byteAt(text, literal.end+1) == ':' }

// appendBare reads the unquoted value at start, unless it is code or prose.
func appendBare(found []span, text []byte, label, sign span, start int, inQuery bool) []span {
	name, unspaced := label.in(text), text[sign.start] == '=' && label.end+1 == start
	if hasPrefix(text[start:], "**") && byteAt(text, start+2) != '*' {
		start += 2
	}
	// What is no secret must show in its first word, or hostile text could be read again and again.
	first, wordEnd := byteAt(text, start), skip(text[:min(len(text), start+reach)], start, isName)
	afterScheme := skipScheme(text, start)
	switch {
	case isOneOf(name, "pwd") && first == '/': // the shell's directory
		return found
	case isOneOf(name, "pass") && !inQuery && (!unspaced || isDigit(first) && wordEnd-start < minRepeated): // a test's result
		return found
	case afterScheme == start && !inQuery && isCode(text, label, sign.in(text), start):
		return found
	case bytes.HasSuffix(bytes.ToLower(name), []byte("cookie")) && !unspaced && byteAt(text, wordEnd) == '=':
		return append(found, span{start, skip(text, start, func(c byte) bool { return c >= ' ' && c != '"' && c != '\'' })})
	}
	value := bareValue(text, afterScheme, inQuery)
	if string(sign.in(text)) == ":-" {
		value.end = skip(text[:value.end], value.start, func(c byte) bool { return c != '}' })
	}
	if afterScheme > start && (describesScheme(value.in(text)) || isParameter(value.in(text))) || (!unspaced || afterScheme > start) && isProse(text, value) {
		return found
	}
	return append(found, value)
}

// isSecretParameter knows the names that label a secret only in a URL's query.
func isSecretParameter(name []byte) bool {
	return isOneOf(name, "key", "sig") || bytes.HasSuffix(bytes.ToLower(name), []byte("signature"))
}

// appendFlagValue reads the word after a flag such as --api-key, and the password of -u user:password.
func appendFlagValue(found []span, text []byte, flag int) []span {
	end := skip(text, flag, isToken)
	start := skip(text, end, isBlank)
	if name := string(text[flag:min(end, flag+8)]); start > end && (name == "-u" || name == "--user") {
		return appendUserPassword(found, text, start)
	}
	if start == end || byteAt(text, flag+1) != '-' || !isSecretFlag(text[flag:end]) || closesString(text, start) {
		return found
	}
	if value, _, ok := quotedValue(text, start); ok {
		return append(found, value)
	}
	value := bareValue(text, start, false)
	word := value.in(text)
	if len(word) == 0 || word[0] == '-' || len(word) <= minRepeated && isProse(text, value) {
		return found
	}
	return append(found, value)
}

// isSecretFlag reports whether a word of a command line makes the next one a secret.
func isSecretFlag(word []byte) bool {
	return byteAt(word, 0) == '-' && skip(word, 0, isToken) == len(word) && secrecyOf(word) != public &&
		!hasPrefix(word, "--no-") && !hasPrefix(word, "--skip-") && !hasPrefix(word, "--disable-")
}
