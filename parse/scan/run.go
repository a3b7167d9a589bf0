package scan

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// Steps start small, since a fault wastes the rest of its step, and stop
// growing while text and masks still fit the first-level cache.
const firstStep, longestStep = 256, 16 << 10

// A Run is the [record.Index] of a batch whose records were proved sound with bit masks.
type Run struct {
	walker                      *Walker
	columns                     int
	quote, delimiter, lineBreak tokenFinder

	// These cover the whole run. Pairs marks the second of two doubled
	// qualifiers, and escapes each escape character that is in force.
	quotes, pairs, escapes Mask
	// ends holds the position of the delimiter or line break after each field.
	ends      []uint32
	qualified bool

	// These cover one step.
	delimiters, breaks, returns, inside, hidden Mask
	carry                                       carries

	marks            Mask
	positions        []uint32
	padded, requoted []byte
}

// carries holds the bits that one block's masks push into the next block.
type carries struct {
	inside, escaped, covered, fieldStart, afterQuote, afterReturn uint64
}

func newRun(w *Walker, columns int) *Run {
	return &Run{
		walker: w, columns: columns,
		quote:     newTokenFinder(w.dialect.Quote),
		delimiter: newTokenFinder(w.dialect.Delimiter),
		lineBreak: newTokenFinder(cmp.Or(w.dialect.Newline, "\n")),
	}
}

// scan takes the records that the masks prove sound. It reports whether it
// stopped at one that they don't, rather than at the end of the text.
func (r *Run) scan(b *record.Batch, text []byte, limit int) (doubtful bool) {
	b.Reset(text, r.columns)
	b.Index = r
	r.ends, r.carry, r.qualified = r.ends[:0], carries{fieldStart: 1}, false
	r.quotes, r.pairs, r.escapes = r.quotes[:0], r.pairs[:0], r.escapes[:0]
	breaks, taken := 0, 0
	for from, step := 0, firstStep; from < len(text) && taken < limit && !doubtful && b.Len()*r.columns < MaxFields; step *= 2 {
		step = min(step, longestStep, blocks(max(limit-from, from-taken, firstStep))*blockSize)
		to := min(from+step, len(text))
		r.classify(text, from, to)
		var fault int
		if r.qualified = r.qualified || !r.quotes[from/blockSize:].Empty() || !r.hidden.Empty(); r.qualified {
			fault = r.check(from)
		} else {
			fault = r.checkBare(from)
		}
		breaks += r.breaks.Count(0, to-from)
		r.ends = appendPositions(r.ends, r.delimiters, from)
		doubtful = !r.takeRows(b, breaks, fault) || fault < to
		if b.Len() > 0 {
			taken = int(b.Rows[b.Len()-1].Next)
		}
		from = to
	}
	rows := b.Len()
	for rows > 0 && int(b.Rows[rows-1].Start) >= limit {
		rows--
	}
	b.Truncate(rows)
	// A long line end can reach past the last step.
	r.quotes, r.pairs, r.escapes = append(r.quotes, 0), append(r.pairs, 0), append(r.escapes, 0)
	return doubtful
}

// classify finds the tokens of one step.
func (r *Run) classify(text []byte, from, to int) {
	first, words := from/blockSize, blocks(to-from)
	r.quotes, r.pairs = r.quotes.resized(first+words), r.pairs.resized(first+words)
	r.delimiters, r.breaks = r.delimiters.resized(words), r.breaks.resized(words)
	r.returns, r.inside = r.returns.resized(words), r.inside.resized(words)

	quotes := r.quotes[first:]
	r.quote.find(quotes, text, from, to)
	r.delimiter.find(r.delimiters, text, from, to)
	r.lineBreak.find(r.breaks, text, from, to)
	if r.walker.dialect.Newline == "" {
		Equal(r.returns, text[from:to], '\r')
	} else {
		clear(r.returns)
	}
	if r.walker.escape != "" {
		r.escapes = r.escapes.resized(first + words)
		r.hideEscaped(Equal(r.escapes[first:], text[from:to], r.walker.escape[0]), quotes)
	}
	if size := len(r.quote.token); size > 1 {
		// A delimiter within a qualifier, as | is within |~|, is part of the qualifier.
		for i, word := range quotes {
			spill, covered := bits.Mul64(word, 1<<size-1)
			r.delimiters[i] &^= covered | r.carry.covered
			r.carry.covered = spill
		}
	}
}

// hideEscaped narrows escapes to those that are not themselves escaped, and
// takes the tokens that they escape out of the masks.
func (r *Run) hideEscaped(escapes, quotes Mask) {
	const odd = 0xAAAAAAAAAAAAAAAA
	r.hidden = r.hidden.resized(len(escapes))
	for i, word := range escapes {
		// The subtraction borrows through each run of escapes, which tells odd runs from even.
		free := word &^ r.carry.escaped
		alternating := ((free<<1 | odd) - free) ^ odd
		escaped := alternating ^ (word | r.carry.escaped)
		escapes[i] = alternating & word
		r.carry.escaped = escapes[i] >> 63

		r.hidden[i] = quotes[i] & escaped
		quotes[i] &^= escaped
		if r.quote.token == "" {
			r.delimiters[i] &^= escaped
			r.breaks[i] &^= escaped
			r.returns[i] &^= escaped
		}
	}
}

