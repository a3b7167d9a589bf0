package scan

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// LineBreaks counts the lines of batches. It is not safe for concurrent use.
type LineBreaks struct {
	// Inner has the last byte of each line break that ends no record.
	Inner []uint32
	mask  Mask
}

// Count returns how many line breaks b has, and sets Inner. The batch was read in d, and is not empty.
func (l *LineBreaks) Count(b *record.Batch, d *Dialect) int {
	l.Inner = l.Inner[:0]
	if r, ok := b.Index.(*Run); ok && len(r.lineBreak.token) == 1 {
		taken, _ := slices.BinarySearch(r.innerBreaks, uint32(len(b.Raw)))
		l.Inner = append(l.Inner, r.innerBreaks[:taken]...)
		return b.Len() + len(l.Inner)
	}
	lineBreak, last := d.LineBreak(), b.Rows[b.Len()-1]
	count := bytes.Count(b.Raw, []byte(lineBreak))
	if count > b.Len() || count == b.Len() && last.End == last.Next {
		l.mask = Equal(l.mask, b.Raw, lineBreak[len(lineBreak)-1])
		for _, row := range b.Rows {
			l.mask.Clear(int(row.Next - 1))
		}
		l.Inner = appendPositions(l.Inner, l.mask)
	}
	return count
}
