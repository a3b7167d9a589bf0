package importer

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/scan"
)

// A number is a sign and digits, with or without decimals and an exponent.
type number struct {
	// text has a decimal point, whatever the locale.
	text, whole, fraction []byte
	marked, exponent      bool
}

// parseNumber reports whether all of text is a number. A decimalMark of 0 allows no decimals.
func parseNumber(text []byte, decimalMark byte) (n number, ok bool) {
	var rest []byte
	n.text = text
	if n.whole, rest = scan.CutDigits(cutSign(text)); len(rest) > 0 && rest[0] == decimalMark && decimalMark != 0 {
		if n.marked = true; decimalMark != '.' {
			n.text = bytes.Replace(text, rest[:1], []byte("."), 1)
		}
		n.fraction, rest = scan.CutDigits(rest[1:])
	}
	if len(rest) > 1 && rest[0]|' ' == 'e' {
		if digits, after := scan.CutDigits(cutSign(rest[1:])); len(digits) > 0 {
			n.exponent, rest = true, after
		}
	}
	return n, len(rest) == 0 && len(n.whole)+len(n.fraction) > 0
}

func cutSign(text []byte) []byte {
	if len(text) > 0 && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}
