package schema

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/internal/layout"
)

// A machine runs a program over one text.
type machine struct {
	*program
	window
	widths widthCounter

	state
	events   []event
	counters []counter
	backtracking

	// recordStart is where the last outermost positional record began.
	recordStart int
	// recognized is the offset of the last line that showed a tag, or every field, of
	// some record. Such a line is damaged if it does not fit, and never one long value.
	recognized int64
	// dataAt is the offset of some text that is not blank.
	dataAt int64
	// trial, if set, stops the machine at its next head after trialFrom.
	trial     *unit
	trialFrom int
	repaired  []repairedLine
}

// A state is the part of a machine that a choice saves whole.
type state struct {
	pc, pos int
	// probing is not 0 while the machine looks ahead for a tag. It is the least length of that tag, and no field may come before it.
	probing int32
	// childless says that the open record has no child yet.
	childless bool
}

type counter struct {
	turns int
	// began is the offset at which the last turn began.
	began int64
}

// An outcome is why a machine has stopped running.
type outcome uint8

const (
	failed outcome = iota
	finished
	batchDue
	// atTable leaves the machine at its opTable.
	atTable
)

func (m *machine) run() outcome {
	for {
		in, ok := &m.code[m.pc], true
		m.pc++
		switch in.op {
		case opOpen:
			ok = m.open(in)
		case opClose:
			m.add(in.node, closed, m.pos, m.pos)
			m.childless = false
		case opField:
			ok = m.probing == 0 && m.field(in)
		case opPositional:
			ok = m.probing == 0 && m.positionalFields(in)
		case opLacking:
			m.add(in.node, bare, m.pos, m.pos)
		case opSeparator:
			ok = m.childless && in.node.record.Order == layout.Infix || m.pass(in.token) || m.fail(in)
			m.childless = false
		case opTerminator:
			ok = m.pass(in.token) || !m.naive && m.passCut(in.token) || m.fail(in)
		case opRepeater:
			ok = m.counters[in.loop].turns == 1 || m.pass(in.token) || m.fail(in)
		case opGap:
			m.pass(in.token)
		case opMore:
			ok = m.hasMore() || m.fail(in)
		case opTable:
			if m.probing == 0 && !m.SkipEmpty && m.offset+int64(m.pos) >= in.table.resume {
				m.pc--
				return atTable
			}
		case opOptional:
			if m.mayEnd() && m.onlyLeft(endMarks) {
				m.pc = in.target
				break
			}
			fallthrough
		case opTry:
			ok = m.push(in.target)
		case opProbe:
			if m.probing == 0 {
				ok = m.push(m.pc)
				m.pc, m.probing = in.target, int32(in.size)
			}
		case opReset:
			m.setCounter(in.loop, counter{})
		case opLoop:
			if ok = m.turn(in); ok && m.isDue() {
				return batchDue
			}
		case opJump:
			m.pc = in.target
		case opHead:
			if m.trial == in.node.unit && m.pos > m.trialFrom {
				return finished
			}
			m.add(in.node, atHead, m.pos, m.pos)
			m.events[len(m.events)-1].stray = uint32(m.counters[in.loop].turns)
		case opPast:
			m.add(in.node, pastLoop, m.pos, m.pos)
		case opEnd:
			if ok = m.probing == 0 && (m.isAtEnd() || m.fail(in)); ok {
				return finished
			}
		}
		if !ok && !m.backtrack() {
			m.depart()
			return failed
		}
	}
}

func (m *machine) add(n *node, kind eventKind, start, end int) {
	m.events = append(m.events, event{node: n, span: span{uint32(start), uint32(end)}, kind: kind})
}

func (m *machine) open(in *instruction) bool {
	n, start := in.node, m.pos
	if n.Positional && !n.positional() {
		m.recordStart = start
	}
	if n.tag != nil {
		if len(n.Tag) < int(m.probing) {
			return false
		}
		if !m.matchTag(n) {
			return m.fail(in)
		}
		if m.probing == 0 && (start == 0 && !m.midLine || start > 0 && m.text[start-1] == '\n') {
			m.recognize(start)
		}
		m.probing = 0
	}
	m.add(n, opened, start, start)
	m.childless = true
	return true
}

func (m *machine) matchTag(n *node) bool {
	m.need(m.pos + 2*len(n.tag.text))
	if !n.Positional {
		return m.pass(n.tag) || m.passCut(n.tag)
	}
	at, found := m.findTag(n, m.pos)
	if found && n.fields == 0 {
		m.pos = at + len(n.Tag)
	}
	return found
}

func (m *machine) recognize(lineStart int) {
	m.recognized = max(m.recognized, m.offset+int64(lineStart))
}

func (m *machine) pass(t *token) bool {
	m.need(m.pos + m.lookahead)
	size := t.match(m.text[m.pos:])
	if m.pos += size; size > 0 && t.endsLine && m.SkipEmpty {
		m.passEmptyLines()
	}
	return size > 0
}

func (m *machine) passEmptyLines() {
	for m.need(m.pos + 1); m.pos < len(m.text) && (m.text[m.pos] == '\r' || m.text[m.pos] == '\n'); m.need(m.pos + 1) {
		m.pos++
	}
}

// passCut passes a token whose line end is missing at the end of the file.
func (m *machine) passCut(t *token) bool {
	if !t.endsLine || !m.ended {
		return false
	}
	rest := trimEndMarks(m.text[m.pos:])
	for _, spelling := range t.spellings {
		if bytes.Equal(rest, trimEndMarks([]byte(spelling))) {
			m.pos = len(m.text)
			m.depart()
			return true
		}
	}
	return false
}

// isAtEnd allows blank lines after the last record, which BizTalk does not.
func (m *machine) isAtEnd() bool {
	if atEnd := m.onlyLeft(""); atEnd || m.naive {
		return atEnd
	}
	m.depart()
	return m.onlyLeft(endMarks + " \t")
}

func (m *machine) hasMore() bool {
	m.need(m.pos + 2)
	return len(m.text)-m.pos > 1 || m.pos < len(m.text) && m.text[m.pos] != 0x1A
}

// mayEnd is a quick test that spares most calls of onlyLeft.
func (m *machine) mayEnd() bool {
	return m.pos+len(crlf) >= len(m.text) || m.text[m.pos] < ' ' && m.text[m.pos+len(crlf)] < ' '
}

// onlyLeft reports whether the rest of the file is all of the given characters.
func (m *machine) onlyLeft(chars string) bool {
	for at := m.pos; m.offset+int64(m.pos) > m.dataAt && at-m.pos <= m.MaxRecord; at = len(m.text) {
		m.need(at + 1)
		if at == len(m.text) {
			return true
		}
		if rest := bytes.TrimLeft(m.text[at:], chars); len(rest) > 0 {
			if rest[0] > ' ' {
				m.dataAt = m.offset + int64(len(m.text)-len(rest))
			}
			break
		}
	}
	return false
}

func (m *machine) turn(in *instruction) bool {
	bounds, c, here := &m.loops[in.loop], m.counters[in.loop], m.offset+int64(m.pos)
	// Only a first turn may be empty, so that every loop ends.
	if c.turns > 1 && c.began == here {
		return false
	}
	switch {
	case c.turns == bounds.max:
		m.pc = in.exit
		return true
	case c.turns < bounds.min:
		m.pc = in.target
	case c.turns > 1 && bounds.max == layout.Unbounded:
		c.turns-- // More turns make no difference, and equal states should look equal.
	}
	m.setCounter(in.loop, counter{c.turns + 1, here})
	return true
}
