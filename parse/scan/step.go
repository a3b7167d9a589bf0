package scan

import (
	"math"
	"math/bits"
)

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
