package compare

import (
	"context"
	"hash/crc32"
	"hash/maphash"
	"maps"
	"math"

	"github.com/flatiron/flatiron/parse/record"
)

// A landmark is a record that each file has once, by its number in each.
// Landmarks only steer the search, so a wrong one hides no difference.
type landmark struct{ inA, inB int64 }

const mostLandmarks = 1 << 14

// A fingerprint's checksum decides whether a record is sampled, the same way in both files and on every run.
type fingerprint struct {
	checksum uint32
	hash     uint64
}

// survey reads both files to their end, and returns landmarks that are spread over them.
func survey(ctx context.Context, reopen func() (first, second record.Reader, ok bool)) (landmarks []landmark) {
	if reopen == nil {
		return nil
	}
	first, second, ok := reopen()
	if !ok {
		return nil
	}
	seed := maphash.MakeSeed()
	ofA, ofB := fingerprints(newQueue(ctx, first), seed), fingerprints(newQueue(ctx, second), seed)
	for key, inA := range ofA {
		if inB, found := ofB[key]; found && min(inA, inB) >= 0 {
			landmarks = append(landmarks, landmark{inA, inB})
		}
	}
	return landmarks
}

// fingerprints numbers a sample of the records, which thins out as it fills. A repeated record has -1.
func fingerprints(q *queue, seed maphash.Seed) map[fingerprint]int64 {
	numbers := map[fingerprint]int64{}
	var text []byte
	var unwanted uint32
	for ; !q.peek(0).ended(); q.drop() {
		text = q.peek(0).appendValues(text[:0])
		checksum := crc32.ChecksumIEEE(text)
		if checksum&unwanted != 0 {
			continue
		}
		key, number := fingerprint{checksum, maphash.Bytes(seed, text)}, q.head
		if _, repeated := numbers[key]; repeated {
			number = -1
		}
		if numbers[key] = number; len(numbers) > mostLandmarks {
			unwanted = unwanted<<1 | 1
			maps.DeleteFunc(numbers, func(key fingerprint, _ int64) bool { return key.checksum&unwanted != 0 || unwanted == math.MaxUint32 })
		}
	}
	return numbers
}

// lead is how many more records the first file has than the second, up to the nearest landmark ahead.
func (m *merge) lead() (lead int64) {
	nearest := int64(math.MaxInt64)
	for _, l := range m.landmarks() {
		inA, inB := l.inA-m.a.head, l.inB-m.b.head
		if min(inA, inB) >= 0 && (inA+inB < nearest || inA+inB == nearest && inA-inB > lead) {
			nearest, lead = inA+inB, inA-inB
		}
	}
	return lead
}
