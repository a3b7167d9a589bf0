package compare

import (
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
		text = appendString(append(text, `,"column":`...), f.Cells[f.CauseCell].Column)
	}
	text = appendOptional(text, `,"problem":`, f.Problem)
	if f.ExtraRows > 0 {
		text = appendNumber(text, `,"extra_rows":`, int64(f.ExtraRows))
	}
	text = append(text, `,"cells":[`...)
	later := false
	for i := range f.Cells {
		if cell := &f.Cells[i]; cell.Damaged {
			text = appendString(append(appendComma(text, later), `{"column":`...), cell.Column)
			text = r.appendValue(append(text, `,"expected":`...), cell.Expected)
			text, later = append(r.appendValue(append(text, `,"got":`...), cell.Got), '}'), true
		}
	}
	r.out.text = text
	r.out.print("]}")
	return r.out.spill()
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
