package redact

import (
	"bytes"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

// A pass either learns secrets, and makes no edits, or masks them.
type pass struct {
	*Redactor
	learning bool
}

// A role tells which rules apply to a string. Shapes and labels apply to all.
type role struct {
	repeats  bool // mask the secrets that were learned elsewhere
	patterns bool // mask matches of the user's patterns
	secret   bool // all of it is a secret
	frame    bool // it is a frame kept as text, so JSON in it has a protocol's keywords
	argument bool // it is one word of a command line, so NAME=value runs to its end
	startCut bool // its start was cut off
	linesCut bool // the ends of its lines may have been
	depth    int  // how many strings it is nested in
}

var freeText = role{repeats: true, patterns: true}

const (
	maxDepth        = 8  // of JSON in strings, past which it is plain text
	maxFailedParses = 32 // failed parses in one text, each of which may read all of it
)

// text handles each JSON object or array in text by its structure, and the rest as plain text.
func (p pass) text(text []byte, as role) (edits []edit) {
	if as.secret {
		if p.learning { // its parts may turn up alone
			p.text(text, role{patterns: true, depth: as.depth})
		}
		return p.plain(text, as)
	}
	done, failed := 0, 0
	for i := 0; as.depth < maxDepth && failed < maxFailedParses; i++ {
		next := bytes.IndexAny(text[i:], "{[")
		if next < 0 {
			break
		}
		i += next
		if first := byteAt(text, skip(text, i+1, isSpace)); first != '"' && (first != '{' || text[i] != '[') {
			continue
		}
		cursor := rawjson.NewCursor(text[i:])
		value := cursor.Value()
		if value == nil {
			failed++
			continue
		}
		if isSubscript(text, span{i, i + len(value)}) {
			i += len(value) - 1
			continue
		}
		edits = shift(edits, p.plain(text[done:i], as), done)
		inner := walker{pass: p, depth: as.depth + 1, outermost: scope{payload: !as.frame}}
		// In broken JSON, what stands before a value may be its key.
		inner.outermost.secrecy = labelBefore(uncolour(text[max(done, i-2*reach):i]).text)
		innerEdits, _ := inner.walk(value, true)
		edits = shift(edits, innerEdits, i)
		done, as.startCut = i+len(value), false
		i = done - 1
	}
	return shift(edits, p.plain(text[done:], as), done)
}

// isSubscript reports whether what parses as an array is a name in code, as in env["TOKEN"].
func isSubscript(text []byte, array span) bool {
	lead := byteAt(text, array.start-1)
	return text[array.start] == '[' && (isAlnum(lead) || lead == ']' || lead == ')' || lead == '_' || byteAt(text, skip(text, array.end, isBlank)) == '=') &&
		bytes.Count(array.in(text), []byte(`"`)) == 2
}

// plain handles text that has no structure.
func (p pass) plain(coloured []byte, as role) []edit {
	shown := uncolour(coloured)
	text := shown.text
	var found []span
	value := span{0, len(text)}
	if as.argument && !as.secret {
		name := skip(text, 0, isName)
		value.start, as.secret = name+1, byteAt(text, name) == '=' && secrecyOf(text[:name]) != public
	}
	if as.secret {
		if credential, ok := credentialIn(text, value); ok {
			found = append(found, credential)
		}
	}
	for token := range knownShapes(text) {
		found = append(found, token)
	}
	found = appendLabelled(found, text)
	if as.patterns {
		for _, pattern := range p.patterns {
			for _, match := range pattern.FindAllIndex(text, -1) {
				found = append(found, span{match[0], match[1]})
			}
		}
	}
	if p.learning {
		for _, s := range found { // a password inside a connection string may turn up alone
			for _, part := range appendLabelled(nil, s.in(text)) {
				found = append(found, span{s.start + part.start, s.start + part.end})
			}
		}
		kept := p.findPlaceholders(text)
		for _, s := range found {
			if len(kept) == 0 || !bytes.Contains(s.in(text), []byte(placeholderStart)) {
				p.newest().secrets.add(s.in(text))
			}
		}
		return nil
	}

	if as.repeats {
		repeats := p.appendRepeats(nil, text, as.linesCut)
		found = append(found, slices.DeleteFunc(repeats, func(s span) bool { return p.inToolName(text, s) })...)
	}
	if as.startCut {
		for _, g := range p.generations {
			found = append(found, span{0, g.secrets.leadingSuffixLength(text)})
		}
	}
	return p.mask(coloured, shown.restore(found))
}

// inToolName reports whether a secret that is a mere word stands here as part of a tool's name.
func (p pass) inToolName(text []byte, s span) bool {
	from := max(0, s.start-maxName)
	near := text[from:min(len(text), s.end+maxName)]
	name := near[skipBack(near, s.start-from, isName):skip(near, s.end-from, isName)]
	return looksLikeName(s.in(text)) && (len(text) <= longStart && p.isTool(text) || p.isTool(bytes.TrimRight(name, ".")))
}

// mask gives each span its placeholder, sparing canaries and earlier placeholders.
func (p pass) mask(text []byte, found []span) (edits []edit) {
	if len(found) == 0 {
		return nil
	}
	kept := p.appendCanaries(p.findPlaceholders(text), text)
	for _, s := range subtract(merge(found), merge(kept)) {
		edits = append(edits, edit{s, p.placeholder(s.in(text))})
	}
	return edits
}
