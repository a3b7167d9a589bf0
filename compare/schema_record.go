package compare

import (
	"errors"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A columnValue is a copy of a field, with its index in [Summary.Columns].
type columnValue struct {
	column int
	value  []byte
}

// A rowPair is two readings of one record of a schema. Either may be empty.
type rowPair struct {
	line          int64
	expected, got []columnValue
	// delimiter and quote are the record's, and help to name the cause.
	delimiter, quote string
	// problem says what is wrong even in the expected reading, and unknown what the documentation does not cover.
	problem, unknown string
	// failure is the error with which BizTalk gives the message up here.
	failure *record.Error
}

// compareRows counts one record, and reports it if its readings differ or either has failed.
func (t *Tally) compareRows(r *rowPair) error {
	f := t.blankFinding(Mark{Record: t.Records, Column: -1, Silent: r.failure == nil}, r.line)
	t.Records++
	t.matchColumns(r.expected, r.got)
	if r.failure == nil && r.problem == "" && !slices.ContainsFunc(f.Cells, func(c Cell) bool { return c.Damaged }) {
		if r.unknown == "" {
			return nil
		}
		f.Unknown, f.Silent = true, false
	}
	switch {
	case f.Unknown:
		f.Cause, f.Problem = causeQuoteInValue, r.unknown
	case r.failure != nil && errors.Is(r.failure, scan.ErrLineEnd):
		f.Cause = causeLineEnd
	case r.problem != "":
		f.Cause, f.Problem = causeUnreadable, r.problem
	case len(r.expected) == 0:
		f.Cause = causeNotARecord
	case len(r.got) == 0 && r.failure == nil:
		f.Cause = causeDropped
	case len(r.got) > 0:
		r.diagnose(f)
	}
	if r.failure != nil && r.failure.Problem() != f.Problem {
		f.Problem = joinProblems(f.Problem, r.failure.Error())
	}
	if !t.countFinding(f) {
		return nil
	}
	return t.report.Add(f)
}

func (t *Tally) matchColumns(expected, got []columnValue) {
	surplus := func(count int) {
		for _, n := range got[:count] {
			t.addCell(n.column, nil, n.value)
		}
		got = got[count:]
	}
	for _, want := range expected {
		var value []byte
		if at := slices.IndexFunc(got, func(n columnValue) bool { return n.column == want.column }); at >= 0 {
			surplus(at)
			value, got = got[0].value, got[1:]
		}
		t.addCell(want.column, want.value, value)
	}
	surplus(len(got))
}

// diagnose picks the first damaged cell that shifts others, or else the first damaged cell.
func (r *rowPair) diagnose(f *Finding) {
	marks := tokens{r.delimiter, r.quote}
	f.CauseCell = slices.IndexFunc(f.Cells, func(c Cell) bool {
		return c.Damaged && (holds(c.Expected, r.delimiter) || scan.HoldsLineBreak(c.Expected))
	})
	shifts := f.CauseCell >= 0
	if !shifts {
		f.CauseCell = slices.IndexFunc(f.Cells, func(c Cell) bool { return c.Damaged })
	}
	if f.CauseCell < 0 {
		return
	}
	switch cell := f.Cells[f.CauseCell]; {
	case scan.HoldsLineBreak(cell.Expected):
		f.Cause = causeLineBreakInValue
	case shifts:
		f.Cause = causeDelimiterInValue
	case len(r.expected) != len(r.got) && (cell.Expected == nil || cell.Got == nil):
		f.Cause = causeFieldCount
	default:
		f.Cause = marks.altered(cell.Expected, cell.Got)
	}
	f.Trigger = marks.trigger(f.Cause)
}
