package schema

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// These bound how much of one unit is held back, so that it can still be set aside.
const maxHeld, maxHeldEvents = 1 << 20, 100_000

var tooLongToHold = record.Hintf("a message of more than %d MiB, or %d values and record boundaries, cannot be set aside whole", maxHeld>>20, maxHeldEvents)

var mayBeRest = record.Hintf("this line may be the rest of the value before it, so it cannot be set aside alone")

// A failedTurn is the turn of a unit in which a reading has failed.
type failedTurn struct {
	*unit
	// index is that of its head in the reading, and start is where its text begins.
	index, start int
	// certain says that a tag or a whole line shows a turn to begin there, and left that the reading has left the loop.
	certain, left bool
}

// failedTurnAt describes the turn that begins at a head.
func (s *Scanner) failedTurnAt(head int) failedTurn {
	e, tail := &s.events[head], s.events[head+1:]
	t := failedTurn{unit: e.node.unit, index: head, start: int(e.start), left: len(tail) > 0 && tail[0].kind == pastLoop}
	if first := firstText(tail); first >= 0 {
		t.start = tail[first].origin()
	} else if t.separated {
		t.start += s.boundary.match(s.text[t.start:])
	}
	_, secondLine := s.nextBoundary(t.start)
	t.certain = slices.ContainsFunc(tail, func(e event) bool {
		return e.kind == opened && (e.node.tag != nil || !t.left && int(e.start) >= secondLine)
	})
	return t
}

// setAside turns the unit in which the reading has failed into one event, and
// leaves the machine at the next. It reports false if the fault fails the file.
func (s *Scanner) setAside(fault *record.Error) bool {
	sound := s.soundSpans()
	message := lastHead(s.events, true)
	if s.noteSecondMessage(s.events[:max(0, message)]); message >= 0 && s.events[message].turns() > 0 {
		t := s.failedTurnAt(message)
		s.several = s.several || t.certain && !t.left
	}
	if head := lastHead(s.events, false); head >= 0 && !s.several {
		if t := s.failedTurnAt(head); (!t.left || !t.certain) && s.skip(t, sound, fault) {
			return true
		}
	}
	if message >= 0 && s.skip(s.failedTurnAt(message), sound, fault) {
		return true
	}
	if message < 0 && s.streamed && s.several {
		fault.Hints = append(fault.Hints, tooLongToHold)
	}
	return false
}

// soundSpans returns the last record's start, and then its values that may hold a line end.
func (s *Scanner) soundSpans() []span {
	events, spans := s.events, []span{{}}
	if len(events) > 0 && slices.ContainsFunc(s.furthest.failures, func(f failure) bool { return f.reason == textAfterWrap }) {
		events = events[:len(events)-1] // A wrap that was never closed has found the next one.
	}
	for _, e := range slices.Backward(events) {
		if e.kind == opened {
			spans[0].end = e.start
			break
		} else if e.kind > bare {
			spans = append(spans, e.span)
		}
	}
	return spans
}

func (s *Scanner) skip(t failedTurn, sound []span, fault *record.Error) bool {
	cuts, original := s.continuesValue(t), fault
	if t.certain = t.certain && !t.left && !cuts; !t.certain {
		// Of loops that follow one another, the first can still lead to the others.
		for at := t.index - 1; at >= 0 && s.events[at].isMark(); at-- {
			if s.events[at].isHead(t.message) {
				t.index, t.unit = at, s.events[at].node.unit
			}
		}
	}
	if s.pos = t.start; s.onlyLeft(endMarks) {
		return false
	}
	if before := lastHead(s.events[:t.index], t.message); before >= 0 && !s.beginsLine(t.start) && s.events[before+1].kind != rejected {
		t, sound = s.failedTurnAt(before), nil // The line before is too long.
		cuts = s.continuesValue(t)
	}
	if t.left {
		sound, fault = nil, s.faultAsTurn(t, fault)
	}
	resume, found := s.findResumption(t, sound, fault)
	switch {
	case found && s.mayHoldMessageStart(t, sound, resume):
		original.Hints = append(original.Hints, record.Hintf("a line with no known tag may begin another %s, so the records after it may belong to either", s.body.Name))
		return false
	case cuts && s.events[t.index].turns() == 0:
		original.Hints = append(original.Hints, mayBeRest)
		return false
	case found:
		resume = s.pastNextTurn(t, resume)
	}
	// Reading must get further, except that a message may be given up where a record of it was.
	at := s.offset + int64(resume)
	if !found || s.err != nil || at < s.resumed || at == s.resumed && (!t.message || s.resumedMessage) {
		return false
	}
	s.resumed, s.resumedMessage = at, t.message
	if cuts || !t.certain && t.openEnded {
		// The text may be the rest of the turn before, which would otherwise be passed on in part.
		before := lastHead(s.events[:t.index], t.message)
		switch {
		case s.events[t.index].turns() == 0:
		case before < 0:
			return false
		case s.events[before+1].kind != rejected:
			if t = s.failedTurnAt(before); cuts {
				fault.Hints = append(fault.Hints, mayBeRest)
			}
		}
	}
	head := s.events[t.index]
	if earlier := countRejected(s.events[t.index:]); earlier > 0 {
		fault, s.faults = s.faults[len(s.faults)-earlier], s.faults[:len(s.faults)-earlier]
	}
	s.events, s.faults = s.events[:t.index+1], append(s.faults, fault)
	s.add(t.node, rejected, t.start, t.start)
	s.several = s.several || t.message
	s.resumeAt(t.unit, head.turns()+1, resume)
	return true
}

