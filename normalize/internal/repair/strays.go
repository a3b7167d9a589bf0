package repair

import (
	"bytes"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/scan"
)

// strayPrice says how unlike real text the qualifiers in a value are. It pairs
// them as a person would: pairs, inch marks and apostrophes are free. Open says
// that the last one waits for its partner.
func strayPrice(d *scan.Dialect, value []byte) (p price, open bool) {
	// unpaired is the price of the open qualifier, if nothing closes it.
	var unpaired price
	// inches counts pairs that ended after a digit, and so may not have ended.
	inches, quote := 0, []byte(d.Quote)
	for at := 0; ; at += len(quote) {
		found := scan.Index(value[at:], d.Quote)
		if found < 0 {
			return p.plus(unpaired).plus(price{fixes: keptStrayQuote}), unpaired.cost > 0
		}
		at += found
		previous, next := byteAt(value, at-1), byteAt(value, at+len(quote))
		if previous == '\\' {
			p.cost += costUnusedEscape
		}
		before, afterDelimiter := bytes.CutSuffix(value[:at], []byte(d.Delimiter))
		afterDelimiter = afterDelimiter && d.Delimiter != "" && d.Delimiter != " "
		switch left, right, open := classOf(previous), classOf(next), unpaired.cost > 0; {
		case d.Quote == "'" && left == wordClass && (right == wordClass || previous == 's' && !open):
		case scan.IsDigit(previous) && !open:
		case afterDelimiter && (left < right || !open || bytes.HasSuffix(before, quote)):
			p, unpaired = p.plus(unpaired), price{cost: costUnpaired + costFalseOpener, objection: mergesFields}
		case left < right, left == right && !open:
			p, unpaired = p.plus(unpaired), price{cost: costUnpaired}
		case open:
			if unpaired = (price{}); scan.IsDigit(previous) {
				inches++
			}
		case inches > 0:
			inches--
		default:
			p.cost += costUnpaired
		}
	}
}

// byteAt returns a space for an offset outside the value.
func byteAt(value []byte, at int) byte {
	if at < 0 || at >= len(value) {
		return ' '
	}
	return value[at]
}

// A qualifier is taken to open if the character after it is of a higher class than
// the one before, and to close if it is of a lower one.
const (
	spaceClass = iota
	punctuationClass
	wordClass
)

func classOf(c byte) int {
	switch {
	case scan.IsDigit(c), scan.IsLetter(c), c >= utf8.RuneSelf:
		return wordClass
	case c == ' ', c == '\t', c == '\r', c == '\n':
		return spaceClass
	}
	return punctuationClass
}
