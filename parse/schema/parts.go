// Package schema reads and writes flat files by their layout, as BizTalk's
// flat-file disassembler and assembler do.
//
// A layout is compiled to a small program that matches the text greedily and
// backtracks within a window. What falls behind the window is final and
// yielded, so memory does not depend on the size of a message.
package schema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/internal/layout"
	"github.com/flatiron/flatiron/parse/scan"
)

// The kinds of data error that a layout adds to those of package record, for [errors.Is].
var (
	ErrMismatch = errors.New("the data does not fit the schema")
	ErrInvalid  = errors.New("a value is not of its type")
	ErrMessages = errors.New("the file does not hold exactly one message")
)

// Parts are the schemas of a file: any number of messages, between an optional header and trailer.
type Parts struct {
	Header, Body, Trailer *Schema
	// Validate checks each value against its type.
	Validate bool
	// Tolerant lets a last field take any surplus delimiters, and a stray wrap character be data.
	Tolerant bool
	// Naive reads as Microsoft's documentation says BizTalk does, even where that damages values. It is
	// tolerant, strips every pad, takes line ends literally, and heeds parser_optimization.
	Naive bool
	// OnDeparture, if set, is called whenever a tolerant reading takes a step that the naive one might not.
	// Until then, the two yield the same rows.
	OnDeparture func()
}

// Encoding names the body's code page, which is that of a file with no byte order mark.
// One that is not supported is an error, so another must be named in its place.
func (p Parts) Encoding() (string, error) {
	if page := p.Body.layout.UnknownCodePage; page != "" {
		return "", fmt.Errorf("the schema's code page %s is not supported", page)
	}
	return p.Body.layout.Encoding.String(), nil
}

// ValidateTarget reports a target in which the schemas could no longer read the file.
// Only its line ends, its encoding and its byte order mark can change.
func (p Parts) ValidateTarget(t dialect.Target) error {
	var problem string
	countsBytes := func(s *Schema) bool { return s != nil && s.layout.CountBytes }
	mayEndEarly := func(s *Schema) bool { return s != nil && s.layout.ShortLastField }
	switch {
	case !reflect.DeepEqual(t, dialect.Target{Settings: dialect.Settings{Newline: t.Newline}, Encoding: t.Encoding, BOM: t.BOM}):
		problem = "under a schema, only the line ends and the encoding can change"
	case t.Blocks() && slices.ContainsFunc([]*Schema{p.Header, p.Body, p.Trailer}, mayEndEarly):
		problem = "the schema lets a line end early, so it needs its line ends"
	case t.Newline != nil && !t.Blocks() && !isLineEnd(*t.Newline):
		problem = "a schema's line ends can only become CRLF, LF, CR or none"
	case t.Newline != nil && p.mixesLineEnds():
		problem = "the schema tells one line end from another, so they cannot change"
	case t.Encoding != "" && slices.ContainsFunc([]*Schema{p.Header, p.Body, p.Trailer}, countsBytes):
		problem = "the schema counts positions in bytes, so another encoding would move its fields"
	case t.Blocks():
		_, err := p.Blocks(scan.Encoding{})
		return err
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", dialect.ErrContradiction, problem)
}

// A part is the tree of one schema.
type part struct {
	*node
	// gap may follow a message that does not end in a delimiter of its own.
	gap *token
	// several says that another message of this schema may follow.
	several bool
}

// buildParts returns the trees of the header, the body and the trailer. Missing ones are nil.
func (p *treeBuilder) buildParts(parts Parts) (header, body, trailer *part) {
	var later []*node
	followed := false
	place := func(s *Schema, isBody bool) *part {
		if s == nil {
			return nil
		}
		n := p.build(s.layout.Root, s.layout, nil)
		t, f := &part{node: n}, follow{next: later}
		infix := n.delimiter != nil && n.Order == layout.Infix
		if t.several = isBody && (!infix || s.layout.SplitInfixRoot); t.several {
			f.next = slices.Concat(later, n.openers)
		}
		switch {
		case infix && t.several:
			t.gap = n.delimiter
			f.delimiters = append(f.delimiters, t.gap)
		case n.Positional || !n.selfDelimiting():
			t.gap = p.token(crlf)
		}
		// Nor may a trailer run past its line, or it would swallow a bad message and all after it.
		if (followed || !isBody) && !n.selfDelimiting() {
			f.delimiters = append(f.delimiters, p.token(crlf))
		}
		n.followers = later
		p.place(n, f)
		later, followed = slices.Concat(later, n.openers), true
		return t
	}
	trailer = place(parts.Trailer, false)
	body = place(parts.Body, true)
	return place(parts.Header, false), body, trailer
}

// selfDelimiting reports whether the node's own text shows where it ends.
func (n *node) selfDelimiting() bool {
	if n.Positional || n.delimiter != nil && n.Order == layout.Postfix {
		return true
	}
	return len(n.children) > 0 && n.children[len(n.children)-1].selfDelimiting()
}
