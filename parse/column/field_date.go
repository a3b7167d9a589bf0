package column

import (
	"bytes"
	"strings"
	"time"
)

// readDates makes s read dates and times.
func (s *spelling) readDates(f *Field) *ContractError {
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
	s.read = func(scratch, value []byte) ([]byte, bool) {
		var at dateTime
		ok := fixed.parse(value, &at)
		if ok && isISO && at.year != firstDay.year {
			return value, true
		}
		if !ok {
			at, ok = layout.parse(value)
		}
		if !ok && isISO && t == DateTime {
			at, ok = endOfDay(layout, scratch, value)
		}
		if !ok || hasYear && at.year == firstDay.year && at.month == 2 && at.day == 29 {
			return nil, false
		}
		return appendCanonical(scratch, t, at), true
	}
	return nil
}

// endOfDay reads the T24:00:00 of XSD, which is the next day's midnight.
func endOfDay(iso dateLayout, scratch, value []byte) (at dateTime, ok bool) {
	day, rest, found := bytes.Cut(value, []byte("T24:00:00"))
	if at, ok = iso.parse(append(append(append(scratch, day...), "T00:00:00"...), rest...)); !found || !ok || at.nanosecond != 0 {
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

// compareDates orders two values in canonical form. One with no zone counts as UTC.
func compareDates(a, b []byte) int {
	return bytes.Compare(bytes.TrimSuffix(a, []byte{'Z'}), bytes.TrimSuffix(b, []byte{'Z'}))
}
