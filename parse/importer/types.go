package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
)

// columnTypes are an importer's names for types. A column whose type has none here is loaded as text.
// Unless the loader converts, a type must read plain numbers and ISO 8601 as they are.
type columnTypes struct {
	// text has no stated length. varchar takes one for %d, up to longest.
	text, varchar string
	longest       column.Length
	// integer has 64 bits. decimal takes precision and scale for two %d, with up to digits of precision.
	integer, decimal string
	digits           int
	// mostScale, if set, is less than digits.
	mostScale int
	// number takes any scale. If floating is set, it keeps only digits digits.
	number   string
	floating bool
	// boolean reads trueWords and falseWords, which are true and false by default, in any letter case.
	boolean               string
	trueWords, falseWords []string
	// The times have no zone, and keep secondDigits decimals. zoned is a dateTime with one.
	date, time, dateTime, zoned string
	secondDigits                int
	// needsBlank says that a T between date and time is not read.
	needsBlank bool
	// notNull and keys say that the table can have those constraints.
	notNull, keys bool
	keyRules
	// converts is set if the load statement can compute a column from its text.
	converts *sqlConversions
}

// A columnType is how one column is declared, and how its text becomes that.
type columnType struct {
	sql string
	// typed is false for text.
	typed bool
	// length is a text's limit, even where the type has none.
	length           column.Length
	precision, scale int
	// convert, if set, words the value in terms of its text.
	convert func(text string) string
	// checkValue, if set, says what would become of a value, given its canonical form too.
	checkValue func(value, canonical []byte) error
	// plain, if set, is a quick test that accepts only values that vet does.
	plain func(value []byte) bool
}

// declared is false for an importer that is told no types.
func (t *columnTypes) declared() bool { return t.text != "" }

// defaultScale is for a number whose contract states none, where a type must.
const defaultScale = 10

// declare chooses a column's type. If that is text against the contract, it also says why.
func (t *columnTypes) declare(c *column.Column) (declared columnType, whyText string) {
	switch f := c.Field; {
	case f == nil || f.Type == column.Any || f.Type == column.String:
		return t.textOf(c.Length.Size), ""
	case f.Type.Numeric():
		declared, whyText = t.numberOf(f)
	case f.Type == column.Year && t.integer != "":
		declared = columnType{sql: t.integer}
	case f.Type == column.Boolean && t.boolean != "":
		declared, whyText = t.booleanOf(f)
	case f.Type.Temporal() && f.Type != column.Year:
		declared, whyText = t.dateTimeOf(f)
	}
	if declared.typed = declared.sql != ""; !declared.typed {
		return t.textOf(0), cmp.Or(whyText, "the load is not known to read it as such")
	}
	return declared, ""
}

func (t *columnTypes) textOf(characters int) columnType {
	length := column.Length{Size: characters, Unit: t.longest.Unit}
	if length.Unit == column.UTF8Bytes {
		length.Size *= 4
	}
	if t.varchar == "" || characters == 0 || t.longest.Size > 0 && length.Size > t.longest.Size {
		return columnType{sql: t.text, length: column.Length{Size: characters}}
	}
	return columnType{sql: fmt.Sprintf(t.varchar, length.Size), length: length, checkValue: checkLength(length), plain: length.Holds}
}

