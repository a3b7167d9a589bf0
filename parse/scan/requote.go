package scan

import (
	"slices"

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
// input that replaces, which is 1 or 2. A doubled qualifier counts as an escape and a qualifier.
func NewRequoting(from, to string, escape func(next byte) (text string, replaces int)) *Requoting {
	q := &Requoting{growth: len(to)}
	q.pieces[0] = newPiece(to, len(from))
	for next := range 256 {
		text, replaces := escape(byte(next))
		q.pieces[256+next] = newPiece(text, min(max(replaces, 1), 2))
		q.growth = max(q.growth, len(text))
	}
	return q
}

// Qualified reports whether the run may hold a qualifier.
func (r *Run) Qualified() bool { return r.step.qualified }

// Requote returns the batch's text with only its qualifiers and escapes changed,
// valid as long as the batch. The run must be the batch's index, and a qualifier
// that can be escaped must be one byte.
func (r *Run) Requote(b *record.Batch, q *Requoting) []byte {
	// The copies below are unchecked, and edits that overlap would lead them astray.
	if size := len(r.quote.token); b.Index != r || int(q.pieces[0].skip) != size || size > 1 && r.walker.doubles {
		panic("scan: the batch or the requoting does not belong to this run")
	}
	edits := r.findEdits(len(b.Raw))
	text := withOverrun(b.Raw, &r.padded)
	// A processor stalls a load that follows a store to the same place in another
	// page. Edits that keep the length would meet that at every step, so the
	// output starts half a page away.
	const page = 4096
	r.requoted = slices.Grow(r.requoted[:0], page+len(text)+len(edits)*q.growth+overrun)
	dst := r.requoted[(uintptr(start(text))-uintptr(start(r.requoted))+page/2)%page : cap(r.requoted)]
	written, read := splice(dst, text, edits, r.marks, &q.pieces)
	return append(dst[:written], text[read:]...)
}

// findEdits returns where the qualifiers and escapes begin, and leaves the escapes in r.marks.
func (r *Run) findEdits(size int) []uint32 {
	words := blocks(size)
	r.marks, r.edits = r.marks.resized(words), r.edits.resized(words)
	escapes, edits, quotes, pairs := r.marks, r.edits[:words], r.quotes[:words], r.pairs[:words]
	funnel(escapes[:words-1], pairs[1:], pairs, blockSize-1)
	escapes[words-1] = pairs[words-1] >> 1
	andNot(edits, quotes, pairs)
	if r.walker.escape != "" {
		or(escapes, escapes, r.escapes)
		or(edits, edits, r.escapes)
	}
	if tail := size % blockSize; tail != 0 {
		edits[words-1] &= 1<<tail - 1
	}
	r.positions = appendPositions(r.positions[:0], edits, 0)
	return r.positions
}
