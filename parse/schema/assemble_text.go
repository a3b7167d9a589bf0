package schema

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	fastascii "github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/schema/layout"
)

// openSlot writes what comes before a child. Filled says that the child is not an empty field.
func (a *Assembler) openSlot(c *cursor, n *node, again, filled bool) {
	r := c.record
	if filled {
		if !n.untagged && c.missingSlots > 0 {
			// A tag needs no empty places before it to be told apart.
			a.text, c.slots, c.empty = a.text[:len(a.text)-c.missing], c.slots-c.missingSlots, c.empty-c.missing
		} else if r.DropEmpty && r.delimiter != nil && c.hasEmpty != nil {
			a.refuse(record.ErrUnwritable, fmt.Sprintf("%s is empty, and without its delimiter %s would be read in its place", c.hasEmpty.path(), n.Name),
				`set preserve_delimiter_for_empty_data="true" on `+r.Name)
		}
		c.empty, c.missing, c.missingSlots, c.hasEmpty = 0, 0, 0, nil
	}
	switch {
	case again && n.repeats():
		if r.Order == layout.Postfix && r.delimiter != nil {
			a.text = a.text[:len(a.text)-len(r.delimiter.text)]
		}
		a.put(r.repeater)
	case r.Order == layout.Prefix, r.Order == layout.Infix && c.slots > 0:
		a.put(r.delimiter)
	}
	c.slots++
}

func (a *Assembler) closeSlot(c *cursor) {
	if c.record.Order == layout.Postfix {
		a.put(c.record.delimiter)
	}
}

// absent writes what stands for a node that is not in the XML.
func (a *Assembler) absent(c *cursor, n *node) {
	start := len(a.text)
	switch {
	case n.Kind == layout.Field && n.Max == 1 && (n.Min > 0 || n.Default != ""):
		a.field(c, n, []byte(n.Default), false)
	case n.Kind == layout.Field && n.Max == 1 && n.positional():
		unused := a.unused
		if a.field(c, n, nil, false); n.mayLack && !n.schema.SuppressEmpty {
			a.unused = unused + len(a.text) - start
		}
	case n.holdsPlace():
		a.openSlot(c, n, false, false)
		a.closeSlot(c)
		size := len(a.text) - start
		c.empty, c.missing, c.missingSlots, c.hasEmpty = c.empty+size, c.missing+size, c.missingSlots+1, n
	}
}

func (a *Assembler) endRecord(c *cursor, start int) {
	switch n := c.record; {
	case a.failed():
	case n.Positional:
		if n.tag != nil {
			a.placeTag(n, start)
		}
		if !n.positional() {
			a.text, a.unused = a.text[:len(a.text)-a.unused], 0
		}
	case n.DropTrailing:
		a.text = a.text[:len(a.text)-c.empty]
	case !n.schema.SuppressEmpty:
		a.text = a.text[:len(a.text)-c.missing]
	}
	if c.record.hasFields {
		a.Records++
	}
}

// placeTag writes a positional record's tag over blanks, unless a field has supplied it.
func (a *Assembler) placeTag(n *node, start int) {
	if n.fields == 0 {
		a.text = append(appendRepeated(a.text, " ", n.TagOffset/a.unit(n)), n.Tag...)
		return
	}
	offset, _ := a.ruler.advance(n, a.text[start:], n.TagOffset)
	start += offset
	size, left := a.ruler.advance(n, a.text[start:], a.ruler.measure(n, []byte(n.Tag)))
	a.unused = min(a.unused, len(a.text)-start-size)
	switch place := a.text[start : start+size]; {
	case string(place) == n.Tag:
	case left == 0 && len(bytes.TrimLeft(place, " ")) == 0:
		a.text = slices.Replace(a.text, start, start+size, []byte(n.Tag)...)
	default:
		a.refuse(record.ErrUnwritable, fmt.Sprintf("%s has %q where its tag %q must stand", n.path(), place, n.Tag), "")
	}
}

// unit is how many positions a space takes.
func (a *Assembler) unit(n *node) int {
	if n.schema.CountBytes {
		return a.ruler.ascii
	}
	return 1
}

// field writes a value with its delimiter.
func (a *Assembler) field(c *cursor, n *node, value []byte, again bool) {
	if len(value) == 0 && n.Fixed {
		value = []byte(n.Default)
	}
	ascii := fastascii.Valid(value)
	if !ascii || n.Date != nil || a.options.Validate || n.schema.Case != layout.KeepCase || n.schema.Restricted != nil {
		value = a.convert(n, value)
		ascii = false
	}
	if n.positional() {
		a.positionalField(n, value, ascii)
		return
	}
	start, filled := len(a.text), len(value) > 0 || n.Length > 0 || n.Max > 1
	a.openSlot(c, n, again, filled)
	if n.Length > 0 {
		value = padded(nil, n, value, n.Length-utf8.RuneCount(value), 1)
	}
	if n.wrap != "" {
		a.wrappedField(n, value)
	} else {
		a.bareField(n, value)
	}
	if a.closeSlot(c); !filled {
		c.empty, c.missing, c.missingSlots, c.hasEmpty = c.empty+len(a.text)-start, 0, 0, n
	}
}

