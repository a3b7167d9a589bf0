package repair

import "github.com/flatiron/flatiron/parse/scan"

// Most damaged records are one line whose qualified fields each end at their
// first closing qualifier. That reading takes one pass, and needs no search if
// it is so cheap that no other can come within the margin. Any other reading
//
//   - takes a qualified field as unqualified, which is priced here, or
//   - takes in the next line, which costs costJoinRecord if that is like a record, or
//   - takes in or drops a delimiter, and makes up for the lost field by padding
//     or by splitting a qualified one, which together cost costRegrouped or more.
const costRegrouped = min(costFalseCloser, costProseDelimiter, costEmptyField) + min(costPadding, costFalseOpener+2*costLoosened)

// readDirectly finds the reading that the search would apply to the first line,
// or reports that it takes the search to know.
func (s *search) readDirectly() bool {
	line := &s.lines[0]
	if s.miscounted || line.hasCR || line.foreign || line.end == line.next {
		return false
	}
	total, cheapestOther := price{fixes: line.fixes}, costJoinRecord
	if s.pad || line.last+1 > s.table.Columns {
		cheapestOther = costRegrouped
	}
	cells, columns := s.cells[:0], s.expected.columns
	for piece := 0; piece <= line.last; piece++ {
		column, p := len(cells), &s.pieces[piece]
		if column == len(columns) {
			return false
		}
		if p.QuotesAfter == p.QuotesBefore && s.judgesBySample {
			evidence := &columns[column]
			total = total.plus(evidence.misfit(evidence.traits(s.text[p.Start:p.End], false)))
			cells = append(cells, cell{span: span{p.Start, p.End}})
			continue
		}
		g := candidate{first: piece, last: piece, qualified: s.opens(piece)}
		field, ok := s.onlyReading(&g, column)
		if !ok {
			return false
		}
		cells, total, piece = append(cells, field.cell), total.plus(field.price), g.last
	}
	if s.cells = cells; len(cells) < s.table.Columns || total.objection != noObjection || total.cost+margin > cheapestOther || !s.standsAlone() {
		return false
	}
	s.found = append(s.found[:0], reading{total, line.start, line.end, line.next, s.cells})
	return true
}

// onlyReading extends a qualified field to its first closing qualifier, and
// prices the field. It is not ok if the field's pieces have a rival reading.
func (s *search) onlyReading(g *candidate, column int) (field fieldReading, ok bool) {
	if !g.qualified {
		field = s.bareReading(g)
	} else if !s.findClose(g) {
		return field, false
	} else if readings := s.qualifiedReadings(g); len(readings) == 1 {
		field = readings[0]
	} else {
		return field, false
	}
	field.price = field.plus(s.misfit(g, column, 0, &field))
	// Unqualified, it would cost costFalseOpener more than its bare reading, and that at least costLoosened.
	return field, !g.qualified || field.cost+margin <= costFalseOpener+costLoosened || field.cost+margin <= costFalseOpener+s.bareReading(g).cost
}

// findClose extends a field to its first closing qualifier. It reports whether
// that is on the line, no other field can begin within it, and reading on has its full price.
func (s *search) findClose(g *candidate) bool {
	if !scan.HasToken(s.piece(g.first), s.dialect.Quote) {
		return false
	}
	for ; !s.closes(g.last); g.last++ {
		if s.endsLine(g.last) || s.opens(g.last+1) {
			return false
		}
	}
	// Only a qualifier that is escaped, or pairs with a stray, is cheap to read past.
	quotes := s.quotes(g.first, g.last)
	return quotes > 1 && !s.closesWithin(g, quotes) || s.endsLine(g.last)
}

// standsAlone reports whether the first line is unlike the rest of the record before, and the next unlike the rest of this one.
func (s *search) standsAlone() bool {
	return !s.mayEndPrevious() && (s.nextBeginsAsRecords() || !s.hasLine(1) || s.recordLike(1) && s.nextFragment(1, s.pad) == nil)
}
