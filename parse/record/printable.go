package record

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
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
		if data[at]-' ' <= '~'-' ' {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(data[at:])
		if size == 1 || !isVisible(r) {
			shown.WriteString(data[copied:at])
			shown.WriteString(escapeOf(r, data[at]))
			copied = at + size
		}
		at += size
	}
	if copied == 0 {
		return data
	}
	return shown.String() + data[copied:]
}

func escapeOf(r rune, firstByte byte) string {
	if r == utf8.RuneError {
		return fmt.Sprintf(`\x%02x`, firstByte)
	}
	return strings.Trim(strconv.QuoteRune(r), "'")
}

// A RuneSet has a bit for each character of the Basic Multilingual Plane.
type RuneSet [1 << 10]uint64

// Has reports whether r is in the set.
func (s *RuneSet) Has(r uint16) bool { return s[r/64]>>(r%64)&1 != 0 }

// VisibleRunes returns the characters of that plane that [Printable] keeps. Do not change it.
var VisibleRunes = sync.OnceValue(func() *RuneSet {
	var visible RuneSet
	for _, table := range unicode.GraphicRanges {
		for _, span := range table.R16 {
			for r := int(span.Lo); r <= int(span.Hi); r += int(span.Stride) {
				visible[r/64] |= 1 << (r % 64)
			}
		}
	}
	return &visible
})

// isVisible is [unicode.IsGraphic], but much quicker on most scripts.
func isVisible(r rune) bool {
	if r <= unicode.MaxLatin1 || r > math.MaxUint16 {
		return unicode.IsGraphic(r)
	}
	return VisibleRunes().Has(uint16(r))
}
