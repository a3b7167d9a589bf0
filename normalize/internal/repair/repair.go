// Package repair reads a damaged record, if one reading of it is clearly the best.
package repair

import (
	"errors"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Options are the fields of normalize.Repairs.
type Options struct{ Pad, Strict bool }

// New returns the repairer of a table.
func New(t scan.Table, o Options) scan.Repairer {
	if t.Dialect.Positional() {
		return &linePadder{table: t, pad: o.Pad, scanner: scan.NewPositional(t)}
	}
	return newRepairer(t, o)
}

func newRepairer(t scan.Table, o Options) *repairer {
	r := &repairer{strict: o.Strict, search: search{styles: escapeStyles(t), pad: o.Pad}}
	r.table, r.dialect, r.walker, r.splitter = t, &t.Dialect, r.styles[0].walker, t.Splitter()
	r.doubledQuote, r.escapeChar = []byte(t.Dialect.Quote+t.Dialect.Quote), []byte(escapeCharOf(t.Dialect))
	r.judgesBySample = !t.Dialect.Trim && t.Dialect.Null == "" && t.Fits == nil
	r.learn()
	r.wrapped = r.sample.records == 0 && r.sampleIsWrapped()
	return r
}

// A repairer repairs the records of a delimited table.
type repairer struct {
	search
	strict bool
	// mayRepair says that a reading of the damaged record may be applied.
	mayRepair bool
	// wrapped says that the records of the sample are qualified whole.
	wrapped bool
}

func (r *repairer) Repair(b *record.Batch, damage scan.Damage) (start, end int, fault *record.Fault) {
	r.setDamage(&damage)
	text := damage.Text[damage.At:]
	if r.mayRepair && r.readWithoutSearch(b, text) {
		return damage.At, damage.At + len(b.Raw), nil
	}
	found := r.findReadings()
	best, short := found.winner(), r.miscounted && damage.Fault.Got < damage.Fault.Want
	switch {
	case short && r.pad && (best == nil || best.fixes&keptLineBreak == 0) && !found.enclosesRecords && r.walker.First(b, text, damage.Fault.Got):
		b.Columns, b.Repairs = r.table.Columns, padded.describe()
		fillRecord(b)
		return damage.At, damage.At + len(b.Raw), nil
	case best != nil:
		r.build(b, best)
		return best.start, best.next, nil
	}
	return r.refuse(found)
}

// setDamage makes a damaged record the one to work on.
func (r *repairer) setDamage(damage *scan.Damage) {
	r.damage, r.text, r.header, r.expected = *damage, damage.Text, damage.Header, r.sample
	if damage.Header {
		r.expected = headerEvidence(r.table.Columns)
	}
	r.miscounted = damage.Fault.Got != damage.Fault.Want && errors.Is(damage.Fault.Err, record.ErrFieldCount)
	// A record that was refused as ambiguous is well-formed, so no repair can clearly beat leaving it alone.
	r.mayRepair = !r.strict && (r.miscounted || !errors.Is(damage.Fault.Err, record.ErrAmbiguous))
}

// findReadings finds the readings of the damaged record, if any may be applied.
func (r *repairer) findReadings() (o outcome) {
	var ok bool
	switch o.enclosesRecords, ok = r.cutRecord(); {
	case !ok:
		o.unfinished = true
	case !r.mayRepair:
	case r.readDirectly():
		o.readings = r.found
	default:
		o.readings, o.unfinished = r.rank()
	}
	return o
}

// cutRecord cuts the record's first line, unless that has too many pieces, and finds where the record ends if it is well-formed.
func (r *repairer) cutRecord() (enclosesRecords, ok bool) {
	damage := &r.damage
	if r.wellFormed = 0; !r.restart(damage.At, false) {
		return false, false
	}
	if r.miscounted {
		r.wellFormed, enclosesRecords = r.wellFormedEnd()
	}
	r.amongWider = r.wellFormed > 0 && damage.Fault.Got > damage.Fault.Want && damage.At == 0 && r.expected.records > 0 &&
		r.strictEnd(r.wellFormed, r.table.Columns) == 0
	return enclosesRecords, true
}
