package repair

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/normalize/internal/pattern"
	"github.com/flatiron/flatiron/parse/scan"
)

// A fieldReading is one way to read a run of pieces as a field.
type fieldReading struct {
	cell  cell
	value []byte
	price
}

// qualifiedReadings returns each way to read a run of pieces as one qualified field. They are valid until the next call.
func (s *search) qualifiedReadings(g *candidate) []fieldReading {
	quotes := s.quotes(g.first, g.last)
	if s.fieldReadings, s.values = s.fieldReadings[:0], s.values[:0]; quotes < 2 {
		return nil
	}
	whole := span{s.pieces[g.first].Start, s.pieces[g.last].End}
	if quotes == 2 && s.readEnclosed(whole) {
		return s.fieldReadings
	}
	s.work += workPerQuote * quotes
	own := s.styles[0].pattern.Match(s.bytes(whole))
	if s.addMatch(0, whole, &own); !own.Stray.Found || g.extra.objection != noObjection {
		return s.fieldReadings
	}
	body := s.bytes(whole)[own.Body.Start:own.Body.End]
	doubled, escaped := bytes.Contains(body, s.doubledQuote), bytes.Contains(body, s.escapeChar)
	for i := 1; i < len(s.styles); i++ {
		// A style is tried if the text has each kind of escape that it knows.
		style := &s.styles[i]
		if style.dialect.Escape.Doubled && !doubled || style.dialect.Escape.Char != "" && !escaped {
			continue
		}
		if s.work += workPerQuote * quotes; doubled || escaped {
			m := style.pattern.Match(s.bytes(whole))
			s.addMatch(i, whole, &m)
		}
	}
	return s.fieldReadings
}

// addMatch adds the reading of a field in one style, unless an earlier style gave the same value.
func (s *search) addMatch(style int, whole span, m *pattern.LooseMatch) {
	if !m.Body.Found {
		return
	}
	body := span{whole.start + m.Body.Start, whole.start + m.Body.End}
	value := s.bytes(body)
	if had := len(s.values); m.Escaped {
		s.values = s.styles[style].unescape(s.values, value)
		value = s.values[had:]
	}
	if !slices.ContainsFunc(s.fieldReadings, func(r fieldReading) bool { return bytes.Equal(r.value, value) }) {
		s.fieldReadings = append(s.fieldReadings, fieldReading{cell{body, uint8(style), true, m.Escaped}, value, s.loosePrice(style, s.bytes(whole), m, value)})
	}
}

// readEnclosed reads a field whose only qualifiers stand at its ends, spaces aside,
// unless it holds an escape character. Most fields are such, and need no pattern.
func (s *search) readEnclosed(whole span) bool {
	d, text, p := s.dialect, s.bytes(whole), price{}
	if (text[0] == ' ' || text[len(text)-1] == ' ') && d.Blank(' ') {
		whole.start = whole.end - len(bytes.TrimLeft(text, " "))
		if text = bytes.Trim(text, " "); !d.Trim {
			p = price{cost: costLoosened, fixes: droppedBlanks}
		}
	}
	body := span{whole.start + len(d.Quote), whole.start + len(text) - len(d.Quote)}
	if body.start > body.end || !scan.HasToken(text, d.Quote) || !scan.HasToken(s.text[body.end:], d.Quote) ||
		d.Escape.Char != "" && !d.LongQuote() && bytes.IndexByte(text, d.Escape.Char[0]) >= 0 {
		return false
	}
	if d.LongQuote() && scan.Index(s.text[body.start:whole.end], d.Quote) < body.end-body.start {
		p.fixes |= keptStrayQuote // it overlaps the closing one, as in ~~a~~~
	}
	s.fieldReadings = append(s.fieldReadings, fieldReading{cell{span: body, qualified: true}, s.bytes(body), p})
	return true
}

// loosePrice is the price of reading a field's text as a style's pattern matched it.
func (s *search) loosePrice(style int, text []byte, m *pattern.LooseMatch, value []byte) (p price) {
	d := s.dialect
	if !d.Trim && m.Body.End-m.Body.Start+2*len(d.Quote) < len(text) {
		p.fixes |= droppedBlanks
	}
	if m.Escaped && style > 0 {
		p.fixes |= readOtherEscape
	}
	switch {
	case !m.Stray.Found:
	case text[m.Stray.Start] == d.Quote[0]:
		strays, _ := strayPrice(d, value)
		p = p.plus(strays)
	default:
		p.fixes |= keptEscapeChar
	}
	if m.Stray.Found && m.Escaped && (style > 0 || !s.sample.escapes && d.Escape.Char == "") {
		p.cost += costHalfEscaped
	}
	if p.fixes != 0 {
		p.cost += costLoosened
	}
	return p
}

// bareReading reads a run of pieces as one unqualified field.
func (s *search) bareReading(g *candidate) fieldReading {
	whole, line := span{s.pieces[g.first].Start, s.pieces[g.last].End}, s.lineOf[g.last]
	value := s.bytes(whole)
	if s.dialect.Trim {
		value = bytes.Trim(value, " \t")
	}
	var p price
	if quotes := s.quotes(g.first, g.last); quotes > 0 {
		p, _ = strayPrice(s.dialect, value)
		p.cost += costLoosened
		switch opens, closes, odd := s.opens(g.first), s.closes(g.last), quotes%2 == 1; {
		case opens && closes && odd:
			p.cost += costFalseCloser
		case opens && odd:
			p.fixes |= leftOpen
		case !opens && closes && p.cost > costUnpaired && whole.start == 0:
			p.objection = endsEarlierValue
		}
	}
	if s.lines[line].hasCR && s.lineOf[g.first] == line && bytes.IndexByte(value, '\r') >= 0 {
		p = p.plus(price{cost: costLoosened, fixes: keptCR})
		if g.tight {
			p.objection = joinsRecords
		}
	}
	return fieldReading{cell{span: whole}, value, p}
}
