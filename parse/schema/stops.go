package schema

import (
	"cmp"
	"slices"
	"strings"
)

// stops are what ends a field.
type stops struct {
	tokens []*token
	// surplus holds the records whose delimiter would begin one child too many.
	surplus []*node
	// lines says that a line end is among the tokens.
	lines bool
	// begins has an entry for each byte that begins a stop.
	begins *[256]certainty
}

type certainty uint8

const (
	never certainty = iota
	maybe
	surely
)

func (s *stops) at(text []byte) bool {
	for _, t := range s.tokens {
		if t.match(text) > 0 {
			return true
		}
	}
	return false
}

func (s *stops) surplusAt(text []byte) *node {
	for _, n := range s.surplus {
		if n.delimiter.match(text) > 0 {
			return n
		}
	}
	return nil
}

func (s *stops) firstBytes() (begins [256]certainty) {
	for _, n := range s.surplus {
		for _, spelling := range n.delimiter.spellings {
			begins[spelling[0]] = maybe
		}
	}
	for _, t := range s.tokens {
		for _, spelling := range t.spellings {
			if begins[spelling[0]] = cmp.Or(begins[spelling[0]], maybe); len(spelling) == 1 && (t.onRespelling == nil || spelling == t.text) {
				begins[spelling[0]] = surely
			}
		}
	}
	return begins
}

// findStops lets a field end at what the grammar could take next, and at any
// line end, so that a short line is never completed from the next one.
func (p *treeBuilder) findStops(n *node) {
	s := &n.stops
	add := func(t *token) {
		if t != nil && !slices.ContainsFunc(s.tokens, func(had *token) bool { return had.text == t.text }) {
			s.tokens, s.lines = append(s.tokens, t), s.lines || t.endsLine
		}
	}
	for _, t := range n.delimiters {
		add(t)
	}
	for r := n.record; r != nil; r = r.record {
		for _, t := range []*token{r.delimiter, r.repeater} {
			if t != nil && strings.ContainsAny(t.text, crlf) {
				if add(t); !isLineEnd(t.text) {
					add(p.token(crlf))
				}
			}
		}
	}
	if !n.Positional && !n.positional() {
		for _, opener := range n.adjacent {
			add(cmp.Or(opener.tag, opener.delimiter))
		}
		if !p.folds {
			s.surplus = n.surplus
		}
	}
	table := s.firstBytes()
	if p.tables[table] == nil {
		p.tables[table] = new(table)
	}
	s.begins = p.tables[table]
}
