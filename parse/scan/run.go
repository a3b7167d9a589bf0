package scan

import (
	"cmp"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// Steps start small, since a fault wastes the rest of its step, and stop
// growing while text and masks still fit the first-level cache.
const firstStep, longestStep = 256, 16 << 10

// longRun is more than any batch of ordinary records takes.
const longRun = 1 << 20

// A Run is the [record.Index] of a batch whose records were proved sound with bit masks.
type Run struct {
	walker                      *Walker
	columns                     int
	quote, delimiter, lineBreak tokenFinder
	quoteHoldsDelimiter         bool
	search                      search

	// These cover the whole run. Pairs marks the second of two doubled
	// qualifiers, and escapes each escape character that is in force.
	quotes, pairs, escapes Mask
	// innerBreaks lists the line breaks that end no record, in the first longRun bytes.
	innerBreaks []uint32
	// found is what the search found.
	found found
	// fieldEnds marks the delimiter or line break after each field. Ends lists them, once fields are asked for.
	fieldEnds Mask
	ends      []uint32
	// endCount counts them. Ranks counts the step's up to each line break, and endsBefore those before each word.
	endCount          uint32
	ranks, endsBefore []uint32

	step step

	marks, edits            Mask
	positions               []uint32
	padded, requoted, value []byte
}

func newRun(w *Walker, columns int) *Run {
	r := &Run{
		walker: w, columns: columns, quoteHoldsDelimiter: Overlap(w.dialect.Quote, w.dialect.Delimiter),
		quote:     newTokenFinder(w.dialect.Quote),
		delimiter: newTokenFinder(w.dialect.Delimiter),
		lineBreak: newTokenFinder(cmp.Or(w.dialect.Newline, "\n")),
	}
	r.search = newSearch([4]byte{r.quote.lead(), r.delimiter.lead(), r.lineBreak.lead(), '\r'})
	return r
}

// scan takes the records that the masks prove sound. It reports whether it
// stopped at one that they don't, rather than at the end of the text.
func (r *Run) scan(b *record.Batch, text []byte, limit int) (unsound bool) {
	b.Reset(text, r.columns)
	b.Index = r
	r.endCount, r.step.carry, r.step.qualified = 0, carries{lineBreak: 1}, false
	r.quotes, r.pairs, r.escapes, r.innerBreaks, r.found = r.quotes[:0], r.pairs[:0], r.escapes[:0], r.innerBreaks[:0], 0
	taken := 0
	for from, size := 0, max(firstStep, limit/4&^(blockSize-1)); from < len(text) && taken < limit && !unsound && b.Len()*r.columns < MaxFields; size *= 2 {
		size = min(size, longestStep, blocks(max(limit-from, from-taken, firstStep))*blockSize)
		to := min(from+size, len(text))
		if from >= longRun {
			// Growing step by step would leave several times the masks' size as garbage.
			for _, m := range [...]*Mask{&r.quotes, &r.pairs, &r.fieldEnds} {
				*m = slices.Grow(*m, blocks(len(text))+1-len(*m))
			}
		}
		r.classify(text, from, to)
		// A fault past the end of the text is only the lack of what would follow.
		sound := from + min(r.check(from/blockSize), to-from)
		unsound = !r.takeRows(b, from, sound) || sound < to
		if b.Len() > 0 {
			taken = int(b.Rows[b.Len()-1].Next)
		}
		from = to
	}
	rows := b.Len()
	for rows > 0 && int(b.Rows[rows-1].Start) >= limit {
		rows--
	}
	b.Truncate(rows)
	// A long line end can reach past the last step.
	r.quotes, r.pairs, r.escapes = append(r.quotes, 0), append(r.pairs, 0), append(r.escapes, 0)
	return unsound
}

// takeRows appends the step's records that end within the sound text, and
// reports whether every record so far has the right number of fields. It only
// counts the field ends before each line break, which is far less than listing them.
func (r *Run) takeRows(b *record.Batch, from, sound int) bool {
	ends, columns := r.step.delimiters, uint32(r.columns)
	r.listBreaks(uint32(from))
	r.ranks, r.endsBefore = slices.Grow(r.ranks[:0], len(r.positions))[:len(r.positions)], slices.Grow(r.endsBefore[:0], len(ends))
	// These count from the start of the step.
	count, want := ranks(r.ranks, r.endsBefore[:len(ends)], ends, r.positions), uint32(b.Len()+1)*columns-r.endCount
	r.endCount += count
	taken := len(r.positions)
	for i, rank := range r.ranks {
		if rank != want {
			taken = i
			break
		}
		want += columns
	}
	for taken > 0 && int(r.positions[taken-1])+from >= sound {
		taken--
	}
	r.appendRows(b, r.positions[:taken], uint32(from))
	return taken == len(r.positions) && count < want
}

// listBreaks sets r.positions to the line breaks that end records, counted from
// the step's start at base. It adds the others to r.innerBreaks.
func (r *Run) listBreaks(base uint32) {
	s := &r.step
	if base >= longRun {
		r.positions = appendPositions(r.positions[:0], s.breaks)
		return
	}
	if r.positions = appendPositions(r.positions[:0], s.allBreaks); s.allBreaks.equal(s.breaks) {
		return
	}
	// Each goes to both lists and only one grows, since a branch would be mispredicted.
	all, had, ends := r.positions, len(r.innerBreaks), 0
	inner := slices.Grow(r.innerBreaks, len(all))[:had+len(all)]
	for i, at := range all {
		all[ends], inner[had+i-ends] = at, base+at
		ends += int(s.breaks.bit(at))
	}
	r.positions, r.innerBreaks = all[:ends], inner[:len(inner)-ends]
}

// appendRows appends a row for each line break, which is counted from base.
func (r *Run) appendRows(b *record.Batch, breaks []uint32, base uint32) {
	var start uint32
	had, size := b.Len(), uint32(len(r.lineBreak.token))
	if had > 0 {
		start = b.Rows[had-1].Next
	}
	b.Rows = slices.Grow(b.Rows, len(breaks))[:had+len(breaks)]
	rows, text := b.Rows[had:][:len(breaks)], b.Raw
	eitherEnd := r.walker.dialect.Newline == "" && r.found&foundReturn != 0
	for i, at := range breaks {
		at += base
		end := at
		if eitherEnd && at > start && text[at-1] == '\r' {
			end--
		}
		row := &rows[i]
		row.Start, row.End, row.Next = start, end, at+size
		start = at + size
	}
	for i := 0; eitherEnd && r.walker.escape != "" && i < len(rows); i++ {
		// An escaped CR is data.
		if row := &rows[i]; row.End+size < row.Next && row.End > 0 && r.escapes.bit(row.End-1) != 0 {
			row.End++
		}
	}
}
