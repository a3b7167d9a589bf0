package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/internal/layout"
	"github.com/flatiron/flatiron/parse/internal/xmlin"
	"github.com/flatiron/flatiron/parse/record"
)

// checkEnvelope reports a header or trailer that could not be written so that it reads back.
func (a *Assembler) checkEnvelope() error {
	if a.options.Envelope != "" {
		if t := a.trailer; t != nil && t.Name == a.body.Name && t.Namespace == a.body.Namespace {
			return fmt.Errorf("the roots of the message and the trailer are both %s, so an envelope cannot tell them apart", t.Name)
		}
		return nil
	}
	for _, p := range []*part{a.header, a.trailer} {
		if p != nil && p.fields > 0 && !p.hasOwnText() {
			return record.WithHint(fmt.Errorf("%s would be blank, since its schema gives it no tag and no default or fixed value", p.Name),
				"%v, when parsing and when assembling, carries its values in the XML", record.OptEnvelope.To("NAME"))
		}
	}
	return nil
}

// hasOwnText reports whether the schema alone gives the node more than delimiters and pads.
func (n *node) hasOwnText() bool {
	if n.Kind == layout.Field {
		return strings.TrimSpace(n.Default) != ""
	}
	return n.Min > 0 && (n.tag != nil || slices.ContainsFunc(n.children, (*node).hasOwnText))
}

// envelope writes the file that the root of a document holds.
func (a *Assembler) envelope() {
	switch name := a.options.Envelope; {
	case string(xmlin.Local(a.in.Name)) != name:
		a.refuseUnexpected("the root "+name, "", true)
		return
	case a.last != nil:
		a.refuse(ErrMessages, "an envelope is a whole file, and this is a second one",
			record.Hintf("assemble each into a file of its own, with %v", record.OptOutDir))
		return
	}
	a.refuseAttributes(&node{Node: &layout.Node{Name: a.options.Envelope}}, a.in.Attributes)
	pending := a.envelopePart(a.header, a.in.Child())
	for ; pending && a.body.isNamed(a.in.Name) && !a.atTrailer(); pending = a.in.Child() {
		a.bodyMessage()
	}
	if a.refuseBlankEnd(); a.envelopePart(a.trailer, pending) {
		a.refuse(ErrMismatch, fmt.Sprintf("%s has no place here for %s", a.options.Envelope, a.in.Name))
	}
}

// envelopePart writes the header or trailer, if there is one, and reports whether the XML is then at another element.
func (a *Assembler) envelopePart(p *part, pending bool) bool {
	if p == nil {
		return pending
	}
	if !pending || !p.isNamed(a.in.Name) {
		a.refuseUnexpected(p.Name, a.options.Envelope, pending)
		return false
	}
	start := a.size()
	if a.message(p, true); a.size() == start {
		a.refuse(record.ErrUnwritable, p.Name+" is empty, so the file would not read back")
	}
	return a.in.Child()
}

// atTrailer tells a trailer from a message of the same name, by the namespace that it declares.
func (a *Assembler) atTrailer() bool {
	if a.trailer == nil || !a.trailer.isNamed(a.in.Name) {
		return false
	}
	declaration, namespace := "xmlns", ""
	if prefix, _, found := strings.Cut(string(a.in.Name), ":"); found {
		declaration += ":" + prefix
	}
	for _, attribute := range a.in.Attributes {
		if string(attribute.Name) == declaration {
			namespace = string(attribute.Value)
		}
	}
	return namespace == a.trailer.Namespace
}
