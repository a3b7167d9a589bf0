package importer

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A conversion turns a field's text into a value of an SSIS type.
type conversion struct {
	ssisType
	// column takes the values that the type holds, in their XSD spelling.
	column column.Column
	// zoned says that the type keeps a time zone.
	zoned  bool
	locale locale
	// fast selects fast parse, which only integers, dates and times have.
	fast  bool
	nulls nulls
	// meant, if set, is the column as a contract declares it.
	meant *column.Column
}

// nulls is what the data flow does with an empty value.
type nulls uint8

const (
	// nullsNotShown is for a connection manager without its data flow.
	nullsNotShown nulls = iota
	nullsReplaced
	nullsRetained
	// nullsPadded is for fixed widths, where an empty value is spaces and never NULL.
	nullsPadded
)

var (
	undocumented = effect{outcome: scan.Unknown, reason: "is not in a form that SSIS is documented to read"}
	notANumber   = effect{outcome: scan.Failed, reason: "is not a number"}
	outOfRange   = effect{outcome: scan.Failed, reason: "is out of range"}
	tooPrecise   = effect{outcome: scan.Unknown, reason: "has too many decimals, so it is cut, rounded or refused"}
)

func (c *conversion) problem(f effect) scan.ConversionError {
	return scan.ConversionError("the value for " + c.name + " " + f.reason)
}

// admit refuses a value that is not known to load as it is meant.
func (c *conversion) admit(value []byte) error {
	switch f := c.convert(value); {
	case f == unchanged:
		return nil
	case len(value) == 0 && c.nulls == nullsNotShown:
		return record.WithHint(c.problem(f), "if it does, add %v", record.OptRetainNulls)
	default:
		return c.problem(f)
	}
}

func (c *conversion) convert(value []byte) effect {
	text := bytes.Trim(value, " \t")
	switch empty := len(value) == 0 && c.nulls != nullsPadded; {
	case len(text) > 0:
		if f := c.parse(c, text); f != unchanged || c.meant == nil {
			return f
		}
		return c.asMeant(value, text)
	case empty && c.nulls == nullsRetained:
		return unchanged
	case empty && c.nulls == nullsNotShown && c.column.Type.Numeric():
		return unknown("is empty, which loads as 0 unless the data flow retains nulls")
	case empty && c.nulls == nullsNotShown:
		return unknown("is empty, which is not NULL unless the data flow retains nulls")
	case empty && c.column.Type.Numeric():
		return becomes("0", "is empty, and the data flow does not retain nulls")
	case empty:
		return unknown("is empty, and the data flow does not retain nulls")
	case c.fast && c.column.Type.Numeric():
		return becomes("0", "is blank")
	}
	return unknown("is blank")
}

// isWordLetter is false for the letters that begin an exponent.
func isWordLetter(c byte) bool { return scan.IsLetter(c) && c|' ' != 'd' && c|' ' != 'e' }

func (c *conversion) number(text []byte) (number, effect) {
	n, ok := parseNumber(text, c.locale.decimalMark)
	switch {
	case ok:
		return n, unchanged
	case text[0] != '&' && !slices.ContainsFunc(text, func(c byte) bool { return scan.IsDigit(c) || c >= 0x80 }):
		return n, notANumber
	case text[0] != '&' && c.locale.order == monthFirst && slices.ContainsFunc(text, isWordLetter):
		return n, notANumber // in other locales, letters may spell the currency
	}
	// Standard parse also knows groups of digits, currencies, brackets and &H, by rules that are not documented.
	return n, undocumented
}

func (c *conversion) integer(text []byte) effect {
	n, f := c.number(text)
	switch plain := f == unchanged && !n.marked && !n.exponent; {
	case plain && c.column.Check(text) != nil:
		return outOfRange
	case !plain && c.fast:
		return fails("is not a sign and digits, as fast parse requires")
	case plain || f != unchanged:
		return f
	case !n.exponent && len(bytes.TrimRight(n.fraction, "0")) > 0:
		return tooPrecise
	}
	return undocumented
}

func (c *conversion) decimal(text []byte) effect {
	n, f := c.number(text)
	switch {
	case f != unchanged:
		return f
	case n.exponent:
		return undocumented
	case c.column.Check(n.text) == nil:
		return unchanged
	}
	// It is out of range even if its surplus decimals are cut.
	if surplus := max(0, len(n.fraction)-c.decimals); len(n.whole)+c.decimals > 0 && c.column.Check(n.text[:len(n.text)-surplus]) != nil {
		return outOfRange
	}
	return tooPrecise
}

func (c *conversion) float(text []byte) effect {
	n, f := c.number(text)
	if f != unchanged {
		return f
	}
	bits := 64
	if c.xsd == "float" {
		bits = 32
	}
	x, err := strconv.ParseFloat(string(n.text), bits)
	if err != nil {
		return outOfRange
	}
	// The value survives if the float gives back as many digits as were written.
	var written, kept [32]byte
	digits := bytes.Trim(append(append(written[:0], n.whole...), n.fraction...), "0")
	if len(digits) == 0 {
		return unchanged
	}
	back := bytes.TrimPrefix(strconv.AppendFloat(kept[:0], x, 'e', len(digits)-1, bits), []byte("-"))
	if back[0] == digits[0] && (len(digits) == 1 || bytes.HasPrefix(back[2:], digits[1:])) {
		return unchanged
	}
	return becomes(strconv.FormatFloat(x, 'g', -1, bits), "has more digits than the type keeps")
}

func (c *conversion) boolean(text []byte) effect {
	for _, word := range [...]string{"0", "1", "-1", "true", "false"} {
		if bytes.EqualFold(text, []byte(word)) {
			return unchanged
		}
	}
	// Other languages have their own words, and # can enclose the English ones.
	if _, f := c.number(text); f == notANumber && text[0] != '#' && c.locale.order == monthFirst {
		return fails("is neither True, False nor a number")
	}
	return undocumented
}

func (*conversion) guid(text []byte) effect {
	const form = "{xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx}"
	digits, braced := 0, len(text) == len(form)
	for i, char := range text {
		if scan.IsDigit(char) || 'a' <= char|' ' && char|' ' <= 'f' {
			digits, char = digits+1, 'x'
		}
		braced = braced && char == form[i]
	}
	switch {
	case digits < 32:
		return fails("is not a GUID")
	case !braced:
		return unknown("is not a GUID between braces")
	}
	return unchanged
}
