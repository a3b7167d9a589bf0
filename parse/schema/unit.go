package schema

import (
	"slices"

	"github.com/flatiron/flatiron/parse/internal/layout"
)

// A unit is a loop whose turns can be rejected one by one: the loop over the messages, or
// an outermost one inside a message. A turn is one iteration, and so one message or record.
// The loop's head leaves an event before each, so a turn is what lies between two such events.
type unit struct {
	*node
	loop, head int
	message    bool
	// multiline says that a turn may hold several lines, and openEnded that a whole one could still take another.
	multiline, openEnded bool
	// separated says that a turn begins with the boundary, rather than ends with it.
	separated bool
	// inner are the tagged records that a turn cannot begin with.
	inner []*node
	// untaggedLines says that some line of a turn has no tag.
	untaggedLines bool
	// linesToNext is the fewest lines that end the message after a turn, and begin another
	// with values of its own. It is 0 if there are no such values for a turn to belong to.
	linesToNext int
}

// boundary is what ends the lines of a message, after which reading can resume.
func (p *part) boundary(lineEnd *token) *token {
	n := p.node
	for n.delimiter == nil && len(n.children) > 0 {
		n = n.children[len(n.children)-1]
	}
	if n.delimiter != nil && (n.delimiter.endsLine || n.Order == layout.Postfix || n == p.node && n.Order == layout.Infix) {
		return n.delimiter
	}
	return lineEnd
}

// declareUnit returns nil unless the loop that begins at the next instruction is a unit.
func (c *compiler) declareUnit(n *node, outer int) *unit {
	u := &unit{node: n, loop: c.loop, head: len(c.code), message: n == c.body}
	switch {
	case !c.recovers:
		return nil
	case u.message:
		c.messages = u
	case !c.inBody || outer >= 0 && (c.messages == nil || outer != c.messages.loop),
		n.Min == n.Max || n.repeats() || n.positional() || !c.isBoundary(n.separator()):
		return nil
	default:
		u.separated, c.hasRecordUnits = n.record.delimiter != nil && n.record.Order != layout.Postfix, true
		c.leads = slices.DeleteFunc(c.leads, func(lead *node) bool { return slices.Contains(n.openers, lead) })
	}
	u.multiline, u.openEnded = c.isMultiline(n), c.isOpenEnded(n)
	n.walk(func(r *node) {
		if r.tag != nil && !slices.Contains(n.openers, r) && c.isBoundary(r.separator()) {
			u.inner = append(u.inner, r)
		}
		u.untaggedLines = u.untaggedLines || r.tag == nil && r.hasFields && c.isBoundary(r.separator())
	})
	if _, headed, closed := c.body.around(n); headed && closed {
		u.linesToNext = 2
	} else if headed {
		u.linesToNext = 1
	}
	n.unit = u
	return u
}

// around reports whether n holds a node, and if so whether single values come before it, and something required after.
func (n *node) around(inner *node) (found, headed, closed bool) {
	for i, child := range n.children {
		if found, headed, closed = child.around(inner); found && n.Kind != layout.Choice {
			headed = headed || slices.ContainsFunc(n.children[:i], func(c *node) bool { return c.fields > 0 && c.Max == 1 })
			closed = closed || slices.ContainsFunc(n.children[i+1:], func(c *node) bool { return !c.optional })
		}
		if found {
			return true, headed, closed
		}
	}
	return n == inner, false, false
}

// isBoundary also holds for no delimiter, since what a bare wrapper holds ends its own lines.
func (p *program) isBoundary(t *token) bool { return t == nil || t.text == p.boundary.text }

func (p *program) isMultiline(n *node) bool {
	owner := n
	if n.isGroup() {
		owner = n.record
	}
	if n.Kind == layout.Field || owner.Positional {
		return false
	}
	several := len(n.children) > 1 && n.Kind != layout.Choice || slices.ContainsFunc(n.children, func(c *node) bool { return c.Max > 1 })
	return several && p.isBoundary(owner.delimiter) || n.tag.breaksLines() || slices.ContainsFunc(n.children, p.isMultiline)
}

func (p *program) isOpenEnded(n *node) bool {
	if len(n.children) == 0 || !p.isMultiline(n) {
		return false
	}
	last := n.children
	if n.Kind != layout.Choice {
		last = last[len(last)-1:]
	}
	return slices.ContainsFunc(last, func(c *node) bool { return c.Min != c.Max || p.isOpenEnded(c) })
}