// faultAsTurn says what is wrong with text as a turn, when it has got further as what follows the loop.
func (s *Scanner) faultAsTurn(t failedTurn, fault *record.Error) *record.Error {
	head, kept := s.events[t.index], len(s.events)
	if _, next := s.nextBoundary(t.start); int(head.start) > t.start || fault.At < next {
		return fault
	}
	s.resumeAt(t.unit, head.turns()+1, int(head.start))
	s.pc, s.childless = s.code[t.head+1].target, !t.separated || int(head.start) == t.start
	if s.runTrial(t.unit) == failed {
		fault = s.mismatch()
	}
	s.events = s.events[:kept]
	return fault
}

// findResumption returns the first place after a bad turn at which another, or what follows the loop, begins.
func (s *Scanner) findResumption(t failedTurn, sound []span, fault *record.Error) (resume int, found bool) {
	turns := s.events[t.index].turns() + 1
	only := t.message && turns == 1 && !s.several
	for line := t.start; line-t.start <= maxHeld && s.err == nil; {
		if !t.message && s.beginsWithTag(line, s.leads) {
			s.several = true
			return 0, false
		}
		if resume, line = s.nextBoundary(line); !t.separated {
			resume = line
		}
		s.pos = line
		atEnd := s.onlyLeft(endMarks)
		switch {
		case atEnd:
			fits, _ := s.try(t.unit, turns, len(s.text))
			return len(s.text), fits && !only
		case within(sound, line):
			continue
		case t.untagged && !t.multiline:
			return s.pastBlankLines(t, resume), true
		case t.untagged && s.beginsWithTag(line, t.inner):
			continue
		}
		fits, end := s.try(t.unit, turns, resume)
		if !fits && !s.sawTag {
			continue
		}
		if only && (!s.sawTag || !s.sawTurn) {
			return 0, false
		}
		if t.untagged && s.sawTurn && s.fitsLineLater(t.unit, turns, line, end) {
			fault.Hints = append(fault.Hints, record.Hintf("no tag shows where the next %s begins, so this one cannot be set aside", t.Name))
			return 0, false
		}
		return resume, true
	}
	return 0, false
}

// pastBlankLines passes what the boundary would have, had the machine read it.
func (s *Scanner) pastBlankLines(t failedTurn, at int) int {
	if s.pos = at; s.SkipEmpty && !t.separated {
		s.passEmptyLines()
	}
	return s.pos
}

// fitsLineLater reports whether a turn could as well begin at the second line of the one in [start, end).
func (s *Scanner) fitsLineLater(u *unit, turns, start, end int) (fits bool) {
	resume, line := s.nextBoundary(start)
	if !u.separated {
		resume = line
	}
	if line < end && !s.beginsWithTag(line, u.inner) {
		fits, _ = s.try(u, turns, resume)
	}
	return fits
}

// nextBoundary returns the extent of the first boundary at or after an offset, or else the end of the file.
func (m *machine) nextBoundary(from int) (start, end int) {
	for at := from; ; at++ {
		if m.need(at + m.lookahead); at >= len(m.text) {
			return len(m.text), len(m.text)
		}
		at = m.marked.Next(at)
		m.need(at + m.lookahead)
		if size := m.boundary.match(m.text[at:]); size > 0 || at-from > maxHeld {
			return at, at + size
		}
	}
}

func (m *machine) beginsLine(at int) bool {
	return at == 0 || slices.ContainsFunc(m.boundary.spellings, func(end string) bool { return bytes.HasSuffix(m.text[:at], []byte(end)) })
}

func (m *machine) beginsWithTag(at int, records []*node) bool {
	return slices.ContainsFunc(records, func(n *node) bool {
		m.pos = at
		return n.tag != nil && m.matchTag(n)
	})
}

// resumeAt puts the machine at the head of a unit, with nothing to go back to.
func (s *Scanner) resumeAt(u *unit, turns, pos int) {
	s.state = state{pc: u.head, pos: pos}
	s.commit()
	if s.messages != nil {
		s.counters[s.messages.loop] = counter{1, -1}
	}
	s.counters[u.loop] = counter{min(turns, s.loops[u.loop].max), -1}
}

// try reports whether a turn, or all that follows the loop, fits at an offset, and how far it gets. It keeps no events.
func (s *Scanner) try(u *unit, turns, pos int) (fits bool, end int) {
	kept := len(s.events)
	s.resumeAt(u, turns, pos)
	fits, end = s.runTrial(u) != failed, s.pos
	if !fits {
		end = s.furthest.at
		s.restoreFurthest()
	}
	trial := s.events[min(kept+1, len(s.events)):]
	s.sawTurn, s.firstValue = len(trial) > 0 && trial[0].kind != pastLoop, event{}
	s.sawTag = slices.ContainsFunc(trial, func(e event) bool { return e.kind == opened && e.node.tag != nil })
	if at := slices.IndexFunc(trial, func(e event) bool { return e.kind >= bare }); at >= 0 {
		s.firstValue = trial[at]
	}
	s.events = s.events[:kept]
	return fits, end
}

func (s *Scanner) runTrial(u *unit) outcome {
	s.trial, s.trialFrom = u, s.pos
	outcome := s.run()
	for outcome == batchDue && s.pos-s.trialFrom <= maxHeld {
		outcome = s.run()
	}
	s.trial = nil
	return outcome
}
