package schema

import "slices"

type eventKind uint8

const (
	opened eventKind = iota
	closed
	// atHead and pastLoop mark the turns of a unit, and rejected stands for one that was set aside.
	atHead
	pastLoop
	rejected
	// bare, wrapped and escaped are fields. An escaped one may be wrapped too.
	bare
	wrapped
	escaped
	wrappedAndEscaped
	// repaired is a field whose span is its whole record.
	repaired
)

// An event is a step of a reading. A field's text, without its wrap, is [start, end).
type event struct {
	node *node
	span
	// stray, unless 0, counts the bytes of a bare field up to and with one that only a wrapped field may hold.
	// At a head, it counts the turns so far.
	stray uint32
	kind  eventKind
}

// span keeps an event to four fields, which the compiler can hold in registers.
type span struct{ start, end uint32 }

func (e *event) turns() int { return int(e.stray) }

func (e *event) isWrapped() bool { return e.kind == wrapped || e.kind == wrappedAndEscaped }

// beginsRow reports whether an event begins a row, given the one before it.
func (e *event) beginsRow(last *event) bool {
	return e.kind == opened || e.kind != closed &&
		(last.kind == closed || last.kind != opened && (last.node.endsRow || last.node.index >= e.node.index))
}

// origin is where the event's text begins, with its wrap.
func (e *event) origin() int {
	if e.isWrapped() {
		return int(e.start) - len(e.node.wrap)
	}
	return int(e.start)
}

func (e *event) isMark() bool { return e.kind == atHead || e.kind == pastLoop }

// isHead reports whether the event is at the head of the messages' loop or, if not message, of a loop inside one.
func (e *event) isHead(message bool) bool { return e.kind == atHead && e.node.unit.message == message }

// lastHead returns the index of the last such head, or -1.
func lastHead(events []event, message bool) int {
	at := len(events) - 1
	for at >= 0 && !events[at].isHead(message) {
		at--
	}
	return at
}

// firstText returns the index of the first event that stands for some text, or -1.
func firstText(events []event) int {
	return slices.IndexFunc(events, func(e event) bool { return !e.isMark() && e.kind != closed })
}

func countRejected(events []event) (count int) {
	for i := range events {
		if events[i].kind == rejected {
			count++
		}
	}
	return count
}

// within reports whether a span holds an offset.
func within(spans []span, at int) bool {
	return slices.ContainsFunc(spans, func(v span) bool { return int(v.start) <= at && at < int(v.end) })
}