func (t *columnTypes) numberOf(f *column.Field) (declared columnType, whyText string) {
	const integerDigits = 18
	scale := min(cmp.Or(f.TotalDigits, defaultScale), defaultScale)
	if f.Type == column.Integer {
		scale = 0
	} else if f.FractionDigits != nil {
		scale = *f.FractionDigits
	}
	precision, stated := cmp.Or(f.TotalDigits, t.digits), f.TotalDigits > 0 && (f.FractionDigits != nil || f.Type == column.Integer)
	if !stated && f.TotalDigits > 0 {
		precision = max(f.TotalDigits, min(t.digits, f.TotalDigits+scale))
	}
	rules := numberRules{lenient: t.converts != nil}
	switch fits := t.decimal != "" && precision <= t.digits && scale <= min(precision, cmp.Or(t.mostScale, precision)); {
	case f.Type == column.Integer && f.TotalDigits <= integerDigits && t.integer != "":
		declared.sql, rules.integer = t.integer, true
	case fits && (stated || t.number == ""):
		declared = columnType{sql: t.decimal, precision: precision, scale: scale}
		if strings.Contains(t.decimal, "%d") {
			declared.sql = fmt.Sprintf(t.decimal, precision, scale)
		}
		rules.precision, rules.scale = precision, scale
	case t.floating && f.TotalDigits <= t.digits:
		declared.sql, rules.significant = t.number, t.digits
	case t.number != "" && !t.floating:
		declared.sql = t.number
	default:
		return declared, onlyIf(t.digits > 0, "no type has that many digits")
	}
	point := cmp.Or(f.DecimalChar, ".")
	switch {
	case f.Decorated:
		return columnType{}, "its numbers may have text around them"
	case point == "." && f.GroupChar == "":
	case t.converts == nil:
		return columnType{}, "the load reads only numbers with a decimal point and no grouping"
	default:
		declared.convert = func(text string) string {
			return t.converts.replace(t.converts.replace(text, f.GroupChar, ""), point, ".")
		}
	}
	rules.sql, rules.point = declared.sql, point
	declared.checkValue, declared.plain = rules.checkValue, rules.isPlain
	return declared, ""
}

func (t *columnTypes) booleanOf(f *column.Field) (declared columnType, whyText string) {
	trueWords, falseWords := f.BooleanWords()
	reads := func(words, known []string, usual string) bool {
		return !slices.ContainsFunc(words, func(word string) bool {
			return !slices.Contains(known, strings.ToLower(word)) && (known != nil || strings.ToLower(word) != usual)
		})
	}
	switch {
	case reads(trueWords, t.trueWords, "true") && reads(falseWords, t.falseWords, "false"):
		return columnType{sql: t.boolean}, ""
	case t.converts == nil:
		return declared, "the load does not read all of its words for true and false"
	}
	return columnType{sql: t.boolean, convert: func(text string) string { return t.converts.isAmong(text, trueWords) }}, ""
}

func (t *columnTypes) dateTimeOf(f *column.Field) (declared columnType, whyText string) {
	declared.sql = map[column.Type]string{column.Date: t.date, column.Time: t.time, column.DateTime: t.dateTime}[f.Type]
	if declared.sql == "" {
		return declared, ""
	}
	format, zoned := strings.CutSuffix(f.Format, "%z")
	if zoned && (f.Type != column.DateTime || t.zoned == "") {
		return columnType{}, "no type keeps its zone"
	}
	if zoned {
		declared.sql = t.zoned
	}
	rules := dateTimeRules{sql: declared.sql, secondDigits: t.secondDigits, zoned: zoned}
	if f.Type != column.Date {
		declared.scale = t.secondDigits
	}
	switch seconds := strings.TrimSuffix(format, ".%f"); {
	case f.Type == column.Date && (f.Format == "" || format == "%Y-%m-%d"),
		f.Type == column.Time && (f.Format == "" || seconds == "%H:%M:%S"),
		f.Type == column.DateTime && (seconds == "%Y-%m-%d %H:%M:%S" || !t.needsBlank && (f.Format == "" || seconds == "%Y-%m-%dT%H:%M:%S")):
		rules.padded = t.converts == nil
	case t.converts != nil && !zoned && isConvertible(f.Type, format):
		declared.convert = func(text string) string { return t.converts.dateTime(text, format, f.Type) }
	default:
		return columnType{}, "the load cannot read the format " + cmp.Or(f.Format, "with a T")
	}
	if declared.checkValue = rules.checkValue; f.Type == column.Date {
		declared.plain = isPlainDate
	}
	return declared, ""
}
