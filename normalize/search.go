package normalize

import (
	"errors"
	"math"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A search finds the cheapest readings of a damaged record. It is a shortest
// path search: a path reads some fields, and each looser reading of the next
// field extends it at a price. Sound fields are free, so dear readings are
// tried only when the cheap ones lead nowhere.
type search struct {
	*cutter
	styles []escapeStyle
	pad    bool

	damage  scan.Damage
	columns *evidence
	// wellFormed is where the record ends, if only its count of fields is wrong.
	wellFormed int

	paths []path
	// queue holds the fields to read, by the least that their readings can cost.
	queue [][]growth
	level int
	// arrivals counts the paths that went on from a piece in a column.
	arrivals map[[2]int32]uint8
	work     int

	found []reading
	cells []cell
	// limit is the cost from which a reading is no rival to the best one.
	limit int

	runes  []rune
	values []byte
}

// A cell locates a value, without qualifiers, and names its escape style.
type cell struct {
	extent
	style     uint8
	qualified bool
}

// A path is a reading of the pieces up to last, as so many columns.
type path struct {
	price
	last, columns int
	// previous is the path that this one extends with its cell.
	previous int
	cell     cell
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
	// wellFormed is where the record ends, if only its count of fields is wrong.
	// If instead its qualifiers enclose other records, it is suspect.
	wellFormed int
	suspect    bool
}

func (o outcome) winner() *reading {
	if len(o.readings) != 1 || o.readings[0].doubt != 0 || o.unfinished {
		return nil
	}
	return &o.readings[0]
}

func newSearch(t scan.Table, pad bool) *search {
	return &search{cutter: newCutter(t), styles: escapeStyles(t), pad: pad, arrivals: map[[2]int32]uint8{}}
}

// survey turns to a damaged record, which will be judged by columns, and the
// lines after it by records. It looks for no readings yet.
func (s *search) survey(damage scan.Damage, columns, records *evidence) (o outcome) {
	s.damage, s.text, s.header, s.columns, s.records = damage, damage.Text, damage.Header, columns, records
	if s.restart(damage.At); !s.hasLine(0) {
		return outcome{unfinished: true}
	}
	s.wellFormed, o.suspect = s.wellFormedEnd()
	o.wellFormed = s.wellFormed
	return o
}

// rank returns the cheapest reading of the surveyed record, and its rivals.
func (s *search) rank() (readings []reading, unfinished bool) {
	s.found, s.cells, s.limit = s.found[:0], s.cells[:0], math.MaxInt
	unfinished = !s.run()
	if at := s.damage.At; !unfinished && at > 0 && at <= scan.RepairWindow && s.likeness(0) < recordLine {
		// The line may be the rest of the record before.
		s.restart(0)
		unfinished = s.hasLine(0) && !s.run()
	}
	slices.SortStableFunc(s.found, func(a, b reading) int { return a.cost - b.cost })
	return slices.DeleteFunc(s.found, func(r reading) bool { return r.cost >= s.limit }), unfinished
}

func (s *search) wellFormedEnd() (end int, suspect bool) {
	if !errors.Is(s.damage.Fault.Err, record.ErrFieldCount) {
		return 0, false
	}
	end = s.strictEnd(s.damage.At, s.damage.Fault.Got)
	for line := 1; s.lines[line-1].next < end; line++ {
		if !s.hasLine(line) || s.likeness(line) >= fullLine {
			return 0, true
		}
	}
	return end, false
}

// run finds the readings that begin with the first piece. It gives up when its
// work is out of proportion to the text, so that time stays linear.
func (s *search) run() (finished bool) {
	const workPerByte, workPerField, leastWork = 256, 32, 32 << 10
	for i := range s.queue {
		s.queue[i] = s.queue[i][:0]
	}
	clear(s.arrivals)
	s.paths, s.level, s.work = s.paths[:0], 0, 0
	s.follow(path{last: -1, price: price{fixes: s.lines[0].fixes & droppedCR}})
	for s.level < min(s.limit, len(s.queue)) {
		waiting := s.queue[s.level]
		if len(waiting) == 0 {
			s.level++
			continue
		}
		g := waiting[len(waiting)-1]
		s.queue[s.level] = waiting[:len(waiting)-1]
		if s.work += workPerField; s.work > leastWork+workPerByte*(s.pieces[len(s.pieces)-1].end-s.lines[0].start) {
			return false
		}
		s.read(g)
	}
	return true
}

func (s *search) read(g growth) {
	if g.first == g.last && !s.admit(&g) {
		return
	}
	if !g.qualified || s.closes(g.last) {
		s.work += s.pieces[g.last].end - s.pieces[g.first].start
		if g.qualified {
			s.readQualified(g)
		} else {
			s.readBare(g)
		}
	}
	s.grow(g)
}

// admit lets the two cheapest paths to a place go on. A third would only lead
// to readings that have two better rivals.
func (s *search) admit(g *growth) bool {
	place := [2]int32{int32(g.first), int32(2 * s.paths[g.after].columns)}
	if g.qualified {
		place[1]++
	}
	arrivals := s.arrivals[place]
	s.arrivals[place] = min(2, arrivals+1)
	return arrivals < 2
}

// offer extends a path with one reading of a field.
func (s *search) offer(g growth, c cell, value []byte, damage price) {
	before := &s.paths[g.after]
	total := before.plus(g.toll).plus(damage).plus(s.misfit(&g, before.columns, value, damage))
	s.follow(path{total, g.last, before.columns + 1, g.after, c})
}

// follow schedules each way to go on from a path.
func (s *search) follow(p path) {
	for dropCost := costEmptyField; p.cost < s.limit; dropCost = costRepeat {
		if p.last >= 0 && s.endsLine(p.last) {
			s.finish(p)
			return
		}
		next := p.last + 1
		if p.columns < s.table.Columns {
			s.paths = append(s.paths, p)
			s.begin(len(s.paths)-1, next)
		}
		// Of several empty fields only the first are dropped, so that no reading is found twice.
		keptEmpty := p.columns > 0 && !p.cell.qualified && p.cell.start == p.cell.end
		if keptEmpty || s.pieces[next].start < s.pieces[next].end {
			return
		}
		p.last, p.price = next, p.plus(price{cost: dropCost, fixes: droppedEmptyField})
	}
}

func (s *search) begin(after, piece int) {
	g := growth{after: after, first: piece, last: piece}
	if s.opens(piece) {
		s.schedule(growth{after: after, first: piece, last: piece, qualified: true})
		if s.pieces[piece].start < s.wellFormed {
			return
		}
		g.toll.cost = costFalseOpener
	}
	s.schedule(g)
}

// schedule queues a field. If its line has too few pieces left for the other
// columns, or the record has yet to reach the damage, the next line must be paid for.
func (s *search) schedule(g growth) {
	before, index := &s.paths[g.after], s.pieces[g.last].line
	least := before.cost + g.toll.cost
	early := s.lines[index].next <= s.damage.At
	if early || s.lines[index].last-g.last < s.table.Columns-before.columns-1 {
		switch toll, possible := s.joinToll(index + 1); {
		case s.pad && !early && (!possible || toll.cost > costPadding):
			least += costPadding
		case possible:
			least += toll.cost
		default:
			return
		}
	}
	if least = max(least, s.level); least >= s.limit {
		return
	}
	for len(s.queue) <= least {
		s.queue = append(s.queue, nil)
	}
	s.queue[least] = append(s.queue[least], g)
}

// finish records a path that ends a line, if it is a whole record.
func (s *search) finish(p path) {
	index := s.pieces[p.last].line
	line := s.lines[index]
	if line.next <= s.damage.At || p.columns < s.table.Columns && !s.pad {
		return
	}
	total := p.plus(price{fixes: line.fixes})
	if p.columns < s.table.Columns {
		total = total.plus(price{cost: costPadding, fixes: padded})
	}
	if line.end == line.next && total.doubt == 0 {
		total.doubt = cutOff
	}
	if s.orphans(index + 1) {
		total.cost += costOrphan
	}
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

// orphans reports whether the first line from index on that is not blank
// cannot begin a record.
func (s *search) orphans(index int) bool {
	const mostBlankLines = 8
	for end := index + mostBlankLines; index < end && s.hasLine(index); index++ {
		if line := &s.lines[index]; line.start < line.end {
			likeness := s.likeness(index)
			return likeness == fragmentLine || likeness == shortLine && !s.pad
		}
	}
	return false
}

// build resets b to a reading.
func (s *search) build(b *record.Batch, text []byte, r *reading) {
	d := s.dialect
	b.Reset(text[r.start:r.next], s.table.Columns)
	b.Rows, b.Repairs = append(b.Rows, record.Row{End: uint32(r.end - r.start), Next: uint32(r.next - r.start)}), r.fixes.describe()
	for _, c := range r.cells {
		start, end := c.start-r.start, c.end-r.start
		for d.Trim && !c.qualified && start < end && d.Blank(b.Raw[start]) {
			start++
		}
		origin := start
		if c.qualified {
			origin -= len(d.Quote)
		}
		s.styles[c.style].walker.AddField(b, origin, start, end, c.qualified)
	}
	fillRecord(b)
}
