package column

import (
	"time"
)

const fractionDigits = 9

// A dateTime is a date and a time. What was not given is as in firstDay.
type dateTime struct {
	year, month, day, hour, minute, second, nanosecond int
	// offset is in minutes east of UTC.
	offset int
	zoned  bool
}

// firstDay is .NET's. February 29 needs no year, so valid treats this one as a leap year.
var firstDay = dateTime{year: 1, month: 1, day: 1}

func (s dateTime) time() time.Time {
	return time.Date(s.year, time.Month(s.month), s.day, s.hour, s.minute-s.offset, s.second, s.nanosecond, time.UTC)
}

func (s dateTime) weekday() time.Weekday {
	return dateTime{year: s.year, month: s.month, day: s.day}.time().Weekday()
}

func (s *dateTime) valid() bool {
	if s.year < 1 || s.month < 1 || s.month > 12 || s.day < 1 || s.hour > 23 || s.minute > 59 || s.second > 59 {
		return false
	}
	if s.month == 2 && s.day == 29 {
		return s.year == firstDay.year || s.year%4 == 0 && (s.year%100 != 0 || s.year%400 == 0)
	}
	return s.day <= int(daysInMonth[s.month])
}

var daysInMonth = [...]uint8{1: 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func (s *dateTime) component(letter byte) *int {
	switch letter {
	case 'y':
		return &s.year
	case 'M':
		return &s.month
	case 'd':
		return &s.day
	case 'H', 'h':
		return &s.hour
	case 'm':
		return &s.minute
	}
	return &s.second
}
