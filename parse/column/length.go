package column

import (
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"
)

// A Length is an amount of text. As a limit, a Size of 0 is none.
type Length struct {
	Size int
	Unit Unit
}

// A Unit is what a [Length] counts.
type Unit uint8

const (
	// Characters are code points.
	Characters Unit = iota
	// UTF8Bytes are the bytes of UTF-8.
	UTF8Bytes
	// UTF16Units are those of UTF-16, and as good as the bytes of a single-byte code page.
	UTF16Units
	// DBCSBytes are the bytes of an East Asian code page, where most characters take two.
	DBCSBytes
)

func (l Length) String() string {
	return fmt.Sprint(l.Size, " ", [...]string{"characters", "bytes", "UTF-16 units", "bytes"}[l.Unit])
}

// Fit returns how many bytes at the start of text lie within the length, and whether they fill it.
func (l Length) Fit(text []byte) (n int, filled bool) {
	if l.Unit == UTF8Bytes {
		return min(len(text), l.Size), len(text) >= l.Size
	}
	if len(text) >= l.Size && ascii.Valid(text[:l.Size]) {
		return l.Size, true
	}
	scratch := l.Size
	for scratch > 0 && utf8.FullRune(text[n:]) {
		if text[n] < utf8.RuneSelf {
			n, scratch = n+1, scratch-1
			continue
		}
		r, size := utf8.DecodeRune(text[n:])
		if scratch -= l.Unit.of(r, size); scratch >= 0 {
			n += size
		}
	}
	return n, scratch <= 0
}

// of counts a character that is not ASCII, and takes size bytes in UTF-8.
func (u Unit) of(r rune, size int) int {
	switch halfWidthKana := 0xFF61 <= r && r <= 0xFF9F; {
	case u == Characters:
		return 1
	case u == DBCSBytes && size > 1 && !halfWidthKana:
		return utf16.RuneLen(r) + 1
	}
	return utf16.RuneLen(r)
}

// Keeps returns how many bytes of a value are left when it is cut to the limit.
func (l Length) Keeps(value []byte) (n int) {
	if n = len(value); l.Size > 0 && n > l.Size {
		n, _ = l.Fit(value)
	}
	return n
}

// Holds reports whether a value is within the limit.
func (l Length) Holds(value []byte) bool { return l.Keeps(value) == len(value) }

// Count returns the length of text in this unit.
func (u Unit) Count(text []byte) (n int) {
	if u == UTF8Bytes || ascii.Valid(text) {
		return len(text)
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		n, text = n+u.of(r, size), text[size:]
	}
	return n
}
