package offer

import (
	"unicode"
	"unicode/utf8"
)

// Visible reports whether a person sees a character that a model reads. It is false for controls,
// format characters, every space but the plain one, and the letters and marks that are drawn as nothing.
func Visible(r rune) bool {
	const brailleBlank = 0x2800
	if r < utf8.RuneSelf {
		return ' ' <= r && r <= '~'
	}
	return unicode.IsPrint(r) && r != brailleBlank &&
		!unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
