package importer

import (
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A cursor is the state of reading one row.
type cursor struct {
	*model
	batch *record.Batch
	text  []byte
	// first is the row's first field in the batch, and index the column being read.
	first, index int
	// The latest field stopped at end, with ending, and the text goes on at at.
	end, at int
	ending  ending
	load    scan.Load
}

func (m *model) Row(b *record.Batch, at int, atEOF bool) scan.Load {
	return m.read(b, at, atEOF, false)
}

func (m *model) read(b *record.Batch, start int, atEOF, afterBOM bool) scan.Load {
	c := cursor{model: m, batch: b, text: b.Raw, at: start, first: len(b.Fields())}
	c.load.Outcome = scan.Loaded
	c.fields(afterBOM)
	if !atEOF && !c.certain() {
		b.Resize(c.first)
		return scan.Load{}
	}
	c.load.Row = record.Row{Start: uint32(start), End: uint32(c.end), Next: uint32(c.at)}
	c.checkCount()
	c.alterValues(afterBOM)
	c.checkLine(afterBOM)
	if c.load.Outcome == scan.Skipped || c.load.Outcome == scan.Ended {
		b.Resize(c.first)
	}
	return c.load
}

// certain reports whether the row has ended whatever text follows. A CR at the
// very end may be half of a CRLF, unless the file's lines end in CR.
func (c *cursor) certain() bool {
	return c.ending == rowEnd && (!c.loneCR || c.at < len(c.text) || c.text[c.at-1] != '\r' || c.file.lineEnd() == "\r")
}

// report notes a problem, unless the row has already failed.
func (c *cursor) report(outcome scan.Outcome, problem error, column int) {
	if slices.Contains(c.undocumented, problem) {
		outcome = scan.Unknown
	}
	if c.load.Outcome == scan.Loaded && (outcome != scan.Loaded || c.load.Problem == nil) {
		c.load.Outcome, c.load.Problem, c.load.Column = outcome, problem, min(column, c.count-1)
	}
}

// fields reads up to the end of the row, and leaves index at its last field.
func (c *cursor) fields(afterBOM bool) {
	for ; ; c.index++ {
		if c.plain != nil && c.index < c.count-1 && !afterBOM {
			c.plainFields()
		}
		col := c.column(c.index)
		if c.index >= c.count && c.style == backslashed {
			col = &c.wholeLine
		}
		c.field(col, col.qualified && (c.index > 0 || !afterBOM))
		if c.index >= c.count {
			c.batch.Resize(c.first + c.count)
		}
		if c.ending != delimiterEnd {
			return
		}
	}
}

// checkCount pads a short row, and reports a short or a long one.
func (c *cursor) checkCount() {
	if c.index == c.count-1 {
		return
	}
	outcome := scan.Loaded
	if c.surplus == failsLoad {
		outcome = scan.Failed
	}
	switch {
	case c.index >= c.count:
		c.report(outcome, scan.ErrSurplusFields, c.index)
	case c.skipsLineEnds:
		c.report(c.unfinished, scan.ErrUnfinishedRow, c.index)
	default:
		c.report(outcome, scan.ErrMissingFields, c.index+1)
	}
	for range c.count - 1 - c.index {
		c.batch.Add(c.end, c.end, c.end, record.Null)
	}
}

// checkLine applies the rules about whole lines, which come before all others.
func (c *cursor) checkLine(afterBOM bool) {
	line, lineEnd := c.text[c.load.Start:c.end], c.text[c.end:c.at]
	switch {
	case c.skipsBlank && blank(line):
		c.load = scan.Load{Row: c.load.Row, Outcome: scan.Skipped}
	case c.longestRow > 0 && len(line) > c.longestRow:
		c.report(scan.Unknown, scan.ErrLongRow, 0)
	case c.style == toggled && len(lineEnd) > 0 && string(lineEnd) != c.file.lineEnd():
		c.load.Outcome, c.load.Problem = scan.Failed, scan.ErrLineEnd
	case c.endMarker != "" && string(line) == c.endMarker && len(lineEnd) > 0 && !afterBOM:
		c.load = scan.Load{Row: c.load.Row, Outcome: scan.Ended, Problem: scan.ErrEndMarker}
	}
}

func blank(line []byte) bool {
	for _, c := range line {
		if c > ' ' {
			return false
		}
	}
	return true
}
