package record

import "bytes"

// A Shape is the evident form of a value or of a whole column. It is evidence
// for choosing between readings: values are never retyped.
type Shape uint8

const (
	// Blank is an empty value, or a column that has shown nothing else.
	Blank Shape = iota
	// Number is digits with an optional sign, separators, currency or percent sign.
	Number
	// Date is a date or a time in digits.
	Date
	// Text is everything else.
	Text
)

// ShapeOf classifies one value.
func ShapeOf(value []byte) Shape {
	if len(value) > 0 && (value[0] <= ' ' || value[len(value)-1] <= ' ') {
		value = bytes.Trim(value, " \t")
	}
	if len(value) == 0 {
		return Blank
	}
	digits, dots, dateMarks, spaced := 0, 0, 0, false
	for _, c := range string(value) {
		switch {
		case '0' <= c && c <= '9':
			digits++
		case c == '.':
			dots++
		case digits > 0 && (c == '-' || c == '/' || c == ':'):
			dateMarks++
		case dateMarks+dots > 1 && (c == ' ' || c == 'T' || c == 'Z'):
			spaced = true
		case c == ',' || c == '-' || c == '+' || c == '%' || c == '$' || c == '€' || c == '£':
		default:
			return Text
		}
	}
	switch {
	case digits == 0:
		return Text
	case dateMarks > 0 || spaced:
		return Date
	}
	return Number
}

// Typed reports whether the shape is evidence: numbers or dates.
func (s Shape) Typed() bool { return s == Number || s == Date }

// Fits reports whether a value could stand in a column of this shape.
func (s Shape) Fits(value []byte) bool {
	if !s.Typed() {
		return true
	}
	got := ShapeOf(value)
	return got == s || got == Blank
}

// Shapes returns the shape of each column over all records of b.
func Shapes(b *Batch) []Shape {
	shapes := make([]Shape, b.Columns)
	for row := range b.Rows {
		for column, f := range b.Record(row) {
			if shapes[column] == Text {
				continue
			}
			switch got := ShapeOf(b.Value(f)); {
			case shapes[column] == Blank:
				shapes[column] = got
			case got != Blank && got != shapes[column]:
				shapes[column] = Text
			}
		}
	}
	return shapes
}
