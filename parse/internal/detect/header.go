package detect

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/flatiron/flatiron/parse/record"
)

// A verdict says whether a row holds the names of the columns below it.
type verdict struct {
	// clear says that it does, and basis whether there is evidence either way.
	clear bool
	basis Basis
	// proven says that it rests on more than one word above one typed column.
	proven bool
	// typed counts the columns of numbers or dates, and named those among them that have a name on top.
	typed, named int
	// usual counts the cells that are usual names.
	usual  int
	reason string
}

// A sign is what one cell says about its row.
type sign uint8

const (
	noSign sign = iota
	// likeValue is a cell that could be one of the values below it.
	likeValue
	// aboveTyped is a word above numbers or dates.
	aboveTyped
	// aboveCoded is a plain word above codes or addresses.
	aboveCoded
	// likeName is a usual name for a column, or a cell that breaks its column's habit.
	likeName
	signs
)

// judgedRows and judgedColumns bound the cells that a verdict rests on.
const judgedRows, judgedColumns = 32, 64

// judge weighs the cells of a first row against their columns. When in doubt, it is data.
func (c *candidate) judge(first row, rest []row, l layout) verdict {
	names, body := c.fields(first), c.bodyOf(first, rest, l)
	aligned := first.count == l.columns
	var v verdict
	var tally [signs]int
	values := make([][]byte, 0, len(body))
	for i := range min(max(l.columns, first.count), judgedColumns) {
		if values = values[:0]; i < l.columns {
			values = c.appendColumn(values, body, i)
		}
		col := columnOf(values)
		if col.typed() {
			v.typed++
		}
		if i < first.count && isUsualName(c.value(names[i])) {
			v.usual++
		}
		switch {
		case i >= first.count:
		case c.isYearInSeries(names, i) && headsYears(c.value(names[0]), values):
			tally[likeName]++
		case aligned:
			tally[col.signOf(c.value(names[i]))]++
		default:
			tally[columnValues{}.signOf(c.value(names[i]))]++
		}
	}
	v.named = tally[aboveTyped]
	if !aligned && tally[likeValue] == 0 && first.filled > 1 {
		tally[aboveTyped] = v.typed
	}
	v.decide(tally, min(first.filled, judgedColumns))
	v.proven = v.clear && (tally[aboveTyped]+tally[aboveCoded]+max(v.usual, tally[likeName]) > 1 || v.usual == first.filled)
	switch {
	case v.basis == Shown:
	case l.trailing:
		v.clear, v.basis, v.proven, v.reason = true, Shown, true, "the first row alone does not end in a delimiter"
	case c.isNumberedSeries(names):
		v.clear, v.basis, v.proven, v.reason = true, Shown, true, "the first row numbers its cells"
	}
	return v
}

func (v *verdict) decide(tally [signs]int, filled int) {
	strong, against := tally[aboveTyped]+tally[aboveCoded], tally[likeValue]
	v.clear, v.basis = true, Shown
	switch {
	case against > 0 && (strong == 0 || strong+tally[likeName] <= against):
		v.clear, v.reason = false, fmt.Sprintf("the first row has %s like the values below", record.Counted(against, "cell"))
	case tally[aboveTyped] > 0:
		v.reason = "the first row has words above " + record.Counted(tally[aboveTyped], "column") + " of numbers or dates"
	case strong > 0:
		v.reason = "the first row has words above " + record.Counted(strong, "column") + " of codes or addresses"
	case 3*tally[likeName] >= max(filled, 1):
		v.reason = "the first row has " + record.Counted(tally[likeName], "cell") + " like a column's name"
	default:
		v.clear, v.basis, v.reason = false, Assumed, "nothing sets the first row apart, so it stays data"
	}
}

// bodyOf returns the rows to compare a first row with: those that fit, and do not repeat it.
func (c *candidate) bodyOf(first row, rest []row, l layout) []row {
	same := func(a, b record.Field) bool { return bytes.Equal(c.value(a), c.value(b)) }
	body := make([]row, 0, min(len(rest), judgedRows))
	for i, r := range rest {
		if len(body) == judgedRows || len(body) > 0 && c.mayEndBody(first, rest[i-1], r, len(body)) {
			break
		}
		if len(body) > 0 && i >= len(rest)-edgeRows && Total.matches(c.value(c.fields(r)[0])) {
			continue
		}
		if l.fits(r) && !bytes.HasPrefix(c.batch.Raw[r.Start:], []byte(byteOrderMark)) && !slices.EqualFunc(c.fields(r), c.fields(first), same) {
			body = append(body, r)
		}
	}
	if len(body) == 0 { // all are short, but their first cells are in place
		return slices.DeleteFunc(slices.Clone(rest[:min(len(rest), judgedRows)]), func(r row) bool { return r.count >= l.columns })
	}
	return body
}

