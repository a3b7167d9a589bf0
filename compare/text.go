package compare

import (
	"io"
	"math"
	"strconv"

	"github.com/flatiron/flatiron/parse/record"
)

// TextOptions shape a text report.
type TextOptions struct {
	// Limit is the most findings to show for each file, or [NoLimit].
	Limit int
	// Color marks characters with ANSI colours, in place of carets.
	Color bool
}

// NewText returns a report for people. It writes no control character from the data.
func NewText(w io.Writer, options TextOptions) Report {
	return &textReport{out: output{w: w}, limiter: limiter{limit: options.Limit}, color: options.Color}
}

const (
	textValueBytes = 48
	// textRows bounds the cells of a finding and the columns of a summary, unless there is no limit.
	textRows = 40

	bold, red, green, plain = "\x1b[1m", "\x1b[1;4;31m", "\x1b[1;4;32m", "\x1b[0m"
)

type textReport struct {
	limiter
	out     output
	color   bool
	summary *Summary
	all     combined
	table   table
	diff    cellDiff
	scratch []byte
}

func (r *textReport) Begin(s *Summary) {
	r.summary, r.shown, r.out.text = s, 0, r.out.text[:0]
	if r.all.files > 0 {
		r.out.print("\n")
	}
}

func (r *textReport) Add(f *Finding) error {
	s := r.summary
	if s.checked {
		return r.addProblem(f)
	}
	title := append(append(r.startTitle(f), " ("...), s.outcome(f)...)
	if title = append(title, ')'); f.Key != nil {
		title = append(title, ", "+s.Key+" "+bracketed(f.Key)...)
	}
	r.title(title)
	if f.CauseCell >= 0 && s.Against == "" {
		r.causeCell(f)
	}
	if f.Problem != "" {
		r.line("  " + f.Problem)
	}
	r.cells(f)
	for _, row := range f.Extra {
		r.extraRow(row)
	}
	r.more(f.ExtraRows-len(f.Extra), "more row")
	r.out.print("\n")
	return r.out.spill()
}

// startTitle returns the finding's place and cause.
func (r *textReport) startTitle(f *Finding) []byte {
	title := strconv.AppendInt(append(append(r.scratch[:0], r.summary.File...), ':'), f.Line, 10)
	return append(append(title, ": "...), f.Cause.String()...)
}

func (r *textReport) title(data []byte) {
	if r.scratch = data; r.color {
		r.out.print(bold)
	}
	if r.out.printable(data); r.color {
		r.out.print(plain)
	}
	r.out.print("\n")
}

func (r *textReport) causeCell(f *Finding) {
	cell, t := &f.Cells[f.CauseCell], &r.table
	t.reset()
	r.value(cell.Expected, r.diff.causingValue(f, 2*textValueBytes), red, false)
	r.out.print("  caused by ", record.Printable(cell.Column), " ")
	r.out.text = append(append(r.out.text, t.text...), '\n')
}

func (r *textReport) cells(f *Finding) {
	t, d, more := &r.table, &r.diff, 0
	t.reset("column", "expected", "got")
	for i := range f.Cells {
		switch cell := &f.Cells[i]; {
		case !cell.Damaged:
		case t.rows() >= r.mostRows():
			more++
		default:
			d.compare(cell, i == f.CauseCell, textValueBytes)
			t.writeString(cell.Column)
			t.endCell()
			r.value(cell.Expected, d.expected, green, d.related)
			r.value(cell.Got, d.got, red, d.related)
		}
	}
	r.out.text = t.appendTo(r.out.text)
	r.more(more, "more cell")
}

// more mentions what was left out, if anything was.
func (r *textReport) more(n int, noun string) {
	if n > 0 {
		r.line("  and " + counted(int64(n), noun))
	}
}

func (r *textReport) mostRows() int {
	if r.limit == NoLimit {
		return math.MaxInt
	}
	return textRows
}

func (r *textReport) extraRow(values [][]byte) {
	r.out.print("  extra row:")
	for _, value := range values[:min(len(values), textRows)] {
		if value != nil {
			r.out.print(" [")
			r.out.printable(clip(value, 0, textValueBytes))
			r.out.print("]")
		}
	}
	r.out.print("\n")
}

// value adds a cell to the table.
func (r *textReport) value(value []byte, fragments []fragment, color string, carets bool) {
	t := &r.table
	if value == nil {
		t.writeString("none")
		t.endCell()
		return
	}
	t.writeByte('[')
	for _, p := range fragments {
		switch {
		case p.marked && r.color && len(p.text) > 0:
			t.writeInColor(p.text, color)
		case p.marked && carets:
			t.writeOverCarets(p.text)
		default:
			t.write(p.text)
		}
	}
	t.writeByte(']')
	t.endCell()
}

func (r *textReport) End() error {
	s := r.summary
	r.all.add(s)
	switch hidden := s.Damaged - int64(r.shown); {
	case r.shown == 0:
	case s.checked:
		r.more(int(hidden), "more problem")
		r.out.print("\n")
	case hidden > 0:
		r.line(s.words(record.Hintf("%s not shown (%v shows them)", counted(hidden, "more finding"), record.OptAll))[0])
		r.out.print("\n")
	}
	r.heading(s.File + ": " + s.verdict())
	r.totals(s)
	r.columns()
	if len(s.Notes) > 0 {
		r.out.print("\n")
	}
	for _, note := range s.words(s.Notes...) {
		r.line("  note: " + note)
	}
	if command, caveats := s.fix(); command != "" {
		r.out.print("\nTo fix it:\n  ")
		for _, line := range append([]string{command}, caveats...) {
			r.line(line)
		}
	}
	return r.out.flush()
}

func (r *textReport) totals(s *Summary) {
	r.line("  " + s.figures())
	if s.checked {
		r.table.reset("cause", "problems")
	} else {
		r.table.reset("cause", "records")
	}
	for _, cause := range s.foundCauses() {
		r.table.addRow(cause.String(), grouped(s.Causes[cause]), cause.meaning())
	}
	r.spacedTable()
}

func (r *textReport) columns() {
	s := r.summary
	if s.checked {
		r.table.reset("column", "problems")
	} else {
		r.table.reset("column", "caused", "wrong cells")
	}
	worst, more := s.worstColumns(r.mostRows())
	for _, i := range worst {
		if column := s.Columns[i]; s.checked {
			r.table.addRow(column.Name, grouped(column.Caused))
		} else {
			r.table.addRow(column.Name, grouped(column.Caused), grouped(column.Damaged))
		}
	}
	r.spacedTable()
	r.more(more, "more column")
}

func (r *textReport) spacedTable() {
	if r.table.rows() > 0 {
		r.out.text = r.table.appendTo(append(r.out.text, '\n'))
	}
}

func (r *textReport) Close() error {
	if r.all.files < 2 {
		return nil
	}
	r.out.text = append(r.out.text[:0], '\n')
	r.heading("In all: " + r.all.verdict())
	r.totals(&r.all.Summary)
	return r.out.flush()
}

func (r *textReport) line(data string) { r.out.print(record.Printable(data), "\n") }

func (r *textReport) heading(data string) { r.title(append(r.scratch[:0], data...)) }
