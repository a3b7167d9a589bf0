package column

import (
	"bytes"
	"cmp"
	"slices"
)

// whitespace is what XSD does to blanks, tabs and line breaks before it checks a value.
type whitespace uint8

const (
	preserve whitespace = 1 + iota
	replace
	collapse
)

func isSpace(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '\r' }

func (c *Column) normalize(value []byte) []byte {
	rule := cmp.Or(c.whitespace, types[c.Type].whitespace, collapse)
	if rule == preserve || !slices.ContainsFunc(value, func(c byte) bool { return c <= ' ' }) {
		return value
	}
	// Map copies, so it is left for the values that it would change.
	if bytes.ContainsAny(value, "\t\n\r") {
		value = bytes.Map(func(r rune) rune {
			if isSpace(r) {
				return ' '
			}
			return r
		}, value)
	}
	if rule == replace {
		return value
	}
	if value = bytes.Trim(value, " "); bytes.Contains(value, []byte("  ")) {
		return bytes.Join(bytes.FieldsFunc(value, isSpace), []byte{' '})
	}
	return value
}
