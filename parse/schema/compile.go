package schema

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/internal/layout"
	"github.com/flatiron/flatiron/parse/record"
)

type compiler struct {
	*program
	loop int
	// recovers says that units are to be marked.
	recovers, inBody bool
	newline          *string
}

func compile(parts Parts, source Source) *program {
	tolerant := parts.Tolerant || parts.Naive
	trees := newTreeBuilder(parts, *cmp.Or(source.Newline, new("")), *cmp.Or(source.Quote, new("")), tolerant)
	trees.exact = trees.exact || parts.Naive && source.Newline == nil
	header, body, trailer := trees.buildParts(parts)
	c := &compiler{program: &program{body: body.node, lookahead: 8, tolerant: tolerant, naive: parts.Naive, validate: parts.Validate, onDeparture: parts.OnDeparture}, loop: -1}
	c.recovers, c.newline, c.boundary, c.leads = source.Rejects, source.Newline, body.boundary(trees.token(crlf)), slices.Clone(body.openers)
	body.walk(func(n *node) {
		if n.tag != nil {
			c.tagged = append(c.tagged, n)
		}
	})
	if c.marks.Add(crlf); source.Repair != nil {
		c.declareLines()
	}
	if header != nil {
		c.message(header)
	}
	least, most := 1, 1
	if header != nil || trailer != nil {
		least = 0
	}
	if body.several {
		most = layout.Unbounded
	}
	c.repeat(body.node, least, most, func() { c.message(body) })
	if trailer != nil {
		c.emit(instruction{op: opMore, node: trailer.node})
		c.message(trailer)
	}
	c.emit(instruction{op: opEnd})
	c.lookback = max(minLookback, c.lookback)
	return c.program
}

func (c *compiler) emit(in instruction) int {
	in.loop = c.loop
	c.code = append(c.code, in)
	return len(c.code) - 1
}

// patch makes the next instruction the target of earlier ones.
func (c *compiler) patch(from ...int) {
	for _, pc := range from {
		c.code[pc].target = len(c.code)
	}
}

func (c *compiler) message(p *part) {
	p.walk(func(n *node) {
		c.declare(n, p.node != c.body)
		c.lookback += 8
		c.positional = c.positional || n.Positional
		c.lookahead = max(c.lookahead, 2*len(n.wrap)+len(n.escape)+4)
		for _, t := range slices.Concat(n.stops.tokens, []*token{n.delimiter, n.repeater, p.gap}) {
			if t != nil {
				for _, spelling := range t.spellings {
					c.marks.Add(spelling[:1])
					c.lookahead = max(c.lookahead, len(spelling))
				}
			}
		}
		for _, text := range []string{n.wrap, n.escape} {
			c.marks.Add(text[:min(1, len(text))])
		}
	})
	c.inBody = p.node == c.body
	c.content(p.node)
	if p.gap != nil {
		c.emit(instruction{op: opGap, token: p.gap})
	}
}

// declare makes a record a type of the stream, and a field a column of its record's type.
func (c *compiler) declare(n *node, envelope bool) {
	name := record.Name{Local: n.Name, Namespace: n.Namespace, Attribute: n.Attribute, Repeats: n.Max > 1 || n.inLoop}
	switch n.Kind {
	case layout.Record:
		n.recordType = &record.Type{Name: name, Index: len(c.types), Envelope: envelope, OmitEmpty: n.schema.SuppressEmpty, Delimiter: n.Delimiter}
		if c.types = append(c.types, n.recordType); n.record != nil {
			n.recordType.Parent, n.recordType.ColumnsBefore = n.record.recordType, len(n.record.recordType.Columns)
		}
	case layout.Field:
		t := n.record.recordType
		n.recordType, n.index, t.Columns = t, uint32(len(t.Columns)), append(t.Columns, name)
		n.checked = n.Column.Format != nil || c.validate && !takesAnyText(n.Column) || c.tolerant && len(n.surplus) > 0
		n.endsRow = n.Max > 1 || n.record.delimiter.breaksLines()
	default:
		for _, child := range n.children {
			child.inLoop = name.Repeats
		}
	}
}

func takesAnyText(c column.Column) bool {
	return (c.Type == column.Any || c.Type == column.String) && reflect.DeepEqual(c, column.Column{Name: c.Name, Type: c.Type, Nullable: c.Nullable})
}

// content matches one occurrence, without the delimiters of the record around it.
func (c *compiler) content(n *node) {
	switch {
	case n.Kind == layout.Record:
		c.emit(instruction{op: opOpen, node: n})
		c.sequence(n.children)
		if end := c.emit(instruction{op: opClose, node: n}); n.line != nil {
			n.line.closeAt = end
		}
	case n.positional():
		c.positionalFields([]*node{n})
	default:
		c.emit(instruction{op: opField, node: n})
	}
}

func (c *compiler) sequence(nodes []*node) {
	for len(nodes) > 0 {
		size := 0
		for size < len(nodes) && nodes[size].Kind == layout.Field && nodes[size].positional() && nodes[size].Max == 1 {
			size++
		}
		switch {
		case size > 0:
			c.positionalFields(nodes[:size])
		case !nodes[0].leadsInSpeedMode(nodes[1:]):
			c.child(nodes[0])
		case c.naive:
			c.speedSequence(nodes[0], nodes[1:])
			return
		default:
			c.depart()
			c.child(nodes[0])
		}
		nodes = nodes[max(1, size):]
	}
}

