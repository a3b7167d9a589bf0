package importer

import (
	"math/bits"

	"github.com/flatiron/flatiron/parse/scan"
)

// A byteSet holds the first bytes of some tokens.
type byteSet struct{ scan.Set }

func newByteSet(tokens ...string) (set byteSet) {
	for _, token := range tokens {
		set.Add(token[:min(len(token), 1)])
	}
	return set
}

// find returns the offset of the next byte in the set, or len(text).
func (s *byteSet) find(text []byte, at int) int {
	for ; at < len(text); at += blockSize {
		if found := s.findInBlock(text[at:]); found != 0 {
			return at + bits.TrailingZeros64(found)
		}
	}
	return len(text)
}

const blockSize = 64

// findInBlock has a bit for each of the first blockSize bytes of text that is in the set.
func (s *byteSet) findInBlock(text []byte) uint64 {
	var found [1]uint64
	s.Find(found[:], text[:min(len(text), blockSize)])
	return found[0]
}
