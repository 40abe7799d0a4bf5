package redact

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"sync"
)

// A shape is a kind of credential that can be told by its looks alone: one of
// its prefixes, then a run of its alphabet.
type shape struct {
	kind     string
	prefixes string // separated by spaces
	alphabet func(byte) bool
	min, max int                   // of the run; 0 for no limit
	valid    func(run []byte) bool // nil if the length is enough
}

func shapes() []shape {
	dotted := func(c byte) bool { return isName(c) || c == '=' }
	path := func(c byte) bool { return isToken(c) || c == '/' }
	parts := func(n int) func([]byte) bool {
		return func(run []byte) bool { return bytes.Count(run, []byte(".")) >= n-1 }
	}
	return []shape{
		{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", isToken, 20, 0, nil},
		{"a GitHub token", "github_pat_", isToken, 22, 0, nil},
		{"a GitLab token", "glpat- gldt- glrt- glptt-", isName, 20, 0, nil},
		{"an AWS access key", "AKIA ASIA", isAlnum, 16, 16, noLowerCase},
		{"an Anthropic key", "sk-ant-", isToken, 20, 0, nil},
		{"an OpenAI-style key", "sk-", isToken, 20, 0, notProse},
		{"a Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", isAlnum, 16, 0, nil},
		{"a Slack token", "xoxb- xoxp- xoxa- xoxc- xoxe- xoxr- xoxs- xapp-", isToken, 16, 0, notProse},
		{"a Slack webhook", "hooks.slack.com/services/", path, 24, 0, nil},
		{"a Google key", "AIza", isToken, 35, 35, nil},
		{"a Google token", "ya29. GOCSPX-", isName, 20, 0, nil},
		{"an npm token", "npm_", isAlnum, 36, 0, nil},
		{"a PyPI token", "pypi-AgE", isToken, 40, 0, nil},
		{"a Hugging Face token", "hf_", isAlnum, 30, 0, nil},
		{"a Groq key", "gsk_", isAlnum, 40, 0, nil},
		{"a Notion token", "ntn_", isAlnum, 40, 0, nil},
		{"a Linear key", "lin_api_", isAlnum, 32, 0, nil},
		{"an Atlassian token", "ATATT3", dotted, 40, 0, nil},
		{"a Docker Hub token", "dckr_pat_", isToken, 20, 0, nil},
		{"a DigitalOcean token", "dop_v1_ doo_v1_", isAlnum, 40, 0, nil},
		{"a Shopify token", "shpat_ shpss_", isAlnum, 32, 0, nil},
		{"a Supabase key", "sbp_ sb_secret_", isToken, 24, 0, notProse},
		{"a Vault token", "hvs.", isToken, 24, 0, notProse},
		{"a SendGrid key", "SG.", isName, 60, 0, parts(2)},
		{"an age key", "AGE-SECRET-KEY-1", isAlnum, 50, 0, nil},
		{"a JSON Web Token", "eyJ", dotted, 24, 0, parts(3)},
	}
}

func noLowerCase(run []byte) bool { return bytes.Equal(run, bytes.ToUpper(run)) }

// notProse tells a key from a long name such as sk-learn-pipeline-helpers.
func notProse(run []byte) bool {
	return slices.ContainsFunc(run, func(c byte) bool { return isDigit(c) || isUpper(c) }) ||
		!bytes.ContainsAny(run, "-_")
}

// shapeIndex finds the shapes that could start with two given bytes.
type shapeIndex struct {
	slot  [1 << 16]uint8
	lists [][]shape // each with a single prefix; slot 0 is empty
}

var indexOnce struct {
	sync.Once
	*shapeIndex
}

func index() *shapeIndex {
	indexOnce.Do(func() {
		x := &shapeIndex{lists: make([][]shape, 1)}
		for _, s := range shapes() {
			for prefix := range strings.FieldsSeq(s.prefixes) {
				slot := &x.slot[uint16(prefix[0])<<8|uint16(prefix[1])]
				if *slot == 0 {
					*slot, x.lists = uint8(len(x.lists)), append(x.lists, nil)
				}
				s.prefixes = prefix
				x.lists[*slot] = append(x.lists[*slot], s)
			}
		}
		indexOnce.shapeIndex = x
	})
	return indexOnce.shapeIndex
}

// shortestToken is the length below which no text holds a known shape.
const shortestToken = 20

// knownShapes yields every token and private key in text, with a name for its kind.
func knownShapes(text []byte) iter.Seq2[span, string] {
	return func(yield func(span, string) bool) {
		if len(text) < shortestToken {
			return
		}
		x := index()
		var refused [256]int // by slot, the end of the last long run that was no token
		for i := 0; i+shortestToken <= len(text); i++ {
			slot := x.slot[uint16(text[i])<<8|uint16(text[i+1])]
			if slot == 0 || i < refused[slot] || !startsWord(text, i) {
				continue
			}
			for _, s := range x.lists[slot] {
				end, ok := s.match(text, i)
				if ok {
					if !yield(span{i, end}, s.kind) {
						return
					}
					i = end - 1
					break
				}
				if end > i+maxName {
					refused[slot] = end
				}
			}
		}
		for key := range privateKeys(text) {
			if !yield(key, "a private key") {
				return
			}
		}
	}
}

// match returns how far it read, and whether that much is a token.
func (s shape) match(text []byte, at int) (end int, ok bool) {
	if !hasPrefix(text[at:], s.prefixes) {
		return at, false
	}
	start := at + len(s.prefixes)
	run := bytes.TrimRight(text[start:skip(text, start, s.alphabet)], ".")
	ok = len(run) >= s.min && (s.max == 0 || len(run) <= s.max) && (s.valid == nil || s.valid(run))
	return start + len(run), ok
}

// startsWord reports whether text[i] follows no letter or digit, other than the
// last of an escape: \n, \u003d, %3D or a terminal's colour code.
func startsWord(text []byte, i int) bool {
	if !isAlnum(byteAt(text, i-1)) || byteAt(text, i-2) == '\\' || byteAt(text, i-3) == '%' {
		return true
	}
	if byteAt(text, i-6) == '\\' && text[i-5] == 'u' {
		return true
	}
	return text[i-1] == 'm' && byteAt(text, skipBack(text, i-1, isColour)-1) == '['
}

func isColour(c byte) bool { return isDigit(c) || c == ';' }

// privateKeys yields PEM and PGP private keys, also those that lost one end to truncation.
func privateKeys(text []byte) iter.Seq[span] {
	return func(yield func(span) bool) {
		label := func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' }
		body := func(c byte) bool { return isBase64(c) || c == '\n' || c == '\r' || c == '\\' }
		var open *span // a BEGIN line, with the base64 that follows it
		done := 0
		for at := range occurrences(text, []byte("PRIVATE KEY")) {
			if at < done {
				continue
			}
			start, end := skipBack(text, at, label)-5, skip(text, at, label)
			done = end
			if start < 0 || !hasPrefix(text[end:], "-----") {
				continue
			}
			end += 5
			var key *span
			switch {
			case hasPrefix(text[start:], "-----BEGIN"):
				key, open = open, &span{start, skip(text, end, body)}
			case !hasPrefix(text[start:], "-----END"):
			case open != nil:
				key, open = &span{open.start, end}, nil
			default:
				key = &span{skipBack(text, start, body), end}
			}
			if holdsKey(text, key) && !yield(*key) {
				return
			}
		}
		if holdsKey(text, open) {
			yield(*open)
		}
	}
}

// holdsKey tells a key from a mention of its BEGIN line by a word too long for prose.
func holdsKey(text []byte, key *span) bool {
	if key == nil {
		return false
	}
	for i := key.start; i < key.end; i++ {
		end := skip(text[:key.end], i, isBase64)
		if end-i >= 12 {
			return true
		}
		i = end
	}
	return false
}
