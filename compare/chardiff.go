package compare

import (
	"bytes"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// diff marks the characters that only one of two values has.
func (d *cellDiff) diff(expected, got []byte) {
	d.expected, d.got = d.expected[:0], d.got[:0]
	// The general diff is slow, and pairs characters that are equal only by chance.
	if !d.markEnds(expected, got) && !d.markQuotes(expected, got) {
		d.expected, d.got = d.expected[:0], d.got[:0]
		d.generalDiff(expected, got)
	}
	common := 0
	for _, p := range d.got {
		if !p.marked {
			common += len(p.text)
		}
	}
	d.related = 2*common >= min(len(expected), len(got))
}

func (d *cellDiff) generalDiff(expected, got []byte) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // or the marks would depend on the machine's speed
	for _, edit := range differ.DiffCleanupSemantic(differ.DiffMain(string(expected), string(got), false)) {
		p := fragment{[]byte(edit.Text), edit.Type != diffmatchpatch.DiffEqual}
		if edit.Type != diffmatchpatch.DiffInsert {
			d.expected = append(d.expected, p)
		}
		if edit.Type != diffmatchpatch.DiffDelete {
			d.got = append(d.got, p)
		}
	}
}

// add appends text that both values have, and then text that only one has.
func (d *cellDiff) add(common, onlyExpected, onlyGot []byte) {
	if len(common) > 0 {
		d.expected, d.got = append(d.expected, fragment{text: common}), append(d.got, fragment{text: common})
	}
	if len(onlyExpected) > 0 {
		d.expected = append(d.expected, fragment{onlyExpected, true})
	}
	if len(onlyGot) > 0 {
		d.got = append(d.got, fragment{onlyGot, true})
	}
}

// markEnds reports whether one value is the start or the end of the other, and if so marks the rest.
func (d *cellDiff) markEnds(expected, got []byte) bool {
	n := min(len(expected), len(got))
	if bytes.Equal(expected[:n], got[:n]) {
		d.add(got[:n], expected[n:], got[n:])
		return true
	}
	// If they also begin alike, the rest could be marked in several places.
	if expected[0] == got[0] || !bytes.Equal(expected[len(expected)-n:], got[len(got)-n:]) {
		return false
	}
	d.add(nil, expected[:len(expected)-n], got[:len(got)-n])
	d.add(got[len(got)-n:], nil, nil)
	return true
}

// markQuotes reports whether got is the expected value as a file has it between quotes,
// perhaps cut short or run on, and if so marks what was added and lost.
func (d *cellDiff) markQuotes(expected, got []byte) bool {
	if got[0] != '"' {
		return false
	}
	d.add(nil, nil, got[:1])
	rest, unmarked := expected, 0
	for got = got[1:]; ; {
		n := unmarked + commonPrefix(rest[unmarked:], got[unmarked:])
		if n == len(got) && n > 0 || n == len(rest) && n < len(got) && got[n] == '"' {
			d.add(got[:n], rest[n:], got[n:])
			return true
		}
		if n == 0 || n == len(rest) || got[n] != '"' || got[n-1] != '"' {
			return false
		}
		// Of a doubled quote, the outer one is marked.
		if unmarked = 0; len(rest) == len(expected) && n == 1 || n > 1 && blankness(got[n-2]) > blankness(rest[n]) {
			n, unmarked = n-1, 1
		}
		d.add(got[:n], nil, got[n:n+1])
		rest, got = rest[n:], got[n+1:]
	}
}

// blankness ranks a line break above a blank, and that above all else.
func blankness(c byte) int {
	switch c {
	case '\r', '\n':
		return 2
	case ' ', '\t':
		return 1
	}
	return 0
}
