package scan

import (
	"bytes"
	"math/bits"
)

// A Piece is the text between one delimiter or line end and the next, heeding
// no qualifier. However a damaged record is read, a field is a run of whole pieces.
type Piece struct {
	Start, End int
	// QuotesBefore and QuotesAfter count the qualifiers from the first piece up to either end.
	QuotesBefore, QuotesAfter int
}

// A Splitter cuts text that may be damaged into pieces. It is safe for concurrent use.
type Splitter struct {
	walker *Walker
	// spaced says that a space follows most delimiters, so that one says nothing.
	spaced bool
	// punctuation is a delimiter and a space.
	punctuation []byte
}

// Splitter returns the tolerant tokenizer for the walker's dialect.
func (w *Walker) Splitter() *Splitter {
	return &Splitter{walker: w, punctuation: []byte(w.dialect.Delimiter + " ")}
}

// Splitter returns the tolerant tokenizer for a table, which knows from the sample how it is spaced.
func (t Table) Splitter() *Splitter {
	d := t.Dialect
	s := NewWalker(d).Splitter()
	s.spaced = d.Trim || 4*bytes.Count(t.Sample, s.punctuation) > 3*bytes.Count(t.Sample, []byte(d.Delimiter))
	return s
}

// Line appends the pieces of the line that begins at text[at], and returns where
// the next line begins. If pieces would grow past limit, it stops and returns -1.
func (s *Splitter) Line(pieces []Piece, text []byte, at, limit int) (_ []Piece, next int) {
	if len(pieces) >= limit {
		return pieces, -1
	}
	p, plainDelimiter := Piece{Start: at}, -1
	if len(pieces) > 0 {
		p.QuotesBefore = pieces[len(pieces)-1].QuotesAfter
	}
	if p.QuotesAfter = p.QuotesBefore; s.walker.plainDelimiter {
		plainDelimiter = int(s.walker.dialect.Delimiter[0])
	}
	for block := at; block < len(text); block += blockSize {
		for stops := s.walker.stopsAt(text, block); stops != 0; stops &= stops - 1 {
			if p.End = block + bits.TrailingZeros64(stops); p.End < at {
				continue // within the last token
			}
			if at = p.End + 1; int(text[p.End]) != plainDelimiter {
				kind, size := s.token(text[p.End:])
				switch at = p.End + size; kind {
				case lineEndToken:
					return append(pieces, p), at
				case quoteToken:
					p.QuotesAfter++
					continue
				case otherToken:
					continue
				case delimiterToken:
				}
			}
			if pieces = append(pieces, p); len(pieces) == limit {
				return pieces, -1
			}
			p.Start, p.QuotesBefore = at, p.QuotesAfter
		}
	}
	p.End = len(text)
	return append(pieces, p), len(text)
}

type tokenKind uint8

const (
	// otherToken is data, with any escape before it.
	otherToken tokenKind = iota
	lineEndToken
	quoteToken
	delimiterToken
)

// token returns what text begins with.
func (s *Splitter) token(text []byte) (kind tokenKind, size int) {
	switch d, escape := &s.walker.dialect, s.walker.escape; {
	case HasToken(text, d.Quote):
		return quoteToken, len(d.Quote)
	case d.LineEnd(text) > 0:
		return lineEndToken, d.LineEnd(text)
	case HasToken(text, d.Delimiter):
		return delimiterToken, len(d.Delimiter)
	case d.Quote == "" && HasToken(text, escape):
		return otherToken, len(escape) + d.Escapable(text[len(escape):])
	}
	return otherToken, 1
}

// Opens reports whether a piece begins with a qualifier, blanks aside.
func (s *Splitter) Opens(text []byte, p Piece) bool {
	return p.QuotesAfter > p.QuotesBefore && s.opens(text[p.Start:p.End])
}

func (s *Splitter) opens(piece []byte) bool {
	for ; len(piece) > 0 && !HasToken(piece, s.walker.dialect.Quote); piece = piece[1:] {
		if !isPadding(piece[0]) {
			return false
		}
	}
	return len(piece) > 0
}

// Closes reports whether a piece ends with a qualifier, blanks aside.
func (s *Splitter) Closes(text []byte, p Piece) bool {
	return p.QuotesAfter > p.QuotesBefore && s.closes(text[p.Start:p.End])
}

func (s *Splitter) closes(piece []byte) bool {
	quote := s.walker.dialect.Quote
	for end := len(piece); end >= len(quote); end-- {
		if HasToken(piece[end-len(quote):], quote) {
			return true
		}
		if !isPadding(piece[end-1]) {
			break
		}
	}
	return false
}

func isPadding(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

// Punctuation counts the delimiters in text that a space follows, as in prose.
func (s *Splitter) Punctuation(text []byte) int {
	if s.spaced {
		return 0
	}
	return bytes.Count(text, s.punctuation)
}

// Separators counts the delimiters that are neither punctuation nor between qualifiers.
func (s *Splitter) Separators(text []byte) (count int) {
	quote, delimiter := []byte(s.walker.dialect.Quote), []byte(s.walker.dialect.Delimiter)
	for paired := len(quote) > 0 && bytes.Count(text, quote)%2 == 0; len(text) > 0 && len(delimiter) > 0; {
		outside, rest := text, []byte(nil)
		if paired {
			outside, rest, _ = bytes.Cut(text, quote)
			_, rest, _ = bytes.Cut(rest, quote)
		}
		count, text = count+bytes.Count(outside, delimiter)-s.Punctuation(outside), rest
	}
	return count
}
