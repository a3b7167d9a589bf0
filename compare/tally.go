package compare

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// A Tally counts the damage in one file, and passes findings to a report.
type Tally struct {
	Summary
	report  Report
	key     int
	finding Finding
}

// NewTally begins a file's part of the report. Finish it with [Tally.End]. The report may be nil.
func NewTally(subject Subject, report Report) *Tally {
	if report == nil {
		report = NewJSON(io.Discard, 0)
	}
	t := &Tally{Summary: Summary{Subject: subject}, report: report, key: -1}
	report.Begin(&t.Summary)
	return t
}

// End reports the totals. Stopped is the error, if any, that cut the comparison short, and End returns it.
func (t *Tally) End(stopped error) error {
	t.Err = stopped
	return cmp.Or(stopped, t.report.End())
}

// declare names the columns and finds the key among them, in any letter case.
func (t *Tally) declare(columns []string) error {
	for _, name := range columns {
		t.Columns = append(t.Columns, Column{Name: name})
	}
	if t.Key == "" || len(columns) == 0 {
		return nil
	}
	if t.key = slices.Index(columns, t.Key); t.key < 0 {
		t.key = slices.IndexFunc(columns, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), t.Key) })
	}
	if t.key < 0 {
		const shown = 30
		if len(columns) > shown {
			columns = append(columns[:shown:shown], "...")
		}
		return fmt.Errorf("the key %q is not a column; the columns are %s", t.Key, strings.Join(columns, ", "))
	}
	return nil
}

// widen names the columns that only the other reading has.
func (t *Tally) widen(columns int) {
	for len(t.Columns) < columns {
		t.Columns = append(t.Columns, Column{Name: "Field" + strconv.Itoa(len(t.Columns)+1)})
	}
}

// count adds a damaged record, and reports whether its finding is wanted.
func (t *Tally) count(m Mark) bool {
	t.Damaged++
	t.Causes[m.Cause]++
	switch {
	case m.Breach:
		t.Breaches++
	case m.Unknown:
		t.Unknown++
	case !m.Silent:
		t.Failing++
	}
	if m.Column >= 0 {
		t.Columns[m.Column].Caused++
	}
	return t.report.Wants(m)
}

func (t *Tally) countCells(column int, cells int64) {
	t.Columns[column].Damaged += cells
	t.DamagedCells += cells
}

// countFinding is count for a finding whose cells are known. It counts those too, and fills in the column and the key.
func (t *Tally) countFinding(f *Finding) bool {
	for i := range f.Cells {
		cell := &f.Cells[i]
		if cell.Damaged {
			t.countCells(cell.index, 1)
		}
		if i == f.CauseCell {
			f.Column = cell.index
		}
		if cell.index == t.key && f.Key == nil && f.Cause != causeChangedHeader {
			if f.Key = cell.Expected; f.Key == nil {
				f.Key = cell.Got
			}
		}
	}
	return t.count(f.Mark)
}

// blankFinding reuses the storage of the last one.
func (t *Tally) blankFinding(m Mark, line int64) *Finding {
	t.finding = Finding{Mark: m, Line: line, CauseCell: m.Column, Cells: t.finding.Cells[:0], Extra: t.finding.Extra[:0]}
	return &t.finding
}

func (t *Tally) notef(format string, args ...any) {
	t.Notes = append(t.Notes, record.Hintf(format, args...))
}

// noteCount mentions a count, unless it is 0.
func (t *Tally) noteCount(n int64, noun, rest string) {
	if n > 0 {
		t.notef("%s %s", counted(n, noun), rest)
	}
}
