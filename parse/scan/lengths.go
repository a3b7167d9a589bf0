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
	r.positions = append(r.appendEnds(append(r.positions[:0], -lineBreak), b), steps[:]...)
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
	d := &r.walker.dialect
	for row := 0; ; row++ {
		if row = r.nextLonger(b.Rows, row, column, gap, *length); row == b.Len() {
			return
		}
		ends := r.positions[row*r.columns+column:]
		start := ends[0] + gap
		text, qualified := b.Raw[start:min(ends[1], b.Rows[row].End)], r.quotes.bit(start) != 0
		if qualified {
			text = text[len(d.Quote) : len(text)-len(d.Quote)]
		}
		r.value = d.Unescape(r.value[:0], text, qualified)
		visit(column, r.value)
	}
}

// nextLonger goes by a field's text without its qualifiers. Inlined, it would run out of registers.
//
//go:noinline
func (r *Run) nextLonger(rows []record.Row, row, column int, gap, length uint32) int {
	ends, quotes, quoteSizes, columns := r.positions, r.quotes, 2*uint32(len(r.quote.token)), r.columns
	for i := row*columns + column; row < len(rows); row, i = row+1, i+columns {
		if start := ends[i] + gap; min(ends[i+1], rows[row].End)-start-quotes.bit(start)*quoteSizes > length {
			break
		}
	}
	return row
}
