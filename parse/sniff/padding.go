package sniff

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
)

// findPadding widens the delimiter by the blanks that always stand beside it.
// Blanks that vary, as in aligned columns, stay data.
func (s *sniffer) findPadding(t *trial) dialect.Dialect {
	d, bare := t.dialect, t.dialect.Delimiter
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
