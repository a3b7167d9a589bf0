package normalize

import (
	"sort"
	"sync"
)

// A history keeps the original text until it is released.
type history struct {
	mutex sync.Mutex
	// text begins at the offset base, where the original is shift bytes ahead of the rewritten text.
	text        []byte
	base, shift int64
	changes     []lineChange
}

// A lineChange places a changed line in the original and in the rewritten text.
type lineChange struct{ oldStart, oldEnd, newStart, newEnd int64 }

func (h *history) keep(original []byte) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.text = append(h.text, original...)
}

func (h *history) note(change lineChange) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.changes = append(h.changes, change)
}

// source returns the original extent of the rewritten byte at an offset, which
// is a whole line if that was changed, and the number of changes before it.
func (h *history) source(at int64) (start, end int64, earlier int) {
	earlier = sort.Search(len(h.changes), func(i int) bool { return h.changes[i].newEnd > at })
	if earlier < len(h.changes) && h.changes[earlier].newStart <= at {
		return h.changes[earlier].oldStart, h.changes[earlier].oldEnd, earlier
	}
	start = at + h.shiftAfter(earlier)
	return start, start + 1, earlier
}

func (h *history) shiftAfter(changes int) int64 {
	if changes == 0 {
		return h.shift
	}
	return h.changes[changes-1].oldEnd - h.changes[changes-1].newEnd
}

func (h *history) index(offset int64) int64 { return min(max(0, offset-h.base), int64(len(h.text))) }

// Original appends the lines that became the rewritten text [from, to).
func (h *history) Original(dst []byte, from, to int64) []byte {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if to <= from {
		return dst
	}
	start, _, _ := h.source(from)
	_, end, _ := h.source(to - 1)
	return append(dst, h.text[h.index(start):h.index(end)]...)
}

// Release forgets the lines that became the rewritten text before an offset.
func (h *history) Release(before int64) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	start, _, earlier := h.source(before)
	dropped := h.index(start)
	h.shift, h.changes = h.shiftAfter(earlier), h.changes[earlier:]
	h.base, h.text = h.base+dropped, h.text[dropped:]
}
