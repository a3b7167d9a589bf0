package record

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"
)

// Printable makes data safe to show on one line of a terminal. Control and
// invisible characters become escapes such as \n, \x1b and \u202e, and bytes
// that are not UTF-8 become escapes such as \xe9. All else is kept.
func Printable(data string) string {
	if ascii.ValidPrintString(data) {
		return data
	}
	text, _ := AppendPrintable(nil, []byte(data))
	return string(text)
}

// AppendPrintable appends what [Printable] returns, and also gives its [Width].
// For speed it may read the spare capacity of data, and write to that of dst.
func AppendPrintable(dst, data []byte) (text []byte, columns int) {
	for {
		had := len(dst)
		if len(data) > 0 && data[0] < utf8.RuneSelf {
			dst, data = appendASCII(dst, data, 0, 0)
		}
		if columns += len(dst) - had; len(data) == 0 {
			return dst, columns
		}
		r, size := utf8.DecodeRune(data)
		if size > 1 && isVisible(r) {
			dst, columns = append(dst, data[:size]...), columns+runeWidth(r)
		} else {
			escape := escapeOf(r, data[0])
			dst, columns = append(dst, escape...), columns+len(escape)
		}
		data = data[size:]
	}
}

func escapeOf(r rune, firstByte byte) string {
	if r == utf8.RuneError {
		return fmt.Sprintf(`\x%02x`, firstByte)
	}
	if i := strings.IndexRune("\n\r\t", r); i >= 0 {
		return `\n\r\t`[2*i:][:2]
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
