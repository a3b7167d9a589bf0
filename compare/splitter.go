package compare

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A splitter is the aligner's fast path for an importer that only cuts at
// delimiters. Its cells end at every delimiter, and the right ones at those
// outside qualifiers, so bit masks give both readings without building either.
type splitter struct {
	scan.Splitting
	delimiter, quote byte
	lineBreaks       scan.Set
	// inside marks the text between qualifiers.
	delimiters, quotes, inside, breaks scan.Mask
	// ends holds, for each damaged record, where the right cells end and then where the importer's do.
	ends []uint32
	// values holds those of the record's values that had escapes.
	values []byte
}

// newSplitter returns nil if the importer does more than split, or the tokens are not single bytes.
func newSplitter(model scan.Model, t tokens) *splitter {
	how, only := model.Splitting()
	if !only || len(t.delimiter) != 1 || len(t.quote) != 1 {
		return nil
	}
	s := &splitter{Splitting: how, delimiter: t.delimiter[0], quote: t.quote[0]}
	s.lineBreaks.Add("\r\n")
	return s
}

func (s *splitter) classify(b *record.Batch) {
	s.delimiters, s.quotes = scan.Equal(s.delimiters, b.Raw, s.delimiter), scan.Equal(s.quotes, b.Raw, s.quote)
	s.breaks, s.inside = s.lineBreaks.Find(s.breaks, b.Raw), scan.Parity(s.inside, s.quotes)
	s.ends = s.ends[:0]
}

// split adds the ends of a record's cells in both readings, and returns where they are kept.
func (s *splitter) split(span record.Row, columns int) (kept int) {
	kept, s.ends = len(s.ends), slices.Grow(s.ends, 2*columns+1)
	ends, cuts := s.ends[kept:kept+columns], s.ends[kept+columns:kept+2*columns+1]
	s.ends = s.ends[:kept+2*columns]
	// An earlier record may have an odd number of qualifiers, one of them escaped.
	flip := ^uint64(0)
	if span.Start > 0 {
		flip = s.inside[(span.Start-1)/64]>>((span.Start-1)%64)&1 - 1
	}
	var all, outer int
	within := ^uint64(0) << (span.Start % 64)
	for word, last := span.Start/64, (span.End-1)/64; word <= last; word, within = word+1, ^uint64(0) {
		if word == last {
			within &= ^uint64(0) >> (63 - (span.End-1)%64)
		}
		outside := s.inside[word] ^ flip
		for marks := s.delimiters[word] & within; marks != 0; marks &= marks - 1 {
			bit := uint32(bits.TrailingZeros64(marks))
			cuts[min(all, columns)], ends[outer] = word*64+bit, word*64+bit
			all++
			outer += int(outside >> (bit & 63) & 1)
		}
	}
	if ends[columns-1] = span.End; s.KeepsSurplus || all < columns {
		cuts[columns-1] = span.End
	}
	return kept
}

// kept returns what split found for a record.
func (s *splitter) kept(at, columns int) (ends, cuts []uint32) {
	return s.ends[at:][:columns], s.ends[at+columns:][:columns]
}

// checkSplit does the work of reading and judging a record at whose start
// the importer begins a row. It reports false if it cannot tell where the importer's row ends.
func (a *aligner) checkSplit(row int, span record.Row) bool {
	s, text, columns := a.splitter, a.batch.Raw, a.batch.Columns
	if !s.quotes.Any(int(span.Start), int(span.End)) {
		return true
	}
	rowEnd := span.End
	if s.breaks.Any(int(span.Start), int(span.End)) {
		if rowEnd = uint32(s.breaks.Next(int(span.Start))); !s.EndsAtLF || text[rowEnd] != '\n' && text[rowEnd+1] != '\n' {
			return false
		}
	}
	kept := s.split(span, columns)
	ends, cuts := s.kept(kept, columns)
	for i := columns - 1; i >= 0 && cuts[i] > rowEnd; i-- {
		cuts[i] = rowEnd
	}
	wrong := a.wrong[:columns]
	s.values = s.values[:0]

	// Up to the first shift, the wrong cells are the qualified ones.
	column, start := 0, span.Start
	for ; column < columns-1 && cuts[column] == ends[column]; column++ {
		if text[start] == s.quote {
			wrong[column]++
		}
		start = ends[column] + 1
	}
	d := damage{row: int32(row), at: int32(span.Start), column: int32(column), outcome: scan.Loaded, split: rowEnd == span.End, kept: int32(kept)}
	switch {
	case rowEnd < ends[column]:
		d.cause = causeLineBreakInValue
	case column < columns-1:
		d.cause = causeDelimiterInValue
	default:
		d.column, d.cause = a.diagnoseFirstQualified(span.Start, ends, cuts)
	}
	for from := start; column < columns; column++ {
		if expected, got := text[start:ends[column]], text[from:cuts[column]]; !s.mayMatch(expected, got) || !bytes.Equal(a.unquote(expected), got) {
			wrong[column]++
		}
		start, from = ends[column]+1, min(cuts[column]+1, rowEnd)
	}
	a.damage = append(a.damage, d)
	return true
}

// mayMatch quickly rules out most shifted cells. Field still has its qualifiers.
func (s *splitter) mayMatch(field, got []byte) bool {
	if len(field) > 0 && field[0] == s.quote {
		return len(got) == 0 || field[1] == got[0] && len(got) < len(field)
	}
	return len(field) == len(got)
}

func (a *aligner) unquote(field []byte) []byte {
	s := a.splitter
	if len(field) == 0 || field[0] != s.quote {
		return field
	}
	if field = field[1 : len(field)-1]; bytes.IndexByte(field, s.quote) < 0 {
		return field
	}
	had := len(s.values)
	s.values = a.dialect.Unescape(s.values, field, true)
	return s.values[had:]
}

func (a *aligner) diagnoseFirstQualified(start uint32, ends, cuts []uint32) (column int32, cause Cause) {
	s, text := a.splitter, a.batch.Raw
	for ; text[start] != s.quote; column++ {
		start = ends[column] + 1
	}
	return column, a.tokens.altered(a.unquote(text[start:ends[column]]), text[start:cuts[column]])
}
