package parse

import (
	"slices"
	"sync"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A filter picks out the records that are well-formed and yet must not simply be passed on.
type filter struct {
	table   scan.Table
	options *Options
	// unsettled may be out of date on another core, which only leaves more to be read in order.
	unsettled unsettled
	walker    *scan.Walker
	splitter  func() *scan.Splitter
	suggested func() []column.Type

	// frame finds suspects. Cleared says that the first record has had its look.
	frame   *detect.Frame
	cleared bool

	// An empty record is at most longestEmpty bytes, all of them from filler.
	longestEmpty uint32
	filler       scan.Set
	// delimitersOnly is the size of a record of nothing else, or -1 where blanks are filler too.
	delimitersOnly int

	scratch             record.Batch
	backslashes, quotes scan.Mask
	breaks              scan.InnerBreaks
	numbers             scan.Numbers
	unqualified         []byte
}

func (r *Reader) newFilter() *filter {
	table, d := r.table, r.table.Dialect
	s := &filter{
		table: table, options: &r.options, unsettled: r.unsettled, walker: scan.NewWalker(d),
		suggested: r.suggested, frame: r.framing.frame, splitter: sync.OnceValue(table.Splitter),
		delimitersOnly: max(table.Columns-1, 0) * len(d.Delimiter),
		longestEmpty:   uint32(table.Columns * (len(d.Delimiter) + max(2*len(d.Quote), len(d.Null)))),
	}
	s.filler.Add(d.Delimiter + d.Quote + d.Null)
	if d.Trim || d.Positional() || table.Aligned {
		s.filler.Add(" \t")
		s.longestEmpty, s.delimitersOnly = LargestMaxRecord, -1
	}
	return s
}

// passes returns how many records at the start of b pass and, if none does, why not.
func (s *filter) passes(b *record.Batch, lines int) (rows int, why stop) {
	rows = b.Len()
	stopAt := func(row int, reason stop) {
		if row < rows {
			rows, why = row, reason
		}
	}
	if len(s.options.Comments) > 0 || s.options.SkipEmpty || len(b.Raw) > s.options.MaxRecord {
		stopAt(s.firstUnwanted(b))
	}
	if !s.table.Dialect.Positional() && scan.Contains(b, "\x00") {
		stopAt(s.firstNULs(b))
	}
	if s.table.Padded {
		stopAt(s.firstUnpadded(b, rows))
	}
	if s.unsettled.quote {
		stopAt(s.firstLongQuote(b, rows))
	}
	if s.unsettled.text {
		stopAt(s.firstNewInDump(b, rows))
	}
	if s.table.Dialect.Escape.Text && b.Columns == 1 {
		stopAt(firstDumpEnd(b))
	}
	if s.unsettled.escape {
		stopAt(s.firstNewBackslash(b, rows))
	}
	last := b.Rows[b.Len()-1]
	if multiLine := lines > b.Len() || lines == b.Len() && last.End == last.Next; multiLine && s.table.Given.Quote == nil && s.table.Dialect.Delimiter != "" && b.Columns > 1 {
		stopAt(s.firstDitto(b, rows))
	}
	return rows, why
}

// outsideFrame shortens the rows that pass to those before any that may be part of the frame.
// Early says that the scanner had gone further, other than to the last few records.
func (s *filter) outsideFrame(b *record.Batch, rows int, why stop) (_ int, _ stop, early bool) {
	from := 0
	if s.cleared {
		from = 1
	}
	if s.frame == nil || rows <= from {
		return rows, why, rows < b.Len()
	}
	before := from + s.frame.FirstSuspect(b.Raw, b.Rows[from:rows], &s.numbers)
	if edge := from + s.frame.Edge(b.Raw, b.Rows[from:before]); edge < rows {
		return edge, stop{suspect: edge == 0}, before < b.Len()
	}
	return rows, why, rows < b.Len()
}

func (s *filter) firstUnwanted(b *record.Batch) (int, stop) {
	for i, row := range b.Rows {
		switch {
		case s.options.Comments.Match(b.Raw[row.Start:]):
			return i, stop{}
		case int(row.End-row.Start) > s.options.MaxRecord:
			return i, stop{fault: &record.Fault{Err: record.ErrTooLong}}
		case s.options.SkipEmpty && s.empty(b, i):
			return i, stop{outside: emptyRecord, size: int(row.Next - row.Start)}
		}
	}
	return b.Len(), stop{}
}

func (s *filter) countEmpty(b *record.Batch) (count int) {
	longest, d := s.longestEmpty, &s.table.Dialect
	if s.delimitersOnly >= 0 && d.Null == "" && (d.Quote == "" || !scan.Contains(b, d.Quote)) {
		longest = uint32(s.delimitersOnly)
	}
	for i, row := range b.Rows {
		if row.End-row.Start <= longest && s.empty(b, i) {
			count++
		}
	}
	return count
}

func (s *filter) empty(b *record.Batch, row int) bool {
	text := b.Raw[b.Rows[row].Start:b.Rows[row].End]
	for _, c := range text {
		if !s.filler.Has(c) {
			return false
		}
	}
	// Asking for one record's fields finds those of the whole batch.
	return len(text) == s.delimitersOnly || allEmpty(b.Record(row))
}

func allEmpty(fields []record.Field) bool {
	return !slices.ContainsFunc(fields, func(f record.Field) bool { return f.End > f.Start })
}
