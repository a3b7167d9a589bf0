package compare

import (
	"bytes"
	"io"
	"strconv"

	"github.com/flatiron/flatiron/parse/record"
)

// NewJSON returns a report that streams one JSON object for each file, on a
// line of its own, with at most limit findings or [NoLimit].
func NewJSON(w io.Writer, limit int) Report {
	return &jsonReport{out: output{w: w}, limiter: limiter{limit: limit}}
}

// A jsonReport appends its text directly: with a million findings, reflection would cost more than the audit.
type jsonReport struct {
	limiter
	out     output
	summary *Summary
	names   []jsonName
}

func (r *jsonReport) Begin(s *Summary) {
	r.summary, r.shown = s, 0
	text := appendString(append(r.out.text[:0], `{"file":`...), s.File)
	text = appendOptional(text, `,"as":`, s.As)
	text = appendOptional(text, `,"against":`, s.Against)
	r.out.text = text
	r.out.print(`,"findings":[`)
}

func (r *jsonReport) Add(f *Finding) error {
	text := appendNumber(appendComma(r.out.text, r.shown > 1), `{"line":`, f.Line)
	if r.summary.checked {
		r.out.text = r.appendProblem(text, f)
		return r.out.spill()
	}
	if r.summary.Against != "" {
		text = appendNumber(text, `,"against_line":`, f.AgainstLine)
	}
	if r.summary.Key != "" {
		text = r.appendValue(append(text, `,"key":`...), f.Key)
	}
	text = append(append(text, `,"cause":"`...), f.Cause.String()...)
	text = strconv.AppendBool(append(text, `","silent":`...), f.Silent)
	if f.Breach {
		text = append(text, `,"breach":true`...)
	}
	if f.Unknown {
		text = append(text, `,"unknown":true`...)
	}
	if f.CauseCell >= 0 {
		text = append(append(text, `,"column":`...), r.columnName(&f.Cells[f.CauseCell])...)
	}
	text = appendOptional(text, `,"problem":`, f.Problem)
	if f.ExtraRows > 0 {
		text = appendNumber(text, `,"extra_rows":`, int64(f.ExtraRows))
	}
	r.out.text = r.appendCells(text, f.Cells)
	return r.out.spill()
}

// appendCells finishes a finding's object.
func (r *jsonReport) appendCells(text []byte, cells []Cell) []byte {
	text = append(text, `,"cells":[`...)
	for i := range cells {
		cell := &cells[i]
		if !cell.Damaged {
			continue
		}
		if cell.index >= len(r.names) || r.names[cell.index].name != cell.Column {
			r.columnName(cell)
		}
		text = append(text, r.names[cell.index].opening...)
		if cell.Expected == nil || cell.Got == nil || len(cell.Expected)+len(cell.Got) > outputBuffer {
			text = append(r.appendValue(append(r.appendValue(text, cell.Expected), `,"got":`...), cell.Got), "},"...)
			continue
		}
		text = append(record.AppendJSON(append(text, '"'), cell.Expected), `","got":"`...)
		text = append(record.AppendJSON(text, cell.Got), `"},`...)
	}
	return append(bytes.TrimSuffix(text, []byte{','}), "]}"...)
}

// A jsonName has a column's name as a JSON string, and as the opening of a cell's object.
type jsonName struct{ name, quoted, opening string }

func newJSONName(name string) jsonName {
	quoted := string(appendString(nil, name))
	return jsonName{name, quoted, `{"column":` + quoted + `,"expected":`}
}

// columnName brings the cell's entry in names up to date.
func (r *jsonReport) columnName(cell *Cell) (quoted string) {
	for len(r.names) <= cell.index {
		r.names = append(r.names, newJSONName(""))
	}
	if r.names[cell.index].name != cell.Column {
		r.names[cell.index] = newJSONName(cell.Column)
	}
	return r.names[cell.index].quoted
}

func (r *jsonReport) End() error {
	s := r.summary
	text := appendNumber(r.out.text, `],"records":`, s.Records)
	if s.Against != "" {
		text = appendNumber(text, `,"against_records":`, s.AgainstRecords)
	}
	if s.checked {
		text = strconv.AppendBool(append(text, `,"valid":`...), s.Damaged == 0 && s.Err == nil)
		text = appendNumber(text, `,"problems":`, s.Damaged)
	} else {
		text = appendNumber(text, `,"damaged_records":`, s.Damaged)
		text = appendNumber(text, `,"damaged_cells":`, s.DamagedCells)
		text = appendNumber(text, `,"failing_records":`, s.Failing)
	}
	if s.Breaches > 0 {
		text = appendNumber(text, `,"breaching_records":`, s.Breaches)
	}
	if s.Unknown > 0 {
		text = appendNumber(text, `,"unknown_records":`, s.Unknown)
	}
	text = appendOptional(text, `,"footing":`, s.Footing)
	text = append(text, `,"causes":{`...)
	for i, cause := range s.foundCauses() {
		text = appendNumber(appendString(appendComma(text, i > 0), cause.String()), ":", s.Causes[cause])
	}
	text = append(text, `},"columns":[`...)
	columns, _ := s.worstColumns(len(s.Columns))
	for i, column := range columns {
		text = appendString(append(appendComma(text, i > 0), `{"column":`...), s.Columns[column].Name)
		if s.checked {
			text = append(appendNumber(text, `,"problems":`, s.Columns[column].Caused), '}')
			continue
		}
		text = appendNumber(text, `,"caused":`, s.Columns[column].Caused)
		if c := s.Columns[column]; c.WidthNeeded > 0 {
			text = appendNumber(appendNumber(text, `,"width":`, int64(c.Width)), `,"width_needed":`, int64(c.WidthNeeded))
		}
		text = append(appendNumber(text, `,"damaged_cells":`, s.Columns[column].Damaged), '}')
	}
	text = append(text, `],"notes":[`...)
	command, caveats := s.fix()
	for i, note := range append(s.words(s.Notes...), caveats...) {
		text = appendString(appendComma(text, i > 0), note)
	}
	text = appendOptional(append(text, ']'), `,"fix":`, command)
	if s.Err != nil {
		text = appendOptional(text, `,"error":`, s.Err.Error())
	}
	r.out.text = text
	r.out.print("}\n")
	return r.out.flush()
}

func (r *jsonReport) Close() error { return nil }

func appendComma(text []byte, needed bool) []byte {
	if needed {
		return append(text, ',')
	}
	return text
}

func appendNumber(text []byte, key string, n int64) []byte {
	return strconv.AppendInt(append(text, key...), n, 10)
}

func appendOptional(text []byte, key, value string) []byte {
	if value == "" {
		return text
	}
	return appendString(append(text, key...), value)
}

// appendValue writes a long value out in parts, since its escapes may take six times its size.
func (r *jsonReport) appendValue(text, value []byte) []byte {
	if value == nil {
		return append(text, "null"...)
	}
	for text = append(text, '"'); len(value) > outputBuffer; text = r.out.text {
		end := runeStart(value, outputBuffer)
		r.out.text, value = record.AppendJSON(text, value[:end]), value[end:]
		_ = r.out.flush() // the next flush returns the error again
	}
	return append(record.AppendJSON(text, value), '"')
}

func appendString(text []byte, value string) []byte {
	return append(record.AppendJSON(append(text, '"'), []byte(value)), '"')
}
