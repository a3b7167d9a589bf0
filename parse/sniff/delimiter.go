package sniff

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// A contender is a trial that makes a table of several columns.
type contender struct {
	*trial
	score float64
}

// findDelimiter returns the trial that looks most like a table.
func (s *sniffer) findDelimiter() (*trial, error) {
	if s.given.Delimiter != nil {
		return s.try(*s.given.Delimiter), nil
	}
	if s.declared != "" && s.allows(s.declared) {
		s.note(Delimiter, Shown, "the sep= line names it")
		return s.try(s.declared), nil
	}
	contenders := s.enter(nil, usualDelimiters(), (*trial).isTable)
	if !slices.ContainsFunc(contenders, func(c contender) bool { return c.misfits() == 0 && !c.isPunctuation() }) {
		contenders = s.enter(contenders, rareDelimiters(), s.vouchesFor)
	}
	contenders = s.enter(contenders, s.longDelimiters(), s.vouchesFor)
	if len(contenders) == 0 {
		return s.oneColumn(), nil
	}

	slices.SortStableFunc(contenders, compareContenders)
	best := contenders[0]
	reason := fmt.Sprintf("it gives %d fields in %d of %s", best.columns, count(best.table(), best.fits), counted(len(best.table()), "row"))
	if len(contenders) > 1 {
		if compareContenders(best, contenders[1]) == 0 {
			return nil, s.tie(best.trial, contenders[1].trial)
		}
		reason += "; " + dialect.Show(contenders[1].dialect.Delimiter) + " fits less well"
	}
	s.note(Delimiter, Shown, reason)
	return best.trial, nil
}

// usualDelimiters need only make a table. Control characters are among them, since no text holds those.
func usualDelimiters() []string {
	return []string{",", ";", "\t", "|", "\x01", "\x14", "\x1c", "\x1d", "\x1e", "\x1f"}
}

// rareDelimiters are more often part of a value, so something must vouch for them.
func rareDelimiters() []string { return []string{" ", ":", "~", "^", "#", "*", "!", "¦", "§", "¬"} }

// longDelimiters returns the commonest run of symbols in the first lines, such as || or ~|~.
func (s *sniffer) longDelimiters() []string {
	const symbols, looked, longest = "|~^#:*@$%!", 1 << 10, 5
	counts, best := map[string]int{}, ""
	opening := s.text[s.start:min(len(s.text), s.start+looked)]
	for run := range bytes.FieldsFuncSeq(opening, func(r rune) bool { return 'a' <= r && r <= 'z' || !strings.ContainsRune(symbols, r) }) {
		if len(run) < 2 || len(run) > longest {
			continue
		}
		if counts[string(run)]++; counts[string(run)] > counts[best] {
			best = string(run)
		}
	}
	if best == "" {
		return nil
	}
	return []string{best}
}

// allows reports whether a delimiter agrees with the given settings.
func (s *sniffer) allows(delimiter string) bool {
	settings := s.given.Settings
	settings.Delimiter = &delimiter
	return settings.Validate() == nil
}

// enter adds a contender for each delimiter whose trial passes the test.
func (s *sniffer) enter(contenders []contender, delimiters []string, passes func(*trial) bool) []contender {
	for _, delimiter := range delimiters {
		if !s.isFrequent(delimiter) || !s.allows(delimiter) {
			continue
		}
		if t := s.try(delimiter); passes(t) {
			contenders = append(contenders, contender{t, t.support() * s.credit(t)})
		}
	}
	return contenders
}

// isFrequent spares the trial of a delimiter that is too scarce to make a table.
func (s *sniffer) isFrequent(delimiter string) bool {
	const scarcest = 20
	text := s.text[s.start:]
	_, firstLine := s.base.CutLine(text)
	opening := text[:min(len(text), firstLine+headBytes)]
	found := bytes.Count(opening, []byte(delimiter))
	return found > 0 && (bytes.Contains(text[:firstLine], []byte(delimiter)) ||
		found*scarcest >= bytes.Count(opening, []byte(s.base.LineBreak())))
}

// isTable reports whether the delimiter divides the rows, rather than turning up in a few values.
func (t *trial) isTable() bool {
	rows := t.table()
	if t.columns < 2 || len(rows) == 0 {
		return false
	}
	divided := count(rows, func(r row) bool { return r.count > 1 })
	if rows[0].count == 1 {
		isProse := !slices.ContainsFunc(rows, func(r row) bool { return r.spaced < r.count-1 }) && t.names.typed == 0 && t.qualified == 0
		return 2*divided > len(rows) && !isProse
	}
	return 2*divided >= len(rows) || t.header || t.columns > 2 && count(rows, t.fits) > 1
}

// isPunctuation reports whether each delimiter could belong to a sentence or a number.
func (t *trial) isPunctuation() bool {
	return t.qualified == 0 && !slices.ContainsFunc(t.table(), func(r row) bool { return r.spaced+r.inNumber < r.count-1 })
}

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
	case len(s.given.Fields) == t.columns, len(delimiter) > 1 && isContrived(delimiter):
		return true
	}
	return named && !t.dividesOneValue() || t.isMatrix()
}

// isHollow reports whether no row has two filled cells, as when the delimiter only ends the lines.
func (t *trial) isHollow() bool {
	return !slices.ContainsFunc(t.table(), func(r row) bool { return r.filled > 1 })
}

