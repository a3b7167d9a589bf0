package importer

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// The errors here complete "the value ...".

func checkLength(limit column.Length) func(value, _ []byte) error {
	return func(value, _ []byte) error {
		if limit.Holds(value) {
			return nil
		}
		return record.WithHint(fmt.Errorf("is longer than the %s that its column holds", limit), "give the field a greater maxLength in the contract")
	}
}

// numberRules say which numbers a type keeps exactly. Limits of 0 are none.
type numberRules struct {
	sql, point string
	// lenient says that the load reads exponents, and spaces around a number.
	integer, lenient              bool
	precision, scale, significant int
}

func (r numberRules) checkValue(value, canonical []byte) error {
	// Past this length a floating number loses digits, whatever they are.
	const longestFloating = 300
	digits := bytes.TrimPrefix(canonical, []byte{'-'})
	whole, fraction, _ := bytes.Cut(digits, []byte{'.'})
	whole = bytes.TrimPrefix(whole, []byte{'0'})
	widen := func(problem string) error {
		return record.WithHint(fmt.Errorf("%s %s", problem, r.sql), "state totalDigits and fractionDigits in the contract, or make the field a string")
	}
	switch written := bytes.TrimLeft(bytes.Trim(value, " "), "+-"); {
	case digits[0] > '9':
		return fmt.Errorf("is no number that %s holds", r.sql)
	case len(written) > 1 && written[0] == '0' && !bytes.HasPrefix(written[1:], []byte(r.point)) && written[1]|0x20 != 'e':
		return record.WithHint(fmt.Errorf("would lose its leading zeros as %s", r.sql), "make the field a string in the contract")
	case !r.lenient && bytes.ContainsAny(value, "eE "), len(bytes.TrimSpace(written)) < len(written):
		return fmt.Errorf("has an exponent or blanks, which the load may not read as %s", r.sql)
	case r.integer && !fitsInt64(canonical), r.precision > 0 && len(whole) > r.precision-r.scale:
		return widen("is too large for")
	case r.precision > 0 && len(fraction) > r.scale:
		return widen("would be rounded as")
	case r.significant > 0 && len(whole) == 0 && (len(bytes.TrimLeft(fraction, "0")) > r.significant || len(fraction) > longestFloating),
		r.significant > 0 && len(whole) > 0 && len(whole)+len(fraction) > r.significant:
		return widen(fmt.Sprintf("would be rounded to %d digits as", r.significant))
	}
	return nil
}

// isPlain accepts digits with any minus sign and decimal mark, if there are too few to be near a limit.
func (r numberRules) isPlain(value []byte) bool {
	whole, rest := scan.CutDigits(bytes.TrimPrefix(value, []byte{'-'}))
	var fraction []byte
	if scan.HasToken(rest, r.point) {
		fraction, rest = scan.CutDigits(rest[len(r.point):])
	}
	return len(rest) == 0 && len(whole) > 0 && (whole[0] != '0' || len(whole) == 1) && len(whole) < int64Digits &&
		(r.precision == 0 || len(whole) <= r.precision-r.scale && len(fraction) <= r.scale) &&
		(r.significant == 0 || len(whole)+len(fraction) <= r.significant)
}

const int64Digits = len("9223372036854775807")

func fitsInt64(number []byte) bool {
	if len(number) < int64Digits {
		return true
	}
	_, err := strconv.ParseInt(string(number), 10, 64)
	return err == nil
}

// dateTimeRules say which dates and times a type keeps exactly.
type dateTimeRules struct {
	sql          string
	secondDigits int
	// padded says that each part needs all its digits.
	zoned, padded bool
}

func (r dateTimeRules) checkValue(value, canonical []byte) error {
	canonical, zoned := bytes.CutSuffix(canonical, []byte{'Z'})
	seconds, fraction, _ := bytes.Cut(canonical, []byte{'.'})
	switch written, _, _ := bytes.Cut(value, []byte{'.'}); {
	case zoned && !r.zoned:
		return record.WithHint(fmt.Errorf("would lose its zone as %s", r.sql), "if every value has one, give the field a format that ends in %s", "%z")
	case len(fraction) > r.secondDigits:
		return fmt.Errorf("would be rounded to %d decimals as %s", r.secondDigits, r.sql)
	case bytes.Contains(value, []byte("T24:")):
		return fmt.Errorf("has the hour 24, which the load may not read as %s", r.sql)
	case r.padded && (len(written) != len(seconds) || bytes.Count(written, []byte{' '}) > 1):
		return fmt.Errorf("lacks a leading zero or has a blank too many, so the load may not read it as %s", r.sql)
	}
	return nil
}

// isPlainDate accepts a valid date that is written as 2027-01-31 is.
func isPlainDate(value []byte) bool {
	return len(value) == len("2027-01-31") && value[4] == '-' && value[7] == '-' &&
		!slices.ContainsFunc(value, func(c byte) bool { return c != '-' && !scan.IsDigit(c) })
}

// checkRepertoire refuses the characters to which the importer's table for a code page gives another meaning.
func checkRepertoire(value []byte, misread string) error {
	for _, r := range string(value) {
		if r >= 0x80 && strings.ContainsRune(misread, r) {
			return record.WithHint(fmt.Errorf("the value holds %U, which the importer's code page lacks", r), "leave out %v", record.OptToEncoding)
		}
	}
	return nil
}