// mayEndBody reports whether a row may begin a footer, as words after a gap do, or another table.
func (c *candidate) mayEndBody(first, above, r row, records int) bool {
	if isNumeric(c.value(c.fields(r)[0])) {
		return false
	}
	cells := c.cells(r)
	isName := func(cell []byte) bool {
		return isUsualName(cell) || slices.ContainsFunc(c.fields(first)[:min(first.count, judgedColumns)], func(f record.Field) bool { return bytes.Equal(c.value(f), cell) })
	}
	return records > 1 && (above.Next < r.Start || above.filled == 0) ||
		areNames(cells) && 2*count(cells, isName) > len(cells) && slices.ContainsFunc(c.cells(above), isNumeric)
}

// appendColumn appends the values of one column, without those that are missing.
func (c *candidate) appendColumn(values [][]byte, rows []row, column int) [][]byte {
	for _, r := range rows {
		if column >= r.count {
			continue
		}
		if value := c.value(c.fields(r)[column]); !isMissing(value) {
			values = append(values, value)
		}
	}
	return values
}

// isNumberedSeries reports whether the cells are one word with 1, 2, 3 and so on after it.
func (c *candidate) isNumberedSeries(cells []record.Field) bool {
	stem, ok := bytes.CutSuffix(c.value(cells[0]), []byte("1"))
	for i := 1; ok && i < len(cells); i++ {
		ok = string(c.value(cells[i])) == string(stem)+strconv.Itoa(i+1)
	}
	return ok && len(cells) > 1 && !isCoded(stem)
}

// isYearInSeries reports whether a cell is one of the years that head a table after its first column.
func (c *candidate) isYearInSeries(names []record.Field, i int) bool {
	year := func(i int) int {
		if i < 1 || i >= len(names) {
			return 0
		}
		return yearOf(c.value(names[i]))
	}
	follows := func(a, b int) bool { return a-b == 1 || b-a == 1 }
	return follows(year(i), year(i-1)) || follows(year(i), year(i+1))
}

// headsYears reports whether a row's first cell lets years be names above these values. An empty one may be a record's.
func headsYears(corner []byte, values [][]byte) bool {
	return isUsualName(corner) || len(corner) == 0 && !slices.ContainsFunc(values, func(v []byte) bool { return yearOf(v) > 0 })
}

// yearOf returns 0 for a cell that is no year.
func yearOf(cell []byte) int {
	if n, _ := strconv.Atoi(string(cell)); 1800 <= n && n <= 2200 {
		return n
	}
	return 0
}

// mayBeNames is [areNames] for a row that may also have a series of years.
func (c *candidate) mayBeNames(r row) bool {
	cells := c.cells(r)
	for i, cell := range cells {
		if c.isYearInSeries(c.fields(r), i) {
			cells[i] = slices.Concat([]byte("year "), cell)
		}
	}
	return areNames(cells)
}

// A columnValues is the values below one cell, with counts of their kinds.
type columnValues struct {
	values         [][]byte
	numeric, coded int
}

func columnOf(values [][]byte) columnValues {
	return columnValues{values, count(values, isNumeric), count(values, isCoded)}
}

func (c columnValues) typed() bool { return nearlyAll(c.numeric, len(c.values)) }

func (c columnValues) signOf(name []byte) sign {
	all := len(c.values)
	switch {
	case isMissing(name):
		return noSign
	case isNumeric(name), slices.ContainsFunc(c.values, func(v []byte) bool { return bytes.Equal(v, name) }):
		return likeValue
	case c.typed() && (c.numeric == all || !isCoded(name)):
		return aboveTyped
	case all > 2 && c.coded == all && !isCoded(name):
		return aboveCoded
	case isUsualName(name):
		return likeName
	case c.coded == all && isCoded(name) && slices.ContainsFunc(c.values, func(v []byte) bool { return len(v) == len(name) }):
		return likeValue
	case !isCoded(name) && c.brokenBy(name):
		return likeName
	}
	return noSign
}

// brokenBy reports whether a long column keeps to one length, or to a few
// values, and the name does not.
func (c columnValues) brokenBy(name []byte) bool {
	const long, few = 16, 3
	if len(c.values) < long {
		return false
	}
	return sameLength(c.values) && len(name) != len(c.values[0]) || distinct(c.values) <= few
}

func sameLength(values [][]byte) bool {
	return !slices.ContainsFunc(values, func(v []byte) bool { return len(v) != len(values[0]) })
}

func distinct(values [][]byte) int {
	values = slices.Clone(values)
	slices.SortFunc(values, bytes.Compare)
	return len(slices.CompactFunc(values, bytes.Equal))
}
