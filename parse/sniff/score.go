package sniff

import (
	"cmp"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// isTable reports whether the delimiter divides the rows, rather than turning up in a few values.
func (t *trial) isTable() bool {
	rows := t.table()
	onlyPairs := func(r row) bool { return r.inPairs == r.count-1 }
	if t.columns < 2 || len(rows) == 0 || t.dialect.Delimiter != "," && count(rows, onlyPairs) == len(rows) {
		return false
	}
	divided := count(rows, func(r row) bool { return r.count > 1 })
	if rows[0].count == 1 {
		isProse := t.isSpaced() && t.names.typed == 0 && t.qualified == 0
		return 2*divided > len(rows) && !isProse && !t.isNamedListOfNumbers()
	}
	return 2*divided >= len(rows) || t.header || t.columns > 2 && count(rows, t.fits) > 1
}

// isNamedListOfNumbers reports whether a lone name, such as "price", stands above numbers such as 4,50.
func (t *trial) isNamedListOfNumbers() bool {
	rows := t.table()
	return len(rows) > 0 && rows[0].count == 1 && isUsualName(t.value(t.fields(rows[0])[0])) &&
		!slices.ContainsFunc(rows, func(r row) bool { return r.count > 2 || r.inNumber < r.count-1 })
}

// support is the share of the sample that the trial explains, from 0 to 1. A row
// earns a third for being divided and the rest for its count, and half of that if damaged.
func (t *trial) support() float64 {
	earned, usual := 0.0, commonestCount(t.table())
	for _, r := range t.table() {
		points := 0.0
		if t.fits(r) || r.count == usual && usual > 1 {
			points = 1
		} else if r.count > 1 {
			points = 1.0 / 3
		}
		if r.damaged {
			points /= 2
		}
		earned += points
	}
	const titleWeight = 0.25
	return earned / (float64(len(t.table())) + titleWeight*float64(t.top))
}

// credit weighs all that steady counts leave out. It decides between delimiters that both fit.
func (s *sniffer) credit(t *trial) float64 {
	delimiter := t.dialect.Delimiter
	credit := 1.0
	for _, sign := range [...]struct {
		holds  bool
		factor float64
	}{
		{t.dialect.LongQuote() && t.qualified > 0, 2},
		{t.qualified > 0 && t.misfits() == 0, 1.5},
		{t.columns == len(s.given.Fields), 1.5},
		{t.names.clear && t.fits(t.table()[0]), 1.3},
		{len(delimiter) > 1, 1.25},
		{delimiter[0] < ' ', 1.2},
		{t.misfits() == 0, 1.15},
		{t.hasTypedCells(), 1.1},
		{t.hasGaps(), 1.05},
		{slices.Contains(rareDelimiters(), delimiter), 0.75},
		{t.cutsBrackets(), 0.7},
		{t.table()[0].count == 1, 0.6},
		{t.isPunctuation(), 0.55},
		{t.isHollow(), 0.4},
	} {
		if sign.holds {
			credit *= sign.factor
		}
	}
	return credit
}

// compareContenders puts the better first. Of two that score alike, that is the one with more columns.
func compareContenders(a, b contender) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.columns, a.columns))
}

// isPunctuation reports whether each delimiter could belong to a number, a list of
// pairs or a sentence. A sentence has no qualified fields and no columns of numbers.
func (t *trial) isPunctuation() bool {
	if t.qualified > 0 || t.isSpaced() && (t.names.named > 0 || t.names.typed > 1) {
		return false
	}
	rows := t.table()
	isLoose := func(r row) bool { return r.spaced+r.inNumber+r.inPairs == r.count-1 }
	loose := count(rows, isLoose)
	return loose == len(rows) || t.misfits() > 0 && isLoose(rows[0]) && nearlyAll(loose, len(rows))
}

// isSpaced reports whether a blank follows each delimiter.
func (t *trial) isSpaced() bool {
	return !slices.ContainsFunc(t.table(), func(r row) bool { return r.spaced < r.count-1 })
}

// cutsBrackets reports whether the delimiter lies inside lists or JSON, in each of the last few rows.
func (t *trial) cutsBrackets() bool {
	isCut := func(f record.Field) bool {
		depth := 0
		for _, c := range t.batch.Value(f) {
			switch c {
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth--
			}
		}
		return depth > 0
	}
	last := t.table()[max(len(t.table())-3, len(t.table())-len(t.records())):]
	return len(last) > 0 && !slices.ContainsFunc(last, func(r row) bool { return !slices.ContainsFunc(t.fields(r), isCut) })
}

// isHollow reports whether no row has two filled cells, as when the delimiter only ends the lines.
func (t *trial) isHollow() bool {
	return !slices.ContainsFunc(t.table(), func(r row) bool { return r.filled > 1 })
}

// hasTypedCells reports whether the delimiter sets numbers or dates free.
func (t *trial) hasTypedCells() bool {
	isTyped := func(f record.Field) bool { return record.ShapeOf(t.value(f)).Typed() }
	return t.names.typed > 0 || len(t.table()) == 1 && t.anyField(isTyped)
}

// hasGaps reports whether two delimiters stand side by side somewhere, as they seldom do inside a value.
func (t *trial) hasGaps() bool {
	isEmpty := func(f record.Field) bool { return f.Flags&record.Null != 0 }
	return slices.ContainsFunc(t.table(), func(r row) bool {
		return r.count > 2 && slices.ContainsFunc(t.fields(r)[1:r.count-1], isEmpty)
	})
}
