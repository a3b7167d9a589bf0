package scan

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// blockSize is how many bytes one mask word describes.
const blockSize = 64

// A Mask has one bit per byte of a text, least significant first.
type Mask []uint64

func blocks(bytes int) int { return (bytes + blockSize - 1) / blockSize }

func (m Mask) resized(words int) Mask { return slices.Grow(m, max(0, words-len(m)))[:words] }

func (m Mask) bit(at uint32) uint32 { return uint32(m[at/blockSize]>>(at%blockSize)) & 1 }

// Clear unsets one bit.
func (m Mask) Clear(at int) { m[uint(at)/blockSize] &^= 1 << (uint(at) % blockSize) }

// Any reports whether a bit in [start, end) is set.
func (m Mask) Any(start, end int) bool {
	return m[:blocks(end)].Next(start) < end
}

// Empty reports whether no bit is set.
func (m Mask) Empty() bool {
	for ; len(m) >= 4; m = m[4:] {
		if m[0]|m[1]|m[2]|m[3] != 0 {
			return false
		}
	}
	return m.Next(0) == math.MaxInt
}

// Count returns the number of set bits.
func (m Mask) Count() (count int) {
	for _, word := range m {
		count += bits.OnesCount64(word)
	}
	return count
}

// Next returns the position of the first set bit from at on, or [math.MaxInt].
func (m Mask) Next(at int) int {
	for ; at/blockSize < len(m); at += blockSize - at%blockSize {
		if word := m[at/blockSize] >> (at % blockSize); word != 0 {
			return at + bits.TrailingZeros64(word)
		}
	}
	return math.MaxInt
}

// Equal returns the mask of the bytes of text that equal c, in dst's storage.
func Equal(dst Mask, text []byte, c byte) Mask {
	dst = dst.resized(blocks(len(text)))
	whole := len(text) / blockSize
	equalBlocks(dst[:whole], text, c)
	if whole < len(dst) {
		var tail [blockSize]byte
		n := copy(tail[:], text[whole*blockSize:])
		equalBlocks(dst[whole:], tail[:], c)
		dst[whole] &= 1<<n - 1
	}
	return dst
}

// A Set is a set of bytes, laid out for a vector table lookup: a row per low
// nibble and a bit per high nibble, with the bytes above 0x7F in a second table.
type Set [32]byte

// Add puts each byte of chars in the set.
func (s *Set) Add(chars string) {
	for _, c := range []byte(chars) {
		s[c>>7<<4|c&15] |= 1 << (c >> 4 & 7)
	}
}

// Has reports whether c is in the set.
func (s *Set) Has(c byte) bool { return s[c>>7<<4|c&15]>>(c>>4&7)&1 != 0 }

// Find returns the mask of the bytes of text that are in the set, in dst's storage.
func (s *Set) Find(dst Mask, text []byte) Mask {
	dst = dst.resized(blocks(len(text)))
	whole := len(text) / blockSize
	memberBlocks(dst[:whole], text, s)
	if whole < len(dst) {
		var tail [blockSize]byte
		n := copy(tail[:], text[whole*blockSize:])
		memberBlocks(dst[whole:], tail[:], s)
		dst[whole] &= 1<<n - 1
	}
	return dst
}

// Positions returns the position of each set bit, in dst's storage.
func (m Mask) Positions(dst []uint32) []uint32 { return appendPositions(dst[:0], m, 0) }

// appendPositions appends base plus the index of each set bit.
func appendPositions(dst []uint32, m Mask, base int) []uint32 {
	// The kernels write whole vectors, and go in pieces so that little room is set aside unused.
	const piece = 128
	for len(m) > 0 {
		words := min(len(m), piece)
		dst = slices.Grow(dst, (words+1)*blockSize)
		dst = dst[:len(dst)+positionBlocks(dst[len(dst):cap(dst)], m[:words], uint32(base))]
		m, base = m[words:], base+words*blockSize
	}
	return dst
}

// The portable twins of the assembly kernels follow.

func equalPortable(dst Mask, text []byte, c byte) {
	const ones, low7, gather = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F, 0x0002040810204081
	pattern := ones * uint64(c)
	eight := func(b []byte) uint64 {
		x := binary.LittleEndian.Uint64(b) ^ pattern
		return ^(x&low7 + low7 | x | low7) * gather >> 56
	}
	for i := range dst {
		b := (*[blockSize]byte)(text[i*blockSize:])
		dst[i] = eight(b[0:]) | eight(b[8:])<<8 | eight(b[16:])<<16 | eight(b[24:])<<24 |
			eight(b[32:])<<32 | eight(b[40:])<<40 | eight(b[48:])<<48 | eight(b[56:])<<56
	}
}

func memberPortable(dst Mask, text []byte, s *Set) {
	var has [256]byte
	for row, highs := range s {
		for ; highs != 0; highs &= highs - 1 {
			has[byte(row>>4<<7|bits.TrailingZeros8(highs)<<4|row&15)] = 1
		}
	}
	for i := range dst {
		var word uint64
		block := (*[blockSize]byte)(text[i*blockSize:])
		for at := blockSize - 8; at >= 0; at -= 8 {
			b := block[at : at+8]
			word = word<<8 | uint64(has[b[0]]|has[b[1]]<<1|has[b[2]]<<2|has[b[3]]<<3|
				has[b[4]]<<4|has[b[5]]<<5|has[b[6]]<<6|has[b[7]]<<7)
		}
		dst[i] = word
	}
}

func positionsPortable(dst []uint32, m Mask, base uint32) (count int) {
	for _, word := range m {
		for ; word != 0; word &= word - 1 {
			dst[count] = base + uint32(bits.TrailingZeros64(word))
			count++
		}
		base += blockSize
	}
	return count
}

func parityPortable(dst, m Mask, carry uint64) uint64 {
	for i, x := range m {
		x ^= x << 1
		x ^= x << 2
		x ^= x << 4
		x ^= x << 8
		x ^= x << 16
		x ^= x<<32 ^ carry
		dst[i], carry = x, uint64(int64(x)>>63)
	}
	return carry
}
