package schema

import (
	"github.com/flatiron/flatiron/parse/internal/layout"
	"github.com/flatiron/flatiron/parse/record"
)

// A node is one of a layout's, with what its place in the tree implies.
type node struct {
	*layout.Node
	schema *layout.Schema
	// record is the nearest record around it.
	record   *node
	children []*node

	tag, delimiter, repeater *token
	wrap, escape             string
	// openers are the records that can open the node with a tag or a prefix delimiter.
	openers []*node
	// untagged says that it can begin without a tag, and optional that it can be missing.
	untagged, optional bool
	// fields counts the fields in one occurrence, and size their positions.
	fields, size int
	// hasFields says that it is a record with fields of its own.
	hasFields bool

	follow
	stops stops
	// followers are the openers that could come in its place if it were missing.
	followers []*node
	// mayLack says that the record may end before or inside this field, although it is required.
	mayLack bool

	// recordType is that of the record, or of the field's record, and index is the field's among its columns.
	recordType *record.Type
	index      uint32
	// inLoop says that a group around it, in the same record, may repeat.
	inLoop bool
	// endsRow says that the field after this one begins another row.
	endsRow bool
	// checked says that even a bare value needs a closer look.
	checked bool
	// unit is set if its occurrences can be set aside, and line if it can be repaired.
	unit *unit
	line *lineType
	// leadsGroup says that speed mode has made the nodes after it depend on it.
	leadsGroup bool
}

func (n *node) isGroup() bool { return n.Kind == layout.Sequence || n.Kind == layout.Choice }

// positional reports whether the node is part of a positional record.
func (n *node) positional() bool { return n.record != nil && n.record.Positional }

// separator is the nearest delimiter around the node.
func (n *node) separator() *token {
	for r := n.record; r != nil; r = r.record {
		if r.delimiter != nil {
			return r.delimiter
		}
	}
	return nil
}

// repeats reports whether the node's occurrences have a delimiter of their own between them.
func (n *node) repeats() bool {
	return n.Max > 1 && !n.isGroup() && n.record != nil && n.record.repeater != nil
}

func (n *node) path() string {
	name := n.Name
	if n.Attribute {
		name = "@" + name
	}
	if n.record == nil {
		return name
	}
	return n.record.path() + "/" + name
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

// A treeBuilder builds the trees of the schemas of one file.
type treeBuilder struct {
	lineEnds
	// quote is the wrap of fields that have none.
	quote string
	// folds lets a last field take surplus delimiters, as BizTalk does.
	folds  bool
	tables map[[256]certainty]*[256]certainty
}

func newTreeBuilder(p Parts, newline, quote string, folds bool) *treeBuilder {
	return &treeBuilder{lineEnds{newline, p.mixesLineEnds(), p.OnDeparture}, quote, folds, map[[256]certainty]*[256]certainty{}}
}

// mixesLineEnds reports whether the body gives different meanings to different line ends.
func (p Parts) mixesLineEnds() bool {
	used := map[string]bool{}
	var visit func(n *layout.Node)
	visit = func(n *layout.Node) {
		for _, text := range []string{n.Delimiter, n.RepeatDelimiter} {
			if isLineEnd(text) {
				used[text] = true
			}
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(p.Body.layout.Root)
	return len(used) > 1
}

// build makes a subtree, and works out what follows from its own content.
func (p *treeBuilder) build(source *layout.Node, s *layout.Schema, record *node) *node {
	n := &node{Node: source, schema: s, record: record}
	switch n.Kind {
	case layout.Field:
		n.untagged, n.optional, n.fields, n.size = true, n.Min == 0, 1, n.Gap+n.Length
		record.hasFields = true
		if n.wrap = n.Wrap; n.wrap == "" && !n.positional() && p.quote != record.Delimiter {
			n.wrap = p.quote
		}
		if n.Escape != n.wrap {
			n.escape = n.Escape
		}
		return n
	case layout.Record:
		n.tag, n.delimiter, record = p.token(n.Tag), p.token(n.Delimiter), n
		if n.RepeatDelimiter != n.Delimiter {
			n.repeater = p.token(n.RepeatDelimiter)
		}
	}
	open := true // nothing is required yet
	for _, child := range source.Children {
		c := p.build(child, s, record)
		n.children, n.fields, n.size = append(n.children, c), n.fields+c.fields, n.size+c.size*max(1, c.Min)
		if open || n.Kind == layout.Choice {
			n.openers, n.untagged = append(n.openers, c.openers...), n.untagged || c.untagged
		}
		open, n.optional = open && c.optional, n.optional || c.optional
	}
	n.optional = n.Min == 0 || n.Kind == layout.Sequence && open || n.Kind == layout.Choice && n.optional
	if n.tag != nil {
		n.openers, n.untagged = []*node{n}, false
	} else if n.delimiter != nil && n.Order == layout.Prefix {
		n.openers = append(n.openers, n)
	}
	return n
}
