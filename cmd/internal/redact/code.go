package redact

import (
	"bytes"
	"slices"
	"strings"
)

// This file tells a bare secret from the code and the prose that may follow a secret's name.

func isTypeName(word []byte) bool {
	return isOneOf(word, "str", "string", "bytes", "byte", "int", "bool", "boolean", "number", "any", "object", "unknown",
		"dict", "list", "text", "void", "never", "float", "u32", "u64", "usize", "secretstr")
}

func isKeyword(word []byte) bool {
	return isOneOf(word, "await", "new", "yield", "typeof", "function", "func", "async", "lambda", "not", "this", "self", "if", "match", "return")
}

// An operand is the name with which a bare value starts, as the os.environ of os.environ["X"].
type operand struct {
	path, last []byte // all of it, and its last part
	rest       []byte // what follows it
	marked     bool   // by & or * or the like
}

func operandAt(text []byte, start int) operand {
	first := skip(text, start, func(c byte) bool { return strings.IndexByte("&*!$(@", c) >= 0 })
	end := skip(text, first, func(c byte) bool { return isAlnum(c) || c == '_' || c == '.' })
	path := bytes.TrimRight(text[first:end], ".")
	return operand{path, path[bytes.LastIndexByte(path, '.')+1:], text[end:], first > start}
}

func (o operand) dotted() bool      { return len(o.last) < len(o.path) }
func (o operand) namesSecret() bool { return secrecyOf(o.last) != public }

// compound reports whether it is more like a variable's name than like a word.
func (o operand) compound() bool {
	return o.dotted() || bytes.IndexByte(o.path, '_') >= 0 || mixesCase(o.path) || o.namesSecret()
}

// opens reports whether a call's, an index's or a type's brackets follow, which close or go on below.
func (o operand) opens() bool {
	i := strings.IndexByte("([{<", byteAt(o.rest, 0))
	if i < 0 || hasPrefix(o.rest, "</") {
		return false
	}
	line, _, whole := bytes.Cut(o.rest, []byte("\n"))
	end := bytes.LastIndexByte(line, ")]}>"[i])
	line = bytes.TrimSpace(line)
	return end > 0 && !isAlnum(byteAt(line, end+1)) || len(line) == 1 || bytes.ContainsAny(line, " \"'`") || !whole && len(line) > maxName
}

// isCode reports whether what starts at start, after the label and its sign, is an expression or a type.
// It reads no further than reach, since hostile text could otherwise be read again and again.
func isCode(text []byte, label span, sign []byte, start int) bool {
	text = text[:min(len(text), start+reach)]
	o, word := operandAt(text, start), bareValue(text, start, false).in(text)
	unspaced := string(sign) == "=" && label.end+1 == start
	switch {
	case string(sign) == ":-": // a shell's default
		return o.marked
	case isGarble(word):
		return false
	case hasPrefix(word, "/*") || string(word) == "//" || len(word) < 12 && hasPrefix(bytes.TrimPrefix(word, []byte("-")), "0x"):
		return true
	case len(o.path) == 0:
		return !bytes.ContainsFunc(word, isWordRune) && len(word) < minRepeated || !unspaced && strings.IndexByte("{[", byteAt(word, 0)) >= 0
	case isDigit(o.path[0]): // a lexer's
		return !unspaced && len(word) < minRepeated && bytes.HasSuffix(bytes.ToLower(label.in(text)), []byte("token"))
	case o.opens():
		return !unspaced || o.compound() || o.rest[0] == '(' && !noLowerCase(label.in(text))
	case looksRandom(o.path) && looksRandom(o.last) || looksLikeSecret(word) && (!mixesCase(o.last) || !o.namesSecret()):
		return false
	}
	return o.isExpression(unspaced) || o.endsAsCode(text, label, sign, unspaced)
}

// isGarble knows a generated password, whose start may look like code, by how short its runs of one kind of character are.
func isGarble(word []byte) bool {
	kind := func(c byte) int { return slices.Index([]bool{isDigit(c), isUpper(c), isLetter(c), true}, true) }
	var runs [4]int
	for i, c := range word {
		if i == 0 || kind(c) != kind(word[i-1]) {
			runs[kind(c)]++
		}
	}
	digits, capitals, small, symbols := runs[0], runs[1], runs[2], runs[3]
	odd := bytes.ContainsAny(word, `#%^~@+=|\;?`) || digits > 0
	return len(word) >= 8 && odd && capitals > 0 && small > 0 && 2*(digits+capitals+small+symbols) > len(word) && !hasPrefix(word, "/*@")
}

