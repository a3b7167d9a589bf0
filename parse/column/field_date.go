package column

import (
	"bytes"
	"fmt"
	"strings"
	"time"
)

// readMoments sets s up for dates and times.
func (s *spelling) readMoments(f *Field) *ContractError {
	layout := compiledTypes()[f.Type].iso
	if f.Type == Date || f.Type == Year {
		layout = layout[:len(layout)-1] // These have no zone here.
	}
	if f.Format != "" {
		var err error
		if layout, err = parseStrptime(f.Format); err != nil {
			return faultAt("format", "%v", err)
		}
	}
	t, hasYear := f.Type, f.Format == "" || strings.Contains(f.Format, "%Y")
	fixed, isISO := layout.fixed(), f.Format == ""
	s.fixed = fixed
	s.read = func(room, value []byte) ([]byte, bool) {
		var at dateTime
		ok := fixed.parse(value, &at)
		if ok && isISO && at.year != firstDay.year {
			return value, true
		}
		if !ok {
			at, ok = layout.parse(value)
		}
		if !ok && isISO && t == DateTime {
			at, ok = endOfDay(layout, room, value)
		}
		if !ok || hasYear && at.year == firstDay.year && at.month == 2 && at.day == 29 {
			return nil, false
		}
		return appendCanonical(room, t, at), true
	}
	return nil
}

// endOfDay reads the T24:00:00 of XSD, which is the next day's midnight.
func endOfDay(iso dateLayout, room, value []byte) (at dateTime, ok bool) {
	day, rest, found := bytes.Cut(value, []byte("T24:00:00"))
	if at, ok = iso.parse(append(append(append(room, day...), "T00:00:00"...), rest...)); !found || !ok || at.nanosecond != 0 {
		return at, false
	}
	next := time.Date(at.year, time.Month(at.month), at.day+1, 0, 0, 0, 0, time.UTC)
	at.year, at.month, at.day = next.Year(), int(next.Month()), next.Day()
	return at, at.year <= 9999
}

func appendCanonical(dst []byte, t Type, at dateTime) []byte {
	if at.offset != 0 && t != Date {
		utc := at.time()
		at.year, at.month, at.day, at.hour, at.minute = utc.Year(), int(utc.Month()), utc.Day(), utc.Hour(), utc.Minute()
	}
	pair := func(dst []byte, n int) []byte { return append(dst, byte('0'+n/10%10), byte('0'+n%10)) }
	if t != Time {
		if dst = pair(pair(dst, at.year/100), at.year%100); t == Year {
			return dst
		}
		if dst = pair(append(pair(append(dst, '-'), at.month), '-'), at.day); t == Date {
			return dst
		}
		dst = append(dst, 'T')
	}
	dst = pair(append(pair(append(pair(dst, at.hour), ':'), at.minute), ':'), at.second)
	if at.nanosecond > 0 {
		dst = trimFraction(appendPadded(append(dst, '.'), at.nanosecond, fractionDigits))
	}
	if at.zoned {
		dst = append(dst, 'Z')
	}
	return dst
}

// compareMoments orders two values in canonical form. One with no zone counts as UTC.
func compareMoments(a, b []byte) int {
	return bytes.Compare(bytes.TrimSuffix(a, []byte{'Z'}), bytes.TrimSuffix(b, []byte{'Z'}))
}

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
