package scan

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// Continuations returns the mask of the bytes of text that continue a UTF-8
// character, in dst's storage, with room after it for [Mask.Advance].
func Continuations(dst Mask, text []byte) Mask {
	const highNibbles8toB = 0x0F
	var set Set
	for row := len(set) / 2; row < len(set); row++ {
		set[row] = highNibbles8toB
	}
	return append(set.Find(dst, text), 0, 0)
}

// from returns the 64 bits that begin at a position.
func (m Mask) from(at uint) uint64 {
	return m[at/blockSize]>>(at%blockSize) | m[at/blockSize+1]<<1<<(^at%blockSize)
}

// charsPerWord is the most characters that usually fit in one word.
const charsPerWord = 48

// sizeOf returns the size of the n characters that a word of [Continuations]
// begins with, or at least 63 if they leave the word. It rarely takes a branch.
func sizeOf(word uint64, n uint) uint {
	size := n + uint(bits.OnesCount64(word<<(^n%blockSize)))
	for size < 63 {
		was := size
		if size = n + uint(bits.OnesCount64(word<<(^was%blockSize))); size == was {
			break
		}
	}
	return size
}

// Advance returns the position n characters after at, in valid text whose
// [Continuations] the mask is. The result may be past the end of the text.
func (m Mask) Advance(at, n int) int {
	for most := charsPerWord; n > 0 && at/blockSize+1 < len(m); {
		count := min(n, most)
		if size := sizeOf(m.from(uint(at)), uint(count)); size < 63 {
			at, n = at+int(size), n-count
		} else if most > 62/utf8.UTFMax {
			most = 62 / utf8.UTFMax
		} else {
			break // The text is not valid.
		}
	}
	return at + n
}

// lastBefore returns the position after the last set bit in [start, end), or start.
func (m Mask) lastBefore(start, end uint) uint {
	for ; end-start >= blockSize; end -= blockSize {
		if word := m.from(end - blockSize); word != 0 {
			return end - uint(bits.LeadingZeros64(word))
		}
	}
	return start + uint(bits.Len64(m.from(start)&(1<<((end-start)%blockSize)-1)))
}

// Advance returns the size in bytes of the first n characters of text, and how
// many of them text lacks. A byte that is not UTF-8 is a character.
func Advance(text []byte, n int) (size, missing int) {
	for n > 0 && size < len(text) {
		if n >= 8 && len(text)-size >= 8 && binary.LittleEndian.Uint64(text[size:])&0x8080808080808080 == 0 {
			size, n = size+8, n-8
			continue
		}
		_, width := utf8.DecodeRune(text[size:])
		size, n = size+width, n-1
	}
	return size, n
}

// Unpadded returns the size of text without the pads at its end.
func Unpadded(text []byte, pad byte) int {
	size := len(text)
	for ; size >= 8; size -= 8 {
		if word := binary.LittleEndian.Uint64(text[size-8:]) ^ 0x0101010101010101*uint64(pad); word != 0 {
			return size - bits.LeadingZeros64(word)/8
		}
	}
	for size > 0 && text[size-1] == pad {
		size--
	}
	return size
}
