package repair

import (
	"math/bits"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
)

// A trait is something that a column's values may or may not have. The first
// ones are the values of [column.Type].
type trait uint8

const (
	unqualified = trait(column.String) + 1 + iota
	leadingBlank
	overlong
	traitCount
)

// A traitSet has one bit for each trait.
type traitSet uint8

func (s traitSet) has(t trait) bool { return s&(1<<t) != 0 }

// evidence is what the sample shows about the table.
type evidence struct {
	columns []columnEvidence
	records int
	// lastDistinct is the last column of numbers, dates or only qualified values, or else 0.
	lastDistinct int
	// escapes says that the exporter has been seen to escape.
	escapes bool
}

type columnEvidence struct {
	seen    [traitCount]int
	longest int
	// The rest follows from the counts, once they are weighed.
	costs [traitCount]int
	// free has the traits that cost nothing.
	free traitSet
	// shape is Number or Date if nearly all values are, and pure says that all are.
	shape column.Type
	pure  bool
}

func newEvidence(columns int) *evidence { return &evidence{columns: make([]columnEvidence, columns)} }

// headerEvidence is the evidence for a header: only that a name is seldom empty.
func headerEvidence(columns int) *evidence {
	e := newEvidence(columns)
	e.weigh()
	for i := range e.columns {
		e.columns[i].costs[column.Any] = costUnseen
		e.columns[i].free &^= 1 << column.Any
	}
	return e
}

func (e *evidence) add(b *record.Batch) {
	for row := range b.Rows {
		for i, f := range b.Record(row)[:len(e.columns)] {
			column, value := &e.columns[i], b.Value(f)
			column.longest = max(column.longest, len(value))
			for traits := column.traits(value, f.Flags&record.Qualified != 0); traits != 0; traits &= traits - 1 {
				column.seen[bits.TrailingZeros8(uint8(traits))]++
			}
			e.escapes = e.escapes || f.Flags&record.Escaped != 0
		}
	}
	e.records += b.Len()
}

// weigh sets the cost of each trait from the counts: the rarer it is in its column, the more it costs.
func (e *evidence) weigh() {
	e.lastDistinct = 0
	for i := range e.columns {
		c := &e.columns[i]
		filled := e.records - c.seen[column.Any]
		for t, seen := range c.seen {
			among := filled
			if t <= int(column.String) {
				among = e.records
			}
			if c.costs[t] = min(costUnseen, bits.Len(uint(among/2))); seen > 0 {
				c.costs[t] = min(costUnseen, bits.Len(uint(among/seen/32)))
			}
		}
		if 8*c.seen[leadingBlank] <= e.records {
			c.costs[leadingBlank] = costLeadingBlank
		}
		c.shape = column.Any
		for _, shape := range []column.Type{column.Number, column.Date} {
			if 5*c.seen[shape] > 4*filled {
				c.shape, c.pure = shape, c.seen[shape] == filled
			}
		}
		c.free = 0
		for t, cost := range c.costs {
			if cost == 0 && (t > int(column.String) || !c.breaks(1<<t)) {
				c.free |= 1 << t
			}
		}
		if c.shape.Typed() || filled > 0 && c.seen[unqualified] == 0 {
			e.lastDistinct = i
		}
	}
}

func (c *columnEvidence) traits(value []byte, qualified bool) traitSet {
	shape := column.Suggest(value)
	traits := traitSet(1) << shape
	if shape == column.Any {
		return traits
	}
	if !qualified {
		traits |= 1 << unqualified
		if value[0] == ' ' {
			traits |= 1 << leadingBlank
		}
	}
	if c.isOverlong(value) {
		traits |= 1 << overlong
	}
	return traits
}

func (c *columnEvidence) isOverlong(value []byte) bool { return len(value) > 2*c.longest+2 }

// breaks reports whether a value is not of the column's shape.
func (c *columnEvidence) breaks(traits traitSet) bool {
	return c.shape.Typed() && !traits.has(trait(c.shape)) && !traits.has(trait(column.Any))
}

// isFirstFigure reports whether a value is a number or date, in a column that has held only text.
func (c *columnEvidence) isFirstFigure(traits traitSet) bool {
	isFigure := traits.has(trait(column.Number)) || traits.has(trait(column.Date))
	return isFigure && c.seen[column.String] > 0 && c.seen[column.Number]+c.seen[column.Date] == 0
}

// misfit is the price of a value with these traits in the column.
func (c *columnEvidence) misfit(traits traitSet) price {
	if traits&^c.free == 0 {
		return price{}
	}
	return c.priceOf(traits)
}

func (c *columnEvidence) priceOf(traits traitSet) (p price) {
	if c.breaks(traits) {
		if p.cost = costUnseen; c.pure {
			p.objection = breaksShape
		}
	}
	for ; traits != 0; traits &= traits - 1 {
		p.cost += c.costs[bits.TrailingZeros8(uint8(traits))]
	}
	return p
}
