package importer

import (
	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// rules say how an importer reads, once it is set up for a file.
type rules struct {
	delimiter, quote string
	// newline ends a row. Empty means LF or CRLF, and with loneCR also CR.
	newline string
	loneCR  bool
	style   style
	// null is the bare word, if any, that loads as NULL.
	null *string

	// skipsLineEnds says that a line end is noticed only in the last column.
	skipsLineEnds bool
	// unfinished is what such an importer does when the file ends before the last column.
	unfinished scan.Outcome
	surplus    surplus
	nul        nul
	// length limits the values of all columns that are not declared.
	length column.Length
	// longestRow, if set, is the most bytes that a row is known to load with.
	longestRow int
	// padsQuotes ignores blanks around qualifiers, and trimsStart those that begin any field.
	padsQuotes, trimsStart bool
	// undocumented lists the problems of which no source tells the outcome, and quirks the cells that are problems.
	undocumented []error
	quirks       []quirk
	// retypes turns text into numbers, dates and formulas, as Excel does.
	retypes bool
	// skipsBlank drops the lines that hold only blanks and control characters.
	skipsBlank bool
	// endMarker is a line that ends the data.
	endMarker string

	// The top of the file is skipLines lines, which end at skipNewline if that
	// is set, and then skipRows rows.
	skipLines, skipRows int
	skipNewline         string
	// unknownStart, if set, is why it is not known how the file's start is read.
	unknownStart error
	keepsBOM     bool
	encoding     scan.Encoding

	// declared holds an SSIS package's columns, and tail the width of the line
	// end that follows them in a fixed-width row.
	declared []columnRules
	tail     int
}

// isNull looks at a qualified value only for Spark, which has forgotten the qualifiers by then.
func (r *rules) isNull(value []byte, flags record.Flags) bool {
	return r.null != nil && string(value) == *r.null && (flags == 0 || r.style == univocity)
}

func (r *rules) emptyIsNull() bool { return r.null != nil && *r.null == "" }

// A style is a way to read qualifiers.
type style uint8

const (
	// unquoted takes them as data.
	unquoted style = iota
	// undoubled closes a field at the first qualifier, and fails unless the field ends there.
	undoubled
	// doubled is undoubled, except that two qualifiers stand for one.
	doubled
	// lenient is doubled, except that a qualifier that doesn't end the field is data.
	lenient
	// backslashed is lenient, with backslash sequences in every field.
	backslashed
	// escaped is unquoted, and a backslash protects a delimiter, a line feed or itself.
	escaped
	// toggled switches quoting on or off at each qualifier, wherever it stands.
	toggled
	// univocity is the parser of that name, as Spark sets it up.
	univocity
)

func (s style) strict() bool      { return s == undoubled || s == doubled }
func (s style) doubles() bool     { return s != undoubled && s != univocity }
func (s style) backslashes() bool { return s == backslashed || s == escaped || s == univocity }

// surplus is what happens to a row with too many fields.
type surplus uint8

const (
	staysInLastColumn surplus = iota
	isDropped
	// failsLoad also fails a row with too few.
	failsLoad
)

// nul is what a NUL character does.
type nul uint8

const (
	nulIsData nul = iota
	nulCutsValue
	nulFailsLoad
)
