package schema

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse/charset"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/schema/internal/xmlin"
	"github.com/flatiron/flatiron/parse/schema/layout"
)

// AssembleOptions adjust how a file is written. The zero value follows the schemas.
type AssembleOptions struct {
	// Encoding takes the place of the body's, and BOM begins the file with its byte order mark.
	Encoding *charset.Encoding
	BOM      bool
	// Quote is the wrap character of the fields that have none.
	Quote string
	// Newline is written for the schemas' line ends.
	Newline string
	// MaxRecord bounds a value in the XML, in bytes. The default is 64 MiB.
	MaxRecord int
	// Validate checks each value against its type.
	Validate bool
}

// An Assembler writes one flat file from the XML of its messages. A value that
// the layout cannot hold, and XML that it has no place for, are a [*record.Error].
// The header and the trailer are made of their fields' default and fixed values.
type Assembler struct {
	Counts
	options               AssembleOptions
	header, body, trailer *part
	ruler                 ruler

	// in is nil while a header or trailer is written.
	in  *xmlin.Reader
	out io.Writer
	err error
	// last is the part that was written last.
	last                   *part
	text, encoded, scratch []byte
	// unused is the size of the missing positional fields at the end of text.
	unused int
	// unended is the bare field that text ends in, if nothing has closed it.
	unended *node
	// blank was last written as a blank line, which made the file's size blankEnd.
	blank             *node
	blankEnd, flushed int64
}

// NewAssembler prepares to write one file.
func NewAssembler(parts Parts, o AssembleOptions) *Assembler {
	o.MaxRecord = cmp.Or(o.MaxRecord, defaultMaxRecord)
	a := &Assembler{options: o, ruler: newRuler(*cmp.Or(o.Encoding, &parts.Body.Encoding))}
	a.header, a.body, a.trailer = newPlanter(parts, o.Newline, o.Quote, false).plant(parts)
	if o.BOM && a.ruler.encoding.BOM() != "" {
		a.text = append(a.text, "\uFEFF"...)
	}
	return a
}

// Append writes one message, after the header if it is the first.
func (a *Assembler) Append(ctx context.Context, w io.Writer, xml io.Reader) error {
	if a.out = w; a.last == nil {
		a.invent(a.header)
	}
	if a.err != nil {
		return a.err
	}
	a.in = xmlin.NewReader(ctx, xml, a.options.MaxRecord)
	switch {
	case !a.in.Child():
	case !a.body.isNamed(a.in.Name):
		a.refuse(ErrMismatch, fmt.Sprintf("expected the root %s, but found %s", a.body.Name, a.in.Name), "")
	case a.last == a.body && (!a.body.several || !a.body.closed() && a.body.gap != a.body.delimiter):
		a.refuse(ErrMessages, "nothing in the schema would set this message apart from the one before",
			"assemble each into a file of its own, with --out-dir")
	default:
		a.message(a.body, true)
		a.refuseBlankEnd()
		a.Messages++
	}
	if a.err = a.in.Finish(); a.err == nil {
		a.flush()
		a.err = a.in.Err()
	}
	a.in = nil
	return a.err
}

func (a *Assembler) refuseBlankEnd() {
	if a.blank != nil && a.blankEnd >= a.size() && a.trailer == nil {
		a.refuse(record.ErrUnwritable, fmt.Sprintf("the last %s is empty, and a blank line at the end of a file reads as none", a.blank.path()),
			"leave it out, or give it empty fields that --to-quote dquote can mark")
	}
}

// Finish writes the trailer.
func (a *Assembler) Finish(w io.Writer) error {
	if a.out = w; a.last == nil {
		a.invent(a.header)
	}
	a.invent(a.trailer)
	a.flush()
	return a.err
}

func (a *Assembler) invent(p *part) {
	if p != nil && a.err == nil {
		a.message(p, false)
	}
}

func (a *Assembler) message(p *part, present bool) {
	switch last := a.last; {
	case last == nil || last.closed() && last.gap != last.delimiter:
	case last == p:
		a.put(last.gap)
	case !last.closed():
		a.text = append(a.text, cmp.Or(a.options.Newline, crlf)...)
	}
	a.last, a.unended, a.blank = p, nil, nil
	a.record(p.node, present)
}

func (a *Assembler) failed() bool { return a.err != nil || a.in != nil && a.in.Err() != nil }

func (a *Assembler) stop(err error) {
	if a.in != nil {
		a.in.Stop(err)
	} else if a.err == nil {
		a.err = err
	}
}

func (a *Assembler) refuse(kind error, message, hint string) {
	if a.in != nil {
		a.in.Refuse(record.Fault{Err: kind, Message: message, Hint: hint})
	}
	a.stop(errors.New(message))
}

func (a *Assembler) put(t *token) {
	if t != nil {
		a.text, a.unended = append(a.text, t.text...), nil
	}
}

func (a *Assembler) size() int64 { return a.flushed + int64(len(a.text)) }

func (a *Assembler) flush() {
	text := a.text
	if a.text, a.flushed = a.text[:0], a.size(); a.failed() || len(text) == 0 {
		return
	}
	if !a.ruler.encoding.IsUTF8() {
		var bad int
		if a.encoded, bad = a.ruler.encoding.Encode(a.encoded[:0], text); bad >= 0 {
			a.stop(errors.New("the schema's own text cannot be written: " + a.ruler.encoding.Explain(text[bad:]).Problem()))
			return
		}
		text = a.encoded
	}
	if _, err := a.out.Write(text); err != nil {
		a.stop(err)
	}
}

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
			"elements must come in the schema's order, and no more often than it allows")
	}
	a.endRecord(&c, start)
}

func (a *Assembler) refuseAttributes(n *node, attributes []xmlin.Attribute) {
	for _, x := range attributes {
		if x.IsData() {
			a.refuse(ErrMismatch, fmt.Sprintf("%s has no place for the attribute %s", n.path(), x.Name), "")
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
	wanted, found := "one of the choices in "+c.record.path(), "the end of "+c.record.Name
	if !n.isGroup() {
		wanted = n.path()
	}
	if c.pending {
		found = string(a.in.Name)
	}
	a.refuse(ErrMismatch, fmt.Sprintf("expected %s, but found %s", wanted, found), "")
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
