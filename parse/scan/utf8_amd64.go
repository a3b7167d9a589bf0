//go:build !purego

package scan

import "unicode/utf8"

// utf8Errors finds the pairs of bytes that UTF-8 forbids, by the method of Keiser and Lemire,
// "Validating UTF-8 in less than one instruction per byte". Each kind of error has a bit, which
// is set for the nibbles that it needs: the first byte's high and low, and the second byte's high.
var utf8Errors = func() (tables [3][16]byte) {
	type nibbles struct{ from, to int }
	all, continuation := nibbles{0, 0xF}, nibbles{8, 0xB}
	for _, pair := range [...]struct {
		bit     int
		nibbles [3]nibbles
	}{
		{0, [3]nibbles{{0xC, 0xF}, all, {0, 7}}}, // too short
		{0, [3]nibbles{{0xC, 0xF}, all, {0xC, 0xF}}},
		{1, [3]nibbles{{0, 7}, all, continuation}},        // too long
		{2, [3]nibbles{{0xC, 0xC}, {0, 1}, continuation}}, // overlong, in two bytes
		{3, [3]nibbles{{0xE, 0xE}, {0, 0}, {8, 9}}},       // in three
		{4, [3]nibbles{{0xF, 0xF}, {0, 0}, {8, 8}}},       // in four
		{4, [3]nibbles{{0xF, 0xF}, {5, 0xF}, {8, 8}}},     // past U+10FFFF
		{5, [3]nibbles{{0xF, 0xF}, {4, 0xF}, {9, 0xB}}},
		{6, [3]nibbles{{0xE, 0xE}, {0xD, 0xD}, {0xA, 0xB}}}, // a surrogate
		{7, [3]nibbles{continuation, all, continuation}},    // allowed only in a longer character
	} {
		for i, n := range pair.nibbles {
			for nibble := n.from; nibble <= n.to; nibble++ {
				tables[i][nibble] |= 1 << pair.bit
			}
		}
	}
	return tables
}()

// validUTF8 is [utf8.Valid]. It skips only the ASCII that each piece begins with,
// since in text with some accents a test of every vector is mispredicted.
func validUTF8(text []byte) bool {
	const context, vector, piece = utf8.UTFMax - 1, 32, 4 << 10
	if !useAVX2 || len(text) < context+vector {
		return utf8.Valid(text)
	}
	// Both ends are checked in one copy, with ASCII between them.
	var ends [context + vector]byte
	copy(ends[:context], text[len(text)-context:])
	copy(ends[len(ends)-context:], text)
	if !utf8AVX2(ends[:], &utf8Errors) || !utf8AVX2(text[len(text)-context-vector:], &utf8Errors) {
		return false
	}
	for ; len(text) >= context+vector; text = text[min(piece, len(text)):] {
		if !utf8AVX2(text[:min(context+piece, len(text))], &utf8Errors) {
			return false
		}
	}
	return true
}

// utf8AVX2 checks whole vectors of text, which follow three bytes that it only looks back at.
//
//go:noescape
func utf8AVX2(text []byte, tables *[3][16]byte) (valid bool)
