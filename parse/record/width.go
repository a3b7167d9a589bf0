package record

import (
	"unicode"

	"golang.org/x/text/width"
)

// Width returns how many columns [Printable] text takes on a terminal.
func Width(text string) (columns int) {
	const firstCombining = 0x300
	for _, r := range text {
		if r < firstCombining {
			columns++
			continue
		}
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}
