package scan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Index returns the offset of the first token in text, or -1. An empty token is nowhere.
func Index(text []byte, token string) int {
	switch len(token) {
	case 0:
		return -1
	case 1:
		return bytes.IndexByte(text, token[0])
	}
	return bytes.Index(text, []byte(token))
}

// LastIndex is [bytes.LastIndex], but looks for a token of one byte in eight bytes at a time.
func LastIndex(text []byte, token string) int {
	const ones, low = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F
	for ; len(token) == 1 && len(text) >= 8; text = text[:len(text)-8] {
		word := binary.LittleEndian.Uint64(text[len(text)-8:]) ^ uint64(token[0])*ones
		if zeros := ^(word&low + low | word | low); zeros != 0 {
			return len(text) - 1 - bits.LeadingZeros64(zeros)/8
		}
	}
	return bytes.LastIndex(text, []byte(token))
}
