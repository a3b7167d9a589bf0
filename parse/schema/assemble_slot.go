package schema

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/internal/layout"
	"github.com/flatiron/flatiron/parse/record"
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
				record.Hintf(`set preserve_delimiter_for_empty_data="true" on %s`, r.Name))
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
		if a.options.Blocks {
			a.unused = 0
		} else if !n.positional() {
			a.text, a.unused = a.text[:len(a.text)-a.unused], 0
		}
	case n.DropTrailing:
		a.text = a.text[:len(a.text)-c.empty]
	case c.missing > 0 && n.dropsAbsent():
		a.text = a.text[:len(a.text)-c.missing]
	}
	if c.record.hasFields {
		a.Records++
	}
}

// dropsAbsent reports whether the children that are missing from a record's end lose their
// delimiters: if the schema says so, or if those would read as blank lines or as more of a repeating child.
func (n *node) dropsAbsent() bool {
	repeating := func(child *node) bool { return child.Max > 1 && child.untagged && !child.repeats() }
	return !n.schema.SuppressEmpty && (n.schema.DropAbsent || n.delimiter.breaksLines() || slices.ContainsFunc(n.children, repeating))
}

// placeTag writes a positional record's tag over blanks, unless a field has supplied it.
func (a *Assembler) placeTag(n *node, start int) {
	if n.fields == 0 {
		a.text = append(appendRepeated(a.text, " ", n.TagOffset/a.spaceWidth(n)), n.Tag...)
		return
	}
	offset, _ := a.widths.advance(n, a.text[start:], n.TagOffset)
	start += offset
	size, left := a.widths.advance(n, a.text[start:], a.widths.measure(n, []byte(n.Tag)))
	a.unused = min(a.unused, len(a.text)-start-size)
	switch place := a.text[start : start+size]; {
	case string(place) == n.Tag:
	case left == 0 && len(bytes.TrimLeft(place, " ")) == 0:
		a.text = slices.Replace(a.text, start, start+size, []byte(n.Tag)...)
	default:
		a.refuse(record.ErrUnwritable, fmt.Sprintf("%s has %q where its tag %q must stand", n.path(), place, n.Tag))
	}
}

// spaceWidth is how many positions a space takes.
func (a *Assembler) spaceWidth(n *node) int {
	if n.schema.CountBytes {
		return a.widths.ascii
	}
	return 1
}
