package compare

// A sample keeps an evenly spread choice of one cause's findings, already
// rendered. When it is full it drops every other one, and takes half as many.
type sample struct {
	cards []card
	bytes int
	// seen counts the findings offered, of which each 1<<halvings-th is taken.
	seen     int64
	halvings int
}

type card struct {
	record int64
	markup string
}

const (
	sampleCards = 50
	sampleBytes = 128 << 10
)

func (s *sample) wants() bool {
	s.seen++
	return (s.seen-1)&(1<<s.halvings-1) == 0
}

func (s *sample) add(c card) {
	s.cards, s.bytes = append(s.cards, c), s.bytes+len(c.markup)
	for len(s.cards) > sampleCards || s.bytes > sampleBytes && len(s.cards) > 1 {
		kept := s.cards[:0]
		s.bytes = 0
		for i := 0; i < len(s.cards); i += 2 {
			kept, s.bytes = append(kept, s.cards[i]), s.bytes+len(s.cards[i].markup)
		}
		clear(s.cards[len(kept):])
		s.cards = kept
		s.halvings++
	}
}
