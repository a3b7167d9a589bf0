package scan

import (
	"math"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// A Frame is what a [Formatter] writes around a value. Each part is at most [MaxPiece] bytes.
type Frame struct {
	Before, After string
	// Unless lists values that must be handed to the formatter's caller instead.
	Unless []string
	// Special holds the bytes that this frame cannot enclose, beside those of the template.
	Special Set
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
	// unless has a bit for each size of value to hand back, by the low bits of its first
	// byte. Bit 63 stands for all larger sizes.
	unless  [64]uint64
	special Set
	// found marks the special bytes of the records being written.
	found Mask
}

func newFrame(from Frame, special Set) frame {
	f := frame{before: newPiece(from.Before, 0), after: newPiece(from.After, 0)}
	for i := range f.special {
		f.special[i] = special[i] | from.Special[i]
	}
	for _, value := range from.Unless {
		for first := range f.unless {
			if value == "" || int(value[0])%len(f.unless) == first {
				f.unless[first] |= 1 << min(len(value), 63)
			}
		}
	}
	return f
}

// handsBack reports whether a value may be one of the frame's exceptions. An empty one has any first byte.
func (f *frame) handsBack(size uint64, first byte) bool {
	return f.unless[first%64]>>min(size, 63)&1 != 0
}

// A separator is the start of what follows a column's field, and its whole size.
type separator struct {
	text [overrun - 4]byte
	size uint32
}

// A Formatter writes fields and the fixed text between them, in bulk. It is not safe for concurrent use.
type Formatter struct {
	template   Template
	frames     [8]frame // by record.Flags
	separators []separator

	// These describe the records being written: their text, and where it begins in the batch.
	text []byte
	base uint32
	// found is the storage of the frames' masks, and inValue that for an escaped value.
	found   [2]Mask
	inValue Mask
	padded  []byte
}

// NewFormatter returns a formatter for records with as many fields as the template has separators.
func NewFormatter(t Template) *Formatter {
	w := &Formatter{template: t, separators: make([]separator, len(t.Separators))}
	for flags := range record.Flags(len(w.frames)) {
		chosen := t.Bare
		if flags&record.Null != 0 {
			chosen = t.Null
		} else if flags&record.Qualified != 0 {
			chosen = t.Qualified
		}
		f := &w.frames[flags]
		if *f = newFrame(chosen, t.Special); flags&record.Escaped != 0 {
			for i := range f.unless {
				f.unless[i] = math.MaxUint64
			}
		}
	}
	for i, text := range t.Separators {
		copy(w.separators[i].text[:], text)
		w.separators[i].size = uint32(len(text))
	}
	return w
}

// A Fallback appends a field that cannot just be copied, without its separator, or returns false to stop.
type Fallback func(dst []byte, f record.Field, column int) ([]byte, bool)

// Format appends the records [from, to) of b to dst.
func (w *Formatter) Format(dst []byte, b *record.Batch, from, to int, other Fallback) ([]byte, bool) {
	if from == to {
		return dst, true
	}
	w.load(b.Raw, b.Rows[from].Start, b.Rows[to-1].Next)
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

		if f := fields[0]; w.copies(f, b.Value(f)) {
			frame := &w.frames[f.Flags&7]
			dst = frame.after.appendTo(append(frame.before.appendTo(dst), b.Value(f)...))
		} else if extended, ok := other(dst, f, column); ok {
			dst = extended
		} else {
			return dst, false
		}
		dst, fields = append(dst, w.template.Separators[column]...), fields[1:]
		if column++; column == len(w.separators) {
			column = 0
		}
	}
	return dst, true
}

// load marks the special bytes of raw[start:end].
func (w *Formatter) load(raw []byte, start, end uint32) {
	w.base, w.text = start, withOverrun(raw[start:end], &w.padded)
	bare, qualified := &w.frames[0], &w.frames[record.Qualified]
	w.found[0] = append(bare.special.Find(w.found[0], w.text), 0, 0)
	for i := range w.frames {
		w.frames[i].found = w.found[0]
	}
	if qualified.special != bare.special {
		w.found[1] = append(qualified.special.Find(w.found[1], w.text), 0, 0)
		qualified.found = w.found[1]
	}
}

// copies reports whether a field's value can be written as it is.
func (w *Formatter) copies(f record.Field, value []byte) bool {
	frame, first := &w.frames[f.Flags&7&^record.Escaped], byte(0)
	if len(value) > 0 {
		first = value[0]
	}
	switch {
	case frame.handsBack(uint64(len(value)), first):
		return false
	case f.Flags&record.Escaped != 0:
		w.inValue = frame.special.Find(w.inValue, value)
		return w.inValue.Empty()
	}
	return f.Start >= w.base && int(f.End-w.base) <= len(w.text) && !frame.found.Any(int(f.Start-w.base), int(f.End-w.base))
}

const (
	// window is how many bits one load from a mask is sure to show, at any byte offset.
	window = 56
	// mostPerField is the room that formatShort needs for one field.
	mostPerField = 2*MaxPiece + window + 2*overrun
)
