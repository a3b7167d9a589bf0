package column

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"github.com/flatiron/flatiron/parse/scan"
)

// A decimal holds the significant digits of a number of any size.
type decimal struct {
	whole, fraction []byte
	negative        bool
}

func parseDecimal(value []byte) (n decimal, ok bool) {
	n.negative, value = cutSign(value)
	size := countDigits(value)
	n.whole, n.fraction = value[:size], bytes.TrimPrefix(value[size:], []byte{'.'})
	ok = countDigits(n.fraction) == len(n.fraction) && len(n.whole)+len(n.fraction) > 0
	n.whole, n.fraction = bytes.TrimLeft(n.whole, "0"), bytes.TrimRight(n.fraction, "0")
	n.negative = n.negative && len(n.whole)+len(n.fraction) > 0
	return n, ok
}

func countDigits(text []byte) int {
	digits, _ := scan.CutDigits(text)
	return len(digits)
}

func (n decimal) compare(m decimal) int {
	sign := 1
	if n.negative {
		sign = -1
	}
	switch {
	case n.negative != m.negative:
		return sign
	case len(n.whole) != len(m.whole):
		return sign * (len(n.whole) - len(m.whole))
	}
	return sign * cmp.Or(bytes.Compare(n.whole, m.whole), bytes.Compare(n.fraction, m.fraction))
}

func isDecimal(value []byte) bool { _, ok := parseDecimal(value); return ok }

func isInteger(value []byte) bool {
	_, value = cutSign(value)
	return len(value) > 0 && countDigits(value) == len(value)
}

func compareDecimals(a, b []byte) (order int, ok bool) {
	x, okA := parseDecimal(a)
	y, okB := parseDecimal(b)
	return x.compare(y), okA && okB
}

func parseFloat(value []byte) (float64, bool) {
	// Go also reads hexadecimal, and more names than these.
	named := string(value) == "INF" || string(value) == "-INF" || string(value) == "NaN"
	x, err := strconv.ParseFloat(string(value), 64)
	return x, err == nil && (named || !bytes.ContainsAny(value, "xXnN_"))
}

func isFloat(value []byte) bool { _, ok := parseFloat(value); return ok }

func compareFloats(a, b []byte) (order int, ok bool) {
	x, okA := parseFloat(a)
	y, okB := parseFloat(b)
	return cmp.Compare(x, y), okA && okB && math.IsNaN(x) == math.IsNaN(y)
}

func cutSign(value []byte) (negative bool, rest []byte) {
	if len(value) > 0 && (value[0] == '-' || value[0] == '+') {
		return value[0] == '-', value[1:]
	}
	return false, value
}
