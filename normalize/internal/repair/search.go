package repair

import (
	"math"
	"slices"

	"github.com/flatiron/flatiron/parse/scan"
)

// A search finds the cheapest readings of a damaged record. It is a shortest
// path search: a path reads some fields, and each looser reading of the next
// field extends it at a price. Sound fields are free, so costly readings are
// tried only when the cheap ones lead nowhere.
type search struct {
	cutter
	styles []escapeStyle
	// These are what the styles take for an escape.
	doubledQuote, escapeChar []byte
	pad                      bool
	// judgesBySample says that a value with no qualifier is judged as it stands, and by the sample alone.
	judgesBySample bool

	damage scan.Damage
	// expected is the evidence by which values are judged: the sample's, or a header's.
	expected *evidence
	// miscounted says that only the count of its fields is wrong.
	miscounted bool
	// wellFormed is where the record ends, if only its count of fields is wrong.
	wellFormed int
	// amongWider says that it has too many fields, and that neither neighbour is sound.
	amongWider bool

	paths []path
	worklist

	found []reading
	cells []cell
	// limit is the cost from which a reading is no rival to the best one.
	limit int

	// These hold the readings of one field, and their unescaped values.
	fieldReadings []fieldReading
	values        []byte
}

// A path is a reading of the pieces up to last, as so many columns.
type path struct {
	price
	last, columns int
	// previous is the path that this one extends with its cell.
	previous int
	cell     cell
}

// rank returns the cheapest reading of the damaged record, and its rivals.
func (s *search) rank() (readings []reading, unfinished bool) {
	s.found, s.cells, s.limit = s.found[:0], s.cells[:0], math.MaxInt
	if s.isPlainlyShort() {
		return nil, false
	}
	unfinished = !s.run()
	if !unfinished && s.mayEndPrevious() {
		unfinished = s.restart(0, false) && !s.run()
	}
	if !unfinished && !s.hasApplicable() && s.restart(s.damage.At, true) && s.lines[0].fixes&addedDelimiter != 0 {
		unfinished = !s.run()
	}
	slices.SortStableFunc(s.found, func(a, b reading) int { return a.cost - b.cost })
	return slices.DeleteFunc(s.found, func(r reading) bool { return r.cost >= s.limit }), unfinished
}

// mayEndPrevious reports whether the first line may be the rest of the record before.
func (s *search) mayEndPrevious() bool {
	return s.damage.At > 0 && s.damage.At <= scan.RepairWindow && !s.recordLike(0) && (s.wellFormed == 0 || !s.opens(0))
}

// isPlainlyShort reports whether a well-formed line has too few fields, and both it
// and the next begin as the records do. No search can then find the rest.
func (s *search) isPlainlyShort() bool {
	return s.wellFormed == s.lines[0].next && s.damage.Fault.Got < s.damage.Fault.Want && !s.lines[0].foreign &&
		s.alignment(0).fits && s.hasLine(1) && s.alignment(1).fits
}

// hasApplicable reports whether a reading has been found that could be applied.
func (s *search) hasApplicable() bool {
	return slices.ContainsFunc(s.found, func(r reading) bool { return r.objection == noObjection })
}

// wellFormedEnd returns where a miscounted record ends, unless a line within its qualifiers looks like a record.
func (s *search) wellFormedEnd() (end int, enclosesRecords bool) {
	end = s.strictEnd(s.damage.At, s.damage.Fault.Got)
	for line := 1; s.lines[line-1].next < end; line++ {
		if !s.hasLine(line) || s.recordLike(line) {
			return 0, true
		}
	}
	return end, false
}

// run finds the readings that begin with the first piece. Those with an objection come
// last, since they matter only as rivals of one that could be applied.
func (s *search) run() (finished bool) {
	s.paths, s.deferred, s.milestones, s.work = s.paths[:0], s.deferred[:0], s.milestones[:0], 0
	s.resetQueue(false)
	s.follow(path{last: -1, price: price{fixes: s.lines[0].fixes & (droppedCR | addedDelimiter)}})
	if !s.runQueue(math.MaxInt) {
		return false
	}
	s.resetQueue(true)
	for _, g := range s.deferred {
		s.schedule(g)
	}
	if s.hasApplicable() {
		return s.runQueue(math.MaxInt)
	}
	s.runQueue(s.work + workPerColumn*(s.table.Columns+8))
	return true
}

