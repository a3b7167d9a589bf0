package normalize

import (
	"cmp"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// refuse says why no reading was applied, and which lines go with the record.
func (r *repairer) refuse(damage scan.Damage, found outcome) (start, end int, fault *record.Fault) {
	const shown = 3
	fault = &damage.Fault
	for i := range min(len(found.readings), shown) {
		r.search.build(&r.scratch, damage.Text, &found.readings[i])
		fault.Readings = append(slices.Clip(fault.Readings), r.scratch.Strings(0))
	}
	fault.Hint = cmp.Or(fault.Hint, r.hint(damage, found))
	if r.repairs(damage) {
		fault.Message = fault.Problem() + ", and " + found.reason()
	}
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

func (o outcome) doubts(d doubt) bool { return len(o.readings) > 0 && o.readings[0].doubt == d }

// hint is empty where the reader's general advice for the fault is the best.
func (r *repairer) hint(damage scan.Damage, found outcome) string {
	switch {
	case found.doubts(cutOff):
		return "if the file is complete, add a line end to it"
	case found.doubts(keepsEscape):
		return "if backslashes escape delimiters and line breaks, give --quote none --escape backslash"
	case damage.Fault.Got == 1 && dialect.HasToken(damage.Text[damage.At:], r.table.Dialect.Quote):
		return "if whole records were put in qualifiers, --unwrap opens them"
	case damage.Header:
		return "to name the columns yourself, use --skip 1 --fields A,B,C"
	case damage.Fault.Got == 1 && damage.At > 0 && len(found.readings) == 0 && !r.options.Pad:
		return "look at the record before: this line may be the rest of its last value\n" +
			"fill short records with --pad, or leave out a footer with --skip-last"
	case len(found.readings) > 0 && damage.Fault.Got >= damage.Fault.Want:
		return "correct the line, rewrite it with --find and --replace, or set it aside with --rejects FILE"
	}
	return ""
}

// refusedLines returns the lines that belong to the record however it is read,
// so that its later lines are not taken for records.
func (r *repairer) refusedLines(damage scan.Damage, found outcome) (start, end int) {
	_, next := r.table.Dialect.CutLine(damage.Text[damage.At:])
	start, end = damage.At, max(damage.At+next, found.wellFormed)
	if len(found.readings) == 0 || found.doubts(joinsRecords) {
		return start, end
	}
	shortest := slices.MinFunc(found.readings, func(a, b reading) int { return a.next - b.next })
	return start, max(end, shortest.next)
}
