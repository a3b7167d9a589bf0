package sniff

import (
	"bytes"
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

// isBeyondDoubt reports whether every row fits, and not through commas of prose or numbers.
func (c contender) isBeyondDoubt() bool {
	return c.misfits() == 0 && !c.isPunctuation() && !c.isHollow()
}

// isRFC4180 reports whether the sample is sound CSV, which no other reading may change.
func (c contender) isRFC4180() bool {
	return c.dialect.Delimiter == "," && !c.wouldChangeText() && !c.isPunctuation()
}

func (c contender) wouldChangeText() bool {
	return c.misfits() > 0 || c.trailing || c.dialect.Escape.Char != ""
}

// tiesWith reports whether c, which ranks higher, fails to beat other clearly.
// A few more columns do not beat sound CSV, since they may be a list in one cell.
func (c contender) tiesWith(other contender) bool {
	if other.isRFC4180() && (c.wouldChangeText() || c.score == other.score && c.columns < 3*other.columns) {
		return true
	}
	if other.isRFC4180() && len(c.rows) == 1 && c.qualified == 0 && other.columns >= c.columns {
		return true // one row cannot show that a count is steady
	}
	return compareContenders(c, other) == 0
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
	if !slices.ContainsFunc(contenders, contender.isBeyondDoubt) {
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
		for _, other := range contenders[1:] {
			if best.tiesWith(other) {
				return nil, s.tie(best.trial, other.trial)
			}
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
	for run := range bytes.FieldsFuncSeq(opening, func(r rune) bool { return !strings.ContainsRune(symbols, r) }) {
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
		rulesOut := func(c contender) bool { return c.rulesOut(delimiter) }
		if slices.ContainsFunc(contenders, rulesOut) || !s.isFrequent(delimiter) || !s.allows(delimiter) {
			continue
		}
		if t := s.try(delimiter); passes(t) {
			contenders = append(contenders, contender{t, t.support() * s.credit(t)})
		}
	}
	return contenders
}

// rulesOut spares the trial of a delimiter that the first row of a flawless table lacks.
func (c contender) rulesOut(delimiter string) bool {
	first := c.rows[0]
	return c.top == 0 && (c.names.named > 0 || c.qualified > 0) &&
		!bytes.Contains(c.batch.Raw[first.Start:first.End], []byte(delimiter)) && c.isBeyondDoubt()
}

// isFrequent spares the trial of a delimiter that is too scarce to make a table.
func (s *sniffer) isFrequent(delimiter string) bool {
	const scarcest = 20
	text := s.text[s.start:]
	if s.body < len(s.text) {
		text = s.text[s.body:]
	}
	_, firstLine := s.base.CutLine(text)
	opening := text[:min(len(text), firstLine+int(head))]
	found := bytes.Count(opening, []byte(delimiter))
	return found > 0 && (bytes.Contains(text[:firstLine], []byte(delimiter)) ||
		found*scarcest >= bytes.Count(opening, []byte(s.base.LineBreak())))
}

func (s *sniffer) tie(a, b *trial) error {
	first, second, start := a.dialect.Delimiter, b.dialect.Delimiter, int(a.table()[0].Start)
	fault := record.Fault{
		At: start, Err: record.ErrAmbiguous,
		Message: fmt.Sprintf("the delimiter could be %s or %s", dialect.Show(first), dialect.Show(second)),
		Hint:    fmt.Sprintf("say which, with --delimiter %s or --delimiter %s", dialect.Spell(first), dialect.Spell(second)),
	}
	for _, t := range []*trial{a, b} {
		var cells []string
		for _, f := range t.fields(t.table()[0]) {
			cells = append(cells, string(t.value(f)))
		}
		fault.Readings = append(fault.Readings, cells)
	}
	return s.refuse(fault)
}

// oneColumn keeps the comma of RFC 4180, so that a later line with more fields
// is noticed, unless the sample has commas that are all part of sentences or numbers.
func (s *sniffer) oneColumn() *trial {
	s.note(Delimiter, Assumed, "no delimiter divides the rows")
	if !s.allows(",") {
		return s.try("")
	}
	t := s.try(",")
	if (t.isSpaced() || t.isNamedListOfNumbers()) && slices.ContainsFunc(t.rows, func(r row) bool { return r.count > 1 }) {
		return s.try("")
	}
	return t
}
