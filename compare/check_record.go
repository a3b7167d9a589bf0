package compare

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// followDialect makes the scanner and the walker anew if the reader has changed its dialect.
func (c *checker) followDialect() (columns int) {
	table := c.reader.Table()
	if d := &table.Dialect; table.Columns > 0 && (c.scanner == nil || d.Quote != c.dialect.Quote || d.Escape != c.dialect.Escape) {
		if c.dialect, c.walker = *d, scan.NewWalker(*d); d.Positional() {
			c.scanner = scan.NewPositional(table)
		} else {
			c.scanner = scan.New(table)
		}
	}
	return table.Columns
}

// fieldsOf reads a refused record again. The result has no rows if the record is not well-formed.
func (c *checker) fieldsOf(refused *record.Batch) *record.Batch {
	if c.reread.Reset(refused.Raw, c.followDialect()); c.reread.Columns > 0 {
		c.scanner.Scan(&c.reread, refused.Raw, 1, true)
	}
	return &c.reread
}

// refused notes the problems for which the reader refused a record.
func (c *checker) refused(b *record.Batch) {
	err := b.Fault
	if cells := badCells(b); cells != nil && c.fieldsOf(b).Len() > 0 {
		for _, cell := range cells {
			c.problems = append(c.problems, c.badValue(b, c.reread.Record(0), cell))
		}
		return
	}
	at := int(min(max(err.Offset-b.Offset, 0), int64(len(b.Raw))))
	if errors.Is(err, record.ErrEncoding) && scan.InvalidUTF8(b.Raw) >= 0 {
		return // each such byte is noted anyway
	}
	start, end := 0, len(b.Raw)
	if c.bySchema { // a message may have many lines
		start, end = lineAround(b, at)
	}
	p := c.problemAt(b, start, end, at, at)
	p.line, p.message, p.Hints, p.Value = err.Line, err.Problem(), err.Hints, p.Text
	p.markCharacter()
	c.nameField(&p, err)
	if !c.bySchema && slices.ContainsFunc(faultsInField, func(kind error) bool { return errors.Is(err.Err, kind) }) {
		p.column = c.columnAfter(b.Raw[:at])
	}
	c.problems = append(c.problems, p)
}

var faultsInField = []error{record.ErrUnclosedQuote, record.ErrTextAfterQuote, record.ErrBareQuote, record.ErrStrayCR}

func (f *Fault) markCharacter() {
	_, size := utf8.DecodeRune(f.Text[f.From:])
	f.To = f.From + size
}

// nameField completes the problem of a value that a schema does not take.
func (c *checker) nameField(p *problem, err error) {
	if !c.bySchema {
		return
	}
	cell, ok := errors.AsType[column.CellError](err)
	if !ok {
		return
	}
	if _, known := c.fields[cell.Column]; !known {
		c.fields[cell.Column], c.Columns = len(c.Columns), append(c.Columns, Column{Name: cell.Column})
	}
	p.describeValue(c.fields[cell.Column], cell)
	if bytes.HasPrefix(p.Text[p.From:], p.Value) {
		p.To = p.From + len(p.Value)
	}
}

func (p *problem) describeValue(index int, cell column.CellError) {
	p.cause, p.column, p.Value = ruleCause(cell.Cause), index, []byte(cell.Value)
	if p.message = "the value " + cell.Problem; cell.Value != "" {
		p.message = "the value " + bracketed(p.Value) + " " + cell.Problem
	}
}

func (c *checker) badValue(b *record.Batch, fields []record.Field, cell column.CellError) problem {
	from, to := int(fields[cell.Index].Origin), len(b.Raw)
	if next := cell.Index + 1; next < len(fields) {
		to = max(from, int(fields[next].Origin)-len(c.dialect.Delimiter))
	}
	p := c.problemAt(b, 0, len(b.Raw), from, to)
	p.describeValue(cell.Index, cell)
	return p
}

// ruleCause finds the cause by its name, which is the same in both packages.
func ruleCause(broken column.Cause) Cause {
	for cause := causeSyntax; cause <= causeControlTotal; cause++ {
		if cause.String() == string(broken) {
			return cause
		}
	}
	return causeConstraint
}

// columnAfter returns the column in which the sound start of a record ends, or -1.
func (c *checker) columnAfter(start []byte) int {
	if len(start) == 0 {
		return 0
	}
	if c.followDialect() == 0 {
		return -1
	}
	if next, fields := c.walker.Measure(start, 0); next > 0 && fields <= len(c.Columns) {
		return fields - 1
	}
	return -1
}

// problemAt begins a problem of syntax at b.Raw[from:to], in the record b.Raw[start:end].
func (c *checker) problemAt(b *record.Batch, start, end, from, to int) problem {
	text := bytes.TrimRight(b.Raw[start:end], "\r\n")
	return problem{
		Fault: Fault{Text: text, From: min(from-start, len(text)), To: min(to-start, len(text))},
		cause: causeSyntax, column: -1, line: b.LineAt(from), record: c.recordsSoFar, at: from,
	}
}

// lineAround returns the bounds of the line that b.Raw[at] is on.
func lineAround(b *record.Batch, at int) (start, end int) {
	lineBreak := []byte(cmp.Or(b.LineBreak, "\n"))
	if before := bytes.LastIndex(b.Raw[:at], lineBreak); before >= 0 {
		start = before + len(lineBreak)
	}
	rest, _, _ := bytes.Cut(b.Raw[at:], lineBreak)
	return start, at + len(rest)
}
