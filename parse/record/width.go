package record

import (
	"unicode"

	"golang.org/x/text/width"
)

// Width returns how many columns [Printable] text takes on a terminal.
func Width(text string) (columns int) {
	for _, r := range text {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	const firstCombining = 0x300
	if r < firstCombining {
		return 1
	}
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.Is(unicode.Mn, r):
		return 0
	case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}
