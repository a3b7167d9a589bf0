package scan

import (
	"math"
	"slices"
	"sync"

	"github.com/flatiron/flatiron/parse/record"
)

// A Requoting says what to write in place of the qualifiers, escapes and line ends of a [Run].
type Requoting struct {
	// The lower half replaces a qualifier or line end, by its first byte. The upper half replaces an escape, by the byte that follows.
	pieces [512]piece
	growth int
	// quote is the qualifier to replace, if any, and lineEnd what every record is to end in.
	quote, lineEnd string
	// keepsQuote says that only escapes change.
	keepsQuote bool
	// expansions is nil unless the qualifier and its doubling have short replacements.
	expansions func() *expansions
}

// NewRequoting returns a requoting from one qualifier to another. For each byte
// that can follow an escape, escape gives what to write and how many bytes of
// input that replaces, which is 1 or 2. A doubled qualifier counts as an escape and a qualifier.
func NewRequoting(from, to string, escape func(next byte) (text string, replaces int)) *Requoting {
	q := &Requoting{growth: len(to), quote: from, keepsQuote: from == to}
	q.pieces[from[0]] = newPiece(to, len(from))
	for next := range 256 {
		text, replaces := escape(byte(next))
		q.pieces[256+next] = newPiece(text, min(max(replaces, 1), 2))
		q.growth = max(q.growth, len(text))
	}
	if doubled, _ := escape(from[0]); len(from) == 1 && max(len(to), len(doubled)) <= longestExpansion {
		q.expansions = sync.OnceValue(func() *expansions { return newExpansions([3]string{to, "", doubled}) })
	}
	return q
}

// EndLinesWith makes q end every record in LF or in CRLF, if given one. The zero Requoting then does only that.
func (q *Requoting) EndLinesWith(lineEnd string) {
	if lineEnd == "" {
		return
	}
	q.lineEnd, q.growth = lineEnd, max(q.growth, len(lineEnd))
	q.pieces['\n'], q.pieces['\r'] = newPiece(lineEnd, 1), newPiece(lineEnd, 2)
}

// Requote returns the batch's text with only its qualifiers, escapes and line ends changed,
// valid as long as the batch. The run must be the batch's index, and a qualifier
// that can be escaped must be one byte.
func (r *Run) Requote(b *record.Batch, q *Requoting) []byte {
	// The copies below are unchecked, and edits that overlap would lead them astray.
	requotes := q.quote != "" && r.step.qualified
	if b.Index != r || requotes && (q.quote != r.quote.token || len(q.quote) > 1 && r.walker.doubles) || q.lineEnd != "" && r.walker.dialect.Newline != "" {
		panic("scan: the batch or the requoting does not belong to this run")
	}
	words := blocks(len(b.Raw))
	r.marks, r.edits = r.marks.resized(words), r.edits.resized(words)
	if requotes && words > 0 {
		r.markEdits(len(b.Raw), q)
	} else {
		clear(r.marks)
		clear(r.edits)
	}
	endsChange := q.markLineEnds(r.edits, b)
	if r.edits.Empty() {
		return b.Raw
	}
	sample := r.edits[:min(words, 64)]
	if !endsChange && q.expansions != nil && r.walker.escape == "" && expandPays(sample.Count(), len(sample)*blockSize) {
		return r.expandEdits(b, q)
	}
	return r.spliceEdits(b, q)
}

// markLineEnds marks the line ends that are to change, and reports whether there are any.
func (q *Requoting) markLineEnds(edits Mask, b *record.Batch) (marked bool) {
	if q.lineEnd == "" {
		return false
	}
	size := uint32(len(q.lineEnd))
	for _, row := range b.Rows {
		// Each is LF or CRLF, so the length tells which.
		if row.Next-row.End != size {
			edits.set(row.End)
			marked = true
		}
	}
	return marked
}

// markEdits marks in r.edits where the qualifiers and escapes begin, and in r.marks the escapes.
func (r *Run) markEdits(size int, q *Requoting) {
	words := blocks(size)
	escapes, edits, quotes, pairs := r.marks, r.edits, r.quotes[:words], r.pairs[:words]
	funnel(escapes[:words-1], pairs[1:], pairs, blockSize-1)
	escapes[words-1] = pairs[words-1] >> 1
	if q.keepsQuote {
		copy(edits, escapes)
	} else {
		andNot(edits, quotes, pairs)
	}
	if r.walker.escape != "" {
		or(escapes, escapes, r.escapes)
		or(edits, edits, r.escapes)
	}
	edits.clearFrom(size)
}

func (r *Run) spliceEdits(b *record.Batch, q *Requoting) []byte {
	text := withOverrun(b.Raw, &r.padded)
	// Room that is never written to costs less than counting, unless it is vast.
	most := len(text)
	if most > longRun {
		most = r.edits.Count()
	}
	dst := r.output(text, len(text)+most*max(q.growth-1, 0))
	return dst[:splice(dst, text, r.edits, r.marks, &q.pieces)]
}

func (r *Run) expandEdits(b *record.Batch, q *Requoting) []byte {
	// Both of two doubled qualifiers get the high bit. So does what follows the text, which drops it.
	or(r.marks, r.marks, r.pairs)
	if tail := len(b.Raw) % blockSize; tail != 0 {
		r.marks[len(r.marks)-1] |= math.MaxUint64 << tail
	}
	text := withOverrun(b.Raw, &r.padded)
	dst := r.output(text, len(text)*longestExpansion)
	return dst[:expand(dst, text, r.edits, r.marks, q.expansions())]
}

// output returns room for so many bytes and an overrun.
func (r *Run) output(text []byte, size int) []byte {
	// A processor stalls a load that follows a store to the same place in another
	// page. Edits that keep the length would meet that at every step, so the
	// output starts half a page away.
	const page = 4096
	r.requoted = slices.Grow(r.requoted[:0], page+size+overrun)
	return r.requoted[(uintptr(start(text))-uintptr(start(r.requoted))+page/2)%page : cap(r.requoted)]
}
