package scan

import (
	"bytes"
	"encoding/binary"
)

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

// Index is [bytes.Index] for a token, which is mostly one byte.
func Index(text []byte, token string) int {
	if len(token) == 1 {
		return bytes.IndexByte(text, token[0])
	}
	return bytes.Index(text, []byte(token))
}

// LastIndex is [bytes.LastIndex], which is slow to find one byte.
func LastIndex(text []byte, token string) int {
	const ones = 0x0101010101010101
	for len(token) == 1 && len(text) >= 8 {
		if word := binary.LittleEndian.Uint64(text[len(text)-8:]) ^ uint64(token[0])*ones; (word-ones)&^word&(128*ones) != 0 {
			break
		}
		text = text[:len(text)-8]
	}
	return bytes.LastIndex(text, []byte(token))
}
