package repair

import "github.com/flatiron/flatiron/parse/scan"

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
