//go:build !purego

package scan

import (
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/flatiron/flatiron/parse/record"
)

// Tests turn these off, to run every kernel on one machine.
var (
	useAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
	useAVX512 = useAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI2
)

// equalBlocks marks the bytes that equal c, in len(dst) whole blocks of text.
func equalBlocks(dst Mask, text []byte, c byte) {
	text = text[:len(dst)*blockSize]
	switch {
	case useAVX512:
		equalAVX512(dst, text, c)
	case useAVX2:
		equalAVX2(dst, text, c)
	default:
		equalPortable(dst, text, c)
	}
}

// memberBlocks marks the bytes that are in s, in len(dst) whole blocks of text.
func memberBlocks(dst Mask, text []byte, s *Set) {
	text = text[:len(dst)*blockSize]
	switch {
	case useAVX512:
		memberAVX512(dst, text, s)
	case useAVX2:
		memberAVX2(dst, text, s)
	default:
		memberPortable(dst, text, s)
	}
}

// searchBlocks marks each of the search's bytes in a mask of its own, in the whole blocks
// of text, and reports whether those have a rare byte.
func searchBlocks(dst *[4]Mask, text []byte, s *search) (rare bool) {
	// The kernel needs three of the bytes to differ.
	if c := s.chars; !useAVX2 || c[0] == c[1] || c[0] == c[3] || c[1] == c[3] {
		return searchPortable(dst, text, s)
	}
	for _, m := range dst {
		_ = m[:len(text)/blockSize]
	}
	return searchAVX2(dst, text, s)
}

// positionBlocks writes the position of each set bit in up to positionWords words,
// and counts them. It may write to a block's worth of dst beyond the count.
func positionBlocks(dst []uint32, m Mask, base uint32) (count int) {
	if useAVX512 {
		return positionsAVX512(dst, m, base)
	}
	n := inVectors(m[:min(len(m), positionWords)])
	if n > 0 {
		count = positionsAVX2(dst, m[:n], base, &bitPositions)
	}
	return count + positionsPortable(dst[count:], m[n:], base+uint32(n)*blockSize)
}

// bitPositions lists the set bits of each byte.
var bitPositions = func() (table [256][8]uint32) {
	for c := range table {
		positionsPortable(table[c][:], Mask{uint64(c)}, 0)
	}
	return table
}()

// ranks counts the bits of m up to and including each position, and returns the count
// of all. It needs a word of before for each of m.
func ranks(dst, before []uint32, m Mask, positions []uint32) uint32 {
	if useAVX2 {
		return ranksPOPCNT(dst[:len(positions)], before[:len(m)], m, positions)
	}
	return ranksPortable(dst, before, m, positions)
}

// widest finds the largest step from one position to the next in each of eight
// columns, over count rows that are stride positions apart.
func widest(dst *[8]uint32, positions []uint32, stride, count int) {
	if useAVX2 {
		widestAVX2(dst, positions[:(count-1)*stride+len(dst)+1], stride, count)
	} else {
		widestPortable(dst, positions, stride, count)
	}
}

// parity sets each bit of dst to the XOR of m's bits up to and including it.
// The carry, in and out, is all ones after an odd number of bits.
func parity(dst, m Mask, carry uint64) uint64 {
	n := inVectors(m)
	if n > 0 {
		carry = parityAVX2(dst[:n], m[:n], carry, &flips)
	}
	return parityPortable(dst[n:], m[n:], carry)
}

// flips says which of four words follow an odd number of bits. It is indexed by a
// bit for each word that has an odd number itself, and then one for the carry.
var flips = func() (table [32][4]uint64) {
	for odd := range uint(len(table)) {
		for i := range table[odd] {
			table[odd][i] = -uint64(bits.OnesCount(odd&(16|(1<<i-1))) & 1)
		}
	}
	return table
}()

// inVectors returns how many of dst's words the mask kernels take. Their twins take the rest.
func inVectors(dst Mask) int {
	if useAVX2 {
		return len(dst) &^ 7
	}
	return 0
}

// or sets dst to a | b.
func or(dst, a, b Mask) {
	n := inVectors(dst)
	if n > 0 {
		orAVX2(dst[:n], a[:n], b[:n])
	}
	orPortable(dst[n:], a[n:], b[n:])
}

// andNot sets dst to a &^ b.
func andNot(dst, a, b Mask) {
	n := inVectors(dst)
	if n > 0 {
		andNotAVX2(dst[:n], a[:n], b[:n])
	}
	andNotPortable(dst[n:], a[n:], b[n:])
}

// funnel sets each word of dst to a's shifted up, filled from the top of b's.
func funnel(dst, a, b Mask, up int) {
	n := inVectors(dst)
	if n > 0 {
		funnelAVX2(dst[:n], a[:n], b[:n], uint64(up), uint64(blockSize-up))
	}
	funnelPortable(dst[n:], a[n:], b[n:], up)
}

// splice copies text with a piece in place of each edit. Dst and text need room for an overrun.
func splice(dst, text []byte, edits, escapes Mask, pieces *[512]piece) (written int) {
	if useAVX2 {
		return spliceAVX2(dst, text, edits[:blocks(len(text))], escapes[:blocks(len(text))], pieces)
	}
	return splicePortable(dst, text, edits, escapes, pieces)
}

// expand rewrites len(low) whole blocks of text by a table. Dst needs 16 bytes to spare.
func expand(dst, text []byte, low, high Mask, table *expansions) (written int) {
	if useAVX2 {
		return expandAVX2(dst, text[:len(low)*blockSize], low, high[:len(low)], table)
	}
	return expandPortable(dst, text, low, high, table)
}

// expandPays reports whether expand beats splice on so many edits.
func expandPays(edits, bytes int) bool { return useAVX2 && edits > bytes/24 }

// formatShort writes fields for as long as their values can be copied, and they
// and their separators are short. Dst must have mostPerField bytes for each.
func formatShort(w *Formatter, dst []byte, fields []record.Field, column int) (written, done int) {
	if useAVX2 {
		return formatAVX2(w, dst, fields, column)
	}
	return formatPortable(w, dst, fields, column)
}

//go:noescape
func equalAVX2(dst Mask, text []byte, c byte)

//go:noescape
func equalAVX512(dst Mask, text []byte, c byte)

//go:noescape
func memberAVX2(dst Mask, text []byte, s *Set)

//go:noescape
func memberAVX512(dst Mask, text []byte, s *Set)

//go:noescape
func searchAVX2(dst *[4]Mask, text []byte, s *search) (rare bool)

//go:noescape
func ranksPOPCNT(dst, before []uint32, m Mask, positions []uint32) (count uint32)

//go:noescape
func widestAVX2(dst *[8]uint32, positions []uint32, stride, count int)

//go:noescape
func positionsAVX2(dst []uint32, m Mask, base uint32, table *[256][8]uint32) int

//go:noescape
func positionsAVX512(dst []uint32, m Mask, base uint32) int

//go:noescape
func parityAVX2(dst, m Mask, carry uint64, flips *[32][4]uint64) uint64

//go:noescape
func spliceAVX2(dst, text []byte, edits, escapes Mask, pieces *[512]piece) (written int)

//go:noescape
func expandAVX2(dst, text []byte, low, high Mask, table *expansions) (written int)

//go:noescape
func orAVX2(dst, a, b Mask)

//go:noescape
func andNotAVX2(dst, a, b Mask)

//go:noescape
func funnelAVX2(dst, a, b Mask, up, down uint64)

//go:noescape
func formatAVX2(w *Formatter, dst []byte, fields []record.Field, column int) (written, done int)
