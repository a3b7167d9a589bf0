package repair

import "github.com/flatiron/flatiron/parse/column"

// A lineFit says how much a line looks like the start of a record.
type lineFit struct {
	// aligned and judged say that the alignment, and then the rest, have been worked out.
	aligned, judged bool
	alignment
	fields int
	// sound says that it is a record by itself. Only a qualified value may take
	// it in, and only if it is prose that has the table's number of commas by chance.
	sound, prose bool
	// full says that it has a record's worth of delimiters, those in prose aside.
	full bool
}

// An alignment says how a line's first pieces suit the columns.
type alignment struct {
	// typed says that a piece is the number or date that its column holds.
	typed bool
	// Before any such piece, breaks says that one is not, and unusual that one
	// has a shape that its column has never shown.
	breaks, unusual bool
	// fits says that the line begins as the records do, with a number or date among its first fields.
	fits bool
}

// recordLike reports whether a line that has been cut is likelier a record than the rest of one.
func (c *cutter) recordLike(index int) bool {
	if c.alignment(index).fits {
		return true
	}
	l := c.lineFit(index)
	return l.sound && !l.prose || l.full && !l.breaks
}

func (c *cutter) alignment(index int) alignment {
	line := &c.lines[index]
	if !line.lineFit.aligned {
		line.lineFit.aligned, line.lineFit.alignment = true, c.align(line)
	}
	return line.lineFit.alignment
}

// lineFit judges a line that has been cut.
func (c *cutter) lineFit(index int) *lineFit {
	line := &c.lines[index]
	l := &line.lineFit
	if !l.judged {
		a, fields := c.alignment(index), 1+c.splitter.Separators(c.text[line.start:line.end])
		l.judged, l.fields, l.sound, l.full = true, fields, c.sound(line), fields >= c.table.Columns
		l.prose = !a.typed && !l.full && (a.breaks || fields == 1)
	}
	return l
}

// nextBeginsAsRecords reports whether the first two pieces of the next line to be cut show that it fits.
func (c *cutter) nextBeginsAsRecords() bool {
	if len(c.lines) > 1 || !c.sample.columns[0].shape.Typed() || c.uncut == len(c.text) || c.text[c.uncut] == '\r' {
		return false
	}
	had, next := len(c.pieces), 0
	c.pieces, next = c.splitter.Line(c.pieces, c.text, c.uncut, had+2)
	fits := next < 0 && c.align(&textLine{start: c.uncut, end: len(c.text), first: had, last: had + 1}).fits
	c.pieces = c.pieces[:had]
	return fits
}

// align sets a line's pieces against the columns, as far as qualifiers cannot have shifted them.
func (c *cutter) align(line *textLine) (a alignment) {
	for i, p := range c.pieces[line.first:min(line.last+1, line.first+c.table.Columns)] {
		value := c.text[p.Start:p.End]
		if p.QuotesAfter > p.QuotesBefore || len(value) > 0 && value[len(value)-1] == '\r' {
			value = c.withoutStrays(value)
		}
		evidence, shape := &c.sample.columns[i], column.Suggest(value)
		unpaired := (p.QuotesAfter-p.QuotesBefore)%2 == 1
		switch {
		case shape == column.Any, shape == evidence.shape && unpaired:
		case shape == evidence.shape:
			a.typed = true
			a.fits = !a.breaks && !a.unusual && line.first < line.last && (c.opens(line.first+1) ||
				c.splitter.Punctuation(c.text[line.start:min(line.end, c.pieces[line.first+1].Start+1)]) == 0)
			return a
		case evidence.shape.Typed():
			a.breaks = true
		case evidence.seen[shape] == 0 && evidence.longest > 0:
			a.unusual = true
		}
		if unpaired {
			break
		}
	}
	return a
}

// sound reports whether a line begins a record that needs no repair.
func (c *cutter) sound(line *textLine) bool {
	if c.quotes(line.first, line.last) == 0 {
		return line.last-line.first+1 == c.table.Columns && line.start < line.end
	}
	columns := c.table.Columns
	if line.fixes&droppedTrailingDelimiter != 0 {
		columns++
	}
	return c.strictEnd(line.start, columns) > 0
}

// leavesOpen reports whether a line ends inside a qualified field that it opens.
func (c *cutter) leavesOpen(line *textLine) bool {
	for piece := line.last; piece >= line.first && !c.closes(piece); piece-- {
		if c.opens(piece) {
			return true
		}
	}
	return false
}

// nextFragment returns the first line from index on that is not blank, if it cannot
// begin a record. With pad, a short line can.
func (c *cutter) nextFragment(index int, pad bool) *textLine {
	const mostBlankLines = 8
	for end := index + mostBlankLines; index < end && c.hasLine(index); index++ {
		if line := &c.lines[index]; line.first < line.last || !c.allEmpty(line.first, line.first) {
			if c.recordLike(index) || !c.lineFit(index).breaks && (pad || c.leavesOpen(line)) {
				return nil
			}
			return line
		}
	}
	return nil
}
