package oauth

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/mcp-arcade/mcp-arcade/proxy/internal/upstream"
)

const maxMessage = 800

// Scrub returns an error that is safe to show and to record: one bounded line, without
// the secrets or any address's query. It wraps nothing, so the original cannot be reached.
func Scrub(err error, secrets ...string) error {
	if err == nil {
		return nil
	}
	text := hide(err.Error(), secrets)
	text = regexp.MustCompile(`(https?://[^\s"?]*)\?[^\s"]*`).ReplaceAllString(text, "$1")
	text = strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
	if len(text) > maxMessage {
		text = strings.ToValidUTF8(text[:maxMessage], "") + "..."
	}
	return errors.New(text)
}

func hide(text string, secrets []string) string {
	var known upstream.Secrets
	known.Keep(secrets...)
	return known.Scrub(text)
}
