package scan

import "bytes"

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// CutDigits splits text after the digits that it begins with.
func CutDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && IsDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

// HoldsLineBreak reports whether value has a CR or an LF.
func HoldsLineBreak(value []byte) bool {
	return bytes.IndexByte(value, '\n') >= 0 || bytes.IndexByte(value, '\r') >= 0
}
