package column

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Suggest returns the type that a value looks like, in whatever format. It is
// evidence for choosing between readings, and no promise that a check would pass.
//
// A [Number] may have separators, and a currency or percent sign. A [Date] may be
// a time too, in digits. A blank value could be of [Any] type, and the rest are a [String].
func Suggest(value []byte) Type {
	if len(value) > 0 && scan.IsLetter(value[0]) {
		return String
	}
	if len(value) > 0 && (value[0] <= ' ' || value[len(value)-1] <= ' ') {
		value = bytes.Trim(value, " \t")
	}
	if len(value) == 0 {
		return Any
	}
	digits, dots, dateMarks, spaced := 0, 0, 0, false
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case scan.IsDigit(c):
			digits++
		case c == '.':
			dots++
		case digits > 0 && (c == '-' || c == '/' || c == ':'):
			dateMarks++
		case dateMarks+dots > 1 && (c == ' ' || c == 'T' || c == 'Z'):
			spaced = true
		case c == ',' || c == '-' || c == '+' || c == '%' || c == '$':
		case scan.HasToken(value[i:], "€"):
			i += len("€") - 1
		case scan.HasToken(value[i:], "£"):
			i += len("£") - 1
		default:
			return String
		}
	}
	switch {
	case digits == 0:
		return String
	case dateMarks > 0 || spaced:
		return Date
	}
	return Number
}

// SuggestAll returns the type that each column's values agree on, or else [String].
func SuggestAll(b *record.Batch) []Type {
	all := make([]Type, b.Columns)
	for row := range b.Rows {
		for i, f := range b.Record(row) {
			if all[i] == String {
				continue
			}
			switch got := Suggest(b.Value(f)); {
			case all[i] == Any:
				all[i] = got
			case got != Any && got != all[i]:
				all[i] = String
			}
		}
	}
	return all
}

// Typed reports whether the type's values can be told from text, as numbers and dates can.
func (t Type) Typed() bool { return t.Numeric() || t.Temporal() }

// Resembles reports whether a value looks as if it could stand in a column of the type.
func (t Type) Resembles(value []byte) bool {
	if !t.Typed() {
		return true
	}
	got := Suggest(value)
	return got == Any || got != String && got.Numeric() == t.Numeric()
}
