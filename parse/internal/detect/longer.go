package detect

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/flatiron/flatiron/parse/scan"
)

// symbols are what longer delimiters and row terminators are made of.
const symbols = "|~^#:*@$%!&+"

// commonestRuns returns the commonest short run of symbols inside the first
// lines, such as ~|~, and the commonest that ends them, with its line end.
func (s *detector) commonestRuns() (inner, ending string) {
	const looked, longest = 1 << 10, 5
	text := bytes.TrimRight(s.text[s.body:min(len(s.text), s.body+looked)], symbols)
	for rest := text; ; {
		at := bytes.IndexAny(rest, symbols)
		if at < 0 {
			return inner, ending
		}
		start := rest[at:]
		rest = bytes.TrimLeft(start, symbols)
		size, best := len(start)-len(rest), &inner
		if s.base.LineEnd(rest) > 0 {
			best = &ending
		}
		run := start[:size+s.base.LineEnd(rest)]
		if 1 < size && size <= longest && string(run) != *best && (*best == "" || bytes.Count(text, run) > bytes.Count(text, []byte(*best))) {
			*best = string(run)
		}
	}
}

// longerDelimiters offers the run of symbols that holds c's pipe, first with any row terminator.
func (s *detector) longerDelimiters(c *candidate) (offers []scan.Dialect) {
	d := c.dialect
	if s.given.Delimiter != nil || s.declared != "" || d.Delimiter != "|" {
		return nil
	}
	inner, ending := s.commonestRuns()
	if !strings.Contains(inner, d.Delimiter) {
		return nil
	}
	d.Delimiter = inner
	if ending = strings.TrimPrefix(ending, inner); d.Newline == "" && len(strings.TrimRight(ending, "\r\n")) > 1 {
		offers = append(offers, d)
		offers[0].Newline = ending
	}
	return append(offers, d)
}

// provesLongerDelimiter wants it at every delimiter of the first line, and of every
// other that the plain reading takes. A doubled one may be an empty column, so it also takes names.
func provesLongerDelimiter(plain, c *candidate) bool {
	if len(c.table()) == 0 || c.columns < 2 || !c.isSteady() || c.misfits() > plain.misfits() || c.dialect.Newline != plain.dialect.Newline && c.misfits() > 0 {
		return false
	}
	if plain.misfits() == 0 && len(c.rows) < len(plain.rows) {
		return false // the row terminator would join lines that are sound alone
	}
	first, long, short := c.table()[0], c.dialect.Delimiter, plain.dialect.Delimiter
	top := c.batch.Raw[c.rows[0].Start:first.End] // with any titles, which may be the plain reading's header
	everywhere := bytes.Count(top, []byte(short)) == bytes.Count(top, []byte(long))*strings.Count(long, short)
	switch {
	case strings.Trim(long, short) == "":
		return everywhere && c.names.clear && first.filled == first.count
	case len(long) == 2: // In city|# the symbol is a name.
		return everywhere && (first.filled == first.count || c.columns > 2)
	}
	return everywhere || !plain.isSound()
}

// mayTakeSigns reports whether the symbol that lengthens a delimiter could as well belong to
// the values, as in Ann|@ann or nut|$4|$5. Names, a row terminator or words beside it show that it does not.
func (c *candidate) mayTakeSigns() bool {
	long, short := c.dialect.Delimiter, c.plain.dialect.Delimiter
	if len(long) != 2 || long == short || long[1] == ' ' || c.header || c.dialect.Newline != c.plain.dialect.Newline {
		return false
	}
	return c.columns == 2 || c.always(func(before, after []byte) bool {
		beside := after[1:min(2, len(after))]
		if long[1] == short[0] {
			beside = before[max(0, len(before)-2) : len(before)-1]
		}
		return !bytes.ContainsFunc(beside, unicode.IsLetter)
	})
}

// paddedDelimiters offers the delimiter with blanks beside it.
func (s *detector) paddedDelimiters(c *candidate) []scan.Dialect {
	d, both := c.dialect, c.dialect
	unspaced := func(r row) bool { return c.fits(r) && r.spaced < r.count-1 }
	if s.given.Delimiter != nil || d.Trim || c.columns < 2 || d.Delimiter == "\t" || slices.ContainsFunc(c.table(), unspaced) {
		return nil
	}
	d.Delimiter, both.Delimiter = d.Delimiter+" ", " "+d.Delimiter+" "
	return []scan.Dialect{both, d}
}

// provesPadding wants the same blanks at every delimiter. Blanks that vary, as in aligned columns, stay data.
func provesPadding(plain, c *candidate) bool {
	delimiter := []byte(c.dialect.Delimiter)
	ends := func(token []byte) bool {
		return c.always(func(before, _ []byte) bool { return bytes.HasSuffix(before, token[:len(token)-1]) })
	}
	return c.columns == plain.columns && c.misfits() <= plain.misfits() && ends(delimiter) && !ends(append([]byte{' '}, delimiter...))
}

// provesPaddedValues wants one space after every delimiter that no qualifier follows, under a header
// that has them too. Some exporters leave it out before a qualifier, so that strict readers see that.
func (s *detector) provesPaddedValues(c *candidate) bool {
	d := c.dialect
	if s.given.Delimiter != nil || d.Trim || len(d.Delimiter) != 1 || d.Delimiter[0] <= ' ' || !c.names.clear || c.qualified == 0 || c.misfits() > 0 {
		return false
	}
	padded := func(r row) bool { return r.spaced > 0 }
	return padded(c.table()[0]) && slices.ContainsFunc(c.records(), padded) &&
		!slices.ContainsFunc(c.table(), func(r row) bool { return !d.Padded(c.batch.Raw, r.Row, c.fields(r)) })
}
