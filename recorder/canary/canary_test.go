package canary

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
)

func eachByte(format, text string) (encoded string) {
	for _, c := range []byte(text) {
		encoded += fmt.Sprintf(format, c)
	}
	return encoded
}

func TestTheCanaryIsFoundInEveryForm(t *testing.T) {
	std := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	forms := map[string]func(string) string{
		"as it is":              func(s string) string { return s },
		"upper case":            strings.ToUpper,
		"spaced out":            func(s string) string { return eachByte("%c\n", s) },
		"percent-encoded":       func(s string) string { return "100% " + eachByte("%%%02X", s) },
		"percent-encoded twice": func(s string) string { return url.QueryEscape(eachByte("%%%02x", s)) },
		"hex":                   func(s string) string { return hex.EncodeToString([]byte(s)) },
		"base64":                std,
		"base64 of upper case":  func(s string) string { return std(strings.ToUpper(s)) },
		"base64 for URLs":       func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
		"base64 in a query":     func(s string) string { return url.QueryEscape(std(s)) },
		"without its letters":   func(s string) string { return strings.Replace(s, "ck", "", 1) },
		"in JSON in a string":   func(s string) string { return `{"b":"` + std(s)[:13] + `\n` + std(s)[13:] + `"}` },
		"base64 over two lines": func(s string) string { return std(s)[:13] + "\r\n" + std(s)[13:] },
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		canary := fmt.Sprintf("ck%016x", random.Uint64())
		other := canary[:9] + string("0123456789abcdef"[(strings.IndexByte("0123456789abcdef", canary[9])+1)%16]) + canary[10:]
		before, after := "ref=? "[:random.IntN(7)], " & more"[:random.IntN(7)]
		finder := NewFinder(canary)
		for name, form := range forms {
			message := func(secret string) []byte {
				return fmt.Appendf(nil, `{"a":%s}`, rawjson.Quote(form(before+secret+after)))
			}
			if !finder.In(message(canary)) {
				t.Fatalf("%s: %s is not found in %s", name, canary, message(canary))
			}
			if finder.In(message(other)) {
				t.Fatalf("%s: %s is found in %s, which holds %s", name, canary, message(other), other)
			}
		}
		if !finder.In([]byte(`{"a":"` + eachByte(`\u%04x`, canary) + `"}`)) {
			t.Fatalf("%s is not found behind JSON escapes", canary)
		}
	}
}

func TestNoCanaryIsNeverFound(t *testing.T) {
	if NewFinder("").In([]byte(`{"a":""}`)) {
		t.Error("the empty canary was found")
	}
}
