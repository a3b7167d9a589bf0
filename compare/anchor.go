package compare

import (
	"context"
	"maps"
	"math"

	"github.com/flatiron/flatiron/parse/record"
)

// An anchor is a record that each file has once, by its number in each.
// Anchors only steer the search, so a wrong one hides no difference.
type anchor struct{ inA, inB int64 }

const mostAnchors = 1 << 14

// findAnchors reads both files to their end, and returns anchors that are spread over them.
func findAnchors(ctx context.Context, reopen func() (first, second record.Reader, ok bool)) (anchors []anchor) {
	if reopen == nil {
		return nil
	}
	first, second, ok := reopen()
	if !ok {
		return nil
	}
	ofA, ofB := fingerprints(newQueue(ctx, first)), fingerprints(newQueue(ctx, second))
	for key, inA := range ofA {
		if inB, found := ofB[key]; found && min(inA, inB) >= 0 {
			anchors = append(anchors, anchor{inA, inB})
		}
	}
	return anchors
}

// fingerprints numbers a sample of the records by their hashes, and thins it out as it fills. A repeated
// record has -1. The low half of a hash decides, so the sample is the same in both files and on every run.
func fingerprints(q *queue) map[uint64]int64 {
	numbers := map[uint64]int64{}
	var unwanted uint32
	for ; !q.peek(0).ended(); q.drop() {
		key, number := q.hash(0), q.head
		if uint32(key)&unwanted != 0 {
			continue
		}
		if _, repeated := numbers[key]; repeated {
			number = -1
		}
		if numbers[key] = number; len(numbers) > mostAnchors {
			unwanted = unwanted<<1 | 1
			maps.DeleteFunc(numbers, func(key uint64, _ int64) bool { return uint32(key)&unwanted != 0 || unwanted == math.MaxUint32 })
		}
	}
	return numbers
}

// surplus is how many more records the first file has than the second, up to the nearest anchor ahead.
func (m *merge) surplus() (surplus int64) {
	nearest := int64(math.MaxInt64)
	for _, at := range m.anchors() {
		inA, inB := at.inA-m.a.head, at.inB-m.b.head
		if min(inA, inB) >= 0 && (inA+inB < nearest || inA+inB == nearest && inA-inB > surplus) {
			nearest, surplus = inA+inB, inA-inB
		}
	}
	return surplus
}
