// Package repair reads a damaged record, if one reading of it is clearly the best.
package repair

import (
	"bytes"
	"errors"
	"slices"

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

// A repairer applies the plain repairs that whole files may need, and searches for the others.
type repairer struct {
	search
	strict bool
	// mayRepair says that a reading of the damaged record may be applied.
	mayRepair bool
	// wrapped says that the records of the sample are qualified whole.
	wrapped bool
}

func (r *repairer) Repair(b *record.Batch, damage scan.Damage) (start, end int, fault *record.Fault) {
	r.take(&damage)
	text := damage.Text[damage.At:]
	if r.mayRepair && r.readWhole(b, text) {
		return damage.At, damage.At + len(b.Raw), nil
	}
	found := r.survey()
	best, short := found.winner(), r.miscounted && damage.Fault.Got < damage.Fault.Want
	switch {
	case short && r.pad && (best == nil || best.fixes&keptLineBreak == 0) && !found.suspect && r.walker.First(b, text, damage.Fault.Got):
		b.Columns, b.Repairs = r.table.Columns, padded.describe()
		fillRecord(b)
		return damage.At, damage.At + len(b.Raw), nil
	case best != nil:
		r.build(b, best)
		return best.start, best.next, nil
	}
	return r.refuse(found)
}

// take makes a damaged record the one to work on.
func (r *repairer) take(damage *scan.Damage) {
	r.damage, r.text, r.header, r.expected = *damage, damage.Text, damage.Header, r.sample
	if damage.Header {
		r.expected = headerEvidence(r.table.Columns)
	}
	r.miscounted = damage.Fault.Got != damage.Fault.Want && errors.Is(damage.Fault.Err, record.ErrFieldCount)
	// A record that was refused as ambiguous is well-formed, so no repair can clearly beat leaving it alone.
	r.mayRepair = !r.strict && (r.miscounted || !errors.Is(damage.Fault.Err, record.ErrAmbiguous))
}

// survey finds the readings of the damaged record, if any may be applied.
func (r *repairer) survey() (o outcome) {
	var ok bool
	switch o.suspect, ok = r.open(); {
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

// open cuts the record's first line, unless that has too many pieces, and finds whether the record is well-formed.
func (r *repairer) open() (suspect, ok bool) {
	damage := &r.damage
	if r.wellFormed = 0; !r.restart(damage.At, false) {
		return false, false
	}
	if r.miscounted {
		r.wellFormed, suspect = r.wellFormedEnd()
	}
	r.amongWider = r.wellFormed > 0 && damage.Fault.Got > damage.Fault.Want && damage.At == 0 && r.expected.records > 0 &&
		r.strictEnd(r.wellFormed, r.table.Columns) == 0
	return suspect, true
}

// readWhole tries the repairs that whole files may need. They take the line as it is, with no search.
func (r *repairer) readWhole(b *record.Batch, text []byte) bool {
	if r.miscounted && (r.dropTrailing(b, text) || r.unwrap(b, text)) {
		return true
	}
	end, next := r.dialect.CutLine(text)
	return !r.miscounted && r.readBackslashes(b, text[:next], end) || r.readJSON(b, text[:next], end)
}

func (r *repairer) dropTrailing(b *record.Batch, text []byte) bool {
	columns := r.table.Columns
	if !r.table.TrailingDelimiter || !r.walker.First(b, text, columns+1) || b.Fields()[columns].End > b.Fields()[columns].Start {
		return false
	}
	b.Resize(columns)
	b.Columns, b.Repairs = columns, droppedTrailingDelimiter.describe()
	return true
}

// readBackslashes spares the search a line that is sound once \" is read as a
// qualifier. Some exporters write most records so.
func (r *repairer) readBackslashes(b *record.Batch, text []byte, end int) bool {
	if end == len(text) || bytes.IndexByte(text[:end], '\\') < 0 {
		return false
	}
	i, quote := slices.IndexFunc(r.styles, func(e escapeStyle) bool { return e.quotesOnly }), []byte(r.dialect.Quote)
	// The walker would take the two backslashes before a qualifier for one.
	if i < 0 || bytes.Contains(text[:end], []byte(`\\`+r.dialect.Quote)) || !r.styles[i].walker.First(b, text, r.table.Columns) {
		return false
	}
	// It has also taken out backslashes that are data, so the escaped values are made again.
	for n, f := range slices.Backward(b.Fields()) {
		if f.Flags&record.Escaped != 0 && f.Flags&record.Qualified != 0 {
			body := text[int(f.Origin)+len(quote) : end]
			b.Fields()[n] = b.Keep(int(f.Origin), r.styles[i].unescape(b.Spare(), body[:max(0, bytes.LastIndex(body, quote))]), record.Qualified)
		}
		end = int(f.Origin)
	}
	b.Repairs = readOtherEscape.describe()
	return true
}

// fillRecord adds NULL fields to the one record of b until it has them all.
func fillRecord(b *record.Batch) {
	for end := int(b.Rows[0].End); len(b.Fields()) < b.Columns; {
		b.Add(end, end, end, record.Null)
	}
}

// learn gathers the evidence about columns. Where an exporter damages nearly
// every record, the few sound ones say little, so records whose only damage is
// plainly a stray qualifier count too.
func (r *repairer) learn() {
	const enough = 64
	t := r.table
	if t.TrailingDelimiter {
		t.Columns++
	}
	sound := t.SoundSample()
	r.sample = newEvidence(r.table.Columns)
	r.sample.add(sound)
	r.sample.weigh()
	if sound.Len() >= enough {
		return
	}
	rows := sound.Rows
	for at, tried := 0, 0; at < len(t.Sample) && tried < enough; {
		if len(rows) > 0 && int(rows[0].Start) <= at {
			at, rows = max(at, int(rows[0].Next)), rows[1:]
			continue
		}
		at, tried = at+r.learnFrom(t.Sample[at:]), tried+1
	}
	r.sample.weigh()
}

func (r *repairer) learnFrom(text []byte) (used int) {
	_, used = r.table.Dialect.CutLine(text)
	fault := r.walker.Fault(text, r.table.Columns)
	if fault == nil {
		return used
	}
	r.take(&scan.Damage{Text: text, Fault: *fault})
	best := r.survey().winner()
	if best == nil || best.fixes != keptStrayQuote {
		return used
	}
	r.build(&r.scratch, best)
	r.sample.add(&r.scratch)
	return best.next
}
