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
const (
	firstStep = 256
	// A uint8 indexes this many words, with no bounds check.
	stepWords   = 256
	longestStep = stepWords * blockSize
)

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

	step  step
	carry carries

	marks, edits     Mask
	positions        []uint32
	padded, requoted []byte
}

// A step holds the masks of the text being checked. They are arrays, so that
// one register addresses them all.
type step struct {
	words                               int
	delimiters, breaks, returns, inside [stepWords]uint64
	// hidden marks escaped qualifiers, and misplaced what breaks the grammar.
	pairs, hidden, misplaced [stepWords]uint64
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
	for from, size := 0, firstStep; from < len(text) && taken < limit && !doubtful && b.Len()*r.columns < MaxFields; size *= 2 {
		size = min(size, longestStep, blocks(max(limit-from, from-taken, firstStep))*blockSize)
		to := min(from+size, len(text))
		r.classify(text, from, to)
		var fault int
		if r.qualified = r.qualified || !r.quotes[from/blockSize:].Empty() || !Mask(r.step.hidden[:r.step.words]).Empty(); r.qualified {
			fault = r.check(from)
		} else {
			fault = r.checkBare(from)
		}
		breaks += Mask(r.step.breaks[:r.step.words]).Count()
		r.ends = appendPositions(r.ends, r.step.delimiters[:r.step.words], from)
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
	s, quotes := &r.step, r.quotes[first:]
	s.words = words
	r.quote.find(quotes, text, from, to)
	r.delimiter.find(s.delimiters[:words], text, from, to)
	r.lineBreak.find(s.breaks[:words], text, from, to)
	if r.walker.dialect.Newline == "" {
		Equal(s.returns[:words], text[from:to], '\r')
	} else {
		clear(s.returns[:words])
	}
	if r.walker.escape != "" {
		r.escapes = r.escapes.resized(first + words)
		r.hideEscaped(Equal(r.escapes[first:], text[from:to], r.walker.escape[0]), quotes)
	}
	if size := len(r.quote.token); size > 1 {
		// A delimiter within a qualifier, as | is within |~|, is part of the qualifier.
		for i, word := range quotes {
			spill, covered := bits.Mul64(word, 1<<size-1)
			s.delimiters[i] &^= covered | r.carry.covered
			r.carry.covered = spill
		}
	}
}

// hideEscaped narrows escapes to those that are not themselves escaped, and
// takes the tokens that they escape out of the masks.
func (r *Run) hideEscaped(escapes, quotes Mask) {
	const odd = 0xAAAAAAAAAAAAAAAA
	s := &r.step
	for i, word := range escapes {
		// The subtraction borrows through each run of escapes, which tells odd runs from even.
		free := word &^ r.carry.escaped
		alternating := ((free<<1 | odd) - free) ^ odd
		escaped := alternating ^ (word | r.carry.escaped)
		escapes[i] = alternating & word
		r.carry.escaped = escapes[i] >> 63

		s.hidden[i] = quotes[i] & escaped
		quotes[i] &^= escaped
		if r.quote.token == "" {
			s.delimiters[i] &^= escaped
			s.breaks[i] &^= escaped
			s.returns[i] &^= escaped
		}
	}
}

// check returns the position of the step's first misplaced qualifier or CR. Of
// the step's breaks it keeps those that end records, and it makes its
// delimiters all that end fields.
func (r *Run) check(from int) (fault int) {
	s, first := &r.step, from/blockSize
	r.carry.inside = parity(s.inside[:s.words], r.quotes[first:], r.carry.inside)
	// Multiplying by a power of two shifts a mask and yields the bits that fall off.
	spans := [...]uint64{1 << len(r.quote.token), 1 << len(r.delimiter.token), 1 << len(r.lineBreak.token)}
	var doubling uint64
	if r.walker.doubles {
		doubling = math.MaxUint64
	}

	c := &r.carry
	for i, quote := range r.quotes[first:] {
		n := uint8(i)
		inside := s.inside[n]
		delimiter, lineBreak, cr := s.delimiters[n]&^inside, s.breaks[n]&^inside, s.returns[n]&^inside
		s.delimiters[n], s.breaks[n] = delimiter|lineBreak, lineBreak
		misplaced := (cr<<1 | c.afterReturn) &^ lineBreak
		c.afterReturn = cr >> 63

		spill, afterQuote := bits.Mul64(quote&^inside, spans[0])
		afterQuote, c.afterQuote = afterQuote|c.afterQuote, spill
		pair := afterQuote & quote & doubling
		s.pairs[n] = pair
		misplaced |= afterQuote &^ (delimiter | lineBreak | cr | pair)

		opening := quote & inside &^ (pair | c.fieldStart)
		spill, afterDelimiter := bits.Mul64(delimiter, spans[1])
		breakSpill, afterBreak := bits.Mul64(lineBreak, spans[2])
		c.fieldStart = spill | breakSpill
		s.misplaced[n] = misplaced | opening&^(afterDelimiter|afterBreak)
	}
	copy(r.pairs[first:], s.pairs[:])

	if r.walker.escape != "" && r.quote.token != "" {
		for i, inside := range s.inside[:s.words] {
			r.escapes[first+i] &= inside
			s.misplaced[i] |= s.hidden[i] &^ inside
		}
	}
	return s.firstFault(from)
}

func (s *step) firstFault(from int) int {
	if misplaced := Mask(s.misplaced[:s.words]); !misplaced.Empty() {
		return from + misplaced.Next(0)
	}
	return math.MaxInt
}

// checkBare is check for text with no qualifier, where only a CR can be misplaced.
func (r *Run) checkBare(from int) (fault int) {
	s, afterReturn := &r.step, r.carry.afterReturn
	clear(r.pairs[from/blockSize:])
	if r.walker.escape != "" && r.quote.token != "" {
		clear(r.escapes[from/blockSize:])
	}
	r.carry.fieldStart = s.delimiters[s.words-1]>>(blockSize-len(r.delimiter.token)) | s.breaks[s.words-1]>>(blockSize-len(r.lineBreak.token))
	for i, lineBreak := range s.breaks[:s.words] {
		s.misplaced[i], afterReturn = (s.returns[i]<<1|afterReturn)&^lineBreak, s.returns[i]>>63
		s.delimiters[i] |= lineBreak
	}
	r.carry.afterReturn = afterReturn
	return s.firstFault(from)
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
