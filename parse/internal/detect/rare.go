package detect

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/column"
)

// rareDelimiters are more often part of a value, so they need proof.
func (s *detector) rareDelimiters() []string {
	rare := []string{":", "~", "^", "#", "*", "!", "¦", "§", "¬"}
	if run, _ := s.commonestRuns(); run != "" && !strings.Contains(run, "|") {
		return append(slices.DeleteFunc(rare, func(d string) bool { return strings.Trim(run, d) == "" }), run)
	}
	return rare
}

// provesRareDelimiter reports whether a table has more in its favour than steady counts.
func (s *detector) provesRareDelimiter(c *candidate) bool {
	if !c.isTable() || !c.dividesValues() {
		return false
	}
	first, delimiter := c.table()[0], c.dialect.Delimiter
	named := c.names.clear && first.filled == c.columns
	isTime := func(r row) bool { return column.Suggest(c.batch.Raw[r.Start:r.End]) == column.Date }
	switch {
	case nearlyAll(count(c.records(), func(r row) bool { return r.qualified > 0 }), len(c.records())):
		return c.isSteady() || c.names.clear && first.qualified > 0
	case !c.isSteady():
		return false
	case len(s.given.Fields) == c.columns, strings.Trim(delimiter, "~^") == "" && strings.Trim(delimiter, delimiter[:1]) != "" && s.text[first.Start] != delimiter[0]:
		return true
	case delimiter != " " && delimiter != ":":
		return named
	case nearlyAll(count(c.records(), isTime), len(c.records())):
		return false
	case delimiter == ":":
		return named && c.names.named > 0
	}
	return named && (c.names.named > 1 || c.names.named > 0 && c.names.usual > 2) && !isPhrase(c.cells(first)) || c.isListOfFigures()
}

// provesByCount reports whether a rare delimiter makes a sound table, with a column of numbers or dates, where
// no common one does. One symbol may be part of a code, so it also takes a common delimiter that is ragged.
func (s *detector) provesByCount(c *candidate) bool {
	delimiter := c.dialect.Delimiter
	if c.columns < 3 || len(c.rows) < 3 || delimiter == ":" || !c.isSound() || !c.hasTypedColumn() {
		return false
	}
	// Marks that open a line, as in **bold**, or that follow a plain table's first column, are part of values.
	first := c.fields(c.rows[0])[0]
	if first.Start == first.End || bytes.ContainsAny(c.batch.Value(first), ",;\t|") {
		return false
	}
	return utf8.RuneCountInString(delimiter) > 1 || slices.ContainsFunc(commonDelimiters(), s.holds)
}

// isPhrase reports whether a row's cells read as one name, such as "Home phone number" or "DATE OF BIRTH".
func isPhrase(words [][]byte) bool {
	isLink := func(word []byte) bool { return listed(" of in per ", string(word)) }
	isCapital := func(word []byte) bool { return !bytes.Equal(word, bytes.ToLower(word)) }
	return len(words) <= 4 && (isCapital(words[0]) && count(words, isCapital) == 1 && len(words[1]) > 1 ||
		slices.ContainsFunc(words, isLink) || listed(" address code no number ", string(words[len(words)-1])))
}

// isListOfFigures reports whether a long list has figures that cannot be the groups of one phone
// number, date or address: several fractions, or numbers of varying length after numbers or distinct keys.
func (c *candidate) isListOfFigures() bool {
	rows := c.table()[:min(len(c.table()), judgedRows)]
	plain, fractions, varying := 0, 0, false
	for i := range min(c.columns, judgedColumns) {
		if values := c.appendColumn(nil, rows, i); count(values, isPlainNumber) == judgedRows {
			plain++
			fractions += min(1, count(values, func(v []byte) bool { return bytes.IndexByte(v, '.') >= 0 }))
			varying = varying || i > 0 && !sameLength(values)
		}
	}
	if plain == min(c.columns, judgedColumns) {
		return fractions > 1 || varying
	}
	return varying && c.columns > 2 && nearlyAll(distinct(c.appendColumn(nil, rows, 0)), judgedRows)
}
