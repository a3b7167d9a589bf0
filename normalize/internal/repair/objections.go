package repair

import "github.com/flatiron/flatiron/parse/column"

// An objection is a reason never to apply a reading. Such a reading still competes:
// if it is the likeliest, the record is refused rather than read another way.
type objection uint8

const (
	noObjection objection = iota
	breaksShape
	splitsNumber
	mergesFields
	splitsValue
	joinsRecords
	endsEarlierValue
	keepsEscape
	otherTable
	cutOff
	extendsSound
	outsideTable
	dropsData
	leavesFragment
)

var objectionTexts = [...]string{
	breaksShape:      "would break a column that has held only numbers or dates",
	splitsNumber:     "has a delimiter beside digits, which may be a number or a field of its own",
	mergesFields:     "would merge what may be separate fields",
	splitsValue:      "would split what may be one qualified value",
	joinsRecords:     "would join lines that may be separate",
	endsEarlierValue: "begins with what may be the end of an earlier line's value",
	keepsEscape:      "would keep a backslash that may be an escape",
	otherTable:       "would cut down what may be a record of a wider table",
	cutOff:           "has no line end, so the file may have been cut off",
	extendsSound:     "would extend the record before, which is sound alone",
	outsideTable:     "would make a record of lines that may be outside the table",
	dropsData:        "would drop a delimiter that may be part of a value",
	leavesFragment:   "would leave out the next line, which may be the rest of a value",
}

// A repair changes damaged lines only, and deletes no character that could be
// data. These rules hold however cheap a reading is.

// objectionTo judges a whole record that ends with the line of that index.
// The fragment is the next line, if that cannot begin a record.
func (s *search) objectionTo(p *path, index int, fragment *textLine) objection {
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
	case fragment != nil && p.fixes&leftOpen != 0:
		return splitsValue
	case fragment != nil && s.mayGoOn(p, fragment):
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
