package compare

import (
	"strconv"
	"unicode/utf8"
)

// These bound how much of a record a report shows around its fault.
const (
	textLineBytes = 100
	htmlLineBytes = 2000
)

// columnOf returns the name of a finding's column, if it has one.
func (s *Summary) columnOf(f *Finding) (name string, ok bool) {
	if f.Column < 0 {
		return "", false
	}
	return s.Columns[f.Column].Name, true
}

// around returns about limit bytes of the text: before the fault, the fault, and after it.
func (f *Fault) around(limit int) (before, at, after []byte) {
	from := 0
	if len(f.Text) > limit {
		from = max(0, f.From-limit/2)
	}
	before, at = excerpt(f.Text[:f.From], from, limit+utf8.UTFMax), excerpt(f.Text[f.From:f.To], 0, limit)
	return before, at, excerpt(f.Text[f.To:], 0, max(limit-len(before)-len(at), limit/8))
}

func (r *textReport) addProblem(f *Finding) error {
	s := r.summary
	title := r.startTitle(f)
	if name, ok := s.columnOf(f); ok {
		title = append(append(title, " in "...), excerpt([]byte(name), 0, textValueBytes)...)
	}
	r.title(append(append(title, ": "...), f.Problem...))
	if len(f.Fault.Text) > 0 {
		r.faultLine(f.Fault.around(textLineBytes))
	}
	for _, hint := range s.words(f.Fault.Hints...) {
		r.line("  " + hint)
	}
	return r.out.spill()
}

func (r *textReport) faultLine(before, at, after []byte) {
	out, colored := &r.out, r.color && len(at) > 0
	out.print("    ")
	indent := len("    ") + out.printable(before)
	if colored {
		out.print(red)
	}
	width := out.printable(at)
	if colored {
		out.print(plain)
	}
	out.printable(after)
	if out.print("\n"); !colored {
		out.text = append(appendRepeated(appendRepeated(out.text, ' ', indent), '^', max(width, 1)), '\n')
	}
}

// appendProblem finishes a finding's object, which has its line.
func (r *jsonReport) appendProblem(text []byte, f *Finding) []byte {
	text = append(text, `,"column":`...)
	if name, ok := r.summary.columnOf(f); ok {
		text = appendString(text, name)
	} else {
		text = append(text, "null"...)
	}
	text = r.appendValue(append(text, `,"value":`...), f.Fault.Value)
	text = appendString(append(text, `,"problem":`...), f.Problem)
	return append(appendString(append(text, `,"cause":`...), f.Cause.String()), '}')
}

func drawProblem(out *output, s *Summary, f *Finding) {
	out.print(`<article class="problem `, f.Cause.String(), `"><h3>Line `, strconv.FormatInt(f.Line, 10))
	if name, ok := s.columnOf(f); ok {
		out.print(", ", escapedName(name))
	}
	out.print(" <span>", f.Cause.String(), "</span></h3><p>", escaped(f.Problem), "</p>")
	if len(f.Fault.Text) > 0 {
		before, at, after := f.Fault.around(htmlLineBytes)
		out.print("<pre>", escaped(before), "<mark>", escaped(at), "</mark>", escaped(after), "</pre>")
	}
	out.print("</article>\n")
}
