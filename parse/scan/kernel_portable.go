package scan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/flatiron/flatiron/parse/record"
)

// These are the twins of the assembly kernels, which kernel_amd64.go describes.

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

func searchPortable(dst *[4]Mask, text []byte, s *search) (rare bool) {
	words := len(text) / blockSize
	for i, m := range dst {
		equalBlocks(m[:words], text, s.chars[i])
	}
	for _, c := range s.rare {
		rare = rare || s.isRare(c) && bytes.IndexByte(text[:words*blockSize], c) >= 0
	}
	return rare
}

func ranksPortable(dst, before []uint32, m Mask, positions []uint32) (count uint32) {
	for i, word := range m {
		before[i] = count
		count += uint32(bits.OnesCount64(word))
	}
	for i, at := range positions {
		dst[i] = before[at/blockSize] + uint32(bits.OnesCount64(m[at/blockSize]<<(^at%blockSize)))
	}
	return count
}

func widestPortable(dst *[8]uint32, positions []uint32, stride, count int) {
	clear(dst[:])
	for row := range count {
		at := (*[len(dst) + 1]uint32)(positions[row*stride:])
		for i := range dst {
			dst[i] = max(dst[i], at[i+1]-at[i])
		}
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

func orPortable(dst, a, b Mask) {
	for i := range dst {
		dst[i] = a[i] | b[i]
	}
}

func andNotPortable(dst, a, b Mask) {
	for i := range dst {
		dst[i] = a[i] &^ b[i]
	}
}

func funnelPortable(dst, a, b Mask, up int) {
	for i := range dst {
		dst[i] = a[i]<<up | b[i]>>(blockSize-up)
	}
}

func splicePortable(dst, text []byte, edits, escapes Mask, pieces *[512]piece) (written int) {
	out, in, read := start(dst), start(text), 0
	for i, word := range edits {
		for ; word != 0; word &= word - 1 {
			at := i*blockSize + bits.TrailingZeros64(word)
			copyWide(unsafe.Add(out, written), unsafe.Add(in, read), at-read)
			written += at - read
			escape := escapes.bit(uint32(at))
			p := &pieces[escape<<8|uint32(*(*byte)(unsafe.Add(in, at+int(escape))))]
			copy16(unsafe.Add(out, written), unsafe.Pointer(p))
			written += int(p.size)
			read = at + int(p.skip)
		}
	}
	return written + copy(dst[written:], text[read:])
}

func expandPortable(dst, text []byte, low, high Mask, table *expansions) (written int) {
	text = text[:len(low)*blockSize]
	for at := 0; at < len(text); at += 4 {
		code := low[at/blockSize]>>(at%blockSize)&15 | high[at/blockSize]>>(at%blockSize)&15<<4
		shuffle := &table.shuffles[code]
		for i, from := range shuffle.from[:table.sizes[code]] {
			if dst[written] = shuffle.fill[i]; from < 4 {
				dst[written] = text[at+int(from)]
			}
			written++
		}
	}
	return written
}

func formatPortable(w *Formatter, dst []byte, fields []record.Field, column int) (written, done int) {
	out, in := start(dst), start(w.text)
	for ; done < len(fields); done++ {
		f, j := &fields[done], &w.separators[column]
		at, size, frame := uint64(f.Start-w.base), uint64(f.End-f.Start), &w.frames[f.Flags&7]
		if size > window || at+size > uint64(len(w.text)) || int(j.size) > len(j.text) ||
			frame.handsBack(size, *(*byte)(unsafe.Add(in, at))) || frame.found.from(uint(at))&(1<<size-1) != 0 {
			break
		}
		copy16(out, unsafe.Pointer(&frame.before))
		out = unsafe.Add(out, frame.before.size)
		copyWide(out, unsafe.Add(in, at), int(size))
		out = unsafe.Add(out, size)
		copy16(out, unsafe.Pointer(&frame.after))
		out = unsafe.Add(out, frame.after.size)
		copyWide(out, unsafe.Pointer(j), int(j.size))
		out = unsafe.Add(out, j.size)
		if column++; column == len(w.separators) {
			column = 0
		}
	}
	return int(uintptr(out) - uintptr(start(dst))), done
}
