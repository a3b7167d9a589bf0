package scan

import "unsafe"

// Output is built with copies of a fixed, generous size that run past the end
// of what is wanted, because choosing a size costs more than moving the surplus.
// Source and destination therefore need overrun bytes to spare.
const overrun = 64

// withOverrun returns text, or a copy in scratch if there is no room after it.
func withOverrun(text []byte, scratch *[]byte) []byte {
	if cap(text)-len(text) >= overrun {
		return text
	}
	*scratch = append(append((*scratch)[:0], text...), make([]byte, overrun)...)
	return (*scratch)[:len(text)]
}

func start(text []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(text)) }

func copy16(dst, src unsafe.Pointer) { *(*[16]byte)(dst) = *(*[16]byte)(src) }

// The compiler would call memmove for one assignment of 32 bytes.
func copy32(dst, src unsafe.Pointer) {
	to, from := (*[2][16]byte)(dst), (*[2][16]byte)(src)
	to[0] = from[0]
	to[1] = from[1]
}

// copyWide copies at least size bytes. It is small enough to be inlined.
func copyWide(dst, src unsafe.Pointer, size int) {
	for at := 0; at < size; at += 32 {
		copy32(unsafe.Add(dst, at), unsafe.Add(src, at))
	}
}

// MaxPiece is the longest text that a [Requoting] or a [Frame] can hold.
const MaxPiece = 14

// A piece is a short text that is written with one store, in place of skip bytes of input.
type piece struct {
	text       [MaxPiece]byte
	size, skip uint8
}

func newPiece(text string, skip int) piece {
	p := piece{size: uint8(len(text)), skip: uint8(skip)}
	copy(p.text[:len(text)], text)
	return p
}

func (p *piece) appendTo(dst []byte) []byte { return append(dst, p.text[:p.size]...) }
