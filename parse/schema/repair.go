package schema

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/internal/layout"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A lineType is a record that a dialect can describe, so that a repairer can read its damaged lines.
type lineType struct {
	table    scan.Table
	repairer scan.Repairer
	// closeAt is the instruction that ends the record.
	closeAt int
}

// A repairedLine holds the values that the events of a repaired record stand for.
type repairedLine struct {
	offset int64
	fields *record.Batch
	text   []byte
}

// declareLines marks the records of the body that can be repaired.
func (c *compiler) declareLines() {
	var untagged []*node
	c.body.walk(func(n *node) {
		if n.Kind != layout.Record || n.delimiter == nil || n.delimiter.endsLine || n.Order == layout.Postfix ||
			n.tag.breaksLines() || n.record != nil && !n.separator().breaksLines() || len(n.children) == 0 {
			return
		}
		if n.tag == nil {
			untagged = append(untagged, n)
		}
		d, escape := scan.Dialect{Delimiter: n.Delimiter, Newline: *cmp.Or(c.newline, new(""))}, n.children[0].escape
		for _, f := range n.children {
			if d.Quote = cmp.Or(d.Quote, f.wrap); f.Kind != layout.Field || f.Max != 1 || f.wrap != "" && f.wrap != d.Quote {
				return
			}
		}
		if d.Escape = (dialect.Escape{Doubled: d.Quote != "", Char: escape}); d.Validate() == nil {
			n.line = &lineType{table: scan.Table{Dialect: d, Columns: len(n.children), LineEnd: crlf, Given: d.Pin()}}
		}
	})
	// With no tag, only its number of fields tells a line's type, and damage can change that.
	if slices.ContainsFunc(untagged, func(n *node) bool { return n.fields != untagged[0].fields }) {
		for _, n := range untagged {
			n.line = nil
		}
	}
}

// repair reads the record in which the furthest reading has failed, and leaves the machine at its end.
func (s *Scanner) repair() bool {
	opening := len(s.events) - 1
	for opening >= 0 && s.events[opening].kind != opened {
		opening--
	}
	if s.Repair == nil || opening < 0 || s.events[opening].node.line == nil || !s.failedIn(s.events[opening:]) {
		return false
	}
	n, start := s.events[opening].node, int(s.events[opening].start)
	from := s.firstField(n, start)
	if from < 0 {
		return false
	}
	t, b := n.line, new(record.Batch)
	if t.repairer == nil {
		t.table.Sample = s.sampleOf(n, start)
		t.repairer = s.Repair(t.table)
	}
	damage := s.damageAt(t.table.Dialect, from)
	fault := scan.NewWalker(t.table.Dialect).Fault(damage.Text, t.table.Columns)
	if fault == nil {
		return false
	}
	damage.Fault = *fault
	if _, _, fault = t.repairer.Repair(b, damage); fault != nil {
		return false
	}
	line := repairedLine{offset: s.offset + int64(start), fields: b.Clone()}
	if line.text = n.appendRepaired(slices.Clone(s.text[start:from]), line.fields); line.text == nil {
		return false
	}
	end := from + int(b.Rows[0].End)
	s.events, s.repaired = s.events[:opening+1], append(s.repaired, line)
	for _, f := range n.children {
		s.add(f, repaired, start, end)
	}
	copy(s.counters, s.furthest.counters)
	s.state = state{pc: t.closeAt, pos: end}
	s.commit()
	return true
}

// failedIn reports whether the failure is in the record that the events begin with, and not after its line.
func (s *Scanner) failedIn(events []event) bool {
	end := slices.IndexFunc(events, func(e event) bool { return e.kind == closed })
	s.pos = max(0, s.furthest.at)
	return len(s.furthest.failures) > 0 && (end < 0 || int(events[end].start) == s.pos && !s.atLineEnd())
}

// firstField returns where the fields of a line begin, or -1 if it does not open as the record does.
func (m *machine) firstField(n *node, start int) int {
	if m.pos = start; n.tag != nil && !m.pass(n.tag) || n.Order == layout.Prefix && !m.pass(n.delimiter) {
		return -1
	}
	return m.pos
}

// damageAt shows a repairer a line, and those after it that no tag claims.
func (s *Scanner) damageAt(d scan.Dialect, from int) scan.Damage {
	first := s.nextLine(d, from)
	end := first
	for end < len(s.text) && end-first < scan.RepairWindow && !s.beginsWithTag(end, s.tagged) {
		end = s.nextLine(d, end)
	}
	return scan.Damage{Text: s.text[from:end], AtEOF: end-first < scan.RepairWindow}
}

// nextLine returns where the line after the one at an offset begins.
func (m *machine) nextLine(d scan.Dialect, from int) int {
	for {
		if _, next := d.CutLine(m.text[from:]); from+next < len(m.text) || m.ended || next > m.MaxRecord {
			return from + next
		}
		m.need(2*len(m.text) - from + 1)
	}
}

// sampleOf gathers the lines of a record's type from around an offset, without their tags.
func (s *Scanner) sampleOf(n *node, around int) (sample []byte) {
	const reach = 64 << 10
	d, at := n.line.table.Dialect, max(0, around-reach)
	if at > 0 || s.midLine {
		at = s.nextLine(d, at)
	}
	for at < min(len(s.text), around+reach) {
		next := s.nextLine(d, at)
		if from := s.firstField(n, at); from >= 0 && from <= next && (n.tag != nil || !s.beginsWithTag(at, s.tagged)) {
			sample = append(sample, s.text[from:next]...)
		}
		at = next
	}
	return sample
}

// appendRepaired appends a repaired record's fields as the schema writes them. It returns
// nil if the repair rests on a wrap character that one of them does not have.
func (n *node) appendRepaired(text []byte, b *record.Batch) []byte {
	a := Assembler{text: append([]byte{}, text...)}
	for i, f := range b.Record(0) {
		field, value := n.children[i], b.Value(f)
		if i > 0 {
			a.put(n.delimiter)
		}
		qualified := f.Flags&record.Qualified != 0
		switch {
		case field.wrap != "" && (qualified || bytes.ContainsAny(value, field.wrap+n.Delimiter+crlf)):
			a.wrappedField(field, value)
		case qualified:
			return nil
		default:
			if a.bareField(field, value); a.err != nil {
				return nil
			}
		}
	}
	return a.text
}

// repairedField returns the value that a repair found for a field, and lists its row.
func (m *machine) repairedField(b *record.Batch, e *event) record.Field {
	n, offset := e.node, m.offset+int64(e.start)
	for m.repaired[0].offset < offset {
		m.repaired = m.repaired[1:]
	}
	line := m.repaired[0]
	if n.index == 0 {
		b.Repaired = append(b.Repaired, record.RepairedRow{Row: b.Len(), Repairs: line.fields.Repairs, Text: line.text})
	}
	f := line.fields.Record(0)[n.index]
	value, flags := line.fields.Value(f), f.Flags&record.Qualified
	// The value loses its padding as it would if it were read from the repaired line.
	alone, kind := machine{program: m.program, window: window{text: value}}, bare
	if flags != 0 || n.wrap != "" && bytes.ContainsAny(value, n.wrap+n.record.Delimiter+crlf) {
		kind = wrapped
	}
	start, end := alone.unpadded(&event{node: n, span: span{0, uint32(len(value))}, kind: kind})
	return b.Keep(int(e.start), append(b.Spare(), value[start:end]...), flags)
}
