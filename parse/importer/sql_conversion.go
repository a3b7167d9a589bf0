package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
)

// sqlConversions word the SQL that computes a value from a field's text.
type sqlConversions struct {
	literal func(text string) string
	// dateTime reads a strptime format that [isConvertible]. It is needed only with types for dates.
	dateTime func(text, format string, t column.Type) string
}

func (c *sqlConversions) replace(text, old, with string) string {
	if old == "" || old == with {
		return text
	}
	return fmt.Sprintf("replace(%s, %s, %s)", text, c.literal(old), c.literal(with))
}

// isAmong is NULL for NULL.
func (c *sqlConversions) isAmong(text string, words []string) string {
	if len(words) == 0 {
		return fmt.Sprintf("(%s <> %[1]s)", text)
	}
	literals := make([]string, len(words))
	for i, word := range words {
		literals[i] = c.literal(word)
	}
	return fmt.Sprintf("(%s IN (%s))", text, strings.Join(literals, ", "))
}

// isConvertible reports whether a format gives all of a type and no more, in terms that mean the
// same to a database. Two-digit years do not: their century differs.
func isConvertible(t column.Type, format string) bool {
	var parts []byte
	for at := 0; at < len(format); at++ {
		if format[at] == '%' {
			at++
			parts = append(parts, format[at])
		} else if strings.IndexByte(" -/.:,T", format[at]) < 0 {
			return false
		}
	}
	slices.Sort(parts)
	var date, clock string
	for _, part := range parts {
		if strings.IndexByte("YmbBd", part) >= 0 {
			date += string(part)
		} else {
			clock += string(part)
		}
	}
	isDate, isClock := slices.Contains([]string{"Ydm", "Ybd", "BYd"}, date), slices.Contains([]string{"HM", "HMS", "IMp", "IMSp"}, clock)
	return t == column.Date && isDate && clock == "" || t == column.Time && isClock && date == "" || t == column.DateTime && isDate && (isClock || clock == "")
}
