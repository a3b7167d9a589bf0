package schema

import (
	"slices"

	"github.com/flatiron/flatiron/parse/internal/layout"
)

// A follow is what may come straight after a record or a field.
type follow struct {
	delimiters []*token
	// adjacent are the openers that no delimiter sets apart from it.
	adjacent []*node
	// surplus holds the records that it would be the last child of.
	surplus []*node
	// next are the openers that compete with one more child of this record.
	next []*node
	// inside and beforeRequired say that more of the same positional text may, or must, follow.
	inside, beforeRequired bool
}

// A remainder is what may come later in one record.
type remainder struct {
	more, end bool
	openers   []*node
}

// place works out, for a record or a field and all below it, what follows from its surroundings.
func (p *treeBuilder) place(n *node, f follow) {
	if n.follow = f; n.Kind == layout.Field || n.Positional {
		p.findStops(n)
	}
	p.placeChildren(n, remainder{end: true})
}

func (p *treeBuilder) placeChildren(parent *node, after remainder) {
	for _, n := range slices.Backward(parent.children) {
		p.placeChild(n, after)
		switch {
		case parent.Kind == layout.Choice:
		case n.optional || n.mayLack && !n.positional():
			after = remainder{true, after.end, append(after.openers, n.openers...)}
		default:
			after = remainder{true, false, slices.Clip(n.openers)}
		}
	}
}

func (p *treeBuilder) placeChild(n *node, after remainder) {
	r := n.record
	after.openers = slices.Clip(after.openers)
	n.followers = r.openersAfter(after)
	if n.Max > 1 && !n.repeats() {
		after.more, after.openers = true, append(after.openers, n.openers...)
	}
	if n.isGroup() {
		p.placeChildren(n, after)
		return
	}
	f := r.followOfChild(after)
	if n.repeats() {
		f.delimiters = append(slices.Clip(f.delimiters), r.repeater)
	}
	if outer := n.separator(); n.delimiter == nil || outer == nil || outer.text == n.delimiter.text {
		f.next = r.openersAfter(after)
	}
	switch {
	case n.Kind != layout.Field:
	case r.Positional:
		n.mayLack = n.schema.ShortLastField && (!f.inside || n.schema.ShortOptionalTail && !f.beforeRequired)
	default:
		n.mayLack = r.DropTrailing && after.end && n.Max == 1
	}
	p.place(n, f)
}

func (n *node) openersAfter(after remainder) []*node {
	if after.end && len(n.next) > 0 {
		return slices.Concat(after.openers, n.next)
	}
	return after.openers
}

func (n *node) followOfChild(after remainder) follow {
	var f follow
	if n.Positional {
		f.delimiters, f.inside, f.beforeRequired = n.delimiters, n.inside || after.more, n.beforeRequired || !after.end
		return f
	}
	if after.end && (n.delimiter == nil || n.Order != layout.Postfix) {
		f.delimiters, f.adjacent, f.surplus = slices.Clip(n.delimiters), n.adjacent, slices.Clip(n.surplus)
	}
	switch {
	case n.delimiter == nil:
		f.adjacent = slices.Concat(f.adjacent, after.openers)
	case after.more || n.Order == layout.Postfix:
		f.delimiters = append(f.delimiters, n.delimiter)
	default:
		f.surplus = append(f.surplus, n)
	}
	return f
}
