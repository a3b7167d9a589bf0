package write

import (
	"context"
	"fmt"
	"io"

	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

// Workbook writes the table of source as an .xlsx file of one sheet, whose cells are all text.
// After an error the archive has no directory, so no program opens it.
func Workbook(ctx context.Context, w io.Writer, source Source, limits importer.Sheet, lineBreaks *string) error {
	columns := source.Table().Columns
	if columns > limits.Columns {
		return &record.Error{Line: 1, RecordLine: 1, Column: 1, Fault: record.Fault{
			Err: record.ErrUnwritable, Message: fmt.Sprintf("the table has %d columns, and a sheet holds %d", columns, limits.Columns),
		}}
	}
	book := newBookWriter(w, columns)
	err := record.Drain(ctx, source, func() record.Stage { return &sheetStage{book: book, limits: limits, lineBreaks: lineBreaks} })
	if err != nil {
		return err
	}
	return book.close()
}

// A sheetStage checks and copies values on any core, and adds rows in file order.
type sheetStage struct {
	book       *bookWriter
	limits     importer.Sheet
	lineBreaks *string
	// values holds the batch's values end to end, and ends says where each stops. NULL has -1.
	values []byte
	ends   []int
	// faults has an entry for each row.
	faults []*record.Fault
}

func (s *sheetStage) Prepare(b *record.Batch) {
	s.values, s.ends, s.faults = s.values[:0], s.ends[:0], s.faults[:0]
	for row := range b.Rows {
		var fault *record.Fault
		for _, f := range b.Record(row) {
			if f.Flags&record.Null != 0 {
				s.ends = append(s.ends, -1)
				continue
			}
			start := len(s.values)
			if s.lineBreaks != nil {
				s.values = replaceLineBreaks(s.values, b.Value(f), *s.lineBreaks)
			} else {
				s.values = append(s.values, b.Value(f)...)
			}
			if fault == nil {
				if fault = cellFault(s.values[start:], s.limits.Cell); fault != nil {
					fault.At = b.Source(f, min(fault.At, int(f.End-f.Start)))
				}
			}
			s.ends = append(s.ends, len(s.values))
		}
		s.faults = append(s.faults, fault)
	}
}

func (s *sheetStage) Commit(b *record.Batch) error {
	values, start := string(s.values), 0
	for row, fault := range s.faults {
		cells := make([]any, b.Columns)
		for i, end := range s.ends[row*b.Columns:][:b.Columns] {
			if end >= 0 {
				cells[i], start = values[start:end], end
			}
		}
		var err error
		switch at := int(b.Rows[row].Start); {
		case fault != nil:
			err = b.Refuse(row, *fault)
		case s.book.rows == s.limits.Rows:
			err = b.Locate(at, record.Fault{At: at, Err: record.ErrUnwritable, Message: fmt.Sprintf("a sheet holds %d rows, and this is one more", s.book.rows)})
		default:
			err = s.book.addRow(cells)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
