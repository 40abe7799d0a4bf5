package rawjson

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// ByteOrderMark is U+FEFF in UTF-8.
const ByteOrderMark = "\xef\xbb\xbf"

// IsUTF16 reports whether JSON text that starts with these bytes is UTF-16,
// as a PowerShell redirect writes it.
func IsUTF16(start []byte) bool {
	return len(start) >= 2 && (string(start[:2]) == "\xff\xfe" || string(start[:2]) == "\xfe\xff" ||
		(start[0] == 0) != (start[1] == 0))
}

// ToUTF8 undoes what editors and shells do to JSON text when they save it: a
// byte order mark, and UTF-16 of either byte order.
func ToUTF8(saved []byte) []byte {
	if IsUTF16(saved) {
		order := unicode.LittleEndian
		if saved[0] == 0 {
			order = unicode.BigEndian
		}
		// The decoder replaces what it cannot read, and so never fails.
		saved, _ = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(saved)
	}
	return bytes.TrimPrefix(saved, []byte(ByteOrderMark))
}
