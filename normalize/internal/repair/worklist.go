package repair

import (
	"slices"
	"sort"

	"github.com/flatiron/flatiron/parse/scan"
)

// A worklist is what a search has yet to try, and what lets it try less.
type worklist struct {
	// queue holds the fields to read, by the least that their readings can cost.
	queue [][]candidate
	level int
	// deferred holds the fields with an objection, which are read last.
	deferred       []candidate
	takingDeferred bool
	// arrivals lists, for each piece, the ways in which paths went on from it.
	arrivals [][]int32
	// mended has the first path to get past each damaged field.
	mended []mendedField
	work   int
}

type mendedField struct{ piece, cost int }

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
	for i := range s.arrivals {
		s.arrivals[i] = s.arrivals[i][:0]
	}
	s.queue, s.arrivals, s.level, s.takingDeferred = s.queue[:0], s.arrivals[:0], 0, takingDeferred
}

// drain reads the queued fields, cheapest first, as long as they can matter.
func (s *search) drain(mostWork int) (finished bool) {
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
		if g := waiting[len(waiting)-1]; !s.outrun(&g) {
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

// outrun reports whether a far cheaper path has mended a later field. Without
// this, each damaged field of a wide record would reopen all those before it.
func (s *search) outrun(g *candidate) bool {
	next := sort.Search(len(s.mended), func(i int) bool { return s.mended[i].piece > g.last })
	return next < len(s.mended) && s.mended[next].cost+beam <= s.level
}

// admit lets the two cheapest paths to a place go on. A third would only lead
// to readings that have two better rivals.
func (s *search) admit(g *candidate) bool {
	way := int32(2 * s.paths[g.after].columns)
	if g.qualified {
		way++
	}
	s.arrivals = reach(s.arrivals, g.first)
	earlier := s.arrivals[g.first]
	s.work += len(earlier) / 4
	if i := slices.Index(earlier, way); i >= 0 && slices.Contains(earlier[i+1:], way) {
		return false
	}
	s.arrivals[g.first] = append(earlier, way)
	return true
}

// reach lengthens lists to have an index, and reuses the emptied ones past its end.
func reach[T any](lists [][]T, index int) [][]T {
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
	// Joining what looks like a record is as much as one repair may assume.
	if ahead >= costJoinRecord && (g.extra.cost > 0 || before.fixes != 0) || g.joined && g.extra.cost > costJoinRecord {
		g.extra = g.extra.plus(price{objection: joinsRecords})
	}
	if !s.takingDeferred && (before.objection != noObjection || g.extra.objection != noObjection) {
		s.deferred = append(s.deferred, g)
		return
	}
	s.queue = reach(s.queue, least)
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
