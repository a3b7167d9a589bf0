package compare

import "slices"

// A Named is a value with the name of its column. A nil value is NULL.
type Named struct {
	Column string
	Value  []byte
}

// Readings are two readings of one record, whose columns may differ from the next record's.
type Readings struct {
	Line int64
	// Expected and Got are matched by name, in order. Either may be empty.
	Expected, Got []Named
	// Delimiter and Quote are the record's, and help to name the cause.
	Delimiter, Quote string
	// Failure is the error that the importer would report here, if any.
	Failure error
	// Unreadable is why there is no expected reading, if there is none.
	Unreadable error
}

// CompareRecord counts one record, and reports it if its readings differ or either has failed.
func (t *Tally) CompareRecord(r Readings) error {
	f := t.blankFinding(Mark{Record: t.Records, Column: -1, Silent: r.Failure == nil}, r.Line)
	t.Records++
	f.Cells = matchNames(f.Cells, r.Expected, r.Got)
	if r.Failure == nil && r.Unreadable == nil && !slices.ContainsFunc(f.Cells, func(c Cell) bool { return c.Damaged }) {
		return nil
	}
	switch {
	case r.Unreadable != nil:
		f.Cause, f.Problem = Unreadable, r.Unreadable.Error()
	case len(r.Expected) == 0:
		f.Cause = NotARecord
	case len(r.Got) == 0 && r.Failure == nil:
		f.Cause = Dropped
	case len(r.Got) > 0:
		r.blame(f)
	}
	if r.Failure != nil {
		f.Problem = joinProblems(f.Problem, r.Failure.Error())
	}
	for i, cell := range f.Cells {
		column := t.columnNamed(cell.Column)
		if cell.Damaged {
			t.countCells(column, 1)
		}
		if i == f.Culprit {
			f.Column = column
		}
		if column == t.key && f.Key == nil {
			f.Key = either(cell.Expected, cell.Got)
		}
	}
	if !t.count(f.Mark) {
		return nil
	}
	return t.report.Add(f)
}

func matchNames(cells []Cell, expected, got []Named) []Cell {
	surplus := func(count int) {
		for _, n := range got[:count] {
			cells = append(cells, newCell(n.Column, nil, n.Value))
		}
		got = got[count:]
	}
	for _, want := range expected {
		var value []byte
		if at := slices.IndexFunc(got, func(n Named) bool { return n.Column == want.Column }); at >= 0 {
			surplus(at)
			value, got = got[0].Value, got[1:]
		}
		cells = append(cells, newCell(want.Column, want.Value, value))
	}
	surplus(len(got))
	return cells
}

// blame picks the first damaged cell that shifts others, or else the first damaged cell.
func (r *Readings) blame(f *Finding) {
	marks := tokens{r.Delimiter, r.Quote}
	f.Culprit = slices.IndexFunc(f.Cells, func(c Cell) bool {
		return c.Damaged && (holds(c.Expected, r.Delimiter) || holdsLineBreak(c.Expected))
	})
	shifts := f.Culprit >= 0
	if !shifts {
		f.Culprit = slices.IndexFunc(f.Cells, func(c Cell) bool { return c.Damaged })
	}
	if f.Culprit < 0 {
		return
	}
	switch cell := f.Cells[f.Culprit]; {
	case holdsLineBreak(cell.Expected):
		f.Cause = LineBreakInValue
	case shifts:
		f.Cause = DelimiterInValue
	case len(r.Expected) != len(r.Got) && (cell.Expected == nil || cell.Got == nil):
		f.Cause = FieldCount
	default:
		f.Cause = marks.altered(cell.Expected, cell.Got)
	}
	f.Trigger = marks.trigger(f.Cause)
}

func (t *Tally) columnNamed(name string) int {
	if t.named == nil {
		t.named = make(map[string]int, len(t.Columns))
		for i, column := range slices.Backward(t.Columns) {
			t.named[column.Name] = i
		}
	}
	column, known := t.named[name]
	if !known {
		column = len(t.Columns)
		t.named[name], t.Columns = column, append(t.Columns, Column{Name: name})
	}
	return column
}

func either(value, fallback []byte) []byte {
	if value == nil {
		return fallback
	}
	return value
}

func joinProblems(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "; " + second
}
