package sniff

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// RivalQuotes returns the long qualifiers that are detected without a flag,
// the most usual first. Each holds a tilde, so text without one holds none.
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
	t := s.readEscaped(d, head)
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
		if !opensField(s.text[s.start:end], d) || d.Validate() != nil || d.LongQuote() && d.Escape.Char != "" {
			continue
		}
		if d.Quote != "~" || !s.holds("|~|") { // there the tilde is part of a longer token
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
		if rival := s.readEscaped(d, reach); rival.outquotes(best) {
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

// confirm holds the head's qualifier and escape against the whole sample,
// where that could change or prove them.
func (s *sniffer) confirm(t *trial) *trial {
	if t.exhausted {
		return t
	}
	d := t.dialect
	d.Escape = s.base.Escape
	if s.given.Quote == nil && d.Quote != "" && (t.qualified == 0 || slices.Contains(shortQuotes(), d.Quote)) {
		d.Quote = s.base.Quote
		if rivals := s.rivalsOf(d, len(s.text)); len(rivals) > 0 || opensField(s.text[s.start:], d) {
			return s.challenge(s.readEscaped(d, whole), rivals, whole)
		}
	} else if s.mayBeEscaped(d) {
		return s.readEscaped(d, whole)
	}
	return t
}

// sparedRepairs returns the trial with the double quote if that is sound, while
// d, which has t's rival qualifier, would need blanks dropped. Otherwise it returns nil.
func (s *sniffer) sparedRepairs(t *trial, d dialect.Dialect) *trial {
	if d.Quote == s.base.Quote || d.Quote == "" {
		return nil
	}
	walker, b := scan.NewWalker(d), &record.Batch{Raw: s.text}
	isRefused := func(r row) bool {
		b.Resize(0)
		_, fault := walker.Record(b, int(r.Start), true)
		return fault != nil
	}
	if !slices.ContainsFunc(t.table(), isRefused) {
		return nil
	}
	d.Delimiter, d.Quote, d.Escape = t.dialect.Delimiter, s.base.Quote, s.base.Escape
	if plain := s.read(d, whole); plain.misfits() == 0 {
		return plain
	}
	return nil
}

func (s *sniffer) explainQuote(t *trial) {
	switch {
	case t.qualified > 0:
		s.note(Quote, Shown, "it encloses "+counted(t.qualified, "field"))
	case slices.ContainsFunc(t.table(), func(r row) bool { return r.qualified > 0 }):
		s.note(Quote, Assumed, "it encloses fields only in damaged records")
	case t.dialect.Quote != "" && s.holds(t.dialect.Quote):
		s.note(Quote, Assumed, "quotes occur but enclose no field; if they are all data, give --quote none")
	default:
		s.note(Quote, Assumed, "no field of the sample is qualified")
	}
}
