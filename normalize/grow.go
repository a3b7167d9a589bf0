package normalize

// A growth is a field that is being read: the pieces first to last, so far.
type growth struct {
	// after is the path that it extends.
	after       int
	first, last int
	// toll is the price of taking in the delimiters and line ends between them.
	toll      price
	qualified bool
	// tight says that an unqualified field holds a delimiter with no space after it.
	tight bool
}

// grow takes one more piece into a field, if that is conceivable.
func (s *search) grow(g growth) {
	var toll price
	switch line := s.pieces[g.last].line; {
	case s.endsLine(g.last):
		var possible bool
		if toll, possible = s.joinToll(line + 1); possible && !g.qualified {
			toll, possible = s.bareBreakToll(&g, line, toll)
		}
		if !possible {
			return
		}
	case !g.qualified:
		toll = s.bareDelimiterToll(&g)
	}
	if g.qualified && s.closes(g.last) {
		toll.cost += s.closerToll(&g)
	}
	if g.tight && (g.toll.fixes|toll.fixes)&keptLineBreak != 0 {
		toll.doubt = joinsRecords
	}
	if g.last, g.toll = g.last+1, g.toll.plus(toll); g.toll.cost <= maxFieldCost {
		s.schedule(g)
	}
}

// joinToll is the price of making a line part of the record before it.
func (s *search) joinToll(line int) (toll price, possible bool) {
	if !s.hasLine(line) {
		return toll, false
	}
	switch s.likeness(line) {
	case soundLine:
		return toll, false
	case recordLine:
		toll.cost = costJoinRecord
	case fullLine:
		toll.cost = costJoinFullLine
	}
	return toll, true
}

// closerToll is the price of reading on past a qualifier that could close the field.
func (s *search) closerToll(g *growth) int {
	switch quotes := s.pieces[g.last].quotesAfter - s.pieces[g.first].quotesBefore; {
	case quotes%2 == 0:
		return costFalseCloser
	case quotes > 1 && s.opens(g.last+1):
		return costRepeat
	}
	return 0
}

func (s *search) bareBreakToll(g *growth, index int, join price) (toll price, possible bool) {
	line, column := &s.lines[index], s.paths[g.after].columns
	foreign := s.table.LineEnd != "" && string(s.text[line.end:line.next]) != s.table.LineEnd
	toll = join.plus(price{cost: costLineBreak, fixes: keptLineBreak})
	switch {
	case g.toll.fixes&keptLineBreak != 0:
		toll.cost = join.cost + costRepeat
	case foreign:
		toll.cost -= costLineBreak / 2
	}
	// In an edge column, any line could be the rest of the value.
	edge := column == 0 || column == s.table.Columns-1
	if !foreign && (edge || s.likeness(index+1) == recordLine) {
		toll.doubt = joinsRecords
	}
	return toll, foreign || !edge || s.opens(g.first)
}

func (s *search) bareDelimiterToll(g *growth) price {
	before, after := s.bytes(s.pieces[g.last].extent), s.bytes(s.pieces[g.last+1].extent)
	toll := price{cost: costTightDelimiter, fixes: keptDelimiter}
	if len(before) > 0 && len(after) > 0 && after[0] == ' ' {
		if toll.cost = costProseDelimiter; g.toll.fixes&keptDelimiter != 0 {
			toll.cost = costRepeat
		}
		return toll
	}
	if g.tight {
		toll.cost = 2 * costRepeat
	}
	g.tight = true
	digitBefore, digitAfter := len(before) > 0 && isDigit(before[len(before)-1]), len(after) > 0 && isDigit(after[0])
	switch {
	case digitBefore && digitAfter:
		toll.doubt = splitsNumber
	case len(before) == 0 || len(after) == 0:
		toll.cost, toll.doubt = toll.cost+costEmptyField, mergesFields
	case digitBefore || digitAfter:
		toll.cost, toll.doubt = toll.cost+margin, splitsNumber
	case s.columns.records == 0 || s.closes(g.last) || s.opens(g.last+1):
		toll.doubt = mergesFields
	}
	return toll
}
