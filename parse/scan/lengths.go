package scan

import "github.com/flatiron/flatiron/parse/record"

// Longer calls visit for each value that may be longer than its column's length,
// which visit may raise. It spares filling in the batch's fields, and reports
// false if that cannot be done. The run must be the batch's index.
func (r *Run) Longer(b *record.Batch, lengths []uint32, visit func(column int, value []byte)) bool {
	d := &r.walker.dialect
	if d.Trim || d.Null != "" || d.QuoteToken != "" || b.Len() == 0 {
		return false
	}
	// With the end of a line before the first, each field lies between two ends.
	var steps [8]uint32
	lineBreak, delimiter := uint32(len(r.lineBreak.token)), uint32(len(d.Delimiter))
	r.positions = appendPositions(append(r.positions[:0], -lineBreak), r.fieldEnds[:min(len(r.fieldEnds), blocks(len(b.Raw)))])
	r.positions = append(r.positions, steps[:]...)
	for column, gap := 0, lineBreak; column < r.columns; column, gap = column+1, delimiter {
		if column%len(steps) == 0 {
			widest(&steps, r.positions[column:], r.columns, b.Len())
		}
		// A field's text is never shorter than its value.
		if steps[column%len(steps)]-gap > lengths[column] {
			r.longerIn(b, column, gap, &lengths[column], visit)
		}
	}
	return true
}

// longerIn is [Run.Longer] for one column, whose fields begin so far after the ends before them.
func (r *Run) longerIn(b *record.Batch, column int, gap uint32, length *uint32, visit func(column int, value []byte)) {
	d, ends, columns := &r.walker.dialect, r.positions[column:], r.columns
	quoteSize := uint32(len(d.Quote))
	for i := range b.Rows {
		start, end := ends[i*columns]+gap, ends[i*columns+1]
		if column == columns-1 {
			end = b.Rows[i].End
		}
		qualified := r.quotes.bit(start)
		if inset := qualified * quoteSize; end-start-2*inset > *length {
			r.value = d.Unescape(r.value[:0], b.Raw[start+inset:end-inset], qualified != 0)
			visit(column, r.value)
		}
	}
}
