package repair

import "github.com/flatiron/flatiron/parse/scan"

// misfit is the price of a field in its column, after fields that needed the earlier fixes.
func (s *search) misfit(g *candidate, index int, earlier fix, field *fieldReading) price {
	value, damage := field.value, field.price
	if s.dialect.Null != "" && !g.qualified && string(value) == s.dialect.Null {
		value = nil
	}
	column := &s.expected.columns[index]
	// Text that is not too long has the same traits with its strays as without.
	if damage.fixes&(keptStrayQuote|keptCR) != 0 && (s.table.Fits != nil || column.isOverlong(value) || !s.beginsWithLetter(value)) {
		value = s.withoutStrays(value)
	}
	traits := column.traits(value, g.qualified)
	if damage.fixes&keptStrayQuote != 0 && s.opens(g.first) != s.closes(g.last) {
		// One of the qualifiers that the column expects was lost.
		traits &^= 1 << unqualified
	}
	p := s.byContract(index, value, column.misfit(traits))
	switch {
	case p.objection != noObjection:
	case traits.has(leadingBlank) && column.costs[leadingBlank] == costLeadingBlank && damage.fixes&keptStrayQuote != 0:
		p.objection = splitsValue
	case earlier&keptDelimiter != 0 && column.isFirstFigure(traits):
		// The record may instead have a figure too many.
		p.objection = mergesFields
	case g.tight && traits.has(overlong) && column.costs[overlong] == costUnseen:
		p.objection = mergesFields
	}
	return p
}

// costUndeclared is for a value that lacks the form which a contract gives its column.
const costUndeclared = costUnseen + margin

// declared says what the contract, if any, makes of a value.
func (s *search) declared(column int, value []byte) scan.Fit {
	if s.table.Fits == nil || s.header {
		return scan.Undeclared
	}
	return s.table.Fits(column, value)
}

// byContract corrects a price that rests on the sample alone.
func (s *search) byContract(column int, value []byte, p price) price {
	switch s.declared(column, value) {
	case scan.Invalid:
		p.cost += costUndeclared
	case scan.Valid:
		p.objection = noObjection
	case scan.Undeclared:
	}
	return p
}

// cannotEnd reports whether a later value would break the contract, if the field ended at the next delimiter.
func (s *search) cannotEnd(g *candidate) bool {
	const farthest = 64
	column, piece := s.paths[g.after].columns+1, g.last+1
	for ; s.table.Fits != nil && column < s.table.Columns && piece <= g.last+farthest && s.quotes(piece, piece) == 0; column, piece = column+1, piece+1 {
		if s.declared(column, s.piece(piece)) == scan.Invalid {
			return true
		}
		if s.endsLine(piece) {
			break
		}
	}
	return false
}
