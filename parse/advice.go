package parse

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"github.com/dlclark/regexp2/v2"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// advise adds to a fault what to try, and which detected settings may be its cause.
func (r *Reader) advise(fault record.Fault, damage scan.Damage) record.Fault {
	d, given := r.table.Dialect, r.table.Given
	var detected []record.Hint
	suspect := func(wasGiven bool, setting, value string, option record.Option) {
		if !wasGiven {
			detected = append(detected, record.Hintf("the %s (%s) was detected: set it with %v", setting, value, option))
		}
	}
	switch err := fault.Err; {
	case errors.Is(err, record.ErrFieldCount) && !d.Positional():
		suspect(given.Delimiter != nil, "delimiter", dialect.Show(d.Delimiter), record.OptDelimiter)
	case errors.Is(err, record.ErrUnclosedQuote), errors.Is(err, record.ErrTextAfterQuote), errors.Is(err, record.ErrBareQuote):
		suspect(given.Quote != nil, "qualifier", dialect.Show(d.Quote), record.OptQuote)
		suspect(given.Escape != nil || errors.Is(err, record.ErrBareQuote), "escape", d.Escape.String(), record.OptEscape)
	case !errors.Is(err, record.ErrStrayCR):
		return fault
	}
	// An option holds for the whole file, so only the first refusal can call for one.
	if fault.Hints == nil && r.counts.Rejected == 0 {
		fault.Hints = r.fittingOption(damage)
	}
	switch {
	case fault.Hints != nil:
	case r.options.Repair == nil:
		fault.Hints = record.Hints("correct the line; %v mends what has one clear reading", record.OptRepair)
	default:
		fault.Hints = record.Hints("correct the line or rewrite it with %v and %v, or set it aside with %v", record.OptFind, record.OptReplace, record.OptRejects.To("FILE"))
	}
	fault.Hints = slices.Concat(fault.Hints, detected)
	return fault
}

