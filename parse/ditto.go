package parse

import (
	"bytes"
	"fmt"
	"math"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// firstDitto finds a record of several lines that could as well be several
// records with a stray qualifier in the first and the last.
func (s *screen) firstDitto(b *record.Batch, rows int) (int, stop) {
	d := &s.table.Dialect
	lineBreak := d.LineBreak()
	s.breaks = scan.Equal(s.breaks, b.Raw, lineBreak[len(lineBreak)-1])
	s.delimiters = scan.Equal(s.delimiters, b.Raw, d.Delimiter[0])
	s.lineEnds = append(s.breaks.Positions(s.lineEnds), math.MaxUint32)
	lineEnds := s.lineEnds
	for i, row := range b.Rows[:rows] {
		// This is the quick test: each line must have delimiters enough for a record.
		start, wide := row.Start, lineEnds[0] < row.End
		for ; lineEnds[0] < row.Next; lineEnds = lineEnds[1:] {
			wide = wide && (start >= row.End || len(lineBreak) > 1 || s.delimiters.Count(int(start), int(lineEnds[0])) >= b.Columns-1)
			start = lineEnds[0] + 1
		}
		if !wide {
			continue
		}
		s.scratch.Reset(b.Raw[:row.Next], b.Columns)
		if _, fault := s.walker.Record(&s.scratch, int(row.Start), true); fault != nil {
			continue
		}
		if at, ok := s.splitsIntoRecords(&s.scratch); ok {
			return i, stop{fault: &record.Fault{
				At: at, Err: record.ErrAmbiguous,
				Message: fmt.Sprintf("this qualifier opens a value of %d lines, or it is a stray mark and each line is a record",
					bytes.Count(b.Raw[row.Start:row.End], []byte(lineBreak))+1),
				Hint: fmt.Sprintf("add --quote %s to read one record, or --quote none to read each line", dialect.Spell(d.Quote)),
			}}
		}
	}
	return rows, stop{}
}

// splitsIntoRecords reads the one record in b again, taking the qualifiers of
// its multi-line values as data. It returns the place of the first of them.
func (s *screen) splitsIntoRecords(b *record.Batch) (at int, ok bool) {
	d, shapes := &s.table.Dialect, s.shapes()
	at, column := -1, 0
	fits := func(value []byte) bool {
		column++
		return column <= len(shapes) && shapes[column-1].Fits(value)
	}
	for _, f := range b.Fields() {
		value := b.Value(f)
		if end, _ := d.CutLine(value); end == len(value) {
			if !fits(value) {
				return 0, false
			}
			continue
		}
		// Proper escapes show that the qualifiers were meant.
		if f.Flags != record.Qualified {
			return 0, false
		}
		if at < 0 {
			at = int(f.Origin)
		}
		for len(value) > 0 || column == 0 {
			end, next := d.CutLine(value)
			for cell := range bytes.SplitSeq(value[:end], []byte(d.Delimiter)) {
				if !fits(cell) {
					return 0, false
				}
			}
			if value = value[next:]; end < next {
				if column != len(shapes) {
					return 0, false
				}
				column = 0
			}
		}
	}
	return at, at >= 0 && column == len(shapes)
}
