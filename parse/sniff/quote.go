package sniff

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// RivalQuotes returns the long qualifiers that are detected without a flag,
// the most usual first.
func RivalQuotes() []string { return []string{"|~|", "~|~", "^~^", "~^~", "#~#"} }

// shortQuotes are the other qualifiers of one character. Text holds them too, so they need more proof.
func shortQuotes() []string { return []string{"'", "~", "þ"} }

// try reads the head with a delimiter, and with the qualifier that suits it best.
func (s *sniffer) try(delimiter string) *trial {
	d := s.base
	d.Delimiter = delimiter
	if s.given.Quote == nil && d.Validate() != nil {
		d.Quote = "" // a given setting holds the double quote
	}
	t := s.read(d, head)
	if len(t.rows) == 0 {
		return t
	}
	return s.challenge(t, s.rivalsOf(d, int(t.rows[len(t.rows)-1].Next)), head)
}

// rivalsOf returns d with each other qualifier that opens a field before end.
func (s *sniffer) rivalsOf(d dialect.Dialect, end int) (rivals []dialect.Dialect) {
	if s.given.Quote != nil {
		return nil
	}
	for _, d.Quote = range slices.Concat(RivalQuotes(), shortQuotes()) {
		if opensField(s.text[s.start:end], d) && d.Validate() == nil && (!d.LongQuote() || d.Escape.Char == "") {
			rivals = append(rivals, d)
		}
	}
	return rivals
}

func opensField(text []byte, d dialect.Dialect) bool {
	for at := 0; d.Quote != ""; at += len(d.Quote) {
		found := bytes.Index(text[at:], []byte(d.Quote))
		if found < 0 {
			break
		}
		at += found
		before := text[:at]
		if d.Delimiter != " " {
			before = bytes.TrimRight(before, " ")
		}
		if len(before) == 0 || bytes.HasSuffix(before, []byte(d.LineBreak())) || d.Delimiter != "" && bytes.HasSuffix(before, []byte(d.Delimiter)) {
			return true
		}
	}
	return false
}

func (s *sniffer) challenge(best *trial, rivals []dialect.Dialect, reach extent) *trial {
	for _, d := range rivals {
		if rival := s.read(d, reach); rival.outquotes(best) {
			best = rival
		}
	}
	return best
}

// outquotes reports whether t has the better qualifier. It never has if it
// breaks a table that is sound as it stands.
func (t *trial) outquotes(holder *trial) bool {
	gain := holder.misfits() - t.misfits()
	switch {
	case t.qualified == 0 || gain < 0 && holder.misfits() == 0:
		return false
	case t.dialect.LongQuote():
		return gain > 0 || t.qualified > holder.qualified
	case t.qualified <= holder.qualified:
		return false
	}
	return gain > 0 || holder.qualified == 0 && t.valuesInQualifiedColumns() > 1
}

// valuesInQualifiedColumns counts the values of the columns that have no bare value.
func (t *trial) valuesInQualifiedColumns() (total int) {
	for column := range min(t.columns, judgedColumns) {
		qualified, bare := 0, 0
		for _, r := range t.records() {
			if !t.fits(r) || isMissing(t.value(t.fields(r)[column])) {
				continue
			}
			if t.fields(r)[column].Flags&record.Qualified != 0 {
				qualified++
			} else {
				bare++
			}
		}
		if bare == 0 {
			total += qualified
		}
	}
	return total
}

// confirmQuote holds the head's qualifier against the whole sample, unless the head proved it.
func (s *sniffer) confirmQuote(t *trial) *trial {
	if !t.exhausted && (t.qualified == 0 || slices.Contains(shortQuotes(), t.dialect.Quote)) && s.given.Quote == nil {
		d := t.dialect
		if d.Quote != "" {
			d.Quote = s.base.Quote
		}
		if rivals := s.rivalsOf(d, len(s.text)); len(rivals) > 0 || opensField(s.text[s.start:], d) {
			t = s.challenge(s.read(d, whole), rivals, whole)
		}
	}
	switch {
	case t.qualified > 0:
		s.note(Quote, Shown, "it encloses "+counted(t.qualified, "field"))
	case t.dialect.Quote != "" && s.holds(t.dialect.Quote):
		s.note(Quote, Assumed, "quotes occur but enclose no field; if they are all data, give --quote none")
	default:
		s.note(Quote, Assumed, "no field of the sample is qualified")
	}
	return t
}

// findEscape keeps doubling unless a backslash mends records that doubling breaks.
func (s *sniffer) findEscape(t *trial) dialect.Dialect {
	d := t.dialect
	if s.given.Escape != nil {
		return d
	}
	if d.LongQuote() {
		s.note(Escape, Shown, "a qualifier of several characters has no escape")
		return d
	}
	s.note(Escape, Assumed, "no qualifier is escaped in the sample")
	if d.Quote != "" && s.holds(`\`+d.Quote) {
		return s.weighBackslash(d)
	}
	if t.anyField(func(f record.Field) bool { return f.Flags&record.Escaped != 0 }) && s.holds(d.Quote+d.Quote) {
		s.note(Escape, Shown, "qualifiers are doubled inside values")
	}
	return d
}

func (s *sniffer) weighBackslash(d dialect.Dialect) dialect.Dialect {
	best := s.read(d, whole)
	if best.misfits() == 0 {
		s.note(Escape, Assumed, "a backslash precedes a qualifier, but every record is sound with doubling")
		return d
	}
	s.note(Escape, Assumed, "a backslash precedes a qualifier, but it is no consistent escape")
	broken := best.misfits()
	for _, d.Escape = range []dialect.Escape{{Char: `\`}, {Char: `\`, Doubled: true}} {
		if d.Validate() != nil {
			continue
		}
		if t := s.read(d, whole); t.misfits() < best.misfits() && !t.wouldHalveBackslashes() {
			best = t
			s.note(Escape, Shown, "it mends "+counted(broken-t.misfits(), "record")+" that doubling alone breaks")
			s.note(Quote, Shown, "it encloses "+counted(t.qualified, "field"))
		}
	}
	return best.dialect
}

// wouldHalveBackslashes reports whether qualified fields hold both \\ and a lone
// backslash. Their writer then escapes no backslash, and \\server must keep both.
func (t *trial) wouldHalveBackslashes() bool {
	paired, lone := false, false
	escapable := t.dialect.Quote + t.dialect.Delimiter + "\"'/\r\n0bfnrtuZ"
	for _, r := range t.table() {
		if r.qualified == 0 {
			continue
		}
		for rest, found := t.batch.Raw[r.Start:r.End], true; found; {
			if _, rest, found = bytes.Cut(rest, []byte(`\`)); len(rest) > 0 {
				paired = paired || rest[0] == '\\'
				lone = lone || rest[0] != '\\' && strings.IndexByte(escapable, rest[0]) < 0
				rest = rest[1:]
			}
		}
	}
	return paired && lone
}