// read adds each reading of a candidate to its path, and queues the candidate with one more piece.
func (s *search) read(g candidate) {
	if g.first == g.last && !s.visit(&g) {
		return
	}
	if !g.qualified || s.closes(g.last) {
		s.work += (s.pieces[g.last].End - s.pieces[g.first].Start) / 2
		if g.qualified {
			readings := s.qualifiedReadings(&g)
			for i := range readings {
				s.addField(&g, &readings[i])
			}
		} else {
			field := s.bareReading(&g)
			s.addField(&g, &field)
		}
	}
	s.extend(g)
}

// addField extends a path with one reading of a field.
func (s *search) addField(g *candidate, field *fieldReading) {
	before := &s.paths[g.after]
	if !s.respectsPrevious(g, g.extra.plus(field.price)) {
		return
	}
	total := before.plus(g.extra).plus(field.price).plus(s.misfit(g, before.columns, before.fixes, field))
	if n := len(s.milestones); field.fixes != 0 && total.objection == noObjection && (n == 0 || s.milestones[n-1].piece < g.first) {
		s.milestones = append(s.milestones, milestone{g.first, total.cost})
	}
	s.follow(path{total, g.last, before.columns + 1, g.after, field.cell})
}

// respectsPrevious reports whether a field leaves the sound record before the
// damage as it is, or else runs on from it into the damage at small cost.
func (s *search) respectsPrevious(g *candidate, p price) bool {
	switch at := s.damage.At; {
	case s.pieces[g.first].Start >= at:
		return true
	case s.pieces[g.last].Start < at:
		return p.fixes == 0
	}
	return p.cost <= maxRunOnCost && (g.qualified || s.paths[g.after].columns == s.table.Columns-1)
}

// follow schedules each way to go on from a path.
func (s *search) follow(p path) {
	for dropCost := costEmptyField; p.cost < s.limit; dropCost = costRepeat {
		if p.last >= 0 && s.endsLine(p.last) {
			s.finish(p)
			return
		}
		next := p.last + 1
		if p.columns < s.table.Columns && !s.allEmpty(next, next+s.table.Columns-p.columns) {
			s.paths = append(s.paths, p)
			s.startField(len(s.paths)-1, next)
		}
		// Of several empty fields only the first are dropped, so that no reading is found twice.
		keptEmpty := p.columns > 0 && !p.cell.qualified && p.cell.start == p.cell.end
		if keptEmpty || !s.allEmpty(next, next) {
			return
		}
		p.last, p.price = next, p.plus(price{cost: dropCost, fixes: droppedEmptyField, objection: s.objectionToDrop(&p, next)})
	}
}

// startField queues the fields that can begin with a piece.
func (s *search) startField(after, piece int) {
	g := candidate{after: after, first: piece, last: piece}
	if s.opens(piece) {
		s.schedule(candidate{after: after, first: piece, last: piece, qualified: true})
		if s.pieces[piece].Start < s.wellFormed {
			return
		}
		g.extra.cost = costFalseOpener
	}
	s.schedule(g)
}

// mergesToPad reports whether a path is short only because a damaged field has taken in delimiters.
func (s *search) mergesToPad(p path) bool {
	pieces := p.columns
	for ; p.columns > 0; p = s.paths[p.previous] {
		if first := s.paths[p.previous].last + 1; s.lineOf[first] == s.lineOf[p.last] && (!p.cell.qualified || s.quotes(first, p.last) > 2) {
			pieces += p.last - first
		}
	}
	return pieces >= s.table.Columns
}

// finish records a path that ends a line, if it is a whole record.
func (s *search) finish(p path) {
	index := s.lineOf[p.last]
	line := s.lines[index]
	if line.next <= s.damage.At || p.columns < s.table.Columns && !s.pad {
		return
	}
	if s.addingDelimiter && (p.fixes != addedDelimiter || p.columns < s.table.Columns) {
		// A missing delimiter is believed only if it explains everything.
		return
	}
	total := p.plus(price{fixes: line.fixes})
	if p.columns < s.table.Columns {
		if total = total.plus(price{cost: costPadding, fixes: padded}); s.mergesToPad(p) {
			total = total.plus(price{objection: mergesFields})
		}
	}
	fragment := s.nextFragment(index+1, s.pad)
	if fragment != nil {
		total.cost += costFragment
	}
	total = total.plus(price{objection: s.objectionTo(&p, index, fragment)})
	if total.cost >= s.limit {
		return
	}
	s.limit = min(s.limit, total.cost+margin)
	had := len(s.cells)
	for ; p.columns > 0; p = s.paths[p.previous] {
		s.cells = append(s.cells, p.cell)
	}
	slices.Reverse(s.cells[had:])
	s.found = append(s.found, reading{total, s.lines[0].start, line.end, line.next, s.cells[had:]})
}
