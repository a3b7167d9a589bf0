package sniff

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// vouchesFor reports whether a rare or long delimiter has more in its favour than steady counts.
func (s *sniffer) vouchesFor(t *trial) bool {
	rows, delimiter := t.table(), t.dialect.Delimiter
	if !t.isTable() || t.isHollow() || delimiter == " " && t.followsDelimiters() {
		return false
	}
	steady := nearlyAll(count(rows, t.fits), len(rows))
	named := t.names.clear && rows[0].filled == t.columns && (t.names.named > 0 || delimiter != " " && delimiter != ":")
	switch {
	case t.isQualifiedThroughout():
		return steady || t.names.clear && rows[0].qualified > 0
	case !steady:
		return false
	case len(s.given.Fields) == t.columns:
		return true
	case isContrived(delimiter):
		// In ~a~^~b~ the tildes are qualifiers.
		return s.text[rows[0].Start] != delimiter[0] || t.fields(rows[0])[0].Flags&record.Null != 0
	}
	return named && !t.dividesOneValue() || t.isMeasured()
}

// followsDelimiters reports whether many cells end in a delimiter, of which the spaces are only the padding.
func (t *trial) followsDelimiters() bool {
	last := t.table()[len(t.table())-1]
	endsInDelimiter := func(f record.Field) bool { return len(bytes.TrimRight(t.value(f), ",;|:#~^")) < len(t.value(f)) }
	return 3*count(t.fields(last), endsInDelimiter) >= last.count
}

// isContrived reports whether a token, such as ~|~, is one that no data holds by chance.
func isContrived(token string) bool {
	return strings.Trim(token, "|~^") == "" && strings.Trim(token, token[:1]) != ""
}

// isQualifiedThroughout reports whether nearly all records have qualified fields in one same column.
func (t *trial) isQualifiedThroughout() bool {
	records := t.records()
	if t.header && len(records) == 0 {
		records = t.table()
	}
	fromStart, fromEnd := map[int]int{}, map[int]int{}
	for _, r := range records {
		for i, f := range t.fields(r) {
			if f.Flags&record.Qualified == 0 || r.count == 1 {
				continue
			}
			fromStart[i]++
			fromEnd[r.count-i]++
			if nearlyAll(max(fromStart[i], fromEnd[r.count-i]), len(records)) {
				return true
			}
		}
	}
	return false
}

// dividesOneValue reports whether the table is rather one column, of times or
// of values such as "12 Oak Lane" under a name of as many words.
func (t *trial) dividesOneValue() bool {
	isTime := func(r row) bool { return record.ShapeOf(t.batch.Raw[r.Start:r.End]) == record.Date }
	switch delimiter := t.dialect.Delimiter; {
	case delimiter != " " && delimiter != ":":
		return false
	case nearlyAll(count(t.records(), isTime), len(t.records())):
		return true
	case delimiter == ":":
		return false
	}
	return t.columns == 2 && t.names.typed < 2 || t.columns <= 4 && t.isPhrase(t.table()[0])
}

// isPhrase reports whether a row's cells read as one name, such as "Order total value" or "DATE OF BIRTH".
func (t *trial) isPhrase(header row) bool {
	words := t.fields(header)
	isCapital := func(f record.Field) bool { return !bytes.Equal(t.value(f), bytes.ToLower(t.value(f))) }
	isLink := func(f record.Field) bool { return listed(" of in per ", string(t.value(f))) }
	return isCapital(words[0]) && count(words, isCapital) == 1 && len(t.value(words[1])) > 1 || slices.ContainsFunc(words, isLink) ||
		listed(" address code no number ", string(t.value(words[len(words)-1])))
}

// isMeasured reports whether spaces set off, in a long list, figures that cannot be
// the groups of one phone number, date or address: several fractions, or numbers
// of varying length that follow other numbers or distinct keys.
func (t *trial) isMeasured() bool {
	const longList = 32
	rows := t.table()[:min(len(t.table()), longList)]
	if t.dialect.Delimiter != " " || len(rows) < longList || t.misfits() > 1 {
		return false
	}
	plain, fractions, varying := 0, 0, 0
	for i := range t.columns {
		values := t.appendColumn(nil, rows, i)
		if len(values) == 0 || count(values, isPlainNumber) < len(values) {
			continue
		}
		plain++
		if slices.ContainsFunc(values, func(v []byte) bool { return bytes.IndexByte(v, '.') >= 0 }) {
			fractions++
		}
		if i > 0 && slices.ContainsFunc(values, func(v []byte) bool { return len(v) != len(values[0]) }) {
			varying++
		}
	}
	if plain == t.columns {
		return fractions > 1 || varying > 0
	}
	return varying > 0 && t.columns > 2 && nearlyAll(distinct(t.appendColumn(nil, rows, 0)), longList)
}
