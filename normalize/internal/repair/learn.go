package repair

import "github.com/flatiron/flatiron/parse/scan"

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

// learnFrom adds the record that text begins with to the evidence, if it is damaged
// only by stray qualifiers. It returns how much text it has dealt with.
func (r *repairer) learnFrom(text []byte) (used int) {
	_, used = r.table.Dialect.CutLine(text)
	fault := r.walker.Fault(text, r.table.Columns)
	if fault == nil {
		return used
	}
	r.setDamage(&scan.Damage{Text: text, Fault: *fault})
	best := r.findReadings().winner()
	if best == nil || best.fixes != keptStrayQuote {
		return used
	}
	r.build(&r.scratch, best)
	r.sample.add(&r.scratch)
	return best.next
}
