package redact

import (
	"bytes"
	"strings"
)

// This file reads values: literals in any language's quotes, and bare words.

func isQuote(c byte) bool     { return c == '"' || c == '\'' || c == '`' }
func isBackslash(c byte) bool { return c == '\\' }

// skipStringPrefix passes over the b of b'...', and the like of r#"...", u8"..." and @"...".
func skipStringPrefix(text []byte, start int) int {
	near := text[:min(len(text), start+6)]
	end := skip(near, start, func(c byte) bool { return strings.IndexByte("bBrRuUfFLNE8cs@$", c) >= 0 })
	letters := end - start
	end = skip(near, end, func(c byte) bool { return c == '#' })
	if letters <= 3 && isQuote(byteAt(text, skip(near, end, isBackslash))) && !hasPrefix(text[end:], "'s ") {
		return end
	}
	return start
}

// quotedValue reads the inside of the literal at start, whose quotes may themselves
// be escaped, and returns where it ends. A value that was cut short ends with its line.
func quotedValue(text []byte, start int) (value span, end int, ok bool) {
	if start >= len(text) {
		return span{}, 0, false
	}
	for _, pair := range [...][2]string{{"“", "”"}, {"‘", "’"}, {"«", "»"}, {"&quot;", "&quot;"}} {
		if hasPrefix(text[start:], pair[0]) {
			start += len(pair[0])
			if n := bytes.Index(text[start:min(len(text), start+1024)], []byte(pair[1])); n >= 0 {
				return span{start, start + n}, start + n + len(pair[1]), true
			}
			return span{}, 0, false
		}
	}
	start = skipStringPrefix(text, start)
	open := skip(text, start, isBackslash)
	quote := byteAt(text, open)
	if !isQuote(quote) {
		return span{}, 0, false
	}
	if byteAt(text, open+1) == quote && byteAt(text, open+2) == quote {
		if n := bytes.Index(text[open+3:], text[open:open+3]); n >= 0 {
			return span{open + 3, open + 3 + n}, open + n + 6, true
		}
		open += 2
	}
	depth := skip(text, start, isBackslash) - start
	for end = open + 1; end < len(text) && text[end] != '\n'; end++ {
		// Each level of quoting doubles the backslashes and adds one.
		if text[end] == quote && (end-skipBack(text, end, isBackslash))%(2*depth+2) == depth {
			return span{open + 1, end - depth}, end + 1, true
		}
	}
	return span{open + 1, end}, end, true
}

// closesString reports whether the quote at i ends a string, as in print("password: ", x).
func closesString(text []byte, i int) bool {
	if !isQuote(byteAt(text, i)) || i+1 < len(text) && strings.IndexByte(" ,);+.]}\r\n", text[i+1]) < 0 {
		return false
	}
	line := text[max(0, i-2*reach):i]
	return bytes.Count(line[bytes.LastIndexByte(line, '\n')+1:], text[i:i+1])%2 == 1
}

// skipConversion passes over a call that only gives its argument a type, such as []byte( or SecretStr(.
func skipConversion(text []byte, start int) int {
	near := text[:min(len(text), start+maxName)]
	at := start
	if hasPrefix(near[at:], "new ") {
		at += len("new ")
	}
	open := skip(near, at, func(c byte) bool { return isName(c) || c == ':' || c == '[' || c == ']' })
	name := near[skipBack(near, open, isAlnum):open]
	if byteAt(near, open) == '(' && !bytes.Contains(bytes.ToLower(near[at:open]), []byte("flag")) &&
		isOneOf(name, "byte", "bytes", "string", "str", "secretstr", "secretstring", "securestring", "some", "from", "of", "ptr", "stringptr") {
		return open + 1
	}
	return start
}

// appendLiterals reads the literal at start, and those that are joined to it or, in a list, follow it.
func appendLiterals(found []span, text []byte, start int, list bool) []span {
	for first := true; ; first = false {
		value, end, ok := quotedValue(text, start)
		if !ok || !first && byteAt(text, skip(text, end, isBlank)) == ':' { // the next key
			return found
		}
		found = append(found, value)
		start = skip(text, end, isBlank)
		if c := byteAt(text, start); c != '+' && c != '\\' && (c != ',' || !list) {
			return found
		}
		start = skip(text, start+1, isSpace)
	}
}

// bareValue reads an unquoted value, without the punctuation of the sentence around it.
func bareValue(text []byte, start int, inQuery bool) span {
	end := start
	for ; end < len(text); end++ {
		c := text[end]
		if c <= ' ' || isQuote(c) || c == '\\' && strings.IndexByte(`"n`, byteAt(text, end+1)) >= 0 || c == '<' && byteAt(text, end+1) == '/' {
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
	word := bytes.TrimRight(bytes.TrimSuffix(text[start:end], []byte("):")), cutset)
	return span{start, start + len(bytes.TrimSuffix(word, []byte("**")))}
}

func startsPair(text []byte, i int) bool {
	end := skip(text, i, isName)
	return end > i && byteAt(text, end) == '='
}

// looksRandom tells a generated string from a name, by how often its kind of character changes.
func looksRandom(word []byte) bool {
	changes := 0
	for i := 1; i < len(word); i++ {
		a, b := word[i-1], word[i]
		if isLetter(a) && isDigit(b) || isDigit(a) && isLetter(b) || isLetter(a) && !isUpper(a) && isUpper(b) {
			changes++
		}
	}
	if bytes.ContainsAny(word, "0123456789") {
		return changes >= 3 && changes*6 >= len(word)
	}
	return changes >= 3 && changes*4 >= len(word)
}

// looksLikeSecret knows a generated string, and a password such as Summer2024! that no one would give a variable.
func looksLikeSecret(word []byte) bool {
	if len(word) < 7 || !bytes.ContainsAny(word, "0123456789") && !looksRandom(word) || bytes.Contains(word, []byte("://")) {
		return false
	}
	if looksRandom(word) {
		return !hasPrefix(word, "0x") || len(word) > 18
	}
	for _, term := range [...]string{"sha", "base", "int", "float", "utf", "25519", "oauth", "509", "pkcs", "rfc", "aes", "rsa", "0x"} {
		if len(word) < 20 && bytes.Contains(bytes.ToLower(word), []byte(term)) {
			return false
		}
	}
	mixed := bytes.ContainsFunc(word, func(r rune) bool { return r < 128 && isLetter(byte(r)) })
	digits := 0
	for _, c := range word {
		if isDigit(c) {
			digits++
		}
	}
	return mixed && !bytes.ContainsAny(word, "./:") && (digits >= 4 || !bytes.ContainsAny(word, "_-"))
}
