package compare

import "slices"

// A gap counts the records of each file that lie before a pair of matching ones.
type gap struct{ inA, inB int }

// indexBytes is about what a record costs in an [index].
const indexBytes = 64

// An index finds the first record ahead with given values. A hit is checked, so a collision hides no difference.
type index map[uint64]int

func (x index) add(q *queue, at int) (hash uint64) {
	hash = q.hash(at)
	if _, seen := x[hash]; !seen {
		x[hash] = at
	}
	return hash
}

// reset keeps the storage of a long search only for the next one, since clearing it is slow.
func (x *index) reset() {
	if len(*x) < 1000 {
		*x = index{}
	}
	clear(*x)
}

// resync finds the nearest place where the files match again.
func (m *merge) resync() gap {
	switch {
	case m.a.peek(0).ended():
		return gap{0, 1}
	case m.b.peek(0).ended():
		return gap{1, 0}
	}
	if g, found := m.longestMatch([]gap{{1, 1}, {1, 0}, {0, 1}}); found {
		return g
	}
	g := m.search()
	return gap{min(g.inA, m.a.len()), min(g.inB, m.b.len())}
}

// search looks one record further into both files at each step, so its cost is
// that of the gap. With no match in the look-ahead, its records have
// changed, unless one file has a long block more than the other.
func (m *merge) search() gap {
	m.ofA.reset()
	m.ofB.reset()
	depth := 0
	for ; m.a.within(depth) && m.b.within(depth); depth++ {
		// A file's end is indexed too, and matches the other's.
		hashA, hashB := m.ofA.add(m.a, depth), m.ofB.add(m.b, depth)
		gaps := make([]gap, 0, 3)
		if hashA == hashB {
			gaps = append(gaps, gap{depth, depth})
		}
		if at, seen := m.ofB[hashA]; seen && at < depth {
			gaps = append(gaps, gap{depth, at})
		}
		if at, seen := m.ofA[hashB]; seen && at < depth {
			gaps = append(gaps, gap{at, depth})
		}
		if g, found := m.longestMatch(gaps); found {
			return g
		}
	}
	// Half the look-ahead at a time, so that a later search finds the block's very end.
	switch step, surplus := (depth+1)/2, m.surplus(); {
	case surplus >= int64(step):
		return gap{step, 0}
	case -surplus >= int64(step):
		return gap{0, step}
	}
	return gap{depth, depth}
}

// longestMatch picks the gap after which the files agree for longest, if they
// do after any. Where records repeat, that tells an inserted one from a changed one.
func (m *merge) longestMatch(gaps []gap) (best gap, found bool) {
	for n := 0; ; n++ {
		gaps = slices.DeleteFunc(gaps, func(g gap) bool { return !m.same(m.a.peek(g.inA+n), m.b.peek(g.inB+n)) })
		if len(gaps) == 0 {
			return best, found
		}
		best, found = gaps[0], true
		if len(gaps) == 1 || m.a.peek(best.inA+n).ended() || !m.a.within(best.inA+n+1) || !m.b.within(best.inB+n+1) {
			return best, found
		}
	}
}
