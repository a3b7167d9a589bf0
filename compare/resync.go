package compare

import (
	"hash/maphash"
	"slices"
)

// A gap counts the records of each file that lie before a pair of matching ones.
type gap struct{ inA, inB int }

// indexBytes is about what a record costs in an [index].
const indexBytes = 32

// An index finds the first record ahead with given values. A hit is checked, so a collision hides no difference.
type index struct {
	first map[uint64]int
	seed  maphash.Seed
	text  []byte
}

func (x *index) add(e entry, at int) (hash uint64) {
	x.text = x.text[:0]
	for _, f := range e.fields() {
		x.text = append(append(x.text, e.batch.Value(f)...), 0)
	}
	hash = maphash.Bytes(x.seed, x.text)
	if _, seen := x.first[hash]; !seen {
		x.first[hash] = at
	}
	return hash
}

// resync finds the nearest place where the files match again. It looks one
// record further into both at each step, so its cost is that of the gap. With
// no match in the window, the gap is the whole window.
func (m *merge) resync() (inA, inB int) {
	switch {
	case m.a.peek(0).ended():
		return 0, 1
	case m.b.peek(0).ended():
		return 1, 0
	}
	seed := maphash.MakeSeed()
	ofA, ofB := index{first: map[uint64]int{}, seed: seed}, index{first: map[uint64]int{}, seed: seed}
	var gaps []gap
	for depth := 0; depth < 2 || m.a.within(depth) && m.b.within(depth); depth++ {
		// A file's end is indexed too, and matches the other's.
		hashA, hashB := ofA.add(m.a.peek(depth), depth), ofB.add(m.b.peek(depth), depth)
		inA, inB = min(depth+1, len(m.a.entries)), min(depth+1, len(m.b.entries))
		gaps = gaps[:0]
		if hashA == hashB {
			gaps = append(gaps, gap{depth, depth})
		}
		if at, seen := ofB.first[hashA]; seen && at < depth {
			gaps = append(gaps, gap{depth, at})
		}
		if at, seen := ofA.first[hashB]; seen && at < depth {
			gaps = append(gaps, gap{at, depth})
		}
		if gaps = slices.DeleteFunc(gaps, func(g gap) bool { return !m.matchAfter(g, 0) }); len(gaps) > 0 {
			best := m.longestMatch(gaps)
			return min(best.inA, inA), min(best.inB, inB)
		}
	}
	return inA, inB
}

func (m *merge) matchAfter(g gap, records int) bool {
	return m.same(m.a.peek(g.inA+records), m.b.peek(g.inB+records))
}

// longestMatch picks the gap after which the files agree for longest. Where
// records repeat, that tells an inserted one from a changed one.
func (m *merge) longestMatch(gaps []gap) gap {
	best := gaps[0]
	for n := 1; len(gaps) > 1 && m.a.within(best.inA+n) && m.b.within(best.inB+n) && !m.a.peek(best.inA+n-1).ended(); n++ {
		if gaps = slices.DeleteFunc(gaps, func(g gap) bool { return !m.matchAfter(g, n) }); len(gaps) > 0 {
			best = gaps[0]
		}
	}
	return best
}
