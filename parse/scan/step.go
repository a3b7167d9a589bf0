package scan

import (
	"math"
	"math/bits"
)

// A step holds the masks of the stretch of text being checked.
type step struct {
	delimiters, breaks, returns Mask
	// allBreaks keeps the line breaks that are data too.
	allBreaks Mask
	// hidden marks escaped qualifiers.
	hidden                          Mask
	inside, closing, loose, shifted Mask
	// qualified says that the run has met a qualifier, in this step or before.
	qualified bool
	// hasReturns is false only if returns is empty.
	hasReturns bool
	carry      carries
}

// carries holds the bits that one step's masks push into the next step.
type carries struct {
	inside, escaped, covered, delimiter, lineBreak, closing, cr uint64
}

// These follow the order of the masks in a run's search.
const foundQuote, foundReturn found = 1 << 0, 1 << 3

// classify finds the tokens of one step.
func (r *Run) classify(text []byte, from, to int) {
	s, first, words := &r.step, from/blockSize, blocks(to-from)
	r.quotes, r.pairs = r.quotes.resized(first+words), r.pairs.resized(first+words)
	r.fieldEnds = r.fieldEnds.resized(first + words)
	s.delimiters = r.fieldEnds[first:]
	for _, m := range [...]*Mask{&s.breaks, &s.returns, &s.inside, &s.closing, &s.loose, &s.shifted} {
		*m = m.resized(words)
	}

	quotes := r.quotes[first:]
	found := r.search.find([4]Mask{quotes, s.delimiters, s.breaks, s.returns}, text[from:to])
	r.found |= found
	r.quote.narrow(quotes, text, from, to)
	s.qualified = s.qualified || found&foundQuote != 0 && !quotes.Empty()
	r.delimiter.narrow(s.delimiters, text, from, to)
	r.lineBreak.narrow(s.breaks, text, from, to)
	if s.hasReturns = found&foundReturn != 0; r.walker.dialect.Newline != "" {
		s.hasReturns = false
		clear(s.returns)
	}
	s.allBreaks = append(s.allBreaks[:0], s.breaks...)
	if r.walker.escape != "" {
		r.escapes = r.escapes.resized(first + words)
		r.hideEscaped(Equal(r.escapes[first:], text[from:to], r.walker.escape[0]), quotes)
	}
	if r.quoteHoldsDelimiter {
		// A delimiter within a qualifier, as | is within |~|, is part of the qualifier.
		for i, word := range quotes {
			spill, covered := bits.Mul64(word, 1<<len(r.quote.token)-1)
			s.delimiters[i] &^= covered | s.carry.covered
			s.carry.covered = spill
		}
	}
}

// hideEscaped narrows escapes to those that are not themselves escaped, and
// takes the tokens that they escape out of the masks.
func (r *Run) hideEscaped(escapes, quotes Mask) {
	const odd = 0xAAAAAAAAAAAAAAAA
	s := &r.step
	escaped, carry := s.shifted[:len(escapes)], s.carry.escaped
	for i, word := range escapes {
		// The subtraction borrows through each run of escapes, which tells odd runs from even.
		free := word &^ carry
		alternating := ((free<<1 | odd) - free) ^ odd
		escaped[i], escapes[i] = alternating^(word|carry), alternating&word
		carry = escapes[i] >> 63
	}
	if s.carry.escaped = carry; r.quote.token == "" {
		s.remove(escaped)
		return
	}
	s.hidden = append(s.hidden[:0], quotes...)
	andNot(quotes, quotes, escaped)
	andNot(s.hidden, s.hidden, quotes)
}

// remove takes what is data out of the masks of delimiters and line ends.
func (s *step) remove(data Mask) {
	andNot(s.delimiters, s.delimiters, data)
	andNot(s.breaks, s.breaks, data)
	if s.hasReturns {
		andNot(s.returns, s.returns, data)
	}
}

// check returns the offset in the step of its first misplaced qualifier or CR,
// or [math.MaxInt]. It leaves in the step's breaks those that end records, and in
// its delimiters all that end fields.
func (r *Run) check(first int) (fault int) {
	s, c, pairs := &r.step, &r.step.carry, r.pairs[first:]
	fault = math.MaxInt
	if s.qualified {
		fault = r.checkQualifiers(first)
	} else {
		clear(pairs)
		last := len(pairs) - 1
		c.delimiter, c.lineBreak = s.delimiters[last]>>(blockSize-len(r.delimiter.token)), s.breaks[last]>>(blockSize-len(r.lineBreak.token))
		or(s.delimiters, s.delimiters, s.breaks)
	}
	if r.walker.escape != "" && r.quote.token != "" {
		// Outside qualifiers an escape is data, and so a qualifier after it is misplaced.
		if !s.qualified {
			clear(s.inside)
		}
		and(r.escapes[first:], s.inside, s.shifted)
		andNot(s.hidden, s.hidden, s.inside)
		fault = min(fault, s.hidden.first())
	}
	if !s.hasReturns && c.cr == 0 {
		return fault
	}
	andNot(s.shifted, shift(s.shifted, s.returns, 1, &c.cr), s.breaks)
	return min(fault, s.shifted.first())
}

func (r *Run) checkQualifiers(first int) (fault int) {
	s, c, quotes := &r.step, &r.step.carry, r.quotes[first:]
	c.inside = parity(s.inside, quotes, c.inside)
	s.remove(s.inside)
	andNot(s.closing, quotes, s.inside)

	// Stray qualifiers open where no field begins.
	stray := r.pairs[first:]
	andNot(stray, quotes, s.closing)
	andNot(stray, stray, r.markFieldEnds())

	// Loose bytes follow a closing qualifier and end no field.
	andNot(s.loose, shift(s.loose, s.closing, len(r.quote.token), &c.closing), s.delimiters)
	if s.hasReturns {
		andNot(s.loose, s.loose, s.returns)
	}

	// What is both stray and loose is the second of a doubled qualifier.
	if !r.walker.doubles {
		return min(stray.first(), s.loose.first())
	}
	if stray.equal(s.loose) {
		return math.MaxInt
	}
	andNot(s.shifted, stray, s.loose)
	andNot(s.loose, s.loose, stray)
	return min(s.shifted.first(), s.loose.first())
}

// markFieldEnds adds the step's line breaks to its delimiters, and returns the mask of the bytes that follow either.
func (r *Run) markFieldEnds() (starts Mask) {
	s, c := &r.step, &r.step.carry
	if size := len(r.delimiter.token); size == len(r.lineBreak.token) {
		or(s.delimiters, s.delimiters, s.breaks)
		c.delimiter, c.lineBreak = c.delimiter|c.lineBreak, 0
		return shift(s.shifted, s.delimiters, size, &c.delimiter)
	}
	or(s.shifted, shift(s.shifted, s.delimiters, len(r.delimiter.token), &c.delimiter), shift(s.loose, s.breaks, len(r.lineBreak.token), &c.lineBreak))
	or(s.delimiters, s.delimiters, s.breaks)
	return s.shifted
}
