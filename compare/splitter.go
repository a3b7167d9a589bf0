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
	c := &splitter{Splitting: how, delimiter: t.delimiter[0], quote: t.quote[0]}
	c.lineBreaks.Add("\r\n")
	return c
}

func (c *splitter) classify(b *record.Batch) {
	c.delimiters, c.quotes = scan.Equal(c.delimiters, b.Raw, c.delimiter), scan.Equal(c.quotes, b.Raw, c.quote)
	c.breaks, c.inside = c.lineBreaks.Find(c.breaks, b.Raw), scan.Parity(c.inside, c.quotes)
	c.ends = c.ends[:0]
}

// split adds the ends of a record's cells in both readings, and returns where they are kept.
func (c *splitter) split(span record.Row, columns int) (kept int) {
	kept, c.ends = len(c.ends), slices.Grow(c.ends, 2*columns+1)
	ends, cuts := c.ends[kept:kept+columns], c.ends[kept+columns:kept+2*columns+1]
	c.ends = c.ends[:kept+2*columns]
	// An earlier record may have an odd number of qualifiers, one of them escaped.
	flip := ^uint64(0)
	if span.Start > 0 {
		flip = c.inside[(span.Start-1)/64]>>((span.Start-1)%64)&1 - 1
	}
	var all, outer int
	within := ^uint64(0) << (span.Start % 64)
	for word, last := span.Start/64, (span.End-1)/64; word <= last; word, within = word+1, ^uint64(0) {
		if word == last {
			within &= ^uint64(0) >> (63 - (span.End-1)%64)
		}
		outside := c.inside[word] ^ flip
		for marks := c.delimiters[word] & within; marks != 0; marks &= marks - 1 {
			bit := uint32(bits.TrailingZeros64(marks))
			cuts[min(all, columns)], ends[outer] = word*64+bit, word*64+bit
			all++
			outer += int(outside >> (bit & 63) & 1)
		}
	}
	if ends[columns-1] = span.End; c.KeepsSurplus || all < columns {
		cuts[columns-1] = span.End
	}
	return kept
}

// kept returns what split found for a record.
func (c *splitter) kept(at, columns int) (ends, cuts []uint32) {
	return c.ends[at:][:columns], c.ends[at+columns:][:columns]
}

// checkSplit does the work of reading and judging a record that the importer
// enters in step. It reports false if it cannot tell where the importer's row ends.
func (a *aligner) checkSplit(row int, span record.Row) bool {
	c, text, columns := a.splitter, a.batch.Raw, a.batch.Columns
	if !c.quotes.Any(int(span.Start), int(span.End)) {
		return true
	}
	rowEnd := span.End
	if c.breaks.Any(int(span.Start), int(span.End)) {
		if rowEnd = uint32(c.breaks.Next(int(span.Start))); !c.EndsAtLF || text[rowEnd] != '\n' && text[rowEnd+1] != '\n' {
			return false
		}
	}
	kept := c.split(span, columns)
	ends, cuts := c.kept(kept, columns)
	for i := columns - 1; i >= 0 && cuts[i] > rowEnd; i-- {
		cuts[i] = rowEnd
	}
	wrong := a.wrong[:columns]
	c.values = c.values[:0]

	// Up to the first shift, the wrong cells are the qualified ones.
	column, start := 0, span.Start
	for ; column < columns-1 && cuts[column] == ends[column]; column++ {
		if text[start] == c.quote {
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
		if expected, got := text[start:ends[column]], text[from:cuts[column]]; !c.mayMatch(expected, got) || !bytes.Equal(a.unquote(expected), got) {
			wrong[column]++
		}
		start, from = ends[column]+1, min(cuts[column]+1, rowEnd)
	}
	a.damage = append(a.damage, d)
	return true
}

// mayMatch quickly rules out most shifted cells. Field still has its qualifiers.
func (c *splitter) mayMatch(field, got []byte) bool {
	if len(field) > 0 && field[0] == c.quote {
		return len(got) == 0 || field[1] == got[0] && len(got) < len(field)
	}
	return len(field) == len(got)
}

func (a *aligner) unquote(field []byte) []byte {
	c := a.splitter
	if len(field) == 0 || field[0] != c.quote {
		return field
	}
	if field = field[1 : len(field)-1]; bytes.IndexByte(field, c.quote) < 0 {
		return field
	}
	had := len(c.values)
	c.values = a.dialect.Unescape(c.values, field, true)
	return c.values[had:]
}

func (a *aligner) diagnoseFirstQualified(start uint32, ends, cuts []uint32) (column int32, cause Cause) {
	c, text := a.splitter, a.batch.Raw
	for ; text[start] != c.quote; column++ {
		start = ends[column] + 1
	}
	return column, a.tokens.altered(a.unquote(text[start:ends[column]]), text[start:cuts[column]])
}
