package normalize

import (
	"errors"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

const (
	padHint      = "if short records are meant, --pad fills them"
	shownRivals  = 3
	editHint     = "correct the line, rewrite it with --find and --replace, or set it aside with --rejects FILE"
	cutOffHint   = "if the file is complete, add a line end to it"
	unwrapHint   = "if whole records were put in qualifiers, --unwrap opens them"
	trailerHint  = "if the line is not part of the table, use --skip-last or --comment"
	nameListHint = "to name the columns yourself, use --skip 1 --fields A,B"
)

// refuse says why no reading was applied, and which lines go with the record.
func (r *repairer) refuse(damage scan.Damage, found outcome) (start, end int, fault *record.Fault) {
	fault = &damage.Fault
	for i := range min(len(found.readings), shownRivals) {
		r.search.build(&r.scratch, damage.Text, &found.readings[i])
		fault.Readings = append(slices.Clip(fault.Readings), r.scratch.Strings(0))
	}
	hints := []string{fault.Hint, r.hint(damage, found)}
	if !r.options.Strict {
		fault.Message = fault.Problem() + ", and " + found.reason()
		hints = append(hints, editHint)
	}
	fault.Hint = strings.Join(slices.DeleteFunc(hints, func(hint string) bool { return hint == "" }), "\n")
	start, end = r.refusedLines(damage, found)
	return start, end, fault
}

func (o outcome) reason() string {
	switch {
	case o.unfinished:
		return "there are too many ways to read it"
	case len(o.readings) == 0:
		return "no repair fits the table"
	case len(o.readings) > 1:
		return "more than one repair fits"
	}
	return "the likeliest repair " + doubtNames[o.readings[0].doubt]
}

func (r *repairer) hint(damage scan.Damage, found outcome) string {
	fault, text := damage.Fault, damage.Text[damage.At:]
	short := errors.Is(fault.Err, record.ErrFieldCount) && fault.Got < fault.Want
	switch {
	case len(found.readings) == 1 && found.readings[0].doubt == cutOff:
		return cutOffHint
	case short && fault.Got == 1 && dialect.HasToken(text, r.table.Dialect.Quote):
		return unwrapHint
	case damage.Header:
		return nameListHint
	case short && fault.Got == 1:
		return trailerHint + "\n" + padHint
	case short:
		return padHint
	}
	return ""
}

// refusedLines returns the lines that belong to the record however it is read,
// so that its later lines are not taken for records.
func (r *repairer) refusedLines(damage scan.Damage, found outcome) (start, end int) {
	_, next := r.table.Dialect.CutLine(damage.Text[damage.At:])
	start, end = damage.At, max(damage.At+next, found.wellFormed)
	if len(found.readings) == 0 || found.readings[0].doubt == joinsRecords {
		return start, end
	}
	shortest := slices.MinFunc(found.readings, func(a, b reading) int { return a.next - b.next })
	return start, max(end, shortest.next)
}
