package parse

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// firstDitto finds a record of several lines that could as well be several
// records with a stray qualifier in the first and the last. It looks only at
// the lines that begin inside a value, and drops most of them at a glance.
func (s *filter) firstDitto(b *record.Batch, rows int) (int, stop) {
	d, typedStart := &s.table.Dialect, s.suggested()[0].Typed()
	breaks := s.breaks.Find(b, d)
	i, fewTyped := 0, s.typedColumns() < 2
	for n, at := range breaks {
		if typedStart && scan.IsLetter(b.Raw[at+1]) {
			continue
		}
		for b.Rows[i].Next <= at {
			i++
		}
		if i >= rows {
			break
		}
		if notLast := n+1 < len(breaks) && breaks[n+1] < b.Rows[i].End; notLast && fewTyped {
			continue
		}
		text, rest := b.Raw[b.Rows[i].Start:b.Rows[i].End], b.Raw[min(at+1, b.Rows[i].End):b.Rows[i].End]
		end, next := d.CutLine(rest)
		if !s.allWide(rest[:end]) {
			continue
		}
		if last := end == next; last && s.allWide(text) && s.splitsIntoRecords(text) || !last && s.typedCells(rest[:end]) >= 2 {
			return i, stop{fault: s.dittoFault(text)}
		}
	}
	return rows, stop{}
}

// allWide reports whether each line of text has enough delimiters for a record.
func (s *filter) allWide(text []byte) bool {
	d := &s.table.Dialect
	for {
		end, next := d.CutLine(text)
		if bytes.Count(text[:end], []byte(d.Delimiter)) < s.table.Columns-1 {
			return false
		}
		if text = text[next:]; end == next {
			return true
		}
	}
}

func (s *filter) typedColumns() (count int) {
	for _, t := range s.suggested() {
		if t.Typed() {
			count++
		}
	}
	return count
}

func (s *filter) dittoFault(text []byte) *record.Fault {
	d := &s.table.Dialect
	firstLine, _ := d.CutLine(text)
	return &record.Fault{
		At: max(bytes.LastIndex(text[:firstLine], []byte(d.Quote)), 0), Err: record.ErrAmbiguous,
		Message: fmt.Sprintf("this qualifier is part of a record of %d lines, or it is a stray mark and the lines are records",
			bytes.Count(text, []byte(d.LineBreak()))+1),
		Hints: record.Hints("add %v to read one record, or %v to read each line", record.OptQuote.To(dialect.Spell(d.Quote)), record.OptQuote.To("none")),
	}
}

// typedCells counts the numbers and dates of a line in the columns that hold
// nothing else. It is -1 unless the line is a sound record that suits them all.
func (s *filter) typedCells(line []byte) (typed int) {
	if !s.walker.First(&s.scratch, line, s.table.Columns) {
		return -1
	}
	for i, t := range s.suggested() {
		value := s.scratch.Value(s.scratch.Fields()[i])
		if !t.Resembles(value) {
			return -1
		}
		if t.Typed() && len(value) > 0 {
			typed++
		}
	}
	return typed
}

// splitsIntoRecords reports whether each line of a record fits the table without
// the qualifiers of its multi-line values. Text can do that by chance, so it also
// takes two typed cells a line, or qualifiers that stand alone as ditto marks do.
func (s *filter) splitsIntoRecords(text []byte) bool {
	b, d := &s.scratch, &s.table.Dialect
	// Lines that were records would not be qualified throughout by chance.
	if !s.walker.First(b, text, s.table.Columns) || !slices.ContainsFunc(b.Fields(), func(f record.Field) bool { return f.Flags&record.Qualified == 0 }) {
		return false
	}
	plain, copied, alone := s.unqualified[:0], 0, true
	for _, f := range b.Fields() {
		value := b.Value(f)
		if end, _ := d.CutLine(value); end == len(value) {
			continue
		}
		// Proper escapes and prose show that the qualifiers were meant.
		if f.Flags != record.Qualified || s.splitter().Punctuation(value) > 0 {
			return false
		}
		alone = alone && (scan.HasToken(value, d.Delimiter) || d.LineEnd(value) > 0) &&
			(bytes.HasSuffix(value, []byte(d.Delimiter)) || bytes.HasSuffix(value, []byte(d.LineBreak())))
		plain = append(append(plain, text[copied:int(f.Start)-len(d.Quote)]...), value...)
		copied = int(f.End) + len(d.Quote)
	}
	plain = append(plain, text[copied:]...)
	s.unqualified = plain
	lines, typed := 0, 0
	for rest := plain; len(rest) > 0; rest = rest[len(b.Raw):] {
		cells := s.typedCells(rest)
		if cells < 0 {
			return false
		}
		lines, typed = lines+1, typed+cells
	}
	return lines > 1 && (alone || typed >= 2*lines)
}
