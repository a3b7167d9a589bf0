package rules

import (
	"bytes"
	"sort"
	"sync"
)

// originals keeps the original text until it is released.
type originals struct {
	mutex sync.Mutex
	// text begins at the offset base, where the original is shift bytes ahead of the rewritten text.
	text        bytes.Buffer
	base, shift int64
	changes     []lineChange
}

// A lineChange places a changed line in the original and in the rewritten text.
type lineChange struct{ oldStart, oldEnd, newStart, newEnd int64 }

func (o *originals) keep(original []byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.text.Write(original)
}

func (o *originals) note(change lineChange) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.changes = append(o.changes, change)
}

// source returns the original extent of the rewritten byte at an offset, which
// is a whole line if that was changed, and the number of changes before it.
func (o *originals) source(at int64) (start, end int64, earlier int) {
	earlier = sort.Search(len(o.changes), func(i int) bool { return o.changes[i].newEnd > at })
	if earlier < len(o.changes) && o.changes[earlier].newStart <= at {
		return o.changes[earlier].oldStart, o.changes[earlier].oldEnd, earlier
	}
	start = at + o.shiftAfter(earlier)
	return start, start + 1, earlier
}

func (o *originals) shiftAfter(changes int) int64 {
	if changes == 0 {
		return o.shift
	}
	return o.changes[changes-1].oldEnd - o.changes[changes-1].newEnd
}

func (o *originals) index(offset int64) int64 { return min(max(0, offset-o.base), int64(o.text.Len())) }

// Original appends the lines that became the rewritten text [from, to).
func (o *originals) Original(dst []byte, from, to int64) []byte {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if to <= from {
		return dst
	}
	start, _, _ := o.source(from)
	_, end, _ := o.source(to - 1)
	return append(dst, o.text.Bytes()[o.index(start):o.index(end)]...)
}

// Release forgets the lines that became the rewritten text before an offset.
func (o *originals) Release(before int64) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	start, _, earlier := o.source(before)
	dropped := o.index(start)
	o.shift, o.changes = o.shiftAfter(earlier), o.changes[earlier:]
	o.base += dropped
	o.text.Next(int(dropped))
}
