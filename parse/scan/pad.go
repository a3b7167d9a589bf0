package scan

import (
	"bytes"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/flatiron/flatiron/parse/record"
)

// A Padder writes records in columns of fixed widths, in bulk. It is not safe for concurrent use.
type Padder struct {
	// widths are the most characters in each column, and filled those that blanks make up.
	widths, filled []int
	// frame says which values to hand back.
	frame frame
	// room is the most that one record takes, apart from its line end.
	room int

	text, padded  []byte
	continuations Mask
}

// NewPadder returns a padder for a positional dialect, which hands back the values that a [Formatter] would for this frame.
// It takes NULL for an empty value.
func NewPadder(d Dialect, bare Frame) *Padder {
	p := &Padder{widths: d.Widths, filled: slices.Clone(d.Widths), frame: newFrame(bare, Set{}), room: overrun}
	if d.Ragged {
		p.filled[len(p.filled)-1] = 0
	}
	for _, width := range p.filled {
		p.room += width + window
	}
	return p
}

// Format is [Formatter.Format], for records that end in lineEnd. Other must pad what it writes.
func (p *Padder) Format(dst []byte, b *record.Batch, from, to int, lineEnd string, other Fallback) ([]byte, bool) {
	base := b.Rows[from].Start
	p.text = withOverrun(b.Raw[base:b.Rows[to-1].Next], &p.padded)
	p.frame.found, p.continuations = append(p.frame.special.Find(p.frame.found, p.text), 0, 0), Continuations(p.continuations, p.text)
	countable := validUTF8(p.text)
	for row := from; row < to; row++ {
		fields := b.Record(row)
		for column := 0; column < len(fields); column++ {
			if countable {
				if dst, column = p.appendShort(slices.Grow(dst, p.room), fields, column, base); column == len(fields) {
					break
				}
			}
			var ok bool
			if dst, ok = other(dst, fields[column], column); !ok {
				return dst, false
			}
		}
		dst = append(dst, lineEnd...)
	}
	return dst, true
}

var blanks = [32]byte(bytes.Repeat([]byte{' '}, 32))

// appendShort writes a record's fields from one column on, for as long as
// their values are short and can be copied. It returns the column that it stopped at.
func (p *Padder) appendShort(dst []byte, fields []record.Field, column int, base uint32) ([]byte, int) {
	out, in, written := start(dst), start(p.text), len(dst)
	for widths, filled := p.widths[:len(fields)], p.filled[:len(fields)]; column < len(fields); column++ {
		f := &fields[column]
		at, size := uint(f.Start-base), uint(f.End-f.Start)
		if f.Flags&record.Escaped != 0 || size > window || f.Start < base || at+size > uint(len(p.text)) {
			break
		}
		within, continuations := uint64(1)<<size-1, p.continuations.from(at)
		chars := int(size) - bits.OnesCount64(continuations&within)
		// A value that cuts a character has another length, and a last blank would be taken for padding.
		if chars > widths[column] || p.frame.found.from(at)&within|(continuations|continuations>>size)&1 != 0 ||
			*(*byte)(unsafe.Add(in, at+size-min(size, 1))) == ' ' ||
			p.frame.handsBack(uint64(size), *(*byte)(unsafe.Add(in, at))) {
			break
		}
		// How much is copied depends on the column alone, where it can, and so is predicted.
		copyWide(unsafe.Add(out, written), unsafe.Add(in, at), max(int(size), min(widths[column], window)))
		written += int(size)
		for i := 0; i < filled[column]; i += len(blanks) {
			copy32(unsafe.Add(out, written+i), unsafe.Pointer(&blanks))
		}
		written += max(filled[column]-chars, 0)
	}
	return dst[:written], column
}
