package redact

import (
	"bytes"
	"strings"
)

// appendLabelled finds the secrets that plain text labels as such: NAME=value,
// name: value, "name": "value", --name value, <name>value</name>, Bearer value, and URL passwords.
func appendLabelled(found []span, text []byte) []span {
	for i := 0; i < len(text); i++ {
		var value span
		var ok bool
		switch c := text[i]; {
		case c == ':' && hasPrefix(text[i:], "://"):
			value, ok = urlPassword(text, i+3)
		case c == ':' || c == '=':
			value, ok = assignedValue(text, i)
		case c == '-' && byteAt(text, i+1) == '-' && !isName(byteAt(text, i-1)):
			value, ok = flagValue(text, i)
		case c == '<':
			value, ok = xmlElement(text, i)
		case c == 'B' && hasPrefix(text[i:], "Bearer "):
			value = span{i + 7, skip(text, i+7, func(c byte) bool { return isName(c) || isBase64(c) || c == '~' })}
			value.end = skipBack(text, value.end, func(c byte) bool { return c == '.' })
			ok = value.end-value.start >= 8 && !looksLikeName(value.in(text))
		}
		if ok {
			if credential, ok := credentialIn(text, value); ok {
				found = append(found, credential)
			}
			i = max(i, value.end-1)
		}
	}
	return found
}

// urlPassword reads the user part of a URL: a password after a colon, or a lone long token.
func urlPassword(text []byte, start int) (span, bool) {
	limit := text[:min(len(text), start+1024)]
	inURL := func(c byte) bool { return c > ' ' && strings.IndexByte("\"<>`", c) < 0 }
	colon := skip(limit, start, func(c byte) bool { return inURL(c) && strings.IndexByte(":/?#[", c) < 0 })
	if byteAt(limit, colon) != ':' {
		at := bytes.LastIndexByte(limit[start:colon], '@')
		return span{start, start + at}, at >= shortestToken && !looksLikeName(text[start:start+at])
	}
	// People leave / ? # and @ unescaped in passwords. Only digits before the first are a port.
	if port := skip(limit, colon+1, isDigit); port > colon+1 && strings.IndexByte("/?#,", byteAt(limit, port)) >= 0 {
		return span{}, false
	}
	at := skip(limit, colon, func(c byte) bool { return inURL(c) && c != '@' })
	if byteAt(limit, at) != '@' {
		return span{}, false
	}
	host := skip(limit, at, func(c byte) bool { return inURL(c) && strings.IndexByte("/?#,'", c) < 0 })
	return span{colon + 1, at + bytes.LastIndexByte(limit[at:host], '@')}, true
}

// nameBefore finds the name, quoted or not, that the ':' or '=' at sign follows.
func nameBefore(text []byte, sign int) span {
	end := skipBack(text, skipBack(text, sign, isBlank), func(c byte) bool { return c == '"' || c == '\'' || c == '\\' })
	return span{skipBack(text, end, isName), end}
}

// assignedValue reads the value after the ':' or '=' at sign, if the name before it labels a secret.
func assignedValue(text []byte, sign int) (span, bool) {
	label := nameBefore(text, sign)
	name, lead := label.in(text), byteAt(text, label.start-1)
	inQuery := text[sign] == '=' && (lead == '?' || lead == '&')
	if secrecyOf(name) == public && (!inQuery || !isSecretParameter(name)) && !underSecretName(text, label) {
		return span{}, false
	}
	start := sign + 1
	switch byteAt(text, start) {
	case '>': // name => value
		start++
	case '=', ':': // code, unless a word is glued to NAME=
		if text[sign] == ':' || label.end != sign || isBlank(byteAt(text, start+1)) {
			return span{}, false
		}
	}
	unspaced := text[sign] == '=' && label.end == sign
	if !unspaced {
		start = skip(text, start, isBlank)
	}
	if value, ok := quotedValue(text, start); ok {
		return value, true
	}
	if value, ok := yamlBlock(text, label, start); ok {
		return value, true
	}
	if bytes.HasSuffix(bytes.ToLower(name), []byte("cookie")) && !unspaced {
		return span{start, skip(text, start, func(c byte) bool { return c >= ' ' && c != '"' && c != '\'' })}, true
	}
	// What is no secret must show in its first word, or hostile text could be read again and again.
	first, word := byteAt(text, start), span{start, skip(text, start, isName)}
	switch {
	case !unspaced && (first == '{' || first == '['):
		return span{}, false
	case !unspaced && byteAt(text, word.end) == '(' && looksLikeName(word.in(text)): // a call, in source code
		return span{}, false
	case bytes.EqualFold(name, []byte("pwd")) && first == '/': // the shell's directory
		return span{}, false
	case bytes.EqualFold(name, []byte("pass")) && !inQuery && (!unspaced || isDigit(first) && word.end-start < minRepeated): // a test's result
		return span{}, false
	}
	afterScheme := skipScheme(text, start)
	value := bareValue(text, afterScheme, inQuery)
	return value, unspaced || afterScheme > start || !isProse(text, value)
}