// convert validates a value and respells it as the schema says.
func (a *Assembler) convert(n *node, value []byte) []byte {
	var err error
	original := value
	if a.options.Validate && (len(value) > 0 || !n.schema.SuppressEmpty && n.Min > 0) {
		err = n.check(value)
	}
	if n.Date != nil && err == nil {
		a.scratch, err = n.Date.FromISO(a.scratch[:0], value)
		value = a.scratch
	}
	if err != nil {
		a.refuse(ErrInvalid, invalid(n, original, err).Message, "")
	}
	switch n.schema.Case {
	case layout.Upper:
		value = bytes.ToUpper(value)
	case layout.Lower:
		value = bytes.ToLower(value)
	}
	for _, r := range n.schema.Restricted {
		if at := bytes.IndexFunc(value, func(c rune) bool { return r.First <= c && c <= r.Last }); at >= 0 {
			char, _ := utf8.DecodeRune(value[at:])
			a.refuse(record.ErrUnwritable, fmt.Sprintf("%s holds %#U, which the schema restricts", n.path(), char), "")
		}
	}
	if encoding, bad := a.ruler.encoding, 0; !encoding.IsUTF8() {
		if a.encoded, bad = encoding.Encode(a.encoded[:0], value); bad >= 0 {
			fault := encoding.Explain(value[bad:])
			a.refuse(fault.Err, fault.Message+", in "+n.path(), fault.Hint)
		}
	}
	return value
}

// padded appends a value with enough pads, each of the given size, to fill some room.
func padded(dst []byte, n *node, value []byte, room, size int) []byte {
	pad := cmp.Or(n.Pad, " ")
	if n.Right {
		return append(appendRepeated(dst, pad, room/size), value...)
	}
	return appendRepeated(append(dst, value...), pad, room/size)
}

func appendRepeated(dst []byte, text string, count int) []byte {
	const spaces = "                                                                "
	for ; text == " " && count > 0; count -= len(spaces) {
		dst = append(dst, spaces[:min(count, len(spaces))]...)
	}
	for range count {
		dst = append(dst, text...)
	}
	return dst
}

func (a *Assembler) positionalField(n *node, value []byte, ascii bool) {
	unit := a.unit(n)
	size, padSize := unit*len(value), unit
	if !ascii {
		size = a.ruler.measure(n, value)
	}
	if len(n.Pad) > 1 {
		padSize = a.ruler.measure(n, []byte(n.Pad))
	}
	if size > n.Length || padSize > 1 && (n.Length-size)%padSize != 0 {
		a.refuse(record.ErrUnwritable, fmt.Sprintf("%s takes %d %s, but the value %.40q has %d", n.path(), n.Length, n.unit(), value, size), "")
	}
	for at, c := range value {
		if c == '\n' || c == '\r' || n.stops.begins[c] != never {
			if n.stops.at(value[at:]) || (c == '\n' || c == '\r') && len(bytes.TrimSpace(value)) > 0 {
				a.refuse(record.ErrUnwritable, fmt.Sprintf("the value %.40q of %s holds a delimiter or line break, which a positional field cannot", value, n.path()), "")
			}
		}
	}
	a.text, a.unused = padded(appendRepeated(a.text, " ", n.Gap/unit), n, value, n.Length-size, padSize), 0
}

func (a *Assembler) wrappedField(n *node, value []byte) {
	a.text = append(a.text, n.wrap...)
	done := 0
	for at, c := range value {
		if c != n.wrap[0] && n.escape == "" || !dialect.HasToken(value[at:], n.wrap) && !dialect.HasToken(value[at:], n.escape) {
			continue
		}
		a.text, done = append(append(a.text, value[done:at]...), cmp.Or(n.escape, n.wrap)...), at
	}
	a.text = append(append(a.text, value[done:]...), n.wrap...)
}

func (a *Assembler) bareField(n *node, value []byte) {
	done := 0
	for at, c := range value {
		if n.stops.begins[c] == never && c > '\r' && n.escape == "" || !n.needsEscape(value, at) {
			continue
		}
		if n.escape == "" {
			a.refuse(record.ErrUnwritable, fmt.Sprintf("the value %.40q of %s holds a delimiter or line break", value, n.path()),
				"the schema sets no wrap or escape character; --to-quote dquote supplies one")
			return
		}
		a.text, done = append(append(a.text, value[done:at]...), n.escape...), at
	}
	a.text = append(a.text, value[done:]...)
}

// needsEscape reports whether the character at an offset of a bare value would not be read as data.
func (n *node) needsEscape(value []byte, at int) bool {
	rest := value[at:]
	switch {
	case rest[0] == '\n' && at > 0 && value[at-1] == '\r' && n.needsEscape(value, at-1):
		return false // One escape covers CRLF.
	case dialect.HasToken(rest, n.escape), len(rest) == 1 && (rest[0] == '\n' || rest[0] == '\r'):
		return true
	case n.stops.begins[rest[0]] == never:
		return false
	}
	// The end of a value can also join the delimiter after it, as a| does before ||.
	ends := func(text []byte) bool { return n.stops.at(text) || n.stops.surplusAt(text) != nil }
	return ends(rest) || slices.ContainsFunc(n.stops.tokens, func(next *token) bool {
		return len(rest) < longestDelimiter && ends(append(slices.Clip(rest), next.text...))
	})
}

// longestDelimiter is BizTalk's limit of 100 characters, in bytes.
const longestDelimiter = 100 * utf8.UTFMax
