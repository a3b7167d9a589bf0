package repair

import (
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// refuse says why no reading was applied, and which lines go with the record.
func (r *repairer) refuse(found outcome) (start, end int, fault *record.Fault) {
	const shown = 3
	fault = new(r.damage.Fault)
	for i := range min(len(found.readings), shown) {
		r.build(&r.scratch, &found.readings[i])
		fault.Readings = append(slices.Clip(fault.Readings), r.scratch.Strings(0))
	}
	if found.objects(cutOff) && fault.Hints == nil {
		fault.Hints = record.Hints("if the file is complete, add a line end to it")
	}
	if r.mayRepair {
		fault.Message = fault.Problem() + ", and " + found.reason()
	}
	start, end = r.refusedLines(found)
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
	return "the likeliest repair " + objectionTexts[o.readings[0].objection]
}

func (o outcome) objects(d objection) bool {
	return len(o.readings) > 0 && o.readings[0].objection == d
}

// refusedLines returns the lines that belong to the record however it is read,
// so that its later lines are not taken for records.
func (r *repairer) refusedLines(found outcome) (start, end int) {
	damage := &r.damage
	_, next := r.table.Dialect.CutLine(damage.Text[damage.At:])
	start, end = damage.At, max(damage.At+next, r.wellFormed)
	if len(found.readings) == 0 || found.objects(joinsRecords) {
		return start, end
	}
	// A reading that runs on from the record before takes that with it.
	shortest := found.readings[0].next
	for _, reading := range found.readings {
		start, shortest = min(start, reading.start), min(shortest, reading.next)
	}
	return start, max(end, shortest)
}
