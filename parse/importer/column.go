package importer

import (
	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/scan"
)

// columnRules say where one field ends, and what the importer lets it hold.
type columnRules struct {
	column.Column
	// delimiter, if set, ends the field.
	delimiter string
	// seesLineEnd lets a line end finish the field and its row.
	seesLineEnd bool
	qualified   bool
	// padded columns belong to a positional row, and their trailing spaces are no part of the value.
	padded bool
	// width makes the field positional.
	width column.Length
	// conversion is set if the column's type is not text.
	conversion *conversion
	// The importer goes on after such a fault, with NULL or with the value cut short.
	ignoresErrors, ignoresTruncation bool
	// stops are the bytes at which an unqualified field needs a closer look.
	stops byteSet
}

// An ending is what follows a field.
type ending uint8

const (
	notEnded ending = iota
	delimiterEnd
	rowEnd
	textEnd
)

// endingAt says whether a field of col can end at text[at], and where the text then goes on.
func (r *rules) endingAt(col *columnRules, text []byte, at int) (ending, int) {
	if at == len(text) {
		return textEnd, at
	}
	if col.seesLineEnd {
		if n := r.lineEnd(text[at:]); n > 0 {
			return rowEnd, at + n
		}
	}
	if scan.HasToken(text[at:], col.delimiter) {
		return delimiterEnd, at + len(col.delimiter)
	}
	return notEnded, at
}

// lineEnd returns the length of the line end that text begins with, or 0.
func (r *rules) lineEnd(text []byte) int {
	switch {
	case r.newline != "":
		if scan.HasToken(text, r.newline) {
			return len(r.newline)
		}
	case scan.HasToken(text, "\r\n"):
		return 2
	case scan.HasToken(text, "\n"), r.loneCR && scan.HasToken(text, "\r"):
		return 1
	}
	return 0
}

// prepare fills in a column's stops.
func (r *rules) prepare(col columnRules) columnRules {
	tokens := []string{col.delimiter}
	switch {
	case !col.seesLineEnd:
	case r.newline != "":
		tokens = append(tokens, r.newline)
	default:
		tokens = append(tokens, "\n", "\r")
	}
	switch r.style {
	case toggled:
		tokens = append(tokens, r.quote)
	case backslashed, escaped:
		tokens = append(tokens, `\`)
	}
	col.stops = newByteSet(tokens...)
	return col
}
