package schema

import (
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/internal/layout"
	"github.com/flatiron/flatiron/parse/internal/xmlin"
	"github.com/flatiron/flatiron/parse/record"
)

func (n *node) isNamed(name []byte) bool {
	return string(name) == n.Name || len(name) > len(n.Name) && string(xmlin.Local(name)) == n.Name
}

// A cursor is the place in one record, both in the XML and in the text.
type cursor struct {
	record *node
	// pending says that the XML is at a child that has not been written.
	pending bool
	// slots counts the children written.
	slots int
	// The text ends in empty bytes that belong to empty fields. Of those, the
	// last missing belong to missingSlots children that are not in the XML.
	empty, missing, missingSlots int
	hasEmpty                     *node
}

// record writes the record that the XML is at or, if it is not present, an empty one.
func (a *Assembler) record(n *node, present bool) {
	c, start := cursor{record: n}, len(a.text)
	if !n.Positional {
		a.put(n.tag)
	} else if n.tag != nil {
		a.unended = nil
	}
	var attributes []xmlin.Attribute
	if present {
		attributes = a.in.Attributes
	}
	children := n.children
	for ; len(children) > 0 && children[0].Attribute; children = children[1:] {
		if i := slices.IndexFunc(attributes, func(x xmlin.Attribute) bool { return children[0].isNamed(x.Name) && x.IsData() }); i >= 0 {
			a.field(&c, children[0], attributes[i].Value, false)
			attributes[0], attributes[i] = attributes[i], attributes[0]
			attributes = attributes[1:]
		} else {
			a.absent(&c, children[0])
		}
	}
	a.refuseAttributes(n, attributes)
	c.pending = present && a.in.Child()
	for _, child := range children {
		a.child(&c, child)
	}
	if c.pending {
		a.refuse(ErrMismatch, fmt.Sprintf("%s has no place here for %s", n.path(), a.in.Name),
			record.Hintf("elements must come in the schema's order, and no more often than it allows"))
	}
	a.endRecord(&c, start)
}

func (a *Assembler) refuseAttributes(n *node, attributes []xmlin.Attribute) {
	for _, x := range attributes {
		if x.IsData() {
			a.refuse(ErrMismatch, fmt.Sprintf("%s has no place for the attribute %s", n.path(), x.Name))
		}
	}
}

// child writes all occurrences of a node.
func (a *Assembler) child(c *cursor, n *node) {
	turns := 0
	for ; turns < n.Max && c.pending && n.begins(a.in.Name); turns++ {
		start := a.size()
		if a.occurrence(c, n, true, turns > 0); turns >= n.Min && n.vanishes(a.size()-start) {
			a.blank, a.blankEnd = n, a.size()
		}
	}
	if turns == 0 && n.Min == 0 && !n.isGroup() {
		a.absent(c, n)
	}
	for ; turns < n.Min && !a.failed(); turns++ {
		if a.in != nil && !n.schema.SuppressEmpty && (n.Kind == layout.Record || n.Kind == layout.Choice && !n.optional) {
			a.refuseMissing(c, n)
		}
		a.occurrence(c, n, false, turns > 0)
	}
}

// vanishes reports whether an occurrence of the given size is a blank line that would not be read at the end of a file.
func (n *node) vanishes(size int64) bool {
	r := n.record
	oneColumn := n.fields == 1 && n.Max > 1 && r.Order == layout.Postfix
	return r.delimiter.breaksLines() && size == int64(len(r.delimiter.text)) && !oneColumn && !n.isGroup() && !n.repeats()
}

func (a *Assembler) refuseMissing(c *cursor, n *node) {
	wanted := "one of the choices in " + c.record.path()
	if !n.isGroup() {
		wanted = n.path()
	}
	a.refuseUnexpected(wanted, c.record.Name, c.pending)
}

// refuseUnexpected says what the XML has in place of what is wanted: the pending element, or else the end of its parent.
func (a *Assembler) refuseUnexpected(wanted, parent string, pending bool) {
	found := "the end of " + parent
	if pending {
		found = string(a.in.Name)
	}
	a.refuse(ErrMismatch, fmt.Sprintf("expected %s, but found %s", wanted, found))
}

// begins reports whether an occurrence of the node can begin with the named element.
func (n *node) begins(name []byte) bool {
	if !n.isGroup() {
		return n.isNamed(name)
	}
	for _, child := range n.children {
		if child.begins(name) {
			return true
		}
		if n.Kind == layout.Sequence && !child.optional && !n.schema.SuppressEmpty {
			break
		}
	}
	return false
}

func (a *Assembler) occurrence(c *cursor, n *node, present, again bool) {
	switch {
	case n.Kind == layout.Sequence:
		for _, child := range n.children {
			a.child(c, child)
		}
		return
	case n.Kind == layout.Choice:
		if present {
			a.child(c, n.children[slices.IndexFunc(n.children, func(child *node) bool { return child.begins(a.in.Name) })])
		} else if !n.optional && len(n.children) > 0 {
			a.child(c, n.children[0])
		}
		return
	case n.Kind == layout.Record:
		a.openSlot(c, n, again, true)
		a.record(n, present)
		a.closeSlot(c)
	case present:
		a.refuseAttributes(n, a.in.Attributes)
		a.field(c, n, a.in.Content(), again)
	default:
		a.field(c, n, []byte(n.Default), again)
	}
	if present {
		c.pending = a.in.Child()
	}
	if len(a.text) >= flushBytes && c.empty == 0 && a.unused == 0 && c.record.canFlush(n) {
		a.flush()
	}
}

// canFlush reports whether the text is final after a child: no tag is still to
// be put into it, and no repeating delimiter to take the place of its last one.
func (n *node) canFlush(child *node) bool {
	for r := n; r != nil && r.Positional; r = r.record {
		if r.tag != nil {
			return false
		}
	}
	return !child.repeats() || n.Order != layout.Postfix
}
