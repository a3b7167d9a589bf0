package scan

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// blockSize is how many bytes one mask word describes.
const blockSize = 64

// A Mask has one bit per byte of a text, least significant first.
type Mask []uint64

func blocks(size int) int { return (size + blockSize - 1) / blockSize }

func (m Mask) resized(words int) Mask { return slices.Grow(m, max(0, words-len(m)))[:words] }

func (m Mask) bit(at uint32) uint32 { return uint32(m[at/blockSize]>>(at%blockSize)) & 1 }

func (m Mask) set(at uint32) { m[at/blockSize] |= 1 << (at % blockSize) }

func (m Mask) unset(at uint32) { m[at/blockSize] &^= 1 << (at % blockSize) }

// clearFrom unsets the bits of the last word that lie past a text of so many bytes.
func (m Mask) clearFrom(size int) {
	if tail := size % blockSize; tail != 0 {
		m[len(m)-1] &= 1<<tail - 1
	}
}

// Any reports whether a bit in [start, end) is set.
func (m Mask) Any(start, end int) bool {
	for ; start < end; start += blockSize - start&63 {
		if word := m[start>>6] >> (start & 63); word != 0 {
			return start+bits.TrailingZeros64(word) < end
		}
	}
	return false
}

// Empty reports whether no bit is set: the first word is zero, and each equals the one before.
func (m Mask) Empty() bool { return len(m) == 0 || m[0] == 0 && m[1:].equal(m[:len(m)-1]) }

// equal compares bytes, which is done in vectors.
func (m Mask) equal(other Mask) bool { return bytes.Equal(m.bytes(), other.bytes()) }

func (m Mask) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(m))), len(m)*blockSize/8)
}

// Count returns the number of set bits.
func (m Mask) Count() (count int) {
	for _, word := range m {
		count += bits.OnesCount64(word)
	}
	return count
}

// first is Next(0), and quicker where the mask is usually empty.
func (m Mask) first() int {
	if m.Empty() {
		return math.MaxInt
	}
	return m.Next(0)
}

// Next returns the position of the first set bit from at on, or [math.MaxInt].
func (m Mask) Next(at int) int {
	i := at / blockSize
	if i >= len(m) {
		return math.MaxInt
	}
	if word := m[i] >> (uint(at) % blockSize); word != 0 {
		return at + bits.TrailingZeros64(word)
	}
	rest := m[i+1:]
	for len(rest) >= 4 && rest[0]|rest[1]|rest[2]|rest[3] == 0 {
		rest = rest[4:]
	}
	for i, word := range rest {
		if word != 0 {
			return (len(m)-len(rest)+i)*blockSize + bits.TrailingZeros64(word)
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
		copy(tail[:], text[whole*blockSize:])
		equalBlocks(dst[whole:], tail[:], c)
		dst.clearFrom(len(text))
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
		copy(tail[:], text[whole*blockSize:])
		memberBlocks(dst[whole:], tail[:], s)
		dst.clearFrom(len(text))
	}
	return dst
}

// and narrows m to the bits that are also in other.
func and(m, other, scratch Mask) {
	andNot(scratch[:len(m)], m, other)
	andNot(m, m, scratch)
}

// shift sets dst to m moved n bytes later in the text. The carry holds the bits
// that earlier text pushes in, and then those that are pushed out.
func shift(dst, m Mask, n int, carry *uint64) Mask {
	funnel(dst[1:], m[1:], m, n)
	dst[0], *carry = m[0]<<n|*carry, m[len(m)-1]>>(blockSize-n)
	return dst
}

// Parity returns, in dst's storage, the mask of the bytes from each odd mark of
// m up to the next mark. For a mask of qualifiers, that is the qualified text.
func Parity(dst, m Mask) Mask {
	dst = dst.resized(len(m))
	parity(dst, m, 0)
	return dst
}

// positionWords is how much of a mask is listed at once. It bounds the room that is
// set aside unused, and that which the kernel needs on its stack.
const positionWords = 128

// appendPositions appends the index of each set bit.
func appendPositions(dst []uint32, m Mask) []uint32 {
	for base := 0; len(m) > 0; {
		words := min(len(m), positionWords)
		dst = slices.Grow(dst, (words+1)*blockSize)
		dst = dst[:len(dst)+positionBlocks(dst[len(dst):cap(dst)], m[:words], uint32(base))]
		m, base = m[words:], base+words*blockSize
	}
	return dst
}

// ClearBefore unsets each bit that comes just before a bit of other.
func (m Mask) ClearBefore(other Mask) {
	var carry uint64
	for i := len(m) - 1; i >= 0; i-- {
		m[i] &^= other[i]>>1 | carry
		carry = other[i] << (blockSize - 1)
	}
}
