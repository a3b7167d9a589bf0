package scan

import (
	"slices"
	"unsafe"

	"github.com/flatiron/flatiron/parse/record"
)

// Fill implements [record.Index].
func (r *Run) Fill(b *record.Batch) {
	fields := b.Resize(b.Len() * r.columns)
	r.ends = r.appendEnds(r.ends[:0], b)
	for i, row := range b.Rows {
		ends := r.ends[i*r.columns:][:r.columns]
		ends[len(ends)-1] = row.End
		if r.step.qualified {
			r.fillRow(fields[i*r.columns:], ends, row.Start)
		} else {
			fillBare(fields[i*r.columns:], ends, row.Start, uint32(len(r.delimiter.token)))
		}
	}
	if d := &r.walker.dialect; d.Trim || d.Null != "" {
		r.reviseBare(b, fields)
	}
	r.unescape(b, fields)
}

// appendEnds appends where each field of b ends, and perhaps some after those.
func (r *Run) appendEnds(dst []uint32, b *record.Batch) []uint32 {
	return appendPositions(dst, r.fieldEnds[:min(len(r.fieldEnds), blocks(len(b.Raw)))])
}

// fillRow has no branches, since whether a field is qualified or empty cannot be
// predicted. Inlined, it would run out of registers.
//
//go:noinline
func (r *Run) fillRow(fields []record.Field, ends []uint32, start uint32) {
	fields = fields[:len(ends)]
	quotes, quoteSize, delimiterSize := r.quotes, uint32(len(r.quote.token)), uint32(len(r.delimiter.token))
	for i, end := range ends {
		qualified := quotes.bit(start)
		flags, inset := record.Flags(qualified), -qualified&quoteSize
		if start == end {
			flags = record.Null
		}
		f := &fields[i]
		f.Start, f.End, f.Origin, f.Flags = start+inset, end-inset, start, flags
		start = end + delimiterSize
	}
}

// fillBare is fillRow for a run with no qualifier.
//
//go:noinline
func fillBare(fields []record.Field, ends []uint32, start, delimiterSize uint32) {
	fields = fields[:len(ends)]
	for i, end := range ends {
		var flags record.Flags
		if start == end {
			flags = record.Null
		}
		f := &fields[i]
		f.Start, f.End, f.Origin, f.Flags = start, end, start, flags
		start = end + delimiterSize
	}
}

// reviseBare applies trimming and the NULL word.
func (r *Run) reviseBare(b *record.Batch, fields []record.Field) {
	w := r.walker
	for i, f := range fields {
		size := int(f.End - f.Start)
		if f.Flags&record.Qualified != 0 ||
			size > 0 && size != len(w.dialect.Null) && !w.blanks[b.Raw[f.Start]] && !w.blanks[b.Raw[f.End-1]] {
			continue
		}
		start := w.skipBlanks(b.Raw[:f.End], int(f.Start))
		fields[i] = w.field(b, start, span{start: start, end: int(f.End)}, false)
	}
}

// unescape decodes each field that holds a doubled qualifier, an escape or a quote token.
func (r *Run) unescape(b *record.Batch, fields []record.Field) {
	w, words := r.walker, blocks(len(b.Raw))
	marks, onlyPairs := r.pairs[:words], w.escape == "" && w.dialect.QuoteToken == ""
	if !onlyPairs {
		token := newTokenFinder(w.dialect.QuoteToken)
		token.overlaps = false
		r.marks = r.marks.resized(words)
		token.find(r.marks, b.Raw, 0, len(b.Raw))
		if or(r.marks, r.marks, marks); w.escape != "" {
			or(r.marks, r.marks, r.escapes)
		}
		marks = r.marks
	}

	row := 0
	for at := marks.Next(0); at < len(b.Raw); {
		for int(b.Rows[row].Next) <= at {
			row++
		}
		ends := r.ends[row*r.columns:][:r.columns]
		column, _ := slices.BinarySearch(ends[:len(ends)-1], uint32(at))
		f := &fields[row*r.columns+column]
		if onlyPairs {
			at = r.undouble(b, f, at)
			continue
		}
		qualified := f.Flags&record.Qualified != 0
		if f.Flags&(record.Escaped|record.Null) == 0 {
			value := span{int(f.Start), int(f.End), true}
			if !qualified {
				value.end = int(ends[column])
			}
			*f = w.field(b, int(f.Origin), value, qualified)
		}
		at = marks.Next(max(at, int(ends[column])) + 1)
	}
}

// undouble drops the second of each doubled qualifier in a field, the first of
// which is at a position. It returns the position of the next after the field.
func (r *Run) undouble(b *record.Batch, f *record.Field, at int) int {
	from, end := int(f.Start), int(f.End)
	in := start(withOverrun(b.Raw[from:end], &r.padded))
	value := slices.Grow(b.Spare(), end-from+overrun)
	written := len(value)
	for {
		size := min(at, end) - from
		copyWide(unsafe.Add(start(value), written), unsafe.Add(in, from-int(f.Start)), size)
		if written += size; at >= end {
			*f = b.Keep(int(f.Origin), value[:written], f.Flags)
			return at
		}
		from = at + len(r.quote.token)
		at = r.pairs.Next(from)
	}
}
