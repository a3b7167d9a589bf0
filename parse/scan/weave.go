package scan

import (
	"slices"
	"strings"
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

// A Weaver writes fields and the fixed text between them, in bulk. It is not safe for concurrent use.
type Weaver struct {
	frames [8]frame // by record.Flags
	// framed says that some frame is not empty.
	framed bool
	// Each joint has overrun bytes to spare.
	joints [][]byte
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
		w.framed = w.framed || chosen.Before+chosen.After != ""
		for _, value := range chosen.Unless {
			f.unlessSize |= 1 << min(len(value), 63)
		}
		if flags&record.Escaped != 0 {
			f.unlessSize = 1<<64 - 1
		}
	}
	all := slices.Grow([]byte(strings.Join(p.Joints, "")), overrun)
	for _, joint := range p.Joints {
		w.joints, all = append(w.joints, all[:len(joint)]), all[len(joint):]
		w.room = max(w.room, len(joint))
	}
	w.room += 2*MaxPiece + 2*overrun
	return w
}

// Weave appends the records [from, to) of b to dst. A field that is escaped or
// special goes to other, which appends it without its joint, or returns false to stop.
func (w *Weaver) Weave(dst []byte, b *record.Batch, from, to int, other func(dst []byte, f record.Field, column int) ([]byte, bool)) ([]byte, bool) {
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
		if dst, ok = other(dst, fields[0], column); !ok {
			return dst, false
		}
		dst = append(dst, w.joints[column]...)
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
	// A short value takes one copy. One load from the mask, at any byte, shows a whole window.
	const short, window = 32, 56
	out, full := unsafe.Add(start(dst), len(dst)), uintptr(start(dst))+uintptr(cap(dst)-w.room)
	in, found := start(text), unsafe.Pointer(unsafe.SliceData(w.found))
	done := 0
	for ; done < len(fields); done++ {
		f := &fields[done]
		at, size, frame := uint(f.Start-base), uint(f.End-f.Start), &w.frames[f.Flags&7]
		if uint64(at)+uint64(size) > uint64(len(text)) || uintptr(out)+uintptr(size) > full {
			break
		}
		if size <= window && littleEndian {
			if *(*uint64)(unsafe.Add(found, at/8))>>(at%8)&(1<<(size&63)-1)|frame.unlessSize>>(size&63)&1 != 0 {
				break
			}
		} else if frame.unlessSize>>min(size, 63)&1 != 0 || w.found.Any(int(at), int(at+size)) {
			break
		}

		if w.framed {
			copy16(out, unsafe.Pointer(&frame.before))
			out = unsafe.Add(out, frame.before.size)
		}
		copy32(out, unsafe.Add(in, at))
		if size > short {
			copyWide(out, unsafe.Add(in, at), int(size))
		}
		if out = unsafe.Add(out, size); w.framed {
			copy16(out, unsafe.Pointer(&frame.after))
			out = unsafe.Add(out, frame.after.size)
		}

		joint := w.joints[column]
		copy32(out, start(joint))
		if len(joint) > short {
			copyWide(out, start(joint), len(joint))
		}
		out = unsafe.Add(out, len(joint))
		if column++; column == len(w.joints) {
			column = 0
		}
	}
	return dst[:uintptr(out)-uintptr(start(dst))], fields[done:], column
}