// isSecretParameter knows the names that label a secret only in a URL's query.
func isSecretParameter(name []byte) bool {
	name = bytes.ToLower(name)
	return string(name) == "key" || string(name) == "sig" || bytes.HasSuffix(name, []byte("signature"))
}

// isProse tells "token: the one to use" from "token: hunter".
func isProse(text []byte, value span) bool {
	word := value.in(text)
	next := skip(text, value.end, isBlank)
	return skip(word, 0, isLetter) == len(word) && len(word) < 16 && next > value.end && isLetter(byteAt(text, next))
}

// flagValue reads the word after a flag such as --api-key.
func flagValue(text []byte, flag int) (span, bool) {
	end := skip(text, flag, isToken)
	start := skip(text, end, isBlank)
	if start == end || !isSecretFlag(text[flag:end]) {
		return span{}, false
	}
	if value, ok := quotedValue(text, start); ok {
		return value, true
	}
	value := bareValue(text, start, false)
	word := value.in(text)
	return value, len(word) > 0 && word[0] != '-' && (len(word) > minRepeated || !isProse(text, value))
}

// isSecretFlag reports whether a word of a command line makes the next one a secret.
func isSecretFlag(word []byte) bool {
	return byteAt(word, 0) == '-' && skip(word, 0, isToken) == len(word) && secrecyOf(word) != public &&
		!hasPrefix(word, "--no-") && !hasPrefix(word, "--skip-") && !hasPrefix(word, "--disable-")
}

// quotedValue reads the inside of the quotes at start, which may themselves be
// escaped. A value that was cut short ends with its line.
func quotedValue(text []byte, start int) (span, bool) {
	backslash := func(c byte) bool { return c == '\\' }
	open := skip(text, start, backslash)
	quote := byteAt(text, open)
	if quote != '"' && quote != '\'' {
		return span{}, false
	}
	depth := open - start
	end := open + 1
	for ; end < len(text) && text[end] != '\n'; end++ {
		// Each level of quoting doubles the backslashes and adds one.
		if text[end] == quote && (end-skipBack(text, end, backslash))%(2*depth+2) == depth {
			return span{open + 1, end - depth}, true
		}
	}
	return span{open + 1, end}, true
}

// bareValue reads an unquoted value, without the punctuation of the sentence around it.
func bareValue(text []byte, start int, inQuery bool) span {
	end := start
	for ; end < len(text); end++ {
		c := text[end]
		if c <= ' ' || c == '"' || c == '\'' || c == '`' || c == '\\' && strings.IndexByte(`"n`, byteAt(text, end+1)) >= 0 {
			break
		}
		// These may be part of a password, unless the next pair follows.
		if c == '&' && inQuery || (c == '&' || c == ';' || c == ',') && startsPair(text, end+1) {
			break
		}
	}
	cutset := ",;.)]}"
	if bytes.ContainsAny(text[start:end], "([{") {
		cutset = ",;."
	}
	return span{start, start + len(bytes.TrimRight(text[start:end], cutset))}
}

func startsPair(text []byte, i int) bool {
	end := skip(text, i, isName)
	return end > i && byteAt(text, end) == '='
}