// check returns the position of the step's first misplaced qualifier or CR. It
// leaves the line breaks that end records in r.breaks, and adds them to the
// delimiters that end fields in r.delimiters.
func (r *Run) check(from int) (fault int) {
	words, first := len(r.inside), from/blockSize
	quotes, pairs := r.quotes[first:][:words], r.pairs[first:][:words]
	delimiters, breaks, returns := r.delimiters[:words], r.breaks[:words], r.returns[:words]
	r.carry.inside = parity(r.inside, quotes, r.carry.inside)
	// Multiplying by a power of two shifts a mask and yields the bits that fall off.
	quoteSpan, delimiterSpan, breakSpan := uint64(1)<<len(r.quote.token), uint64(1)<<len(r.delimiter.token), uint64(1)<<len(r.lineBreak.token)
	var doubling uint64
	if r.walker.doubles {
		doubling = math.MaxUint64
	}

	fault = math.MaxInt
	carry := r.carry
	for i, inside := range r.inside {
		delimiter, lineBreak, cr := delimiters[i]&^inside, breaks[i]&^inside, returns[i]&^inside
		opening, closing := quotes[i]&inside, quotes[i]&^inside
		delimiterSpill, afterDelimiter := bits.Mul64(delimiter, delimiterSpan)
		breakSpill, afterBreak := bits.Mul64(lineBreak, breakSpan)
		quoteSpill, afterQuote := bits.Mul64(closing, quoteSpan)
		afterQuote |= carry.afterQuote
		pair := afterQuote & opening & doubling

		misplaced := opening&^(afterDelimiter|afterBreak|carry.fieldStart|pair) |
			afterQuote&^(delimiter|lineBreak|cr|pair) |
			(cr<<1|carry.afterReturn)&^lineBreak
		if misplaced != 0 {
			fault = min(fault, from+i*blockSize+bits.TrailingZeros64(misplaced))
		}
		carry.fieldStart, carry.afterQuote, carry.afterReturn = delimiterSpill|breakSpill, quoteSpill, cr>>63
		delimiters[i], breaks[i], pairs[i] = delimiter|lineBreak, lineBreak, pair
	}
	r.carry = carry

	if r.walker.escape != "" && r.quote.token != "" {
		for i, inside := range r.inside {
			r.escapes[first+i] &= inside
			if misplaced := r.hidden[i] &^ inside; misplaced != 0 {
				fault = min(fault, from+i*blockSize+bits.TrailingZeros64(misplaced))
			}
		}
	}
	return fault
}

// checkBare is check for text with no qualifier, where only a CR can be misplaced.
func (r *Run) checkBare(from int) (fault int) {
	last := len(r.breaks) - 1
	delimiters, returns, afterReturn := r.delimiters[:last+1], r.returns[:last+1], r.carry.afterReturn
	clear(r.pairs[from/blockSize:])
	r.carry.fieldStart = delimiters[last]>>(blockSize-len(r.delimiter.token)) | r.breaks[last]>>(blockSize-len(r.lineBreak.token))
	fault = math.MaxInt
	for i, lineBreak := range r.breaks {
		if misplaced := (returns[i]<<1 | afterReturn) &^ lineBreak; misplaced != 0 {
			fault = min(fault, from+i*blockSize+bits.TrailingZeros64(misplaced))
		}
		afterReturn = returns[i] >> 63
		delimiters[i] |= lineBreak
	}
	r.carry.afterReturn = afterReturn
	return fault
}

// takeRows appends the records that have ended before fault, and reports
// whether every record so far has the right number of fields. That is so if
// every Columns-th end is a line break and there are no other line breaks.
func (r *Run) takeRows(b *record.Batch, breaks, fault int) bool {
	text, columns, lead, size := b.Raw, r.columns, r.lineBreak.token[0], uint32(len(r.lineBreak.token))
	eitherEnd := r.walker.dialect.Newline == ""
	had := b.Len()
	var start uint32
	if had > 0 {
		start = b.Rows[had-1].Next
	}
	rows := slices.Grow(b.Rows, len(r.ends)/columns-had)
	for last := (had+1)*columns - 1; last < len(r.ends); last += columns {
		at := r.ends[last]
		if int(at) >= fault || text[at] != lead {
			break
		}
		end := at
		if eitherEnd && at > start && text[at-1] == '\r' && (r.walker.escape == "" || at < 2 || r.escapes.bit(at-2) == 0) {
			end--
		}
		rows = append(rows, record.Row{Start: start, End: end, Next: at + size})
		start = at + size
	}
	b.Rows = rows
	if len(rows) == breaks {
		return len(r.ends) < (len(rows)+1)*columns
	}
	for row := had; row < len(rows); row++ {
		if slices.ContainsFunc(r.ends[row*columns:(row+1)*columns-1], func(at uint32) bool { return text[at] == lead }) {
			b.Rows = rows[:row]
			break
		}
	}
	return false
}
