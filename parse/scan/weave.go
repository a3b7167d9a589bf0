package scan

import (
	"slices"
	"unsafe"

	"github.com/flatiron/flatiron/parse/record"
)

// A Frame is what a [Weaver] writes around a value. Each part is at most [MaxPiece] bytes.
type Frame struct {
	Before, After string
	// Unless lists values that must be handed to the weaver's caller instead.
	Unless []string
}

// A Pattern says how fields are written when their values need no changing.
type Pattern struct {
	// Bare, Qualified and Null frame the fields that were read so.
	Bare, Qualified, Null Frame
	// Joints holds what follows each column's field.
	Joints []string
	// Special holds the bytes that keep a value from being copied as it is.
	Special Set
}

type frame struct {
	before, after piece
	// unlessSize has a bit for each size of value to hand back. Bit 63 stands for all larger ones.
	unlessSize uint64
	_          [24]byte // rounds the size up, for cheap indexing
}

type joint struct{ start, size uint32 }

// A Weaver writes fields and the fixed text between them, in bulk. It is not safe for concurrent use.
type Weaver struct {
	frames    [8]frame // by record.Flags
	joints    []joint
	jointText []byte
	// room is the most that is written for a field, apart from its value.
	room    int
	special Set

	found  Mask
	padded []byte
}

// NewWeaver returns a weaver for records with as many fields as the pattern has joints.
func NewWeaver(p Pattern) *Weaver {
	w := &Weaver{special: p.Special}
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
	for _, text := range p.Joints {
		w.joints = append(w.joints, joint{uint32(len(w.jointText)), uint32(len(text))})
		w.jointText = append(w.jointText, text...)
		w.room = max(w.room, len(text))
	}
	w.jointText = slices.Grow(w.jointText, overrun)
	w.room += 2*MaxPiece + 2*overrun
	return w
}

// Weave appends the records [from, to) of b to dst. A field that is escaped or
// special goes to other, which appends it without its joint, or returns false to stop.
func (w *Weaver) Weave(dst []byte, b *record.Batch, from, to int, other func(dst []byte, f record.Field) ([]byte, bool)) ([]byte, bool) {
	if from == to {
		return dst, true
	}
	base := b.Rows[from].Start
	text := withOverrun(b.Raw[base:b.Rows[to-1].Next], &w.padded)
	w.found = append(w.special.Find(w.found, text), 0, 0)
	fields, column := b.Fields()[from*b.Columns:to*b.Columns], 0
	dst = slices.Grow(dst, len(text)+w.room)
	for {
		dst, fields, column = w.plain(dst, text, base, fields, column)
		if len(fields) == 0 {
			return dst, true
		}
		var ok bool
		if dst, ok = other(dst, fields[0]); !ok {
			return dst, false
		}
		j := w.joints[column]
		dst = append(dst, w.jointText[j.start:j.start+j.size]...)
		if fields, column = fields[1:], column+1; column == len(w.joints) {
			column = 0
		}
		if cap(dst)-len(dst) < w.room+overrun {
			dst = slices.Grow(dst, len(dst)+w.room)
		}
	}
}

// plain writes fields until one needs more than a copy, or dst is full.
func (w *Weaver) plain(dst, text []byte, base uint32, fields []record.Field, column int) ([]byte, []record.Field, int) {
	// A bit mask read at any byte offset still shows this many whole bits.
	const window = 56
	out, written, full := start(dst), len(dst), cap(dst)-w.room
	for i := range fields {
		f := &fields[i]
		at, size, frame := uint(f.Start-base), uint(f.End-f.Start), &w.frames[f.Flags&7]
		if frame.unlessSize>>(min(size, 63)&63)&1 != 0 || uint64(at)+uint64(size) > uint64(len(text)) || written+int(size) > full {
			return dst[:written], fields[i:], column
		}
		if size <= window && littleEndian {
			if *(*uint64)(unsafe.Add(start64(w.found), at/8))>>(at%8)&(1<<(size&63)-1) != 0 {
				return dst[:written], fields[i:], column
			}
		} else if w.found.Any(int(at), int(at+size)) {
			return dst[:written], fields[i:], column
		}
		copy16(unsafe.Add(out, written), unsafe.Pointer(&frame.before))
		written += int(frame.before.size)
		copyWide(unsafe.Add(out, written), unsafe.Add(start(text), at), int(size))
		written += int(size)
		copy16(unsafe.Add(out, written), unsafe.Pointer(&frame.after))
		written += int(frame.after.size)

		j := w.joints[column]
		copy32(unsafe.Add(out, written), unsafe.Add(start(w.jointText), j.start))
		if j.size > 32 {
			copyWide(unsafe.Add(out, written), unsafe.Add(start(w.jointText), j.start), int(j.size))
		}
		written += int(j.size)
		if column++; column == len(w.joints) {
			column = 0
		}
	}
	return dst[:written], nil, column
}
