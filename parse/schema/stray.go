package schema

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/internal/layout"
)

// filledLine returns the first line from an offset on that is not empty, and where the boundary before it begins.
func (m *machine) filledLine(from int) (boundary, start, end int) {
	for boundary, start = from, from; ; {
		end, next := m.nextBoundary(start)
		if end > start || next == end || start-from > maxHeld {
			return boundary, start, end
		}
		boundary, start = start, next
	}
}

// isStray reports whether a line has text and shows no record's tag. A word that only begins as a tag does is none.
func (m *machine) isStray(start, end int) bool {
	return start < end && !slices.ContainsFunc(m.tagged, func(n *node) bool {
		m.pos = start
		return m.matchTag(n) && (n.delimiter == nil || n.Order != layout.Prefix || m.pos >= end || m.pass(n.delimiter))
	})
}

// mayHoldLineBreak reports whether a line break could have cut the field's value and left its record sound.
func (n *node) mayHoldLineBreak() bool {
	return !n.Column.Type.Typed() && (!n.positional() || n.mayLack)
}

// delimitersIn counts the record's delimiters in a line, but not one that ends it.
func (n *node) delimitersIn(line []byte) int {
	if n.delimiter == nil {
		return 0
	}
	return bytes.Count(bytes.TrimSuffix(line, []byte(n.Delimiter)), []byte(n.Delimiter))
}

func (n *node) isWrapping(line []byte, at func(line, wrap []byte) bool) bool {
	return n.wrap != "" && at(line, []byte(n.wrap)) && bytes.Count(line, []byte(n.wrap))%2 == 0
}

// continuesValue reports whether a bad turn may begin with the rest of the last value before it.
func (s *Scanner) continuesValue(t failedTurn) bool {
	last := t.index - 1
	for last >= 0 && (s.events[last].isMark() || s.events[last].kind == closed ||
		last > 0 && s.events[last].kind == bare && s.events[last-1].kind >= bare && s.events[last].end == s.events[last-1].end) {
		last-- // That passes the fields that a short record lacks too.
	}
	if s.Lists || last < 0 || s.events[last].kind < bare || s.events[last].isWrapped() || !s.events[last].node.mayHoldLineBreak() {
		return false
	}
	f := s.events[last].node
	_, start, end := s.filledLine(t.start)
	if !s.isStray(start, end) || f.isWrapping(s.text[start:end], bytes.HasPrefix) {
		return false
	}
	return f.Max > 1 || f.inLoop || f.record.delimitersIn(s.text[start:end]) < f.record.fields-int(f.index)
}

// pastNextTurn moves a resumption past the next turn, if its first value may have begun in the bad one.
func (s *Scanner) pastNextTurn(t failedTurn, resume int) int {
	var start, end int
	for _, at, stop := s.filledLine(t.start); at < min(stop, resume); _, at, stop = s.filledLine(stop) {
		if start, end = at, stop; stop >= resume {
			break
		}
	}
	if s.Lists || !t.untagged || !s.isStray(start, end) {
		return resume
	}
	boundary, next, _ := s.filledLine(resume)
	if t.separated {
		next = boundary
	}
	fits, after := s.try(t.unit, s.events[t.index].turns()+1, next)
	if e, line := s.firstValue, s.text[start:end]; fits && s.sawTurn && e.kind >= bare && !e.isWrapped() && !e.node.positional() && e.node.mayHoldLineBreak() &&
		e.node.record.tag == nil && e.node.record.delimitersIn(line) == 0 && !e.node.isWrapping(line, bytes.HasSuffix) {
		return after
	}
	return resume
}

// mayHoldMessageStart reports whether the text of a bad turn may hold the start of another
// message, to which the records after it would belong.
func (s *Scanner) mayHoldMessageStart(t failedTurn, sound []span, resume int) bool {
	if s.Lists || t.message || s.messages == nil || t.linesToNext == 0 {
		return false
	}
	if _, start, end := s.filledLine(resume); start == end || !t.untaggedLines && s.isStray(start, end) {
		return false // None of its records follows.
	}
	strays := 0
	for _, start, end := s.filledLine(t.start); start < min(end, resume); _, start, end = s.filledLine(end) {
		// Among records with no tag, only its number of fields sets such a line apart.
		mayLead := !t.untaggedLines || slices.ContainsFunc(s.leads, func(lead *node) bool {
			count := lead.delimitersIn(s.text[start:end])
			return lead.tag != nil && lead.hasFields && (lead.Positional || count == lead.fields || count == lead.fields-1)
		})
		if mayLead && s.isStray(start, end) && !within(sound, start) {
			strays++
		}
	}
	return strays >= t.linesToNext
}
