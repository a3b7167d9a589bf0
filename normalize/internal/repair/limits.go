package repair

import "github.com/flatiron/flatiron/parse/column"

// A repair changes damaged lines only, and deletes no character that could be
// data. These rules hold however cheap a reading is.

// objectionTo judges a whole record that ends with the line of that index.
// Orphan is the next line, if that cannot begin a record.
func (s *search) objectionTo(p *path, index int, orphan *textLine) objection {
	first, last := s.lines[0], s.lines[index]
	joined := p.fixes&keptLineBreak != 0
	switch {
	case first.start < s.damage.At && !first.foreign:
		return extendsSound
	case last.end == last.next:
		return cutOff
	case joined && !first.foreign && s.mayBeOutside(index):
		return outsideTable
	case s.amongWider && p.fixes&(droppedEmptyField|keptStrayQuote) != 0:
		return otherTable
	case orphan != nil && p.fixes&leftOpen != 0:
		return splitsValue
	case orphan != nil && s.mayGoOn(p, orphan):
		return leavesFragment
	}
	return noObjection
}

// mayBeOutside reports whether the lines up to index may be a preamble or a
// footer: nothing of the table comes before them, or no record follows and they do not begin like one.
func (s *search) mayBeOutside(index int) bool {
	if s.damage.Header || s.damage.First {
		return true
	}
	return s.sample.records > 0 && !s.alignment(0).typed && (!s.hasLine(index+1) || !s.recordLike(index+1))
}

// mayGoOn reports whether an unqualified value at the end of a record may go on in the next line.
func (s *search) mayGoOn(p *path, next *textLine) bool {
	if p.cell.qualified || s.opens(next.first) {
		return false
	}
	// A delimiter before the line break or a space may itself be part of that value.
	if p.fixes&(keptDelimiter|keptLineBreak) != 0 && (p.cell.start == p.cell.end || s.text[p.cell.start] == ' ') {
		return true
	}
	return next.lineFit.fields == 1 && !s.expected.columns[p.columns-1].shape.Typed()
}

// objectionToDrop judges leaving out an empty piece after a path. Beside
// unqualified text, its delimiter may be the end or the start of that text, though hardly of a name.
func (s *search) objectionToDrop(p *path, piece int) objection {
	isText := func(value []byte) bool { return !s.header && column.Suggest(value) == column.String }
	if p.columns > 0 && !p.cell.qualified && isText(s.bytes(p.cell.span)) ||
		!s.endsLine(piece) && !s.opens(piece+1) && isText(s.piece(piece+1)) {
		return dropsData
	}
	return noObjection
}
