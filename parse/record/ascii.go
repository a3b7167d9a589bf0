package record

import (
	"encoding/binary"
	"math/bits"
)

// eachByte, times a byte, fills a word with it.
const eachByte = 0x0101010101010101

// appendASCII appends the printable ASCII that text begins with, up to either of the bytes that fill stop
// and otherStop. Most values are short, so it copies whole chunks, which may reach into spare capacity.
func appendASCII(dst, text []byte, stop, otherStop uint64) (extended, rest []byte) {
	// A borrow or carry can spoil only the bytes after the first that is found.
	find := func(word []byte) uint64 {
		w := binary.LittleEndian.Uint64(word)
		return (w - eachByte*' ') | (w + eachByte) | ((w ^ stop) - eachByte) | ((w ^ otherStop) - eachByte)
	}
	for cap(text) >= chunkSize && cap(dst)-len(dst) >= chunkSize {
		chunk, n := (*[chunkSize]byte)(text[:chunkSize]), min(len(text), chunkSize)
		low, high := find(chunk[:8])&highBits[n][0], find(chunk[8:])&highBits[n][1]
		*(*[chunkSize]byte)(dst[len(dst) : len(dst)+chunkSize]) = *chunk
		switch {
		case low|high != 0:
			n = bits.TrailingZeros64(low) >> 3
			n += bits.TrailingZeros64(high) >> 3 & -(n >> 3)
			return dst[:len(dst)+n], text[n:]
		case len(text) <= chunkSize:
			return dst[:len(dst)+len(text)], nil
		}
		dst, text = dst[:len(dst)+chunkSize], text[chunkSize:]
	}
	n := 0
	for n < len(text) && text[n]-' ' <= '~'-' ' && text[n] != byte(stop) && text[n] != byte(otherStop) {
		n++
	}
	return append(dst, text[:n]...), text[n:]
}

const chunkSize = 16

// highBits has, for each n, the high bits of the first n bytes of a chunk.
var highBits = func() (masks [chunkSize + 1][2]uint64) {
	for n := range chunkSize {
		masks[n+1] = masks[n]
		masks[n+1][n/8] |= 0x80 << (n % 8 * 8)
	}
	return masks
}()
