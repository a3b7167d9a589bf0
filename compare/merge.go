package compare

import (
	"bytes"
	"reflect"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A merge walks two tables side by side.
type merge struct {
	*Tally
	AgainstOptions
	a, b          *queue
	ofA, ofB      index
	anchors       func() []anchor
	nullsForEmpty int64
	// sameDialect says whether the last dialects that were compared are equal.
	dialects    [2]*scan.Dialect
	sameDialect bool
}

func (m *merge) run() error {
	for {
		x, y := m.a.peek(0), m.b.peek(0)
		same, nulls := m.match(x, y)
		var next gap
		if !same {
			next = m.resync()
		}
		switch {
		case m.a.err != nil:
			return m.a.err
		case m.b.err != nil:
			m.AgainstFailed = true
			return m.b.err
		case !same:
			if err := m.reportGap(next); err != nil {
				return err
			}
		case x.ended():
			return nil
		default:
			m.nullsForEmpty += nulls
			m.take(x, y)
		}
	}
}

func (m *merge) dropLoneHeader() {
	x, y := m.a.peek(0), m.b.peek(0)
	if x.header() == y.header() || m.same(x, y) {
		return
	}
	if x.header() {
		m.take(x, entry{})
	} else {
		m.take(entry{}, y)
	}
	m.notef("only one file has a header, which went uncompared")
}

// take moves past a record in one file or both. A row that stands beside a header is one too.
func (m *merge) take(x, y entry) {
	var records int64
	if !x.header() && !y.header() {
		records = 1
	}
	if !x.ended() {
		m.a.drop()
		m.Records += records
	}
	if !y.ended() {
		m.b.drop()
		m.AgainstRecords += records
	}
}

func (m *merge) same(x, y entry) bool {
	same, _ := m.match(x, y)
	return same
}

// match also counts the cells that are NULL on one side only. The end of a
// file matches the other's, and a refused record matches nothing.
func (m *merge) match(x, y entry) (same bool, nulls int64) {
	if x.ended() || y.ended() {
		return x.ended() && y.ended(), 0
	}
	if m.readAlike(x.batch, y.batch) && bytes.Equal(x.text(), y.text()) {
		return true, 0
	}
	left, right := x.fields(), y.fields()
	if len(left) != len(right) || left == nil {
		return false, 0
	}
	a, b := x.batch.Batch, y.batch.Batch
	for i, f := range left {
		if string(a.Value(f)) != string(b.Value(right[i])) {
			return false, 0
		}
		if (f.Flags^right[i].Flags)&record.Null != 0 {
			nulls++
		}
	}
	if x.header() || y.header() {
		nulls = 0
	}
	return nulls == 0 || !m.Nulls, nulls
}

// readAlike reports whether the same text is the same record in both batches, which spares finding their fields.
func (m *merge) readAlike(a, b *queuedBatch) bool {
	if pair := [2]*scan.Dialect{a.dialect, b.dialect}; pair != m.dialects {
		m.dialects, m.sameDialect = pair, a.dialect != nil && reflect.DeepEqual(a.dialect, b.dialect)
	}
	return m.sameDialect && a.Columns == b.Columns
}

// reportGap reports the records that lie before the next match. Those that one
// file has more of were inserted or deleted, and the others changed.
func (m *merge) reportGap(g gap) error {
	for inA, inB := g.inA, g.inB; inA+inB > 0; {
		x, y := m.a.peek(0), m.b.peek(0)
		if inA == 0 || inB == 0 || inA != inB && !resembles(x, y) {
			if inA > inB {
				y = entry{}
			} else {
				x = entry{}
			}
		}
		if err := m.reportPair(x, y); err != nil {
			return err
		}
		m.take(x, y)
		if !x.ended() {
			inA--
		}
		if !y.ended() {
			inB--
		}
	}
	return nil
}

// resembles reports whether two records are both headers, or agree in at least half their cells.
func resembles(x, y entry) bool {
	left, right := x.fields(), y.fields()
	agreed := 0
	for i := range min(len(left), len(right)) {
		if string(x.batch.Value(left[i])) == string(y.batch.Value(right[i])) {
			agreed++
		}
	}
	return x.header() && y.header() || 2*agreed >= max(len(left), len(right))
}

func (m *merge) reportPair(x, y entry) error {
	f := m.blankFinding(Mark{Record: m.Records, Column: -1, Cause: gapCause(x, y), Silent: true}, 0)
	left, right := x.fields(), y.fields()
	for i := range max(len(left), len(right)) {
		cell := m.addCell(i, x.valueAt(left, i, m.Nulls), y.valueAt(right, i, m.Nulls))
		cell.Damaged = cell.Damaged || (cell.Expected == nil) != (cell.Got == nil) || i >= min(len(left), len(right))
		if cell.Damaged && f.CauseCell < 0 && f.Cause == causeChangedRecord {
			f.CauseCell = i
		}
	}
	if !m.countFinding(f) {
		return nil
	}
	f.Line, f.AgainstLine, f.Problem = m.a.line(), m.b.line(), joinProblems(x.refusal(m.File), y.refusal(m.Against))
	return m.report.Add(f)
}

func gapCause(x, y entry) Cause {
	switch {
	case x.is(record.Rejected) || y.is(record.Rejected):
		return causeUnreadable
	case x.header() || y.header():
		return causeChangedHeader
	case x.ended():
		return causeInsertedRecord
	case y.ended():
		return causeDeletedRecord
	}
	return causeChangedRecord
}
