package normalize

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A piece is the text between one delimiter or line end and the next, heeding
// no qualifier. In any reading, a field is a run of whole pieces.
type piece struct {
	extent
	line int
	// quotesBefore and quotesAfter count the qualifiers up to either end.
	quotesBefore, quotesAfter int
}

type cutLine struct {
	// The line end is [end, next).
	start, end, next int
	// first and last are its pieces.
	first, last int
	fixes       fix
	hasCR       bool
	likeness    likeness
}

// A likeness says how much a line looks like the start of a record.
type likeness uint8

const (
	unjudged likeness = iota
	// fragmentLine has a value that its column cannot have.
	fragmentLine
	// shortLine and fullLine have only their number of delimiters to go by.
	shortLine
	fullLine
	// recordLine begins with the number or date that records begin with.
	recordLine
	soundLine
)

// maxPieces bounds the memory of a search, beyond one piece for each column.
const maxPieces = 16 << 10

// A cutter cuts text into pieces, a line at a time as they are needed.
type cutter struct {
	table   scan.Table
	dialect *dialect.Dialect
	walker  *scan.Walker
	stops   [256]bool

	text   []byte
	header bool
	// records is the evidence by which lines are judged.
	records *evidence
	pieces  []piece
	lines   []cutLine
	// uncut is where the next line begins, and quotes counts those before it.
	uncut, quotes int

	scratch record.Batch
	plain   []byte
}

func newCutter(t scan.Table) *cutter {
	d := &t.Dialect
	c := &cutter{table: t, dialect: d, walker: scan.NewWalker(*d)}
	for _, token := range []string{d.Delimiter, d.Quote, d.Newline, d.EscapeChar(), "\r", "\n"} {
		if token != "" {
			c.stops[token[0]] = true
		}
	}
	return c
}

func (c *cutter) restart(at int) {
	c.pieces, c.lines, c.uncut, c.quotes = c.pieces[:0], c.lines[:0], at, 0
}

// hasLine reports whether there is a line of that index, cutting it if need be.
func (c *cutter) hasLine(index int) bool {
	for len(c.lines) <= index && c.uncut < len(c.text) {
		c.cutLine()
	}
	return index < len(c.lines)
}

func (c *cutter) cutLine() {
	d, text := c.dialect, c.text
	line := cutLine{start: c.uncut, first: len(c.pieces)}
	at, start, quotes, lineEnd := line.start, line.start, c.quotes, 0
	for at < len(text) && lineEnd == 0 {
		if !c.stops[text[at]] {
			at++
			continue
		}
		rest := text[at:]
		switch lineEnd = d.LineEnd(rest); {
		case lineEnd > 0:
		case dialect.HasToken(rest, d.Quote):
			at, quotes = at+len(d.Quote), quotes+1
		case dialect.HasToken(rest, d.Delimiter):
			if len(c.pieces) > maxPieces+c.table.Columns {
				c.uncut = len(text)
				return
			}
			c.addPiece(start, at, quotes)
			at += len(d.Delimiter)
			start = at
		case d.Quote == "" && dialect.HasToken(rest, d.Escape.Char):
			at += len(d.Escape.Char) + d.Escapable(rest[len(d.Escape.Char):])
		default:
			line.hasCR = line.hasCR || d.Newline == "" && rest[0] == '\r'
			at++
		}
	}
	c.addPiece(start, at, quotes)
	line.end, line.next, line.last = at, at+lineEnd, len(c.pieces)-1
	c.trimEdges(&line)
	c.lines, c.uncut = append(c.lines, line), line.next
}

func (c *cutter) addPiece(start, end, quotes int) {
	c.pieces, c.quotes = append(c.pieces, piece{extent{start, end}, len(c.lines), c.quotes, quotes}), quotes
}

// trimEdges leaves out of a line's pieces what belongs with its line end.
func (c *cutter) trimEdges(line *cutLine) {
	first, last := &c.pieces[line.first], &c.pieces[line.last]
	for line.hasCR && first.start < first.end && c.text[first.start] == '\r' {
		first.start, line.fixes = first.start+1, droppedCR
	}
	for line.hasCR && last.start < last.end && c.text[last.end-1] == '\r' {
		last.end, line.fixes = last.end-1, droppedCR
	}
	if c.table.TrailingDelimiter && !(c.header && len(c.lines) == 0) && last != first && last.start == last.end {
		c.pieces, line.last, line.fixes = c.pieces[:line.last], line.last-1, line.fixes|droppedTrailingDelimiter
	}
}

func (c *cutter) bytes(e extent) []byte { return c.text[e.start:e.end] }

func (c *cutter) endsLine(piece int) bool { return c.lines[c.pieces[piece].line].last == piece }

// likeness judges a line that has been cut.
func (c *cutter) likeness(index int) likeness {
	line := &c.lines[index]
	if line.likeness != unjudged {
		return line.likeness
	}
	line.likeness = shortLine
	if line.last-line.first+1 >= c.table.Columns {
		line.likeness = fullLine
	}
	first, fits, breaks := c.align(line)
	if first != unjudged {
		line.likeness = first
	}
	// Prose may have the table's number of commas by chance.
	if (fits || !breaks) && c.sound(line) {
		line.likeness = soundLine
	}
	return line.likeness
}

// align sets a line's pieces against the columns, as far as qualifiers cannot
// have shifted them. It returns the first verdict, and whether any number or
// date column is fitted or broken.
func (c *cutter) align(line *cutLine) (first likeness, fits, breaks bool) {
	for i, p := range c.pieces[line.first:min(line.last+1, line.first+c.table.Columns)] {
		column, shape := &c.records.columns[i], record.ShapeOf(c.withoutStrays(c.bytes(p.extent)))
		switch {
		case shape == record.Blank:
		case shape == column.shape && first == unjudged:
			return recordLine, true, false
		case shape == column.shape:
			return first, true, breaks
		case column.seen[shape] == 0 && column.longest > 0:
			first, breaks = fragmentLine, breaks || column.shape.Typed()
		}
		if (p.quotesAfter-p.quotesBefore)%2 == 1 {
			break
		}
	}
	return first, false, breaks
}

func (c *cutter) sound(line *cutLine) bool {
	if c.pieces[line.first].quotesBefore == c.pieces[line.last].quotesAfter {
		return line.last-line.first+1 == c.table.Columns && line.start < line.end
	}
	columns := c.table.Columns
	if line.fixes&droppedTrailingDelimiter != 0 {
		columns++
	}
	return c.strictEnd(line.start, columns) > 0
}

// strictEnd returns where the next record begins, if a well-formed one of so
// many columns begins at the offset, and otherwise 0.
func (c *cutter) strictEnd(at, columns int) int {
	c.scratch.Reset(c.text, columns)
	row, _ := c.walker.Record(&c.scratch, at, true)
	return int(row.Next)
}

// withoutStrays returns a value as its shape is judged: 12" is still a number.
func (c *cutter) withoutStrays(value []byte) []byte {
	c.plain = c.plain[:0]
	for found := c.dialect.Quote != ""; found; {
		var before []byte
		before, value, found = bytes.Cut(value, []byte(c.dialect.Quote))
		c.plain = append(c.plain, before...)
	}
	c.plain = append(c.plain, value...)
	return bytes.TrimRight(c.plain, "\r")
}
