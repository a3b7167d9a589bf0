package column

import (
	"bytes"
	"fmt"
	"strconv"
	"time"
)

// lastShortYear is the latest year that two digits stand for, as in the .NET Framework.
const lastShortYear = 2029

// A dateScanner takes a value apart. Once it has failed, its results mean nothing.
type dateScanner struct {
	rest   []byte
	failed bool
}

func (l dateLayout) parse(value []byte) (dateTime, bool) {
	in, out, half := dateScanner{rest: value}, firstDay, -1
	for _, p := range l {
		switch {
		case p.letter == 0:
			in.require(in.take(p.literal))
		case p.strptime:
			if in.directive(p, &out); p.letter == 'I' {
				half = max(0, half)
			}
		case p.named() && p.letter == 'M':
			out.month = 1 + in.name(12, func(i int) string { return p.shorten(time.Month(i + 1).String()) })
		case p.named():
			in.name(7, func(i int) string { return p.shorten(time.Weekday(i).String()) })
		case p.letter == 't':
			half = in.name(2, p.halfOfDay)
		case p.letter == 'f':
			out.nanosecond = in.fraction(p.count, p.count)
		case p.letter == 'F':
			if in.take(p.literal) {
				out.nanosecond = in.fraction(len(p.literal), p.count)
			}
		case p.letter == 'z' || p.letter == 'K':
			out.offset, out.zoned = in.zone(p)
		case p.letter == 'y' && p.count <= 2:
			out.year = lastShortYear - (lastShortYear-in.number(p.count, 2))%100
		case p.letter == 'y':
			out.year = in.number(p.count, max(4, p.count))
		default:
			*out.component(p.letter) = in.number(min(2, p.count), 2)
			if p.letter == 'h' {
				in.require(out.hour <= 12)
				half = max(0, half)
			}
		}
	}
	if half >= 0 && out.hour <= 12 {
		out.hour = out.hour%12 + 12*half
	}
	return out, !in.failed && len(in.rest) == 0 && out.valid()
}

func (p specifier) shorten(name string) string {
	if p.count == 3 {
		return name[:3]
	}
	return name
}

func (p specifier) halfOfDay(half int) string { return [...]string{"AM", "PM"}[half][:min(2, p.count)] }

func (in *dateScanner) require(ok bool) { in.failed = in.failed || !ok }

func (in *dateScanner) take(literal string) (found bool) {
	if found = len(in.rest) >= len(literal) && string(in.rest[:len(literal)]) == literal; found {
		in.rest = in.rest[len(literal):]
	}
	return found
}

func (in *dateScanner) number(least, most int) (n int) {
	size := countDigits(in.rest[:min(most, len(in.rest))])
	in.require(size >= least)
	for _, c := range in.rest[:size] {
		n = 10*n + int(c-'0')
	}
	in.rest = in.rest[size:]
	return n
}

func (in *dateScanner) fraction(least, most int) (nanoseconds int) {
	had := len(in.rest)
	nanoseconds = in.number(least, most)
	for range fractionDigits - (had - len(in.rest)) {
		nanoseconds *= 10
	}
	return nanoseconds
}

func (in *dateScanner) name(count int, nameOf func(int) string) int {
	for i := range count {
		if name := nameOf(i); bytes.EqualFold(in.rest[:min(len(name), len(in.rest))], []byte(name)) {
			in.rest = in.rest[len(name):]
			return i
		}
	}
	in.require(false)
	return 0
}

func (in *dateScanner) zone(p specifier) (minutes int, zoned bool) {
	sign := 1
	switch {
	case in.take("Z"):
		return 0, true
	case in.take("-"):
		sign = -1
	case !in.take("+"):
		in.require(p.letter == 'K')
		return 0, false
	}
	if p.letter == 'z' && p.count < 3 {
		minutes = 60 * in.number(p.count, 2)
	} else {
		minutes = 60 * in.number(2, 2)
		in.require(in.take(":") || !p.needsColon)
		minutes += in.number(2, 2)
	}
	in.require(minutes <= 14*60)
	return sign * minutes, true
}

func (l dateLayout) append(dst []byte, at dateTime) []byte {
	for _, p := range l {
		switch {
		case p.letter == 0:
			dst = append(dst, p.literal...)
		case p.named() && p.letter == 'M':
			dst = append(dst, p.shorten(time.Month(at.month).String())...)
		case p.named():
			dst = append(dst, p.shorten(at.weekday().String())...)
		case p.letter == 't':
			dst = append(dst, p.halfOfDay(at.hour/12)...)
		case p.letter == 'f':
			dst = appendPadded(dst, at.nanosecond, fractionDigits)[:len(dst)+p.count]
		case p.letter == 'F':
			var scratch [fractionDigits]byte
			if digits := bytes.TrimRight(appendPadded(scratch[:0], at.nanosecond, fractionDigits)[:p.count], "0"); len(digits) > 0 {
				dst = append(append(dst, p.literal...), digits...)
			}
		case p.letter == 'z' || p.letter == 'K':
			dst = p.appendZone(dst, at)
		case p.letter == 'y' && p.count <= 2:
			dst = appendPadded(dst, at.year%100, p.count)
		case p.letter == 'y':
			dst = appendPadded(dst, at.year, p.count)
		case p.letter == 'h':
			dst = appendPadded(dst, (at.hour+11)%12+1, min(2, p.count))
		default:
			dst = appendPadded(dst, *at.component(p.letter), min(2, p.count))
		}
	}
	return dst
}

func appendPadded(dst []byte, n, width int) []byte {
	var scratch [20]byte
	digits := strconv.AppendInt(scratch[:0], int64(n), 10)
	for range width - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// appendZone writes nothing for a value with no zone, because none may be made up.
func (p specifier) appendZone(dst []byte, at dateTime) []byte {
	sign, minutes := '+', at.offset
	if minutes < 0 {
		sign, minutes = '-', -minutes
	}
	switch {
	case !at.zoned:
		return dst
	case p.letter == 'K' && minutes == 0:
		return append(dst, 'Z')
	case p.letter == 'z' && p.count < 3:
		return fmt.Appendf(dst, "%c%0*d", sign, p.count, minutes/60)
	}
	return fmt.Appendf(dst, "%c%02d:%02d", sign, minutes/60, minutes%60)
}
