package scan

import (
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// A Frame is what a [Formatter] writes around a value. Each part is at most [MaxPiece] bytes.
type Frame struct {
	Before, After string
	// Unless lists values that must be handed to the formatter's caller instead.
	Unless []string
}

// A Template says how fields are written when their values need no changing.
type Template struct {
	// Bare, Qualified and Null frame the fields that were read so.
	Bare, Qualified, Null Frame
	// Separators holds what follows each column's field.
	Separators []string
	// Special holds the bytes that keep a value from being copied as it is.
	Special Set
}

type frame struct {
	before, after piece
	// unlessSize has a bit for each size of value to hand back. Bit 63 stands for all larger ones.
	unlessSize uint64
	_          [24]byte // rounds the size up, for cheap indexing
}

// A separator is the start of what follows a column's field, and its whole size.
type separator struct {
	text [60]byte
	size uint32
}

// A Formatter writes fields and the fixed text between them, in bulk. It is not safe for concurrent use.
type Formatter struct {
	pattern    Template
	frames     [8]frame // by record.Flags
	separators []separator

	// These describe the records being written: their text, where it begins in the batch, and its special bytes.
	text   []byte
	base   uint32
	found  Mask
	padded []byte
}

// NewFormatter returns a formatter for records with as many fields as the template has separators.
func NewFormatter(p Template) *Formatter {
	w := &Formatter{pattern: p, separators: make([]separator, len(p.Separators))}
	for flags := range record.Flags(len(w.frames)) {
		chosen := p.Bare
		if flags&record.Null != 0 {
			chosen = p.Null
		} else if flags&record.Qualified != 0 {
			chosen = p.Qualified
		}
		f := &w.frames[flags]
		f.before, f.after = newPiece(chosen.Before, 0), newPiece(chosen.After, 0)
		for _, value := range chosen.Unless {
			f.unlessSize |= 1 << min(len(value), 63)
		}
		if flags&record.Escaped != 0 {
			f.unlessSize = 1<<64 - 1
		}
	}
	for i, text := range p.Separators {
		copy(w.separators[i].text[:], text)
		w.separators[i].size = uint32(len(text))
	}
	return w
}

// Format appends the records [from, to) of b to dst. A field that is escaped or
// special goes to other, which appends it without its separator, or returns false to stop.
func (w *Formatter) Format(dst []byte, b *record.Batch, from, to int, other func(dst []byte, f record.Field, column int) ([]byte, bool)) ([]byte, bool) {
	if from == to {
		return dst, true
	}
	w.base = b.Rows[from].Start
	w.text = withOverrun(b.Raw[w.base:b.Rows[to-1].Next], &w.padded)
	w.found = append(w.pattern.Special.Find(w.found, w.text), 0, 0)
	fields := b.Fields()[from*b.Columns : to*b.Columns]
	for column := 0; len(fields) > 0; {
		dst = slices.Grow(dst, min(len(fields), 64)*mostPerField)
		room := min(len(fields), (cap(dst)-len(dst))/mostPerField)
		written, done := formatShort(w, dst[len(dst):cap(dst)], fields[:room], column)
		dst, fields = dst[:len(dst)+written], fields[done:]
		if column += done; column >= len(w.separators) {
			column = int(uint32(column) % uint32(len(w.separators)))
		}
		if done == room {
			continue
		}

		if f := fields[0]; w.copies(f) {
			frame := &w.frames[f.Flags&7]
			dst = frame.after.appendTo(append(frame.before.appendTo(dst), b.Value(f)...))
		} else if extended, ok := other(dst, f, column); ok {
			dst = extended
		} else {
			return dst, false
		}
		dst, fields = append(dst, w.pattern.Separators[column]...), fields[1:]
		if column++; column == len(w.separators) {
			column = 0
		}
	}
	return dst, true
}

// copies reports whether a field's value can be written as it is.
func (w *Formatter) copies(f record.Field) bool {
	return w.frames[f.Flags&7].unlessSize>>min(f.End-f.Start, 63)&1 == 0 &&
		f.Start >= w.base && int(f.End-w.base) <= len(w.text) && !w.found.Any(int(f.Start-w.base), int(f.End-w.base))
}

const (
	// window is how many bits one load from a mask is sure to show, at any byte offset.
	window = 56
	// mostPerField is the room that formatShort needs for one field.
	mostPerField = 2*MaxPiece + window + 2*overrun
)
