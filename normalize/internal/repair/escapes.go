package repair

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/flatiron/flatiron/normalize/internal/pattern"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/scan"
)

// An escapeStyle is the table's dialect with one way to escape, its own or another.
type escapeStyle struct {
	dialect scan.Dialect
	walker  *scan.Walker
	pattern *pattern.LooseField
	// quotesOnly says that the escape character is not the table's. It is then
	// data, except before a qualifier.
	quotesOnly bool
}

// escapeCharOf returns the character that may escape in a damaged field.
func escapeCharOf(d scan.Dialect) string { return cmp.Or(d.Escape.Char, `\`) }

// escapeStyles returns the table's own style, then no escapes, then the others.
func escapeStyles(t scan.Table) (styles []escapeStyle) {
	d := t.Dialect
	char := escapeCharOf(d)
	escapes := []dialect.Escape{d.Escape, {}, {Doubled: true}, {Char: char}, {Doubled: true, Char: char}}
	if d.LongQuote() || d.Quote == "" || t.Given.Escape != nil && d.Escape == (dialect.Escape{}) {
		escapes = escapes[:1]
	}
	for i, escape := range escapes {
		if d.Escape = escape; i == 0 || !slices.Contains(escapes[:i], escape) && d.Validate() == nil {
			quotesOnly := escape.Char != t.Dialect.Escape.Char && escape.Char != ""
			styles = append(styles, escapeStyle{dialect: d, walker: scan.NewWalker(d), pattern: pattern.Loose(d, quotesOnly), quotesOnly: quotesOnly})
		}
	}
	return styles
}

// unescape appends the value of a qualified field's text.
func (e *escapeStyle) unescape(dst, text []byte) []byte {
	if !e.quotesOnly {
		return e.dialect.Unescape(dst, text, true)
	}
	d, escaped := e.dialect, []byte(e.dialect.Escape.Char+e.dialect.Quote)
	for d.Escape.Char = ""; ; dst = append(dst, d.Quote...) {
		before, rest, found := bytes.Cut(text, escaped)
		if dst, text = d.Unescape(dst, before, true), rest; !found {
			return dst
		}
	}
}
