package repair

import (
	"bytes"

	"github.com/flatiron/flatiron/normalize/internal/pattern"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A span is a range of offsets.
type span struct{ start, end int }

// A textLine is a line that has been cut into pieces.
type textLine struct {
	// The line end is [end, next).
	start, end, next int
	// first and last are its pieces.
	first, last int
	fixes       fix
	// foreign says that its line end is not the table's.
	hasCR, foreign bool
	lineFit        lineFit
}

// maxPieces bounds the memory of a search, beyond one piece for each column.
const maxPieces = 16 << 10

// A cutter cuts text into pieces, a line at a time as they are needed.
type cutter struct {
	table    scan.Table
	dialect  *scan.Dialect
	walker   *scan.Walker
	splitter *scan.Splitter
	abutting *pattern.Field

	text   []byte
	header bool
	// sample is the evidence by which lines are judged.
	sample *evidence
	pieces []scan.Piece
	// lineOf has the index in lines of each piece.
	lineOf []int
	lines  []textLine
	// uncut is where the next line begins.
	uncut int
	// addingDelimiter also cuts the first line where a delimiter may be missing beside a qualifier.
	addingDelimiter bool

	scratch  record.Batch
	runes    []rune
	stripped []byte
}

// restart cuts the line at an offset, unless it has too many pieces.
func (c *cutter) restart(at int, addingDelimiter bool) (ok bool) {
	c.pieces, c.lineOf, c.lines, c.uncut, c.addingDelimiter = c.pieces[:0], c.lineOf[:0], c.lines[:0], at, addingDelimiter
	return c.hasLine(0)
}

// hasLine reports whether there is a line of that index, cutting it if need be.
func (c *cutter) hasLine(index int) bool {
	for len(c.lines) <= index && c.uncut < len(c.text) {
		c.cutNext()
	}
	return index < len(c.lines)
}

func (c *cutter) cutNext() {
	line, limit := textLine{start: c.uncut, first: len(c.pieces)}, maxPieces+c.table.Columns
	if c.addingDelimiter && len(c.lines) == 0 {
		for _, gap := range c.missingDelimiters() {
			c.pieces, _ = c.splitter.Line(c.pieces, c.text[:gap], c.uncut, limit)
			c.uncut, line.fixes = gap, addedDelimiter
		}
	}
	if c.pieces, line.next = c.splitter.Line(c.pieces, c.text, c.uncut, limit); line.next < 0 {
		c.uncut = len(c.text)
		return
	}
	line.last, line.end = len(c.pieces)-1, c.pieces[len(c.pieces)-1].End
	line.hasCR = c.dialect.Newline == "" && bytes.IndexByte(c.text[line.start:line.end], '\r') >= 0
	line.foreign = c.table.LineEnd != "" && string(c.text[line.end:line.next]) != c.table.LineEnd
	if line.hasCR || c.table.TrailingDelimiter {
		c.trimEdges(&line)
	}
	lineOf := c.lineOf
	for range len(c.pieces) - len(lineOf) {
		lineOf = append(lineOf, len(c.lines))
	}
	c.lineOf, c.lines, c.uncut = lineOf, append(c.lines, line), line.next
}

// missingDelimiters returns the offsets in the next line where text stands right against a qualified value.
func (c *cutter) missingDelimiters() (gaps []int) {
	if c.abutting == nil {
		c.abutting = pattern.Abutting(*c.dialect)
	}
	end, _ := c.dialect.CutLine(c.text[c.uncut:])
	line := c.text[c.uncut:][:end]
	if c.dialect.Quote == "" || !bytes.Contains(line, []byte(c.dialect.Quote)) {
		return nil
	}
	c.runes = pattern.Widen(c.runes[:0], line)
	for m := c.abutting.Match(c.runes, 0); m.Whole.Found && len(gaps) < maxPieces; m = c.abutting.Match(c.runes, m.Whole.End) {
		for _, side := range []pattern.Group{m.Before, m.After} {
			if side.Found {
				gaps = append(gaps, c.uncut+side.Start)
			}
		}
	}
	return gaps
}

// trimEdges leaves out of a line's pieces what belongs with its line end.
func (c *cutter) trimEdges(line *textLine) {
	first, last := &c.pieces[line.first], &c.pieces[line.last]
	for line.hasCR && first.Start < first.End && c.text[first.Start] == '\r' {
		first.Start, line.fixes = first.Start+1, line.fixes|droppedCR
	}
	for line.hasCR && last.Start < last.End && c.text[last.End-1] == '\r' {
		last.End, line.fixes = last.End-1, line.fixes|droppedCR
	}
	isHeader := c.header && len(c.lines) == 0
	if c.table.TrailingDelimiter && !isHeader && last != first && last.Start == last.End {
		c.pieces, line.last, line.fixes = c.pieces[:line.last], line.last-1, line.fixes|droppedTrailingDelimiter
	}
}

func (c *cutter) bytes(e span) []byte { return c.text[e.start:e.end] }

func (c *cutter) piece(i int) []byte { return c.text[c.pieces[i].Start:c.pieces[i].End] }

// allEmpty reports whether the pieces first to last are empty, and on one line.
func (c *cutter) allEmpty(first, last int) bool {
	return last <= c.lines[c.lineOf[first]].last && c.pieces[last].End-c.pieces[first].Start == (last-first)*len(c.dialect.Delimiter)
}

func (c *cutter) endsLine(piece int) bool { return c.lines[c.lineOf[piece]].last == piece }

// strictEnd returns where the next record begins, if a well-formed one of so
// many columns begins at the offset, and otherwise 0.
func (c *cutter) strictEnd(at, columns int) int {
	if !c.walker.First(&c.scratch, c.text[at:], columns) {
		return 0
	}
	return at + len(c.scratch.Raw)
}

// withoutStrays returns a value as its shape is judged: 12" is still a number. It is valid until the next call.
func (c *cutter) withoutStrays(value []byte) []byte {
	c.stripped = c.stripped[:0]
	for quote := c.dialect.Quote; quote != ""; {
		at := scan.Index(value, quote)
		if at < 0 {
			break
		}
		c.stripped, value = append(c.stripped, value[:at]...), value[at+len(quote):]
	}
	c.stripped = append(c.stripped, value...)
	return bytes.TrimRight(c.stripped, "\r")
}

func (c *cutter) beginsWithLetter(value []byte) bool {
	return len(value) > 0 && scan.IsLetter(value[0]) && !scan.HasToken(value, c.dialect.Quote)
}

func (c *cutter) opens(piece int) bool { return c.splitter.Opens(c.text, c.pieces[piece]) }

func (c *cutter) closes(piece int) bool { return c.splitter.Closes(c.text, c.pieces[piece]) }

// quotes counts the qualifiers in the pieces first to last.
func (c *cutter) quotes(first, last int) int {
	return c.pieces[last].QuotesAfter - c.pieces[first].QuotesBefore
}
