package scan

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// CountLines returns how many line breaks b has, which was read in d.
func CountLines(b *record.Batch, d *Dialect) int {
	if inner, ok := listedBreaks(b); ok {
		return b.Len() + len(inner)
	}
	return bytes.Count(b.Raw, []byte(d.LineBreak()))
}

// InnerBreaks finds the line breaks that end no record. It is not safe for concurrent use.
type InnerBreaks struct {
	mask      Mask
	positions []uint32
}

// Find returns the last byte of each in b, which was read in d. The result is valid as long as the batch.
func (f *InnerBreaks) Find(b *record.Batch, d *Dialect) []uint32 {
	if inner, ok := listedBreaks(b); ok {
		return inner
	}
	lineBreak := d.LineBreak()
	f.mask = Equal(f.mask, b.Raw, lineBreak[len(lineBreak)-1])
	for _, row := range b.Rows {
		f.mask.unset(row.Next - 1)
	}
	f.positions = appendPositions(f.positions[:0], f.mask)
	return f.positions
}

// listedBreaks returns the inner line breaks of b, if its scanner has listed them.
func listedBreaks(b *record.Batch) (inner []uint32, ok bool) {
	r, ok := b.Index.(*Run)
	if !ok || len(r.lineBreak.token) > 1 || len(b.Raw) > longRun {
		return nil, false
	}
	count, _ := slices.BinarySearch(r.innerBreaks, uint32(len(b.Raw)))
	return r.innerBreaks[:count], true
}
