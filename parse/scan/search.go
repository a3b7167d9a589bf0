package scan

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/record"
)

// rareBytes are those that every batch is searched for, and few files hold: NUL, the
// backslash, and the tilde of the long qualifiers. They are ASCII, and differ in their low nibbles.
const rareBytes = "\x00\\~"

// A search marks four bytes in one pass over a text, and notes whether that has any of the rare ones.
type search struct {
	chars [4]byte
	// rare is indexed by low nibble. An unused entry is not ASCII.
	rare [16]byte
}

// found has a bit for each of a search's four bytes that the text holds, and then one for all rare bytes.
type found uint8

const foundRare found = 1 << 4

func newSearch(chars [4]byte) search {
	s := search{chars: chars}
	for i := range s.rare {
		s.rare[i] = 0xFF
	}
	for _, c := range []byte(rareBytes) {
		s.rare[c&15] = c
	}
	return s
}

func (s *search) isRare(c byte) bool { return c < 0x80 && s.rare[c&15] == c }

// find fills masks that have the length for text.
func (s *search) find(dst [4]Mask, text []byte) (f found) {
	rare := searchBlocks(&dst, text, s)
	if size := len(text) % blockSize; size > 0 {
		// The last byte fills up its block, so that nothing is found that the text lacks.
		var tail [blockSize]byte
		for i := copy(tail[:], text[len(text)-size:]); i < blockSize; i++ {
			tail[i] = tail[size-1]
		}
		last := dst
		for i, m := range dst {
			last[i] = m[len(m)-1:]
		}
		rare = searchBlocks(&last, tail[:], s) || rare
		for _, m := range dst {
			m.clearFrom(size)
		}
	}
	for i, m := range dst {
		if !m.Empty() {
			f |= 1 << i
		}
	}
	if rare {
		f |= foundRare
	}
	return f
}

// rulesOut reports whether a text in which f was found is sure to lack c.
func (s *search) rulesOut(f found, c byte) bool {
	i := bytes.IndexByte(s.chars[:], c)
	return i >= 0 && f&(1<<i) == 0 || s.isRare(c) && f&foundRare == 0
}

// Contains reports whether b.Raw holds token. The scanner can often tell that it does not, with no search.
func Contains(b *record.Batch, token string) bool {
	if r, ok := b.Index.(*Run); ok {
		for i := range len(token) {
			if r.search.rulesOut(r.found, token[i]) {
				return false
			}
		}
	}
	return bytes.Contains(b.Raw, []byte(token))
}
