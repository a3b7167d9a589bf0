package column

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// A Format converts between a .NET custom date format and ISO 8601.
type Format struct {
	source      string
	custom, iso dateLayout
	typeName    string
}

// NewFormat reads a custom format for a type that is [Type.Temporal].
// Names of months and days are English.
func NewFormat(format string, t Type) (*Format, error) {
	custom, err := parseDateLayout(strings.TrimSpace(format))
	for i := range custom {
		custom[i].needsColon = false
	}
	return &Format{format, custom, compiledTypes()[t].iso, t.String()}, err
}

// HasNames reports whether the format depends on the language.
func (f *Format) HasNames() bool {
	for _, p := range f.custom {
		if p.named() || p.letter == 't' {
			return true
		}
	}
	return false
}

// ToISO appends the ISO 8601 form of a value from a file, or returns an [*Error].
func (f *Format) ToISO(dst, value []byte) ([]byte, error) {
	return convert(dst, value, f.custom, f.iso, f.source, f.typeName)
}

// FromISO is the reverse of [Format.ToISO].
func (f *Format) FromISO(dst, value []byte) ([]byte, error) {
	return convert(dst, value, f.iso, f.custom, f.typeName, f.source)
}

func convert(dst, value []byte, from, to dateLayout, fromName, toName string) ([]byte, error) {
	if value = bytes.TrimSpace(value); len(value) == 0 {
		return dst, nil
	}
	read, ok := from.parse(value)
	if !ok {
		return dst, &Error{CauseType, "is not a valid " + fromName}
	}
	out := to.append(dst, read)
	back, ok := to.parse(out[len(dst):])
	back.zoned = read.zoned
	if !ok || back != read {
		return dst, &Error{CauseType, "cannot be written in full as " + toName}
	}
	return out, nil
}

// A specifier is a run of one format letter, or literal text.
type specifier struct {
	letter  byte
	count   int
	literal string
	// strptime marks the letters whose meaning there is not .NET's.
	strptime bool
	// needsColon marks the zone of an XSD type. In a .NET format the colon is optional.
	needsColon bool
}

func (p specifier) named() bool { return (p.letter == 'M' || p.letter == 'd') && p.count > 2 }

// A dateLayout is a parsed .NET custom format.
type dateLayout []specifier

func parseDateLayout(format string) (dateLayout, error) {
	var layout dateLayout
	for rest := format; rest != ""; {
		c, size := rest[0], 1
		switch {
		case strings.IndexByte("yMdHhmsfFtzK", c) >= 0:
			size = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			p := specifier{letter: c, count: size, needsColon: true}
			if last := len(layout) - 1; c == 'F' && last >= 0 && layout[last].literal == "." {
				layout, p.literal = layout[:last], "." // The point goes with the digits.
			}
			if size > fractionDigits {
				return nil, fmt.Errorf("%s is too long", rest[:size])
			}
			layout = append(layout, p)
		case c == '\'' || c == '"':
			literal, _, closed := strings.Cut(rest[1:], rest[:1])
			if !closed {
				return nil, errors.New("a quote is never closed")
			}
			layout, size = append(layout, specifier{literal: literal}), len(literal)+2
		case c == '\\' && len(rest) > 1:
			layout, size = append(layout, specifier{literal: rest[1:2]}), 2
		case c == 'g':
			return nil, errors.New("eras are not supported")
		case c != '%':
			layout = append(layout, specifier{literal: rest[:1]})
		}
		rest = rest[size:]
	}
	return layout, nil
}
