package record

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes data safe to show on one line of a terminal. Control and
// invisible characters become escapes such as \n, \x1b and \u202e, and bytes
// that are not UTF-8 become escapes such as \xe9. All else is kept.
func Printable(data string) string {
	var shown strings.Builder
	copied := 0
	for at := 0; at < len(data); {
		r, size := utf8.DecodeRuneInString(data[at:])
		if escape := escapeOf(r, data[at:at+size]); escape != "" {
			shown.WriteString(data[copied:at])
			shown.WriteString(escape)
			copied = at + size
		}
		at += size
	}
	if copied == 0 {
		return data
	}
	return shown.String() + data[copied:]
}

func escapeOf(r rune, encoded string) string {
	switch {
	case r == utf8.RuneError && len(encoded) == 1:
		return fmt.Sprintf(`\x%02x`, encoded[0])
	case unicode.IsGraphic(r):
		return ""
	}
	return strings.Trim(strconv.QuoteRune(r), "'")
}