func (c *compiler) positionalFields(fields []*node) {
	in := instruction{op: opPositional, node: fields[0], fields: fields}
	for _, f := range fields {
		in.size += f.size
	}
	c.emit(in)
}

// child matches all occurrences of a node, with their delimiters.
func (c *compiler) child(n *node) {
	switch {
	case n.Kind == layout.Sequence:
		c.repeat(n, n.Min, n.Max, func() { c.sequence(n.children) })
	case n.Kind == layout.Choice:
		c.repeat(n, n.Min, n.Max, func() { c.choice(n.children) })
	case n.repeats():
		c.repeat(n, min(1, n.Min), 1, func() {
			c.slot(n, func() {
				c.repeat(n, max(1, n.Min), n.Max, func() {
					c.emit(instruction{op: opRepeater, node: n, token: n.record.repeater})
					c.content(n)
				})
			})
		})
	case n.mayLack && n.Min > 0 && !n.positional():
		c.either(func() { c.slot(n, func() { c.content(n) }) }, func() { c.emit(instruction{op: opLacking, node: n}) })
	default:
		c.repeat(n, n.Min, n.Max, func() { c.slot(n, func() { c.content(n) }) })
	}
}

// slot puts the record's delimiter before or after some content.
func (c *compiler) slot(n *node, content func()) {
	r := n.record
	if r.delimiter != nil && r.Order != layout.Postfix {
		c.emit(instruction{op: opSeparator, node: n, token: r.delimiter})
	}
	if r.delimiter.breaksLines() && (r.Order == layout.Postfix || n.Min != n.Max) {
		c.emit(instruction{op: opMore, node: n})
	}
	if t := c.tableOf(n); t != nil {
		c.emit(instruction{op: opTable, table: t})
	}
	if n.holdsPlace() && n.Kind == layout.Record {
		c.either(content, func() {})
	} else {
		content()
	}
	if r.delimiter != nil && r.Order == layout.Postfix {
		c.emit(instruction{op: opTerminator, node: n, token: r.delimiter})
	}
}

// holdsPlace reports whether the node keeps its delimiter when it is missing
// from the middle of a record, so that later children are not taken for it.
func (n *node) holdsPlace() bool {
	r := n.record
	return n.Min == 0 && (n.Max == 1 || n.repeats()) && r.delimiter != nil &&
		(n.Kind == layout.Field || n.untagged && !r.delimiter.endsLine)
}

func (c *compiler) either(first, second func()) {
	try := c.emit(instruction{op: opTry})
	first()
	skip := c.emit(instruction{op: opJump})
	c.patch(try)
	second()
	c.patch(skip)
}

// choice tries the longest tags first, and untagged alternatives last.
func (c *compiler) choice(alternatives []*node) {
	sorted := slices.Clone(alternatives)
	slices.SortStableFunc(sorted, func(a, b *node) int { return b.shortestTag() - a.shortestTag() })
	var skips []int
	for i, n := range sorted {
		if i == len(sorted)-1 {
			c.child(n)
			break
		}
		try := c.emit(instruction{op: opTry})
		c.child(n)
		skips = append(skips, c.emit(instruction{op: opJump}))
		c.patch(try)
	}
	c.patch(skips...)
}

// shortestTag is 0 if the node can begin without one.
func (n *node) shortestTag() int {
	if n.untagged || len(n.openers) == 0 {
		return 0
	}
	return len(slices.MinFunc(n.openers, func(a, b *node) int { return len(a.Tag) - len(b.Tag) }).Tag)
}

func (c *compiler) repeat(n *node, least, most int, turn func()) {
	if most == 1 {
		var exits []int
		if least == 0 {
			exits = c.optional(n)
		}
		turn()
		c.patch(exits...)
		return
	}
	outer := c.loop
	c.loop, c.loops = len(c.loops), append(c.loops, loop{least, most, outer})
	c.emit(instruction{op: opReset})
	again, u := len(c.code), c.declareUnit(n, outer)
	if u != nil {
		c.emit(instruction{op: opHead, node: n})
	}
	head := c.emit(instruction{op: opLoop})
	exits := c.optional(n)
	c.patch(head)
	turn()
	c.emit(instruction{op: opJump, target: again})
	c.patch(exits...)
	c.code[head].exit, c.loop = len(c.code), outer
	if u != nil {
		c.emit(instruction{op: opPast, node: n})
	}
}

// optional decides on one more occurrence. It is taken if it fits, except that
// a tag that could come instead goes before no tag, and before a part of itself.
func (c *compiler) optional(n *node) (exits []int) {
	if slices.ContainsFunc(n.followers, func(follower *node) bool {
		return n.untagged || slices.ContainsFunc(n.openers, func(opener *node) bool {
			return len(follower.Tag) > len(opener.Tag) && strings.HasPrefix(follower.Tag, opener.Tag)
		})
	}) {
		exits = append(exits, c.emit(instruction{op: opProbe, size: n.shortestTag() + 1}))
	}
	op := opOptional
	switch inLines := n.record != nil && n.record.delimiter.breaksLines(); {
	case n.Kind == layout.Field && !inLines:
		op = opTry
	case inLines && n.fields == 1 && n.Min != n.Max && n.Max > 1 && !n.isGroup():
		op = opTry // In a one-column table, a blank line is a record.
	}
	return append(exits, c.emit(instruction{op: op, node: n}))
}
