package repair

import (
	"slices"
	"sort"

	"github.com/flatiron/flatiron/parse/scan"
)

// A worklist holds the fields that a search has yet to read, and what it needs to prune them.
type worklist struct {
	// queue holds the fields to read, by the least that their readings can cost.
	queue [][]candidate
	// level is the cost that is being read.
	level int
	// deferred holds the fields with an objection, which are read last.
	deferred       []candidate
	takingDeferred bool
	// visits lists, for each piece, the column and quoting of each field that began there.
	visits [][]int32
	// milestones has the cost of the first path to get past each damaged field.
	milestones []milestone
	work       int
}

type milestone struct{ piece, cost int }

// The work of a search is bounded in proportion to its text, so that time stays
// linear. The unit is a few nanoseconds.
const (
	workPerField = 32
	workPerQuote = 64
	workPerByte  = 256
	// workPerLongByte lets a long record be read a few times over.
	workPerLongByte = 8
	leastWork       = 512 * workPerField
	// workPerColumn is spent on finding readings to show, once refusal is certain.
	workPerColumn = 4 * workPerField
	// maxPaths bounds its memory.
	maxPaths = 64 << 10
)

func (s *search) resetQueue(takingDeferred bool) {
	for i := range s.queue {
		s.queue[i] = s.queue[i][:0]
	}
	for i := range s.visits {
		s.visits[i] = s.visits[i][:0]
	}
	s.queue, s.visits, s.level, s.takingDeferred = s.queue[:0], s.visits[:0], 0, takingDeferred
}

// runQueue reads the queued fields, cheapest first, as long as they can matter.
func (s *search) runQueue(mostWork int) (finished bool) {
	for s.level < min(s.limit, len(s.queue)) {
		waiting := s.queue[s.level]
		if len(waiting) == 0 {
			s.level++
			continue
		}
		if s.work += workPerField; s.work > mostWork || s.exhausted() {
			return false
		}
		s.queue[s.level] = waiting[:len(waiting)-1]
		if g := waiting[len(waiting)-1]; !s.outsideBeam(&g) {
			s.read(g)
		}
	}
	return true
}

func (s *search) exhausted() bool {
	size := int64(s.uncut - s.lines[0].start)
	return int64(s.work) > leastWork+workPerByte*min(size, scan.RepairWindow)+workPerLongByte*size ||
		len(s.paths)+len(s.deferred) > maxPaths+4*s.table.Columns
}

// outsideBeam reports whether a far cheaper path has repaired a later field. Without
// this, each damaged field of a wide record would reopen all those before it.
func (s *search) outsideBeam(g *candidate) bool {
	next := sort.Search(len(s.milestones), func(i int) bool { return s.milestones[i].piece > g.last })
	return next < len(s.milestones) && s.milestones[next].cost+beam <= s.level
}

// visit notes the start of a field, and reports whether it is among the first two in
// that column at that piece. A third would only lead to readings that have two better rivals.
func (s *search) visit(g *candidate) bool {
	state := int32(2 * s.paths[g.after].columns)
	if g.qualified {
		state++
	}
	s.visits = growTo(s.visits, g.first)
	earlier := s.visits[g.first]
	s.work += len(earlier) / 4
	if i := slices.Index(earlier, state); i >= 0 && slices.Contains(earlier[i+1:], state) {
		return false
	}
	s.visits[g.first] = append(earlier, state)
	return true
}

// growTo lengthens lists to have an index, and reuses the emptied ones past its end.
func growTo[T any](lists [][]T, index int) [][]T {
	if index < len(lists) {
		return lists
	}
	return slices.Grow(lists, index+1-len(lists))[:index+1]
}

// schedule queues a field.
func (s *search) schedule(g candidate) {
	before := &s.paths[g.after]
	ahead, possible := s.costAhead(&g)
	least := max(s.level, before.cost+g.extra.cost+ahead)
	if !possible || least >= s.limit {
		return
	}
	// A reading that takes in what looks like a record may need no other repair.
	if ahead >= costJoinRecord && (g.extra.cost > 0 || before.fixes != 0) || g.joined && g.extra.cost > costJoinRecord {
		g.extra = g.extra.plus(price{objection: joinsRecords})
	}
	if !s.takingDeferred && (before.objection != noObjection || g.extra.objection != noObjection) {
		s.deferred = append(s.deferred, g)
		return
	}
	s.queue = growTo(s.queue, least)
	s.queue[least] = append(s.queue[least], g)
}

// costAhead is the least that going on from a field costs. If its line has too
// few pieces left, or has yet to reach the damage, the next must be paid for.
func (s *search) costAhead(g *candidate) (cost int, possible bool) {
	index := s.lineOf[g.last]
	early := s.lines[index].next <= s.damage.At
	if !early && s.lines[index].last-g.last >= s.table.Columns-s.paths[g.after].columns-1 {
		return 0, true
	}
	extra, possible := s.joinPrice(index + 1)
	if s.pad && !early && (!possible || extra.cost > costPadding) {
		return costPadding, true
	}
	return extra.cost, possible
}
