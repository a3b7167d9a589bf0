package repair

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/scan"
)

// A candidate is a field that is being read: the pieces first to last, so far.
type candidate struct {
	// after is the path that it extends.
	after       int
	first, last int
	// extra is the price of taking in the delimiters and line ends between them.
	extra     price
	qualified bool
	// tight says that an unqualified field holds a delimiter with no space after it.
	tight bool
	// joined says that it holds a line that looks like a record.
	joined bool
}

// extend takes one more piece into a field, if that is conceivable.
func (s *search) extend(g candidate) {
	var extra price
	switch line := s.lineOf[g.last]; {
	case s.endsLine(g.last):
		var possible bool
		extra, possible = s.joinPrice(line + 1)
		if g.joined = g.joined || extra.cost > 0; possible && !g.qualified {
			extra, possible = s.bareBreakPrice(&g, line, extra)
		}
		if !possible {
			return
		}
	case !g.qualified:
		// This reading cannot be applied anyway, and more empty pieces would only multiply its kind.
		if g.extra.objection != noObjection && s.allEmpty(g.last+1, g.last+1) {
			return
		}
		extra = s.bareDelimiterPrice(&g)
	}
	if g.qualified {
		extra = extra.plus(s.qualifiedPrice(&g))
	} else if bytes.HasSuffix(s.piece(g.last), []byte(`\`)) {
		extra = extra.plus(price{objection: keepsEscape})
	}
	if g.tight && (g.extra.fixes|extra.fixes)&keptLineBreak != 0 {
		extra = extra.plus(price{cost: costJoinRecord, objection: joinsRecords})
	}
	if g.last, g.extra = g.last+1, g.extra.plus(extra); g.extra.cost <= maxFieldCost {
		s.schedule(g)
	}
}

// joinPrice is the price of making a line part of the record before it.
func (s *search) joinPrice(line int) (extra price, possible bool) {
	if line >= maxLines || !s.hasLine(line) {
		return extra, false
	}
	lineFit := s.lineFit(line)
	if s.recordLike(line) && (lineFit.full || !s.lines[line-1].foreign) {
		extra.cost = costJoinRecord
	}
	return extra, !lineFit.sound || lineFit.prose
}

// qualifiedPrice is the price of reading on past a qualifier that could close
// the field, or into one that could open the next.
func (s *search) qualifiedPrice(g *candidate) price {
	quotes, opens := s.quotes(g.first, g.last), scan.HasToken(s.piece(g.last+1), s.dialect.Quote)
	switch closes := quotes > 1 && s.closes(g.last) && !s.closesWithin(g, quotes); {
	case closes && opens:
		return price{cost: costMergedFields, objection: mergesFields}
	case closes:
		return price{cost: costFalseCloser}
	case opens && quotes > 1:
		return price{cost: costFalseCloser - 1}
	}
	return price{}
}

// closesWithin reports whether the qualifier that ends a field so far may
// instead be escaped, or the end of a quotation within the value.
func (s *search) closesWithin(g *candidate, quotes int) bool {
	quote, text := []byte(s.dialect.Quote), s.text[s.pieces[g.first].Start:s.pieces[g.last].End]
	if quotes%2 == 0 && bytes.IndexByte(text, s.escapeChar[0]) < 0 {
		return false
	}
	_, text, _ = bytes.Cut(text, quote)
	body := text[:max(0, bytes.LastIndex(text, quote))]
	if escaped := bytes.HasSuffix(body, s.escapeChar); escaped || quotes%2 == 0 {
		return escaped
	}
	_, open := strayPrice(s.dialect, body)
	return open || s.sample.escapes && bytes.HasSuffix(body, quote)
}

// bareBreakPrice is the price of a line break in an unqualified field, given that of joining the next line.
func (s *search) bareBreakPrice(g *candidate, index int, join price) (extra price, possible bool) {
	line, column := &s.lines[index], s.paths[g.after].columns
	extra = join.plus(price{cost: costLineBreak, fixes: keptLineBreak})
	if g.extra.fixes&keptLineBreak != 0 {
		extra.cost = join.cost + costRepeat
	}
	next := &s.lines[index+1]
	if endsInDelimiter := line.first < line.last && s.allEmpty(line.last, line.last); !line.foreign && !s.continues(next) || endsInDelimiter {
		extra.objection = joinsRecords
	}
	// In the first or last column any line would fit, so it takes a foreign line end to show one.
	edge := column == 0 || column == s.table.Columns-1
	return extra, (line.foreign || !edge) && !next.lineFit.sound
}

// continues reports whether the columns show that a line cannot begin a record.
func (s *search) continues(next *textLine) bool {
	if s.sample.records == 0 {
		return column.Suggest(s.piece(0)).Typed() && column.Suggest(s.piece(next.first)) == column.String || next.start == next.end
	}
	// A line with no delimiter shows nothing, so the lines around it decide.
	return next.first == next.last || next.lineFit.breaks || next.lineFit.unusual
}

// bareDelimiterPrice is the price of taking the next delimiter into an unqualified field.
func (s *search) bareDelimiterPrice(g *candidate) price {
	before, after := s.piece(g.last), s.piece(g.last+1)
	extra := price{cost: costTightDelimiter, fixes: keptDelimiter}
	if len(before) > 0 && len(after) > 0 && after[0] == ' ' {
		if extra.cost = costProseDelimiter; g.extra.fixes&keptDelimiter != 0 {
			extra.cost = costRepeat
		}
		return extra
	}
	if g.tight {
		extra.cost = 2 * costRepeat
	}
	g.tight = true
	digitBefore, digitAfter := len(before) > 0 && scan.IsDigit(before[len(before)-1]), len(after) > 0 && scan.IsDigit(after[0])
	switch {
	case digitBefore && digitAfter:
		extra.objection = splitsNumber
	case len(before) == 0 || len(after) == 0:
		extra.cost, extra.objection = extra.cost+costEmptyField, mergesFields
	case digitBefore || digitAfter:
		extra.cost, extra.objection = extra.cost+margin, splitsNumber
	case !s.closes(g.last) && s.cannotEnd(g):
	case s.paths[g.after].columns >= s.expected.lastDistinct || s.closes(g.last) || s.opens(g.last+1):
		// Only a later column of numbers, dates or qualified values shows that the record has no field too many.
		extra.objection = mergesFields
	case !s.hasLine(s.lineOf[g.last] + 1):
		// In the last record it may be the first value of a new column.
		extra.objection = otherTable
	}
	return extra
}
