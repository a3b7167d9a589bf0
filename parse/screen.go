package parse

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A screen picks out the records that are well-formed and yet must not simply be passed on.
type screen struct {
	table   scan.Table
	options *Options
	watch   watch
	walker  *scan.Walker
	shapes  func() []record.Shape

	// An empty record is at most longestEmpty bytes, all of them from filler.
	longestEmpty uint32
	filler       scan.Set

	scratch record.Batch
}

func (r *Reader) newScreen() *screen {
	table, d := r.table, r.table.Dialect
	s := &screen{
		table: table, options: &r.options, watch: r.watch, walker: scan.NewWalker(d),
		shapes:       sync.OnceValue(func() []record.Shape { return record.Shapes(table.SoundSample()) }),
		longestEmpty: uint32(table.Columns * (len(d.Delimiter) + max(2*len(d.Quote), len(d.Null)))),
	}
	s.filler.Add(d.Delimiter + d.Quote + d.Null)
	if d.Trim || d.Positional() {
		s.filler.Add(" \t")
		s.longestEmpty = LargestMaxRecord
	}
	return s
}

// passes returns how many records at the start of b pass and, if none does, why not.
func (s *screen) passes(b *record.Batch, lines int) (rows int, why stop) {
	rows = b.Len()
	stopAt := func(row int, reason stop) {
		if row < rows {
			rows, why = row, reason
		}
	}
	if s.options.Comment != "" || s.options.SkipEmpty || len(b.Raw) > s.options.MaxRecord {
		stopAt(s.firstUnwanted(b))
	}
	if s.watch.quote {
		stopAt(s.firstRivalQuote(b, rows))
	}
	last := b.Rows[b.Len()-1]
	if multiLine := lines > b.Len() || lines == b.Len() && last.End == last.Next; multiLine && s.table.Given.Quote == nil && b.Columns > 1 {
		stopAt(s.firstDitto(b, rows))
	}
	return rows, why
}

func (s *screen) firstUnwanted(b *record.Batch) (int, stop) {
	for i, row := range b.Rows {
		switch {
		case dialect.HasToken(b.Raw[row.Start:], s.options.Comment):
			return i, stop{}
		case int(row.End-row.Start) > s.options.MaxRecord:
			return i, stop{fault: &record.Fault{Err: record.ErrTooLong}}
		case s.options.SkipEmpty && s.empty(b, i):
			return i, stop{outside: "an empty record", size: int(row.Next - row.Start)}
		}
	}
	return b.Len(), stop{}
}

func (s *screen) countEmpty(b *record.Batch) (count int) {
	for i, row := range b.Rows {
		if row.End-row.Start <= s.longestEmpty && s.empty(b, i) {
			count++
		}
	}
	return count
}

func (s *screen) empty(b *record.Batch, row int) bool {
	for _, c := range b.Raw[b.Rows[row].Start:b.Rows[row].End] {
		if !s.filler.Has(c) {
			return false
		}
	}
	for _, f := range b.Record(row) {
		if f.End > f.Start {
			return false
		}
	}
	return true
}

// firstDitto finds a record of several lines that could as well be several
// records with a stray qualifier in the first and the last.
func (s *screen) firstDitto(b *record.Batch, rows int) (int, stop) {
	d := &s.table.Dialect
	lineBreak, delimiter := []byte(d.LineBreak()), []byte(d.Delimiter)
	for i, row := range b.Rows[:rows] {
		text := b.Raw[row.Start:row.End]
		first := bytes.Index(text, lineBreak)
		if first < 0 || !s.linesAreWide(text, first, lineBreak, delimiter) {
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
					bytes.Count(text, lineBreak)+1),
				Hint: fmt.Sprintf("add --quote %s to read one record, or --quote none to read each line", dialect.Spell(d.Quote)),
			}}
		}
	}
	return rows, stop{}
}

// linesAreWide is a quick test that each line has delimiters enough for a record.
func (s *screen) linesAreWide(text []byte, end int, lineBreak, delimiter []byte) bool {
	for end >= 0 {
		if bytes.Count(text[:end], delimiter) < s.table.Columns-1 {
			return false
		}
		text = text[end+len(lineBreak):]
		end = bytes.Index(text, lineBreak)
	}
	return bytes.Count(text, delimiter) >= s.table.Columns-1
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
