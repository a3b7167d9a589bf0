package scan

import (
	"slices"
	"unsafe"

	"github.com/flatiron/flatiron/parse/record"
)

// A Requoting says what to write in place of the qualifiers and escapes of a [Run].
type Requoting struct {
	// The first piece replaces a qualifier. The upper half replaces escapes, by the byte that follows.
	pieces [512]piece
	growth int
}

// NewRequoting returns a requoting from one qualifier to another. For each byte
// that can follow an escape, escape gives what to write and how many bytes of
// input that replaces. A doubled qualifier counts as an escape and a qualifier.
func NewRequoting(from, to string, escape func(next byte) (text string, replaces int)) *Requoting {
	q := &Requoting{growth: len(to)}
	q.pieces[0] = newPiece(to, len(from))
	for next := range 256 {
		text, replaces := escape(byte(next))
		q.pieces[256+next] = newPiece(text, replaces)
		q.growth = max(q.growth, len(text))
	}
	return q
}

// Requote appends the batch's text to dst, changing only its qualifiers and
// escapes. The run must be the batch's index, and a qualifier that can be
// escaped must be one byte.
func (r *Run) Requote(dst []byte, b *record.Batch, q *Requoting) []byte {
	edits := r.findEdits(len(b.Raw))
	text := withOverrun(b.Raw, &r.padded)
	dst = slices.Grow(dst, len(text)+len(edits)*q.growth+overrun)
	written, read := splice(start(dst), len(dst), start(text), edits, start64(r.marks), q)
	return append(dst[:written], text[read:]...)
}

// findEdits returns where the qualifiers and escapes begin, and leaves the escapes in r.marks.
func (r *Run) findEdits(size int) []uint32 {
	words := blocks(size)
	r.marks, r.inside = r.marks.resized(words), r.inside.resized(words)
	escapes, edits, quotes, pairs := r.marks, r.inside[:words], r.quotes[:words], r.pairs[:words]
	var following uint64
	for i := words - 1; i >= 0; i-- {
		escapes[i], edits[i] = pairs[i]>>1|following<<63, quotes[i]&^pairs[i]
		following = pairs[i]
	}
	if r.walker.escape != "" {
		for i, word := range r.escapes[:words] {
			escapes[i] |= word
			edits[i] |= word
		}
	}
	if tail := size % blockSize; tail != 0 {
		edits[words-1] &= 1<<tail - 1
	}
	r.positions = appendPositions(r.positions[:0], edits, 0)
	return r.positions
}

func start64(m Mask) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(m)) }

func splice(dst unsafe.Pointer, written int, text unsafe.Pointer, edits []uint32, escapes unsafe.Pointer, q *Requoting) (int, int) {
	read := 0
	for _, edit := range edits {
		at := int(edit)
		copyWide(unsafe.Add(dst, written), unsafe.Add(text, read), at-read)
		written += at - read
		escape := *(*uint64)(unsafe.Add(escapes, edit/blockSize*8)) >> (edit % blockSize) & 1
		p := &q.pieces[-escape&(256|uint64(*(*byte)(unsafe.Add(text, at+1))))]
		copy16(unsafe.Add(dst, written), unsafe.Pointer(p))
		written += int(p.size)
		read = at + int(p.skip)
	}
	return written, read
}
