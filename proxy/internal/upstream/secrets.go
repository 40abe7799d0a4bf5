package upstream

import (
	"bytes"
	"encoding/base64"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

const (
	// Removed stands in a text for a secret.
	Removed = "[removed]"

	shortestSecret  = 4  // anything shorter is found in every text
	shortestSegment = 16 // of a path, to be taken for a key
	// Of twice this many secrets, the first half, which holds the operator's, and the latest are kept.
	keptSecrets = 256
)

// Secrets are the values that no text of ours may hold. The zero value has none.
type Secrets struct {
	mu     sync.RWMutex
	values []string
}

// Keep adds secrets.
func (s *Secrets) Keep(values ...string) {
	for _, value := range values {
		if len(value) < shortestSecret {
			continue
		}
		s.mu.Lock()
		if !slices.Contains(s.values, value) {
			s.values = append(s.values, value)
		}
		if len(s.values) > 2*keptSecrets {
			s.values = slices.Delete(s.values, keptSecrets, keptSecrets+1)
		}
		s.mu.Unlock()
	}
}

// KeepHeader adds every value, and the parts of it that a server might quote alone.
func (s *Secrets) KeepHeader(header http.Header) {
	for name, values := range header {
		for _, value := range values {
			s.Keep(value)
			s.keepParts(name, value)
		}
	}
}

func (s *Secrets) keepParts(name, value string) {
	if name == "Cookie" {
		for pair := range strings.SplitSeq(value, ";") {
			_, content, _ := strings.Cut(pair, "=")
			s.Keep(strings.Trim(content, `" `))
		}
		return
	}
	scheme, credential, _ := strings.Cut(value, " ")
	credential = strings.TrimSpace(credential)
	s.Keep(credential)
	if plain, err := base64.StdEncoding.DecodeString(credential); err == nil && strings.EqualFold(scheme, "Basic") {
		user, password, _ := strings.Cut(string(plain), ":")
		s.Keep(user, password)
	}
}

func (s *Secrets) keepURL(address *url.URL) {
	s.Keep(address.RawQuery)
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		value := pair[strings.IndexByte(pair, '=')+1:]
		plain, _ := url.QueryUnescape(value)
		s.Keep(value, plain)
	}
	for segment := range strings.SplitSeq(address.Path, "/") {
		if len(segment) >= shortestSegment {
			s.Keep(segment)
		}
	}
}

func (s *Secrets) clone() *Secrets {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return &Secrets{values: slices.Clone(s.values)}
}

// Scrub removes the secrets from a text, also as JSON, HTML or a URL would spell them.
// Scrub before you shorten: half a secret is not found.
func (s *Secrets) Scrub(text string) string {
	secret := s.find(text)
	if secret == nil {
		return text
	}
	var scrubbed strings.Builder
	for i := range len(text) {
		if !secret[i] {
			scrubbed.WriteByte(text[i])
		} else if i == 0 || !secret[i-1] {
			scrubbed.WriteString(Removed)
		}
	}
	return scrubbed.String()
}

// find marks each byte that is part of a secret, so that secrets may overlap. It is nil if there is none.
func (s *Secrets) find(text string) (secret []bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, value := range s.values {
		for _, spelling := range spellings(value) {
			for from := 0; ; {
				at := strings.Index(text[from:], spelling)
				if at < 0 {
					break
				}
				if secret == nil {
					secret = make([]bool, len(text))
				}
				for i := range len(spelling) {
					secret[from+at+i] = true
				}
				from += at + len(spelling)
			}
		}
	}
	return secret
}

func spellings(value string) []string {
	quoted := rawjson.Quote(value)
	inJSON := string(quoted[1 : len(quoted)-1])
	return slices.Compact([]string{
		value, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), html.EscapeString(value), url.QueryEscape(value), url.PathEscape(value),
	})
}

// ScrubJSON removes the secrets from the strings and numbers of a JSON value, however they are escaped. It leaves JSON-RPC's
// keys and error codes alone, and returns the value itself if there was nothing to remove.
func (s *Secrets) ScrubJSON(value []byte) []byte {
	var scrubbed []byte
	var before string // the literal before this one
	copied := 0
	for start := 0; start < len(value); start++ {
		isString := value[start] == '"'
		if !isString && value[start] != '-' && (value[start] < '0' || value[start] > '9') {
			continue
		}
		literal := value[start : len(value)-len(bytes.TrimLeft(value[start:], "+-.0123456789Ee"))]
		text := string(literal)
		if isString {
			cursor := rawjson.NewCursor(value[start:])
			literal = cursor.Value()
			text = rawjson.Text(literal)
		}
		if literal == nil {
			break
		}
		end := start + len(literal)
		isCode := !isString && before == "code" && len(text) <= len("-32000")
		if !isCode && (!isKey(value[end:]) || !slices.Contains(rpcKeys, text)) {
			if clean := s.Scrub(text); clean != text {
				scrubbed = append(append(scrubbed, value[copied:start]...), rawjson.Quote(clean)...)
				copied = end
			}
		}
		start, before = end-1, text
	}
	if scrubbed == nil {
		return value
	}
	return append(scrubbed, value[copied:]...)
}

var rpcKeys = []string{"jsonrpc", "id", "method", "params", "result", "error", "code", "message", "data"}

func isKey(after []byte) bool {
	for _, c := range after {
		if c > ' ' {
			return c == ':'
		}
	}
	return false
}