// fittingOption suggests an option only if it accounts for the damage, and harms
// no other line that is in view. Following a hint must give the right table.
func (r *Reader) fittingOption(damage scan.Damage) []record.Hint {
	text, fault := damage.Text[damage.At:], damage.Fault
	short := errors.Is(fault.Err, record.ErrFieldCount) && fault.Got < fault.Want
	unqualified, escaped, lf := r.table.Dialect, r.table.Dialect, r.table.Dialect
	unqualified.Quote, unqualified.Escape = "", dialect.Escape{}
	escaped.Quote, escaped.Escape = "", dialect.Escape{Char: `\`}
	lf.Newline = "\n"
	switch {
	case r.laterHeader() != nil:
		return r.laterHeader()
	case errors.Is(fault.Err, record.ErrFieldCount) && len(r.options.Fields) > 0 && r.counts.Records == 0 && damage.At == 0:
		return record.Hints("give %v as many names as the file has columns", record.OptFields)
	case fault.Got == 1 && r.isWrapped(text):
		return record.Hints("if whole records were put in qualifiers, %v opens them", record.OptUnwrap)
	case errors.Is(fault.Err, record.ErrStrayCR) && !bytes.Contains(damage.Text, []byte("\r\n")) && !bytes.Contains(damage.Text, []byte("\n\r")) && r.readsAll(lf, text):
		return record.Hints("use %v if CR is data in this file", record.OptNewline.To("lf"))
	case r.readsAll(unqualified, text) && r.qualifiesNothing(damage.Text):
		return record.Hints("use %v if quotes are data in this file", record.OptQuote.To("none"))
	case r.readsAll(escaped, text) && r.qualifiesNothing(damage.Text):
		return record.Hints("if backslashes escape delimiters and line breaks, give %v %v", record.OptQuote.To("none"), record.OptEscape.To("backslash"))
	case damage.Header:
		if _, next := r.table.Dialect.CutLine(text); r.isTypedRecord(text[next:]) {
			return record.Hints("to name the columns yourself, use %v %v", record.OptSkip.To(strconv.FormatInt(r.line, 10)), record.OptFields.To("A,B,C"))
		}
	case short && r.footerLines(damage) > 0:
		return record.Hints("if the table ends above this line, %v leaves out the footer", record.OptSkipLast.To(strconv.Itoa(r.options.SkipLast+r.footerLines(damage))))
	case short && r.padFits(damage):
		return record.Hints("if only the last fields are missing, %v fills them", record.OptPad)
	}
	return nil
}

// laterHeader returns detection's advice if the damage may be a preamble above a header that it saw.
func (r *Reader) laterHeader() []record.Hint {
	if skip := r.detected.Why(record.OptSkip); skip.Basis == detect.Assumed && r.counts.Records == 0 {
		return []record.Hint{skip.Reason}
	}
	return nil
}

// isWrapped reports whether the one field that text begins with is a whole record.
func (r *Reader) isWrapped(text []byte) bool {
	b := readOne(r.table.Dialect, 1, text, true)
	if !anyQualified(b) {
		return false
	}
	value := b.Value(b.Fields()[0])
	opened := readOne(r.table.Dialect, r.table.Columns, value, true)
	return opened != nil && int(opened.Rows[0].End) == len(value) && r.fitsColumns(opened)
}

// readsAll reports whether every record of text is sound in d.
func (r *Reader) readsAll(d scan.Dialect, text []byte) bool {
	if d.Validate() != nil {
		return false
	}
	walker := scan.NewWalker(d)
	for at, fields := 0, 0; at < len(text); at = r.skipBlankLines(text, at) {
		if at, fields = walker.Measure(text, at); fields != r.table.Columns {
			return false
		}
	}
	return true
}

// qualifiesNothing reports whether no field of the text or the sample ends
// with the qualifier after one has begun with it, on the same line.
func (r *Reader) qualifiesNothing(text []byte) bool {
	d := &r.table.Dialect
	if d.Quote == "" || d.Delimiter == "" {
		return d.Quote == ""
	}
	edge := `(?:^|\z|` + regexp2.Escape(d.Delimiter) + `)`
	blanks, quote := `(?>(?:(?!`+edge+`)\s|^ )*)`, regexp2.Escape(d.Quote)
	qualified := regexp2.MustCompile(`(?s)^(?>.*?` + edge + blanks + quote + `).*?` + quote + blanks + edge)
	return !slices.ContainsFunc(bytes.Split(slices.Concat(r.table.Sample, []byte(d.LineBreak()), text), []byte(d.LineBreak())), func(line []byte) bool {
		found, err := qualified.MatchString(string(line))
		return found || err != nil
	})
}

// fitting counts the values at the start of b's record that have the types of
// the first columns, and those at its end that have the types of the last.
func (r *Reader) fitting(b *record.Batch) (leading, trailing int) {
	fields, suggested := b.Fields(), r.suggested()
	fits := func(field, i int) bool {
		got := column.Suggest(b.Value(fields[field]))
		return got == suggested[i] || got == column.Any || suggested[i] == column.Any
	}
	for leading < len(fields) && fits(leading, leading) {
		leading++
	}
	for trailing < len(fields) && fits(len(fields)-1-trailing, len(suggested)-1-trailing) {
		trailing++
	}
	return leading, trailing
}

func (r *Reader) fitsColumns(b *record.Batch) bool {
	leading, _ := r.fitting(b)
	return leading == b.Columns
}

// isTypedRecord reports whether text begins with a record that numbers or dates show to be no header.
func (r *Reader) isTypedRecord(text []byte) bool {
	return readOne(r.table.Dialect, r.table.Columns, text, true) != nil && slices.ContainsFunc(r.suggested(), column.Type.Typed)
}

// footerLines counts the lines from the damage to the end of the file, blank
// ones aside, if none can be a record or a part of one.
func (r *Reader) footerLines(damage scan.Damage) (lines int) {
	text, previous := damage.Text, damage.Text[:damage.At]
	setOff := len(r.withoutLineEnd(previous))+len("\r\n") < len(previous) || bytes.HasSuffix(previous, []byte("\n\n"))
	if !damage.AtEOF || damage.At == 0 || !setOff && r.followsOn(previous, text[damage.At:]) {
		return 0
	}
	for at := damage.At; at < len(text); lines++ {
		next, fields := r.recordAt(text, at)
		if fields == 0 || fields >= r.table.Columns || r.countLines(r.withoutLineEnd(text[at:next])) > 0 {
			return 0
		}
		// Only a blank line shows a footer that could be a record with fields missing.
		leading, trailing := r.fitting(readOne(r.table.Dialect, fields, text[at:next], true))
		if !setOff && (leading == fields || fields > 1 && leading+trailing >= fields) {
			return 0
		}
		at = r.skipBlankLines(text, next)
	}
	return lines
}

// padFits reports whether each short line in view is a record that lacks its last fields.
func (r *Reader) padFits(damage scan.Damage) bool {
	text, suggested, mayBeFooter := damage.Text, r.suggested(), false
	for from, at := 0, damage.At; at < len(text); {
		next, fields := r.recordAt(text, at)
		previous, line := text[from:at], text[at:next]
		from, at = at, r.skipBlankLines(text, next)
		if fields > r.table.Columns {
			return false
		}
		if fields == 0 || fields == r.table.Columns || r.options.Comments.Match(line) {
			mayBeFooter = false
			continue
		}
		// If the last value would suit the next column, an earlier one may be missing.
		b := readOne(r.table.Dialect, fields, line, true)
		if last := column.Suggest(b.Value(b.Fields()[fields-1])); !r.fitsColumns(b) || last == column.Any || last == suggested[fields] {
			return false
		}
		// A number or date and a delimiter show that a line begins a record.
		mayBeFooter = fields == 1 || !suggested[0].Typed()
		if end, _ := r.recordAt(text, at); mayBeFooter && (r.followsOn(previous, line) || r.mayJoin(line, text[at:end], 0)) {
			return false
		}
	}
	return !mayBeFooter || !damage.AtEOF
}
