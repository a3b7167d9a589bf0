package compare

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// shownExtraRows is how many of the rows split off a record its finding holds.
const shownExtraRows = 4

// describe reads a damaged record again, to build its finding.
func (au *audit) describe(m Mark, d damage) *Finding {
	a, b := au.aligner, au.aligner.batch
	span, r := spanOf(b, int(d.row)), imported{next: int(d.at)}
	f := au.blankFinding(m, b.LineAt(int(span.Start)))
	if d.split {
		au.describeSplit(f, d)
		f.Trigger = a.tokens.trigger(m.Cause)
		return f
	}
	a.read(&r, span, 1+shownExtraRows)
	if m.Breach {
		return au.describeBreach(f, badCells(b))
	}
	var want []record.Field
	if b.Kind == record.Records {
		want = b.Record(int(d.row))
	}
	got, nulls := a.paired(), a.dialect.Null != ""
	for i := range max(len(want), len(got)) {
		au.addCell(i, valueAt(b, want, i, nulls), valueAt(&a.loaded, got, i, true))
	}
	if f.Key = valueAt(b, want, au.key, nulls); b.Kind == record.Rejected {
		f.Key = valueAt(&a.loaded, got, au.key, true)
	}
	f.ExtraRows = max(0, r.rows-1)
	for rest := a.loaded.Fields()[len(got):]; len(rest) > 0; rest = rest[len(got):] {
		values := make([][]byte, len(got))
		for i := range values {
			values[i] = valueAt(&a.loaded, rest, i, true)
		}
		f.Extra = append(f.Extra, values)
	}
	f.Trigger, f.Problem = a.tokens.trigger(m.Cause), au.problem(d, &r)
	return f
}

func (au *audit) problem(d damage, r *imported) (problem string) {
	b := au.aligner.batch
	switch {
	case b.Kind == record.Rejected:
		problem = "flatiron cannot read this record: " + b.Fault.Problem()
	case d.cause == causeDropped && au.pastLastRow(au.Records+int64(d.row)):
		return "the record lies below the sheet's last row"
	case d.cause == causeSwallowed && au.overrunLine > 0:
		problem = fmt.Sprintf("the row that begins on line %d runs on into this record", au.overrunLine)
	}
	// The cells already show a silent problem with their count.
	if r.worst.Problem != nil && (r.stops() || causeOf(r.worst.Problem) != causeFieldCount) {
		problem = joinProblems(problem, au.As+": "+r.worst.Problem.Error())
	}
	if d.cause == causeTruncated && d.column >= 0 {
		if width, needed := au.aligner.model.Overflow(int(d.column), b.Value(b.Record(int(d.row))[d.column])); needed > 0 {
			problem += fmt.Sprintf(", which holds %d; it needs %d", width, needed)
		}
	}
	if au.pending.cut && r.next > int(d.at) && r.next >= len(au.aligner.loaded.Raw) {
		problem = joinProblems(problem, "the row runs on further than the audit looks ahead, so how it ends is a guess")
	}
	return problem
}

// describeSplit gives a finding the cells of a record that checkSplit found damaged.
func (au *audit) describeSplit(f *Finding, d damage) {
	a, columns := au.aligner, au.aligner.batch.Columns
	s, text := a.splitter, a.batch.Raw
	ends, cuts := s.kept(int(d.kept), columns)
	s.values = s.values[:0]
	f.Cells = slices.Grow(f.Cells, columns)[:columns]
	start, from := uint32(d.at), uint32(d.at)
	cells, names := f.Cells, au.Columns[:columns]
	for i := range cells {
		cell := &cells[i]
		cell.Column, cell.index = names[i].Name, i
		expected, got := text[start:ends[i]], text[from:cuts[i]]
		if len(expected) > 0 && expected[0] == s.quote {
			expected = a.unquote(expected)
		}
		if s.EmptyIsNull && len(got) == 0 {
			got = nil
		}
		cell.Expected, cell.Got = expected, got
		cell.Damaged = len(expected) != len(got) || len(got) > 0 && &got[0] != &expected[0] && !bytes.Equal(expected, got)
		start, from = ends[i]+1, cuts[i]+1
	}
	if au.key >= 0 {
		f.Key = f.Cells[au.key].Expected
	}
}
