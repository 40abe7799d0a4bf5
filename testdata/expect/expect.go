// Package expect checks what a text holds. It is for tests, in any package.
package expect

import (
	"strings"
	"testing"
)

// In fails the test for each part that text lacks.
func In(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.4000s", part, text)
		}
	}
}

// NotIn fails the test for each part that text holds.
func NotIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in:\n%.4000s", part, text)
		}
	}
}