// followsDelimiters reports whether many cells end in a delimiter, of which the spaces are only the padding.
func (t *trial) followsDelimiters() bool {
	last := t.table()[len(t.table())-1]
	endsInDelimiter := func(f record.Field) bool { return len(bytes.TrimRight(t.value(f), ",;|:#~^")) < len(t.value(f)) }
	return 3*count(t.fields(last), endsInDelimiter) >= last.count
}

// hasTypedCells reports whether the delimiter sets numbers or dates free.
func (t *trial) hasTypedCells() bool {
	isTyped := func(f record.Field) bool { return record.ShapeOf(t.value(f)).Typed() }
	return t.names.typed > 0 || len(t.table()) == 1 && t.anyField(isTyped)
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
	lastName := t.value(t.fields(t.table()[0])[t.columns-1])
	return t.columns == 2 && t.names.typed < 2 || t.columns <= 4 && listed(" address code no number ", string(lastName))
}

// isMatrix reports whether each row holds several decimal fractions and nothing
// but numbers, which no single value does.
func (t *trial) isMatrix() bool {
	isFraction := func(f record.Field) bool { return bytes.Count(t.value(f), []byte(".")) == 1 }
	return t.dialect.Delimiter == " " && t.names.typed == min(t.columns, judgedColumns) &&
		nearlyAll(count(t.table(), func(r row) bool { return count(t.fields(r), isFraction) > 1 }), len(t.table()))
}

// support is the share of the sample that the trial explains, from 0 to 1. A row
// earns a third for being divided and the rest for its count, and half of that if damaged.
func (t *trial) support() float64 {
	earned := 0.0
	for _, r := range t.table() {
		points := 0.0
		if t.fits(r) {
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
		{t.columns == len(s.given.Fields), 1.5},
		{t.names.clear && t.fits(t.table()[0]), 1.3},
		{len(delimiter) > 1, 1.25},
		{delimiter[0] < ' ', 1.2},
		{t.misfits() == 0, 1.15},
		{t.hasTypedCells(), 1.1},
		{slices.Contains(rareDelimiters(), delimiter), 0.75},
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

func (s *sniffer) tie(a, b *trial) error {
	first, second, start := a.dialect.Delimiter, b.dialect.Delimiter, int(a.table()[0].Start)
	fault := record.Fault{
		At: start, Err: record.ErrAmbiguous,
		Message: fmt.Sprintf("the delimiter could be %s or %s: each gives %d columns", dialect.Show(first), dialect.Show(second), a.columns),
		Hint:    fmt.Sprintf("say which, with --delimiter %s or --delimiter %s", dialect.Spell(first), dialect.Spell(second)),
	}
	for _, t := range []*trial{a, b} {
		var cells []string
		for _, f := range t.fields(t.table()[0]) {
			cells = append(cells, string(t.value(f)))
		}
		fault.Readings = append(fault.Readings, cells)
	}
	return (&record.Batch{Raw: s.text, Line: 1, LineBreak: s.base.LineBreak()}).Locate(start, fault)
}

// oneColumn keeps the comma of RFC 4180, so that a later line with more fields
// is noticed, unless the sample has commas that are all those of sentences.
func (s *sniffer) oneColumn() *trial {
	s.note(Delimiter, Assumed, "no delimiter divides the rows, so the table has one column")
	if !s.allows(",") {
		return s.try("")
	}
	t := s.try(",")
	divided := slices.ContainsFunc(t.rows, func(r row) bool { return r.count > 1 })
	if divided && !slices.ContainsFunc(t.rows, func(r row) bool { return r.spaced < r.count-1 }) {
		return s.try("")
	}
	return t
}

// findPadding widens the delimiter by the blanks that always stand beside it.
// Blanks that vary, as in aligned columns, stay data.
func (s *sniffer) findPadding(t *trial, d dialect.Dialect) dialect.Dialect {
	bare := d.Delimiter
	unspaced := func(r row) bool { return t.fits(r) && r.spaced < r.count-1 }
	if s.given.Delimiter != nil || d.Trim || t.columns < 2 || bare == " " || bare == "\t" || slices.ContainsFunc(t.table(), unspaced) {
		return d
	}
	plain := s.read(d, whole)
	for _, padded := range []string{" " + bare + " ", bare + " "} {
		wider := d
		wider.Delimiter = padded
		if tried := s.read(wider, whole); tried.columns == plain.columns && tried.misfits() <= plain.misfits() && !tried.hasLooseBlanks() {
			s.note(Delimiter, Shown, fmt.Sprintf("%s gives %d fields, and always has the same blanks beside it", dialect.Show(bare), t.columns))
			return wider
		}
	}
	return d
}

// hasLooseBlanks reports whether a further blank follows some delimiter, or precedes most.
func (t *trial) hasLooseBlanks() bool {
	text, before, all := t.batch.Raw, 0, 0
	for _, r := range t.table() {
		for _, f := range t.fields(r)[1:] {
			lead := text[:f.Origin]
			if !bytes.HasSuffix(lead, []byte(t.dialect.Delimiter)) {
				return true
			}
			if all++; bytes.HasSuffix(lead[:len(lead)-len(t.dialect.Delimiter)], []byte(" ")) {
				before++
			}
		}
	}
	return 2*before > all
}
