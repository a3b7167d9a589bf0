package importer

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/scan"
)

// These stand in for a value that cannot be foretold.
const (
	someDate   = "(date or time)"
	someNumber = "(number)"
	someResult = "(result)"
)

func isStandIn(loaded string) bool {
	return loaded == someDate || loaded == someNumber || loaded == someResult
}

// excelDigits is how many digits a number keeps, and shownDigits how many a whole one shows.
const excelDigits, shownDigits = 15, 11

// plainlyKept is true of most values that [retype] leaves alone, and much quicker: words, and numbers in their shortest spelling.
func plainlyKept(value []byte) bool {
	switch {
	case len(value) == 0:
		return true
	case scan.IsLetter(value[0]):
		return (len(value) > len("false") || value[len(value)-1]|' ' != 'e') && !beginsAsMonth(value)
	case len(value) > shownDigits:
		return false
	}
	whole, rest := scan.CutDigits(value)
	if len(whole) == 0 || len(whole) > 1 && whole[0] == '0' {
		return false
	}
	if len(rest) > 1 && rest[0] == '.' && rest[len(rest)-1] != '0' {
		_, rest = scan.CutDigits(rest[1:])
	}
	return len(rest) == 0
}

// retype says what becomes of a value in a cell of the General format.
func retype(value []byte) effect {
	text := bytes.Trim(value, " ")
	if len(text) == 0 {
		return unchanged
	}
	if n, ok := parseNumber(text, '.'); ok {
		return retypeNumber(value, &n)
	}
	if f := retypeForm(text); f.changes() {
		return f
	}
	for _, word := range [...]string{"TRUE", "FALSE"} {
		if len(value) == len(word) && string(value) != word && bytes.EqualFold(value, []byte(word)) {
			return becomes(word, "is made a truth value, in capitals")
		}
	}
	switch start := bytes.TrimLeft(value, "\t\r\n"); {
	case len(start) < 2:
	case value[0] == '=':
		return becomes(someResult, "is run as a formula")
	case strings.IndexByte("=+-@", start[0]) >= 0:
		return effect{scan.Unknown, "may be run as a formula", someResult}
	}
	return unchanged
}

// retypeNumber takes the number that value is without its blanks.
func retypeNumber(value []byte, n *number) effect {
	text, whole, fraction := n.text, n.whole, n.fraction
	if n.exponent {
		return asPower(value, text, 2, "is read as a power of ten")
	}
	lostZeros := len(whole) > 1 && whole[0] == '0'
	whole = bytes.TrimLeft(whole, "0")
	var space [32]byte
	kept, rounded := appendKept(space[:0], text[0] == '-', whole, fraction)
	switch {
	case rounded:
		return becomes(string(kept), "loses its digits after the 15th")
	case len(whole) > shownDigits:
		return asPower(value, text, 5, "is shown as a power of ten")
	case bytes.Equal(kept, value):
		return unchanged
	case lostZeros:
		return becomes(string(kept), "loses its leading zeros")
	case bytes.HasSuffix(fraction, []byte{'0'}):
		return becomes(string(kept), "loses its trailing zeros")
	}
	return becomes(string(kept), "is respelled as a number")
}

// appendKept spells a number as Excel holds it, and says whether that loses digits.
func appendKept(dst []byte, negative bool, whole, fraction []byte) (kept []byte, rounded bool) {
	if fraction = bytes.TrimRight(fraction, "0"); negative && len(whole)+len(fraction) > 0 {
		dst = append(dst, '-')
	}
	if dst = append(dst, whole...); len(whole) == 0 {
		dst = append(dst, '0')
	}
	dst = append(append(dst, '.'), fraction...)
	significant := 0
	for i, c := range dst {
		if scan.IsDigit(c) && (c != '0' || significant > 0) {
			if significant++; significant > excelDigits && c != '0' {
				dst[i], rounded = '0', true
			}
		}
	}
	return bytes.TrimSuffix(bytes.TrimRight(dst, "0"), []byte{'.'}), rounded
}

// asPower shows a number with an exponent. Only the Scientific format, which has two decimals, keeps zeros among them.
func asPower(value, text []byte, decimals int, reason string) effect {
	n, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return effect{scan.Unknown, "is a number too large for a cell", someNumber}
	}
	digits, power, _ := strings.Cut(strconv.FormatFloat(n, 'E', decimals, 64), "E")
	if decimals > 2 {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if shown := digits + "E" + power; shown != string(value) {
		return becomes(shown, reason)
	}
	return unchanged
}
