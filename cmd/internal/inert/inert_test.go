package inert

import "testing"

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"plain, 日本語 and é":                 "plain, 日本語 and é",
		"a\x1b[0m\x7f\r\n\t\xff":           `a\x1b[0m\x7f\r\n\t\xff`,
		"\u202e\u2066\u200f\u0085":         `\u{202E}\u{2066}\u{200F}\u{0085}`,
		"\u200b\u00a0\u3164\u2800":         `\u{200B}\u{00A0}\u{3164}\u{2800}`,
		"x\U000E0041\ufe0f\u2028":          `x\u{E0041}\u{FE0F}\u{2028}`,
		"\u0301e":                          `\u{0301}e`,
		"e\u0301\u0301\u0301\u0301e\u0301": "e\u0301\u0301\u0301" + `\u{0301}` + "e\u0301",
	} {
		if got := Line(text); got != want || Line(got) != got {
			t.Errorf("Line(%q) = %q, want %q, and no change from escaping it again", text, got, want)
		}
	}
}

func TestWidth(t *testing.T) {
	for text, want := range map[string]int{"": 0, "abc": 3, "日本": 4, "ｆ": 2, "e\u0301": 1, "🎮": 2, "→…": 2, "\u1112\u1161\u11ab": 2} {
		if got := Width(text); got != want {
			t.Errorf("Width(%q) = %d, want %d", text, got, want)
		}
	}
}
