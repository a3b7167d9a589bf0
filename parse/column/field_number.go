package column

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/flatiron/flatiron/parse/scan"
)

const (
	notANumber = "NaN"
	infinity   = "INF"
	// largestExponent bounds the canonical form, which has none. It is past the range of a double.
	largestExponent = 999
)

// A numberSyntax is how a field writes its numbers. An integer has no point.
type numberSyntax struct {
	point, group string
	decorated    bool
}

func numberReader(f *Field) (func(scratch, value []byte) ([]byte, bool), *ContractError) {
	s := &numberSyntax{group: f.GroupChar, decorated: f.Decorated}
	if f.Type == Number {
		s.point = cmp.Or(f.DecimalChar, ".")
	}
	const taken = "0123456789+-eE"
	switch {
	case strings.ContainsAny(s.point, taken):
		return nil, faultAt("decimalChar", "%q is part of a number", s.point)
	case strings.ContainsAny(s.group, taken):
		return nil, faultAt("groupChar", "%q is part of a number", s.group)
	case s.point != "" && s.point == s.group:
		return nil, faultAt("groupChar", "is the same as decimalChar")
	}
	return s.read, nil
}

func (s *numberSyntax) read(scratch, value []byte) ([]byte, bool) {
	if canonical, ok := s.readPlain(value); ok {
		return canonical, true
	}
	// Blanks align numbers, and XSD, whose syntax this is, allows them.
	if value = bytes.Trim(value, " "); s.point != "" {
		for _, name := range []string{notANumber, infinity, "-" + infinity} {
			if len(value) == len(name) && strings.EqualFold(string(value), name) {
				return append(scratch, name...), true
			}
		}
	}
	negative, rest := cutSign(value)
	if s.decorated {
		var ok bool
		if negative, rest, ok = s.undecorate(value); !ok {
			return nil, false
		}
	}
	// The digits go after a place for the sign.
	digits := scratch
	digits = append(digits, '-')
	for size := countDigits(rest); size > 0; size = countDigits(rest) {
		grouped := len(digits) > 1
		digits, rest = append(digits, rest[:size]...), rest[size:]
		if next, found := cutPrefix(rest, s.group); found && countDigits(next) > 0 {
			rest = next
		} else if grouped && size != 3 {
			return nil, false // In 1,50 the mark is a decimal one, and the number is not 150.
		}
	}
	whole := len(digits) - 1
	if next, found := cutPrefix(rest, s.point); found {
		size := countDigits(next)
		digits, rest = append(digits, next[:size]...), next[size:]
	}
	if s.point != "" && len(rest) > 0 && rest[0]|0x20 == 'e' {
		exponent, err := strconv.Atoi(string(rest[1:]))
		if err != nil || exponent < -largestExponent || exponent > largestExponent {
			return nil, false
		}
		whole, rest = whole+exponent, nil
	}
	if len(rest) > 0 || len(digits) == 1 {
		return nil, false
	}
	return placePoint(digits, whole, negative), true
}

// readPlain takes the numbers that are canonical as they stand, but for zeros at the end.
func (s *numberSyntax) readPlain(value []byte) ([]byte, bool) {
	whole := countDigits(value)
	if whole == 0 || whole > 1 && value[0] == '0' {
		return nil, false
	}
	if whole == len(value) {
		return value, true
	}
	if value[whole] != '.' || s.point != "." || whole+1+countDigits(value[whole+1:]) != len(value) {
		return nil, false
	}
	return trimFraction(value), true
}

// trimFraction drops the needless end of a number that has a point.
func trimFraction(number []byte) []byte {
	end := len(number)
	for number[end-1] == '0' {
		end--
	}
	if number[end-1] == '.' {
		end--
	}
	return number[:end]
}

// placePoint makes a number of a minus sign and digits, of which so many come before the point.
func placePoint(text []byte, whole int, negative bool) []byte {
	if missing := 1 - whole; missing > 0 {
		size := len(text)
		text, whole = appendZeros(text, missing), 1
		copy(text[1+missing:], text[1:size])
		appendZeros(text[:1], missing)
	}
	text = append(appendZeros(text, 1+whole-len(text)), 0)
	copy(text[2+whole:], text[1+whole:])
	text[1+whole] = '.'
	start := 1
	for start < whole && text[start] == '0' {
		start++
	}
	if text = trimFraction(text); negative && string(text[start:]) != "0" {
		start--
		text[start] = '-'
	}
	return text[start:]
}

func appendZeros(text []byte, count int) []byte {
	for range count {
		text = append(text, '0')
	}
	return text
}

// undecorate drops the text around a number. A minus sign in that text would change
// the number, so one that leads is kept, and any other makes the value invalid.
func (s *numberSyntax) undecorate(value []byte) (negative bool, number []byte, ok bool) {
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	start, end := bytes.IndexFunc(value, isDigit), bytes.LastIndexFunc(value, isDigit)+1
	if start < 0 {
		return false, nil, false
	}
	// The point in "Rs.5" ends a word, and the one in "$.5" begins the number.
	if before, found := bytes.CutSuffix(value[:start], []byte(cmp.Or(s.point, "."))); found && len(bytes.TrimRightFunc(before, unicode.IsLetter)) == len(before) {
		start = len(before)
	}
	before := bytes.Replace(value[:start], []byte{'-'}, nil, 1)
	const signs = "-−("
	return len(before) < start, value[start:end], !bytes.ContainsAny(before, signs) && !bytes.ContainsAny(value[end:], signs[:len(signs)-1])
}

// cutPrefix never finds an empty prefix.
func cutPrefix(text []byte, prefix string) (rest []byte, found bool) {
	if !scan.HasToken(text, prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// compareNumbers orders two numbers in canonical form, and returns -1, 0 or 1.
func compareNumbers(a, b []byte) int {
	sign := 1
	switch negativeA, negativeB := a[0] == '-', b[0] == '-'; {
	case negativeA && negativeB:
		sign, a, b = -1, a[1:], b[1:]
	case negativeA:
		return -1
	case negativeB:
		return 1
	}
	// The letter that begins INF comes after every digit.
	if wholeA, wholeB := countDigits(a), countDigits(b); wholeA != wholeB && wholeA > 0 && wholeB > 0 {
		return sign * cmp.Compare(wholeA, wholeB)
	}
	return sign * bytes.Compare(a, b)
}
