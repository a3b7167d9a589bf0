package importer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A quirk is a kind of cell that an importer fails on, or of which its sources say nothing.
// An audit reports such a cell, and a plan refuses to write it.
type quirk struct {
	outcome scan.Outcome
	problem error
	// inText, unless it is nil, is true of such a cell's value, and so of the text of its row.
	inText textTest
	// inCell, unless it is nil, must be true too. A quirk with no inText is one of the last column.
	inCell func(m *model, cell dialect.Cell) bool
}

type textTest func(m *model, text []byte) bool

var (
	bareQuote      = quirk{scan.Unknown, scan.ErrBareQuote, holdsQuote, isBare}
	bareLineBreak  = quirk{scan.Unknown, scan.ErrLineEnd, holdsLineBreak, isBare}
	bareCR         = quirk{scan.Unknown, scan.ErrLineEnd, holdsByte('\r'), isBare}
	lineBreakFails = quirk{scan.Failed, scan.ErrLineBreak, holdsLineBreak, nil}
	anyNUL         = quirk{scan.Unknown, scan.ErrNUL, holdsByte(0), nil}
	controlChar    = quirk{scan.Unknown, scan.ErrControl, func(_ *model, text []byte) bool { return controls.find(text, 0) < len(text) }, nil}
	// Windows alone takes a code page's undefined bytes for the control characters from U+0080 to U+009F.
	undefinedByte = quirk{scan.Unknown, scan.ErrControl, func(_ *model, text []byte) bool {
		return bytes.IndexByte(text, 0xC2) >= 0 && bytes.ContainsFunc(text, func(r rune) bool { return 0x80 <= r && r < 0xA0 })
	}, nil}
	qualifiedNull = quirk{scan.Unknown, scan.ErrNullWord,
		func(m *model, text []byte) bool { return *m.null != "" && bytes.IndexByte(text, (*m.null)[0]) >= 0 },
		func(m *model, c dialect.Cell) bool { return c.Qualified && !c.Null && string(c.Value) == *m.null }}
	blankLine = quirk{scan.Unknown, scan.ErrEmptyRow, func(m *model, _ []byte) bool { return m.count == 1 },
		func(m *model, c dialect.Cell) bool { return c.Columns == 1 && m.takesNoText(c) }}
	emptyRecord = quirk{scan.Unknown, scan.ErrEmptyRow, nil, func(_ *model, c dialect.Cell) bool { return c.EmptySoFar }}
	emptyLast   = quirk{scan.Unknown, scan.ErrEmptyLastField, nil, (*model).takesNoText}
)

// controls leaves out tabs and line breaks.
var controls = func() (set byteSet) {
	for c := range ' ' {
		if c != '\t' && c != '\n' && c != '\r' {
			set.Add(string(c))
		}
	}
	return set
}()

func holdsLineBreak(_ *model, text []byte) bool { return scan.HoldsLineBreak(text) }

func holdsByte(c byte) textTest {
	return func(_ *model, text []byte) bool { return bytes.IndexByte(text, c) >= 0 }
}

func holdsQuote(m *model, text []byte) bool { return bytes.IndexByte(text, m.quote[0]) >= 0 }

func isBare(_ *model, c dialect.Cell) bool { return !c.Qualified }

// longerThan is the quirk of a value past the size that the importer is known to take.
func longerThan(size int) quirk {
	return quirk{scan.Unknown, scan.ErrTruncated, func(_ *model, text []byte) bool { return len(text) > size }, nil}
}

// takesNoText reports whether a cell takes up no text.
func (m *model) takesNoText(c dialect.Cell) bool {
	if c.Null {
		return *m.null == ""
	}
	return len(c.Value) == 0 && !c.Qualified
}

func (q *quirk) applies(m *model, cell dialect.Cell) bool {
	if q.inText == nil {
		return cell.Column == cell.Columns-1 && q.inCell(m, cell)
	}
	return q.inText(m, cell.Value) && (q.inCell == nil || q.inCell(m, cell))
}

// firstQuirk returns that of the first cell that has one, in the row with the given text.
// It asks for the fields, which may be only the first few, only if that text gives cause.
func (m *model) firstQuirk(b *record.Batch, text []byte, fieldsOf func() []record.Field) (found *quirk, column int) {
	column = m.count
	for i := range m.quirks {
		q, from := &m.quirks[i], 0
		if q.inText == nil {
			from = m.count - 1
		} else if !q.inText(m, text) {
			continue
		}
		for fields := fieldsOf(); from < min(column, len(fields)); from++ {
			if (q.inText == nil || q.inText(m, b.Value(fields[from]))) && q.applies(m, m.lastCell(b, fields[:from+1])) {
				found, column = q, from
			}
		}
	}
	return found, column
}

// lastCell describes the last of the fields that begin a row.
func (m *model) lastCell(b *record.Batch, fields []record.Field) dialect.Cell {
	f := fields[len(fields)-1]
	return dialect.Cell{
		Column: len(fields) - 1, Columns: m.count, Value: b.Value(f), Qualified: f.Flags&record.Qualified != 0, Null: f.Flags&record.Null != 0,
		EmptySoFar: !slices.ContainsFunc(fields, func(f record.Field) bool { return f.Start < f.End }),
	}
}

// refusingQuirks adds the model's quirks to a target's check, which may be nil.
func (m *model) refusingQuirks(admit func(dialect.Cell) error) func(dialect.Cell) error {
	if len(m.quirks) == 0 {
		return admit
	}
	return func(cell dialect.Cell) error {
		for i := 0; i < len(m.quirks) && !cell.Header; i++ {
			switch q := &m.quirks[i]; {
			case !q.applies(m, cell):
			case errors.Is(q.problem, scan.ErrNullWord):
				return record.WithHint(fmt.Errorf("%w, so it may load as NULL", q.problem), "name another with %v", record.OptToNull)
			default:
				return fmt.Errorf("%w, which the importer is not known to load", q.problem)
			}
		}
		if admit == nil {
			return nil
		}
		return admit(cell)
	}
}
