package sniff

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// longestSalvagedValue bounds the search for the end of a broken value, past its first line.
const longestSalvagedValue = 2 << 10

// salvage makes a row of a record that the walker refused. It is one line,
// unless a qualifier stays open and more lines give a likelier count.
func (t *trial) salvage(walker *scan.Walker, at int) row {
	first := len(t.batch.Fields())
	read := func(at, reach int) (r row, open bool) {
		t.batch.Resize(first)
		r, open = t.stepOverFaults(walker, at, reach)
		t.tally(&r, first)
		return r, open
	}
	alone, open := read(at, 0)
	if !open {
		return alone
	}
	if next, _ := read(int(alone.Next), 0); next.damaged || next.count < alone.count || next.spaced > alone.spaced {
		joined, _ := read(at, longestSalvagedValue)
		if t.hasSeen(joined.count) || joined.count > alone.count && !t.hasSeen(alone.count) {
			return joined
		}
	}
	alone, _ = read(at, 0)
	return alone
}

// hasSeen reports whether the first row or the latest has so many fields.
func (t *trial) hasSeen(count int) bool {
	return len(t.rows) > 0 && (count == t.rows[0].count || count == t.rows[len(t.rows)-1].count)
}

// stepOverFaults adds the fields of a line. A broken field that opens with a
// qualifier ends where one could close it, which may be up to reach bytes past
// the line. Any other ends at the next delimiter. Open says that nothing closed one.
func (t *trial) stepOverFaults(walker *scan.Walker, at, reach int) (r row, open bool) {
	text, first := t.batch.Raw, len(t.batch.Fields())
	for r.Row = t.line(at); ; {
		faultAt, broken := t.readToFault(walker, at, int(r.End))
		if broken == nil {
			return r, open
		}
		r.damaged = true
		end, origin := -1, int(broken.Origin)
		*broken = record.Field{Start: broken.Origin, Origin: broken.Origin}
		if !open && dialect.HasToken(text[origin:r.End], t.dialect.Quote) {
			end = t.closing(origin+len(t.dialect.Quote), min(len(text), int(r.End)+reach))
			open = end < 0
		}
		if end >= 0 {
			broken.Flags = record.Qualified
		} else if size := bytes.Index(text[faultAt:r.End], []byte(t.dialect.Delimiter)); size >= 0 && t.dialect.Delimiter != "" {
			end = faultAt + size
		} else {
			end = int(r.End)
		}
		if broken.End = uint32(end); broken.End > r.End {
			last := t.line(end)
			r.End, r.Next = last.End, last.Next
		}
		if broken.End == r.End || len(t.batch.Fields())-first >= mostFields {
			return r, open
		}
		at = end + len(t.dialect.Delimiter)
	}
}

// readToFault adds the fields of Raw[at:end] up to and including the first broken one, if any.
func (t *trial) readToFault(walker *scan.Walker, at, end int) (faultAt int, broken *record.Field) {
	text := t.batch.Raw
	defer func() { t.batch.Raw = text }()
	t.batch.Raw = text[:end]
	_, fault := t.walk(walker, at)
	if fault == nil {
		return 0, nil
	}
	// What comes before a fault is a sound record, and its last field is the broken one.
	t.batch.Raw = text[:fault.At]
	if _, again := t.walk(walker, at); again != nil {
		t.batch.Add(at, at, at, 0)
	}
	return fault.At, &t.batch.Fields()[len(t.batch.Fields())-1]
}

// closing returns the offset just past the first qualifier in Raw[at:end] that
// could close a field, or -1. One before a delimiter and a blank is taken for
// prose, unless the rows before have such blanks.
func (t *trial) closing(at, end int) int {
	d, text := &t.dialect, t.batch.Raw
	padded := len(t.rows) > 0 && t.rows[0].spaced == t.rows[0].count-1
	for {
		found := bytes.Index(text[at:end], []byte(d.Quote))
		if found < 0 {
			return -1
		}
		at += found + len(d.Quote)
		rest := text[at:]
		if len(rest) == 0 || d.LineEnd(rest) > 0 ||
			dialect.HasToken(rest, d.Delimiter) && (padded || !dialect.HasToken(rest[len(d.Delimiter):], " ")) {
			return at
		}
	}
}
