package column

import (
	"bytes"
	"fmt"
	"strings"
	"time"
)

var directives = map[byte]specifier{
	'Y': {letter: 'y', count: 4}, 'm': {letter: 'M', count: 1}, 'd': {letter: 'd', count: 1},
	'H': {letter: 'H', count: 1}, 'I': {letter: 'I', count: 1, strptime: true}, 'M': {letter: 'm', count: 1}, 'S': {letter: 's', count: 1},
	'b': {letter: 'M', count: 3}, 'B': {letter: 'M', count: 4}, 'a': {letter: 'd', count: 3}, 'A': {letter: 'd', count: 4},
	'p': {letter: 't', count: 2}, '%': {literal: "%"},
	'y': {letter: 'y', strptime: true}, 'f': {letter: 'f', strptime: true}, 'z': {letter: 'z', strptime: true}, 'j': {letter: 'j', count: 1, strptime: true},
}

// parseStrptime reads a format of C's and Python's strptime.
func parseStrptime(format string) (layout dateLayout, err error) {
	if !strings.Contains(format, "%") {
		return nil, fmt.Errorf("%q is not supported: give a strptime pattern, such as %%d.%%m.%%Y", format)
	}
	for at := 0; at < len(format); at++ {
		p := specifier{literal: format[at : at+1]}
		if p.literal == " " {
			p.letter, p.strptime = ' ', true
			at = len(format) - len(strings.TrimLeft(format[at:], " ")) - 1
		} else if format[at] == '%' {
			var known bool
			if at++; at < len(format) {
				p, known = directives[format[at]]
			}
			if !known {
				return nil, fmt.Errorf("the directive %.2s is not supported", format[at-1:])
			}
		}
		if p.letter == 'j' && !strings.Contains(strings.ToLower(format[:at]), "%y") {
			return nil, fmt.Errorf("the directive %%j must follow the year")
		}
		layout = append(layout, p)
	}
	// Numbers that touch need all their digits: 2025111 could be January or November.
	isNumber := func(p specifier) bool { return strings.IndexByte("yMdHImsfj", p.letter) >= 0 && !p.named() }
	for i := 1; i < len(layout); i++ {
		if a, b := &layout[i-1], &layout[i]; isNumber(*a) && isNumber(*b) {
			a.count, b.count = max(a.count, 2), max(b.count, 2)
		}
	}
	return layout, nil
}

// directive reads what strptime has and .NET lacks.
func (in *dateScanner) directive(p specifier, out *dateTime) {
	switch p.letter {
	case ' ':
		in.require(in.take(" "))
		in.rest = bytes.TrimLeft(in.rest, " ")
	case 'y':
		const lastShortYear = 2068 // as in POSIX
		out.year = lastShortYear - (lastShortYear-in.number(2, 2))%100
	case 'I':
		out.hour = in.number(p.count, 2)
		in.require(1 <= out.hour && out.hour <= 12)
	case 'f':
		out.nanosecond = in.fraction(1, fractionDigits)
	case 'j':
		day := time.Date(out.year, time.January, in.number(2*p.count-1, 3), 0, 0, 0, 0, time.UTC)
		in.require(day.Year() == out.year)
		out.month, out.day = int(day.Month()), day.Day()
	case 'z':
		if out.zoned = true; in.take("Z") {
			return
		}
		west := in.take("-")
		in.require(west || in.take("+"))
		hours := in.number(2, 2)
		in.take(":")
		minutes := in.number(2, 2)
		in.require(hours < 24 && minutes < 60)
		if out.offset = 60*hours + minutes; west {
			out.offset = -out.offset
		}
	}
}
