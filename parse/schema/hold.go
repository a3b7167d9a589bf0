package schema

import (
	"cmp"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// holding is what a scanner needs to yield only whole units.
type holding struct {
	// several says that the units are messages. Until a second one is seen, the first is held whole.
	several bool
	// released says that the first message was too long for that, and partial that a record of it was then set aside.
	released, partial bool
	// streamed says that some unit was too long to hold.
	streamed bool
	// resumed is the offset at which reading last resumed, and resumedMessage says that it was after a message.
	resumed        int64
	resumedMessage bool
	// faults has the reason for each rejected event.
	faults []*record.Error
	// The events [next, ready) are still to yield, and the first passed bytes of the text have been.
	next, ready, passed int
	// sawTag, sawTurn and firstValue say what the last trial began with.
	sawTag, sawTurn bool
	firstValue      event
	rows            []event
}

// Streamed reports whether a unit was passed on that no batch lists, because it was too long to hold.
func (s *Scanner) Streamed() bool { return s.streamed }

// scanUnits is Scan for a source that takes rejects.
func (s *Scanner) scanUnits(b *record.Batch) error {
	for b.Reset(nil, 0); len(b.Raw)+b.Len() == 0; {
		if s.next < s.ready {
			s.yieldUnits(b)
			continue
		}
		if s.err != nil {
			return s.err
		}
		s.forget(s.prune(), s.ready, s.passed)
		s.next, s.ready, s.passed, s.held = 0, 0, 0, len(s.events)
		s.runUnits()
	}
	return nil
}

// runUnits reads on until a batch is due, and decides how many events are ready.
func (s *Scanner) runUnits() {
	outcome := s.run()
	for ; outcome == failed && s.err == nil; outcome = s.run() {
		if s.restoreFurthest(); s.repair() {
			continue
		}
		if fault := s.mismatch(); !s.setAside(fault) {
			s.err = cmp.Or(s.err, error(fault))
			s.ready = s.lastHeadWithText(len(s.events), s.several)
			return
		}
	}
	switch {
	case s.err != nil:
		return
	case outcome == finished:
		s.noteSecondMessage(s.events)
		s.err, s.ready = io.EOF, len(s.events)
		s.add(nil, opened, len(s.text), len(s.text))
	default:
		s.ready = s.countReady(s.prune())
	}
	if s.partial && s.several {
		s.ready, s.err = 0, s.errorAt(0, record.Fault{
			Err: record.ErrTooLong, Message: "a record was set aside from a message too long to hold, and more messages follow",
			Hints: []record.Hint{tooLongToHold},
		})
	}
}

// lastHeadWithText returns the index of the last head that some text follows before end, or 0.
func (s *Scanner) lastHeadWithText(end int, message bool) int {
	for end > 0 && firstText(s.events[end-1:end]) < 0 {
		end--
	}
	return max(0, lastHead(s.events[:end], message))
}

func (s *Scanner) noteSecondMessage(events []event) {
	for i := 0; i+1 < len(events) && !s.several; i++ {
		s.several = events[i].isHead(true) && events[i].turns() > 0 && events[i+1].kind != pastLoop
	}
}

// countReady keeps back the unit that is being read and, since stray text may yet join it, the one before.
func (s *Scanner) countReady(oldest choice) int {
	s.noteSecondMessage(s.events[:oldest.events])
	full := oldest.pos > maxHeld || oldest.events > maxHeldEvents
	if s.released = s.released || full || s.messages == nil; !s.several && !s.released {
		// Growing step by step would leave several times as much garbage.
		s.events = slices.Grow(s.events, max(0, maxHeldEvents-len(s.events)))
		return 0
	}
	last := s.lastHeadWithText(oldest.events, s.several)
	if before := lastHead(s.events[:last], s.several); before > 0 || !full {
		return max(0, before)
	} else if last > 0 {
		return last
	}
	s.streamed = true
	for last = oldest.events - 1; last > 0; last-- {
		if e, before := &s.events[last], &s.events[last-1]; !e.isMark() && (e.kind == opened || !before.isMark() && e.beginsRow(before)) {
			break
		}
	}
	return max(0, last)
}

// yieldUnits fills b with the ready events up to the next bad unit, or else with that.
func (s *Scanner) yieldUnits(b *record.Batch) {
	end := s.passed
	for s.next < s.ready && end-s.passed < batchBytes && len(b.FieldColumns)+b.Len() < s.lookback {
		events, isUnit := s.nextStretch()
		after := s.events[s.next+len(events):]
		start, rows, fault := end, b.Len(), (*record.Error)(nil)
		end = after[firstText(after)].origin()
		rejects := countRejected(events)
		if rejects > 0 {
			fault = s.faults[0]
		} else {
			fault = s.appendRows(b, events, start, end)
		}
		if fault != nil && start == s.passed && rows == 0 {
			s.refuse(b, fault, end, isUnit)
			s.next, s.faults = s.next+len(events), s.faults[rejects:]
			return
		} else if fault != nil {
			end = start
			break
		}
		if s.next += len(events); isUnit {
			b.Units = append(b.Units, record.Unit{First: rows, End: b.Len()})
		}
	}
	s.rebase(b, end)
}

func (s *Scanner) refuse(b *record.Batch, fault *record.Error, end int, isUnit bool) {
	if !isUnit {
		s.err, s.ready = fault, 0
		b.Reset(nil, 0)
		return
	}
	b.Reset(s.text[s.passed:end], 0)
	b.Kind, b.Fault, s.passed, s.partial = record.Rejected, fault, end, !s.several
}

// nextStretch returns the next unit, or else the events up to one.
func (s *Scanner) nextStretch() (events []event, isUnit bool) {
	events = s.events[s.next:s.ready]
	size := 1
	for size < len(events) && !events[size].isHead(s.several) {
		size++
	}
	whole := events[0].isHead(s.several) && s.events[s.next+size].isHead(s.several)
	return events[:size], whole && events[1].kind != pastLoop
}

// appendRows adds the rows of the text [start, end), or else none and returns the fault of a value.
func (s *Scanner) appendRows(b *record.Batch, events []event, start, end int) *record.Error {
	s.rows = s.rows[:0]
	for len(events) > 0 {
		size := 0
		for size < len(events) && !events[size].isMark() {
			size++
		}
		s.rows, events = append(s.rows, events[:size]...), events[min(size+1, len(events)):]
	}
	if len(s.rows) > 0 && s.rows[0].kind == closed {
		// What ends after a unit gets an empty row, which stays if the unit is set aside.
		s.rows[0].span = span{uint32(start), uint32(start)}
	}
	s.rows = append(s.rows, event{kind: opened, span: span{start: uint32(end)}})
	rows, fields, repaired, tolerated := b.Len(), len(b.FieldColumns), len(b.Repaired), len(b.Tolerated)
	_, fault := s.appendWhole(b, s.rows)
	if fault != nil {
		b.Rows, b.Places, b.FieldColumns, b.Repaired = b.Rows[:rows], b.Places[:rows], b.FieldColumns[:fields], b.Repaired[:repaired]
		b.Tolerated = b.Tolerated[:tolerated]
		b.Resize(fields)
	}
	return fault
}

// rebase makes a batch count from the end of the last one, which spares moving the window for each.
func (s *Scanner) rebase(b *record.Batch, end int) {
	base := uint32(s.passed)
	if b.Raw, s.passed = s.text[base:end], end; base == 0 {
		return
	}
	for i, row := range b.Rows {
		b.Rows[i] = record.Row{Start: row.Start - base, End: row.End - base, Next: row.Next - base}
	}
	for i, fields := 0, b.Fields(); i < len(fields); i++ {
		f := &fields[i]
		if f.Origin -= base; f.Flags&record.Escaped == 0 {
			f.Start, f.End = f.Start-base, f.End-base
		}
	}
}
