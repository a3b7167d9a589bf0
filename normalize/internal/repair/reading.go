package repair

import "github.com/flatiron/flatiron/parse/record"

// A cell locates a value, without qualifiers, and names its escape style.
type cell struct {
	span
	style     uint8
	qualified bool
	// escaped says that a qualified value has escapes to undo.
	escaped bool
}

// A reading is a whole record. Its line end is [end, next).
type reading struct {
	price
	start, end, next int
	cells            []cell
}

// An outcome is what a search found. It is valid until the next search.
type outcome struct {
	// readings are the cheapest one and its rivals.
	readings []reading
	// unfinished says that the search was given up.
	unfinished bool
	// enclosesRecords says that lines within the record's qualifiers look like records.
	enclosesRecords bool
}

// winner returns the reading to apply, if there is one.
func (o outcome) winner() *reading {
	if len(o.readings) != 1 || o.readings[0].objection != noObjection || o.unfinished {
		return nil
	}
	return &o.readings[0]
}

// build resets b to a reading.
func (s *search) build(b *record.Batch, r *reading) {
	d := s.dialect
	b.Reset(s.text[r.start:r.next], s.table.Columns)
	b.Rows, b.Repairs = append(b.Rows, record.Row{End: uint32(r.end - r.start), Next: uint32(r.next - r.start)}), r.fixes.describe()
	for _, c := range r.cells {
		start, end := c.start-r.start, c.end-r.start
		switch origin := start - len(d.Quote); {
		case !c.qualified:
			for d.Trim && start < end && d.Blank(b.Raw[start]) {
				start++
			}
			s.walker.AddField(b, start, start, end, false)
		case s.styles[c.style].quotesOnly:
			b.Append(b.Keep(origin, s.styles[c.style].unescape(b.Spare(), b.Raw[start:end]), record.Qualified))
		case c.escaped || d.QuoteToken != "":
			s.styles[c.style].walker.AddField(b, origin, start, end, true)
		default:
			b.Add(origin, start, end, record.Qualified)
		}
	}
	fillRecord(b)
}

// fillRecord adds NULL fields to the one record of b until it has them all.
func fillRecord(b *record.Batch) {
	for end := int(b.Rows[0].End); len(b.Fields()) < b.Columns; {
		b.Add(end, end, end, record.Null)
	}
}
