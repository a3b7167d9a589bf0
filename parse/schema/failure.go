package schema

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A reason is why an instruction failed. Later ones are more specific, and are reported first.
type reason uint8

const (
	absent reason = iota
	shortRecord
	cutCharacter
	strayCharacter
	textAfterWrap
	unclosedWrap
	surplusDelimiter
	cutQuote
)

type failure struct {
	in     *instruction
	reason reason
}

// furthest holds the failures of the readings that got furthest, which are the best account of an error.
type furthest struct {
	at       int
	failures []failure
	// last is the node of the last event before them, and recordStart is as it was then.
	last        *node
	recordStart int
	// counters are as they were then, if a repair may need them.
	counters []counter

	// The events of such a reading are the machine's first shared, and then
	// those of undone from last to first.
	shared int
	undone []event
}

func (m *machine) fail(in *instruction) bool { return m.failAt(m.pos, failure{in: in}) }

// failAt notes a failure, and returns false.
func (m *machine) failAt(at int, latest failure) bool {
	f := &m.furthest
	if at > f.at {
		m.spent, m.retries = max(0, m.spent-retriesPerByte*min(at-f.at, maxRetries)), 0
		f.at, f.failures, f.recordStart, f.shared, f.undone = at, f.failures[:0], m.recordStart, len(m.events), f.undone[:0]
		f.last, m.visited = nil, nil
		for i := len(m.events) - 1; i >= 0 && f.last == nil; i-- {
			if !m.events[i].isMark() {
				f.last = m.events[i].node
			}
		}
		if m.Repair != nil {
			f.counters = append(f.counters[:0], m.counters...)
		}
	}
	const most = 32
	if at == f.at && len(f.failures) < most {
		f.failures = append(f.failures, latest)
	}
	return false
}

func (f *furthest) save(events []event, kept int) {
	for ; f.shared > kept; f.shared-- {
		f.undone = append(f.undone, events[f.shared-1])
	}
}

// shift follows [machine.forget], which has dropped some bytes and events from before a position.
func (f *furthest) shift(bytes, pos, events int) {
	if f.at < pos {
		f.failures = f.failures[:0]
	}
	if f.shared < events || f.at < pos {
		f.undone = f.undone[:0]
	}
	for i := range f.undone {
		f.undone[i].start -= uint32(bytes)
		f.undone[i].end -= uint32(bytes)
	}
	f.at, f.recordStart, f.shared = max(f.at, pos-1)-bytes, max(0, f.recordStart-bytes), max(0, f.shared-events)
}

// restoreFurthest gives a machine that has failed the events of the furthest reading.
func (m *machine) restoreFurthest() {
	f := &m.furthest
	slices.Reverse(f.undone)
	m.events = append(m.events[:min(f.shared, len(m.events))], f.undone...)
	f.shared, f.undone = len(m.events), f.undone[:0]
}

// beforeFailure returns the restored events, up to the first of the failing line.
func (m *machine) beforeFailure() []event {
	f, events := &m.furthest, m.events
	lineStart := uint32(bytes.LastIndexByte(m.text[:max(0, f.at)], '\n') + 1)
	if late := slices.IndexFunc(events, func(e event) bool { return e.start >= lineStart && e.kind != closed }); late >= 0 {
		return events[:late+1]
	}
	if last := len(events) - 1; last >= 0 && (events[last].kind == closed || events[last].node.endsRow) {
		// The last row is whole, and the failing line stands for the next.
		events = append(events, event{kind: opened, span: span{start: max(lineStart, events[last].end)}})
	}
	return events
}

func (m *machine) errorAt(at int, fault record.Fault) *record.Error {
	fault.At = at
	return m.Locate(fault)
}

func (m *machine) mismatch() *record.Error {
	f := &m.furthest
	fault := record.Fault{Err: ErrMismatch}
	if len(f.failures) > 0 {
		m.pos = f.at
		m.need(m.pos + 2*m.lookahead)
		fault = m.explain(slices.MaxFunc(f.failures, func(a, b failure) int { return cmp.Compare(a.reason, b.reason) }))
	}
	if m.naive && len(f.failures) > 0 {
		m.explainAsBizTalk(&fault)
	}
	// The wrong encoding is the likelier cause of whatever else is wrong.
	line := m.line()
	if bad := scan.InvalidUTF8(line); bad >= 0 && (m.ended || m.lineStart()+bad+utf8.UTFMax < len(m.text)) {
		m.pos, fault = m.lineStart()+bad, m.Encoding.Explain(line[bad:])
	} else if bytes.IndexByte(line, 0) >= 0 {
		fault.Hints = record.Hints("the line holds NUL bytes; if the file is UTF-16, add %v", record.OptEncoding.To("utf-16le"))
	} else if bytes.IndexByte(line, '\r') >= 0 && m.Newline == nil {
		fault.Hints = record.Hints("the line holds a carriage return; if that ends records, add %v", record.OptNewline.To("cr"))
	}
	if m.spent >= maxRetries && fault.Hints == nil {
		fault.Hints = record.Hints("other readings were given up after %d tries; tags on the records would leave fewer", maxRetries)
	}
	return m.errorAt(m.pos, fault)
}
