package compare

import (
	"bytes"
	"slices"
)

// A fragment is a stretch of a value, marked if the other reading lacks it. Its text is raw data.
type fragment struct {
	text   []byte
	marked bool
}

// A cellDiff is an excerpt of a cell's two values, from near their first difference.
// Its storage is used again for each cell.
type cellDiff struct {
	expected, got []fragment
	// related is false if the values have too little in common for marks to help.
	related bool
}

const (
	ellipsis = "..."
	// diffBytes bounds the quadratic cost of a diff.
	diffBytes = 512
)

// compare shows about limit bytes of each value. A shifted cell holds a
// neighbour's value, so only the causing cell and values that look alike are worth a diff.
func (d *cellDiff) compare(cell *Cell, causeCell bool, limit int) {
	a, b, from := cell.Expected, cell.Got, 0
	if cell.Damaged && len(a) > 0 && len(b) > 0 && (causeCell || alike(a, b)) {
		if max(len(a), len(b)) > diffBytes {
			from = max(0, commonPrefix(a, b)-limit/4)
		}
		if d.diff(excerpt(a, from, diffBytes), excerpt(b, from, diffBytes)); d.related {
			if min(len(a), len(b)) > from+diffBytes {
				unmarkCut(d.expected)
				unmarkCut(d.got)
			}
			d.expected, d.got = shorten(d.expected, limit), shorten(d.got, limit)
			return
		}
	}
	if from = 0; cell.Damaged {
		from = max(0, commonPrefix(a, b)-limit/2)
	}
	d.expected = append(d.expected[:0], fragment{clip(a, from, limit), cell.Damaged})
	d.got, d.related = append(d.got[:0], fragment{clip(b, from, limit), cell.Damaged}), false
}

// unmarkCut clears the mark that comes only of cutting two values at different places.
func unmarkCut(fragments []fragment) {
	if last := len(fragments) - 1; last > 1 && string(fragments[last].text) == ellipsis {
		fragments[last-1].marked = false
	}
}

// shorten leaves out the middle of long fragments, so that the edges of each difference stay in view.
func shorten(fragments []fragment, limit int) []fragment {
	size := 0
	for _, p := range fragments {
		size += len(p.text)
	}
	if size <= limit {
		return fragments
	}
	edge := limit / 4
	size = 0
	for i, p := range fragments {
		if size > limit {
			return append(fragments[:i], fragment{text: []byte(ellipsis)})
		}
		if text := p.text; len(text) > 2*edge+len(ellipsis) {
			fragments[i].text = slices.Concat(text[:runeStart(text, edge)], []byte(ellipsis), text[runeStart(text, len(text)-edge):])
		}
		size += len(fragments[i].text)
	}
	return fragments
}

func alike(a, b []byte) bool {
	return commonPrefix(a, b) > 1 || bytes.Contains(b, a) || bytes.HasSuffix(a, b[max(0, len(b)-3):])
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// causingValue returns an excerpt of the expected value of the causing cell, with each trigger marked.
func (d *cellDiff) causingValue(f *Finding, limit int) []fragment {
	value, from := f.Cells[f.CauseCell].Expected, 0
	if d.expected = d.expected[:0]; !holds(value, f.Trigger) {
		return append(d.expected, fragment{text: clip(value, 0, limit)})
	}
	trigger := []byte(f.Trigger)
	if len(value) > limit {
		from = max(0, bytes.Index(value, trigger)-limit/3)
	}
	for rest := excerpt(value, from, limit); ; {
		before, after, found := bytes.Cut(rest, trigger)
		if d.expected = append(d.expected, fragment{text: before}); !found {
			return d.expected
		}
		d.expected, rest = append(d.expected, fragment{rest[len(before):][:len(trigger)], true}), after
	}
}