// isExpression reports whether the operand is code wherever it stands.
func (o operand) isExpression(unspaced bool) bool {
	root, _, _ := bytes.Cut(o.path, []byte("."))
	for _, link := range [...]string{"?.", "::", "->", "!("} {
		if hasPrefix(o.rest, link) {
			return true
		}
	}
	return o.dotted() && (o.namesSecret() || isOneOf(root, "self", "this", "cls", "process", "os", "args", "config", "options", "settings")) ||
		hasPrefix(o.rest, "=") && isTypeName(o.path) ||
		o.marked && !unspaced && (hasPrefix(o.rest, ": ") || hasPrefix(o.rest, ", ") || hasPrefix(o.rest, ") "))
}

// endsAsCode judges an operand by what stands around it.
func (o operand) endsAsCode(text []byte, label span, sign []byte, unspaced bool) bool {
	after := o.rest[skip(o.rest, 0, isBlank):]
	next, closers := byteAt(after, 0), skip(o.rest, 0, func(c byte) bool { return strings.IndexByte(",;)]}?!", c) >= 0 })
	switch glued := byteAt(o.rest, closers); {
	case glued > ' ' && !isQuote(glued) && !hasPrefix(o.rest[closers:], ":\n") && (closers == 0 || o.rest[0] != ',' || !o.namesSecret()): // the word goes on
		return false
	case unspaced: // an argument, as in connect(password=password)
		return (next == ',' || next == ')') && o.compound() || (next == ';' || next == '}') && isAmidCode(text, label)
	case isKeyword(o.path) || isTypeName(o.path) || string(sign) == ":=" || hasPrefix(after, "if ") || hasPrefix(after, "or "):
		return true
	case len(after) > 1 && len(after) < len(o.rest) && strings.IndexByte("=|?&+{", next) >= 0:
		return true
	case next != 0 && strings.IndexByte(",;)}", next) >= 0:
		return string(sign) != ":" || o.compound() || isUpper(o.path[0]) || next == ';' || len(o.path) < minRepeated
	case string(sign) == ":": // an object's last member
		return o.compound() && byteAt(o.rest, skip(o.rest, 0, isSpace)) == '}'
	}
	indented := isBlank(byteAt(text, label.start-1))
	return string(sign) == "+=" || isAmidCode(text, label) || indented && (o.compound() || bytes.IndexByte(label.in(text), '.') >= 0)
}

// isAmidCode reports whether the label is declared, or is an object's member.
func isAmidCode(text []byte, label span) bool {
	name := label.in(text)
	return hasPrefix(name, ".") || byteAt(text, label.end) == '[' || hasPrefix(name, "self.") || hasPrefix(name, "this.") || byteAt(text, label.start-1) == '>' ||
		isOneOf(wordBefore(text, label.start).in(text), "const", "let", "var", "val", "final", "mut", "type")
}

// isProse tells "token: the one to use" from "token: hunter".
func isProse(text []byte, value span) bool {
	word := bytes.Trim(value.in(text), "()")
	if len(word) >= 16 || looksRandom(word) || mixesCase(word) && !isUpper(word[0]) {
		return false
	}
	if hasPrefix(text[value.end:], "'s ") || hasPrefix(word, "e.g") || hasPrefix(word, "i.e") {
		return true
	}
	next := skip(text, value.end, isBlank)
	following := skip(text[:min(len(text), next+maxName)], next, isName)
	if c := byteAt(text, following); c == '=' || c == ':' && following > next && !isOneOf(word, "the", "a", "see") { // the next pair
		return false
	}
	return skip(word, 0, isLetter) == len(word) && next > value.end && (isLetter(byteAt(text, next)) || len(word) < minRepeated && byteAt(text, next) > ' ')
}

// mixesCase reports whether a capital follows a small letter.
func mixesCase(word []byte) bool {
	small := skip(word, 0, func(c byte) bool { return !isLetter(c) || isUpper(c) })
	return skip(word, small, func(c byte) bool { return !isUpper(c) }) < len(word)
}

// describesScheme knows the words that follow "Bearer" or "Basic" where they are spoken of.
func describesScheme(word []byte) bool {
	word = bytes.TrimRight(word, ".")
	return isOneOf(word, "token", "tokens", "auth", "authentication", "authorization", "scheme", "header", "credentials", "jwt", "key", "realm")
}

// spellsLabel knows a constant that only spells its own name, as in AccessToken = "access_token".
func spellsLabel(name, value []byte) bool {
	if len(value) > maxName || !looksLikeName(value) {
		return false
	}
	words := appendWords(nil, value)
	return bytes.HasSuffix(appendWords(nil, name), words) && (bytes.Count(words, []byte(" ")) > 1 || !isOneOf(value, "password", "secret"))
}
