package importer

import (
	"bytes"
	"slices"
	"time"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/scan"
)

// fits reports whether text has one of some forms, in which 9 stands for a digit.
func fits(text []byte, forms ...string) bool {
	return slices.ContainsFunc(forms, func(form string) bool {
		return slices.EqualFunc(text, []byte(form), func(c, want byte) bool { return want == '9' && scan.IsDigit(c) || c == want })
	})
}

func atoi(digits []byte) (n int) {
	for _, c := range digits {
		n = 10*n + int(c-'0')
	}
	return n
}

func isDay(year, month, day int) bool {
	_, m, d := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Date()
	return int(m) == month && d == day
}

// firstYear is the earliest that every one of SSIS's date types holds.
const firstYear = 100

const noSuchDay = "is no day of the calendar"

// date converts a date, with or without a time.
func (c *conversion) date(text []byte) effect {
	if !slices.ContainsFunc(text, scan.IsDigit) {
		return fails("is not a date")
	}
	separator, parseDay := " ", c.standardDay
	if c.fast {
		separator, parseDay = "T", fastDay
	}
	day, clock, timed := bytes.Cut(text, []byte(separator))
	switch f := parseDay(day); {
	case f != unchanged || !timed:
		return f
	case c.column.Type == column.Date:
		return unknown("has a time, which is dropped or refused")
	}
	return c.clock(clock)
}

func (c *conversion) standardDay(text []byte) effect {
	if fits(text, "9999-99-99") {
		switch year, month, day := atoi(text[:4]), atoi(text[5:7]), atoi(text[8:]); {
		case year >= firstYear && isDay(year, month, day):
			return unchanged
		case isDay(year, month, day) || isDay(year, day, month):
			return undocumented
		}
		return fails(noSuchDay)
	}
	first, rest := scan.CutDigits(text)
	if len(rest) == 0 || rest[0] != '/' && rest[0] != '-' && (rest[0] != '.' || c.locale != locale{',', dayFirst}) {
		return undocumented
	}
	second, last := scan.CutDigits(rest[1:])
	if !fits(first, "9", "99") || !fits(second, "9", "99") || !fits(last, string(rest[:1])+"9999") {
		return undocumented
	}
	year, month, day := atoi(last[1:]), atoi(first), atoi(second)
	if c.locale.order == dayFirst {
		month, day = day, month
	}
	// Standard parse tries the other order if that of the locale gives no day.
	switch inOrder := isDay(year, month, day); {
	case !inOrder && !isDay(year, day, month):
		return fails(noSuchDay)
	case year < firstYear:
		return undocumented
	case c.locale.order == 0:
		return unknown("depends on the locale's order of day and month, which is not known")
	case !inOrder:
		return unknown("has day and month in another order than the locale, so other dates may be swapped")
	}
	return unchanged
}

func fastDay(text []byte) effect {
	switch {
	case fits(text, "9999"):
		return becomes(string(text)+"-01-01", "has no month")
	case fits(text, "9999-99") && isDay(firstYear, atoi(text[5:]), 1):
		return becomes(string(text)+"-01", "has no day")
	case fits(text, "9999-99-99", "99999999"):
		month := bytes.TrimPrefix(text[4:], []byte("-"))[:2]
		if year := atoi(text[:4]); !isDay(year, atoi(month), atoi(text[len(text)-2:])) {
			return fails(noSuchDay)
		} else if year >= firstYear {
			return unchanged
		}
	case !fits(text[:min(4, len(text))], "9999"):
		return fails("does not begin with the year, as fast parse requires")
	}
	return undocumented
}

// clock converts a time of day.
func (c *conversion) clock(text []byte) effect {
	if !slices.ContainsFunc(text, scan.IsDigit) && !c.fast {
		return fails("is not a time")
	}
	var zone []byte
	if at := bytes.IndexAny(text, "+-Z"); at >= 0 {
		text, zone = text[:at], text[at:]
	}
	if bytes.HasSuffix(text, []byte(" AM")) || bytes.HasSuffix(text, []byte(" PM")) {
		if c.fast {
			return fails("has AM or PM, which fast parse does not read")
		}
		hour, _ := scan.CutDigits(text)
		if text = text[:len(text)-len(" AM")]; c.locale.order != monthFirst || atoi(hour) > 12 {
			return undocumented
		}
	}
	if zone != nil && !c.fast {
		var spaced bool
		if text, spaced = bytes.CutSuffix(text, []byte(" ")); !spaced || !c.zoned || !fits(zone[1:], "99:99") {
			return undocumented
		}
	}
	text, fraction, marked := bytes.Cut(text, []byte("."))
	digits, rest := scan.CutDigits(fraction)
	switch {
	case !c.isClock(text), !isZone(zone), marked && (len(digits) == 0 || len(rest) > 0 || len(text) < len("hhmmss")):
		return undocumented
	case len(bytes.TrimRight(digits, "0")) > c.decimals:
		return tooPrecise
	case len(digits) > c.decimals:
		return undocumented
	case zone != nil && !c.zoned:
		return unknown("has a time zone, which is ignored")
	case zone == nil && c.zoned:
		return unknown("has no time zone")
	}
	return unchanged
}

// isClock reports whether text is hours, minutes and seconds, or as many of them as are needed.
func (c *conversion) isClock(text []byte) bool {
	if !fits(text, "99:99:99", "99:99") && (c.fast && !fits(text, "999999", "9999", "99") || !c.fast && !fits(text, "9:99:99", "9:99")) {
		return false
	}
	for limit := 24; len(text) > 0; limit = 60 {
		digits, _ := scan.CutDigits(text[:min(2, len(text))])
		if atoi(digits) >= limit {
			return false
		}
		text = bytes.TrimPrefix(text[len(digits):], []byte(":"))
	}
	return true
}

func isZone(zone []byte) bool {
	if len(zone) == 0 || zone[0] == 'Z' {
		return len(zone) <= 1
	}
	return fits(zone[1:], "99:99", "9999", "99") && atoi(zone[1:3]) <= 14 && atoi(zone[len(zone)-2:]) < 60
}
