package detect

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// longestBrokenValue bounds the search for the end of a broken value, past its first line.
const longestBrokenValue = 2 << 10

// readDamaged makes a row of a record that the walker refused. It is one line, unless a
// qualifier stays open, the next line reads like the rest of a value, and joining adds fields.
func (c *candidate) readDamaged(splitter *scan.Splitter, at int) row {
	first := len(c.batch.Fields())
	read := func(at, reach int) (r row, open bool) {
		c.batch.Resize(first)
		r, open = c.joinPieces(splitter, at, reach)
		c.tally(&r, first)
		return r, open
	}
	alone, open := read(at, 0)
	if !open {
		return alone
	}
	next, _ := read(int(alone.Next), 0)
	oddQuotes := bytes.Count(c.batch.Raw[next.Start:next.End], []byte(c.dialect.Quote))%2 == 1
	if oddQuotes || next.count < alone.count || next.spaced > alone.spaced {
		if joined, _ := read(at, longestBrokenValue); joined.count > alone.count {
			return joined
		}
	}
	alone, _ = read(at, 0)
	return alone
}

// joinPieces adds the fields of a line. One that opens with a qualifier ends where
// a paired one closes it, up to reach bytes past the line. Open says that nothing did.
func (c *candidate) joinPieces(splitter *scan.Splitter, at, reach int) (r row, open bool) {
	text := c.batch.Raw
	pieces, next := splitter.Line(nil, text, at, mostFields)
	r = row{Row: c.line(at), damaged: true}
	for limit := int(r.End) + reach; 0 <= next && next < min(limit, len(text)); {
		pieces, next = splitter.Line(pieces, text, next, mostFields)
	}
	for i := 0; i < len(pieces) && pieces[i].Start <= int(r.End); i++ {
		start, flags := pieces[i].End-len(bytes.TrimLeft(text[pieces[i].Start:pieces[i].End], " ")), record.Flags(0)
		if !open && splitter.Opens(text, pieces[i]) {
			closes := func(p scan.Piece) bool {
				return (p.QuotesAfter-pieces[i].QuotesBefore)%2 == 0 && splitter.Closes(text, p)
			}
			if n := slices.IndexFunc(pieces[i:], closes); n >= 0 {
				i, flags = i+n, record.Qualified
			}
			open = flags == 0
		}
		if end := start + c.dialect.JSONField(text[start:max(start, int(r.End))]); end > start {
			i += slices.IndexFunc(pieces[i:], func(p scan.Piece) bool { return p.End >= end || p == pieces[len(pieces)-1] })
		}
		c.batch.Add(start, start, pieces[i].End, flags)
		if pieces[i].End > int(r.End) {
			last := c.line(pieces[i].End)
			r.End, r.Next = last.End, last.Next
		}
	}
	return r, open
}
