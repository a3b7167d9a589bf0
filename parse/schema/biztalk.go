package schema

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/internal/layout"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// depart marks a step that BizTalk might not take.
func (p *program) depart() {
	if p.onDeparture != nil {
		p.onDeparture()
	}
}

// leadsInSpeedMode reports whether BizTalk's speed mode makes one optional group
// of the node and the required siblings after it. A tag after a field needs no such choice.
func (n *node) leadsInSpeedMode(rest []*node) bool {
	required := slices.IndexFunc(rest, func(later *node) bool { return !later.optional && !later.mayLack })
	return !n.schema.Complexity && n.Min == 0 && n.Max == 1 && !n.isGroup() && !n.positional() &&
		required >= 0 && (n.Kind == layout.Record || rest[required].untagged)
}

// speedSequence matches that group. Fields are filled from the left, even if that leaves nothing for the rest.
func (c *compiler) speedSequence(n *node, rest []*node) {
	n.leadsGroup = true
	c.repeat(n, 0, 1, func() {
		if c.slot(n, func() { c.content(n) }); n.Kind == layout.Field {
			c.either(func() { c.sequence(rest) }, func() {})
		} else {
			c.sequence(rest)
		}
	})
}

// refuseOtherLineEnds spares a literal reading the search of a whole file for a CRLF that it lacks.
func (m *machine) refuseOtherLineEnds() {
	if m.Newline != nil || m.body.delimiter == nil || m.body.Delimiter != crlf || m.body.Order != layout.Postfix {
		return
	}
	if !m.naive {
		if !bytes.Contains(m.text, []byte(crlf)) {
			m.depart()
		}
		return
	}
	m.need(lookbackBytes)
	if at := bytes.IndexByte(m.text, '\n'); at >= 0 && !bytes.Contains(m.text, []byte(crlf)) {
		m.err = m.errorAt(at, record.Fault{
			Err: errLineEnd, Message: "the lines end in LF, but BizTalk takes only the schema's CRLF",
			Hints: record.Hints("%v reads on as if the schema had LF; to convert the file, normalize it by the schema with %v", record.OptNewline.To("lf"), record.OptToNewline.To("crlf")),
		})
	}
}

var errLineEnd = fmt.Errorf("%w: %w", ErrMismatch, scan.ErrLineEnd)

// explainAsBizTalk adds the cause of a fault that only BizTalk's reading has.
func (m *machine) explainAsBizTalk(fault *record.Fault) {
	failures := m.furthest.failures
	switch {
	case m.pos == len(m.text) && slices.ContainsFunc(failures, func(f failure) bool { return f.in.op == opTerminator && f.in.token.endsLine }):
		fault.Err, fault.Message = errLineEnd, fault.Message+"; BizTalk needs the last line end too"
	case m.pos < len(m.text) && m.onlyLeft(endMarks) && m.beginsLine(m.pos):
		fault.Err, fault.Message = errLineEnd, "BizTalk takes no blank lines or Ctrl-Z after the last record"
	case m.boundary.text == crlf && m.pos < len(m.text) && m.text[m.pos] == '\n':
		fault.Err, fault.Message = errLineEnd, "the line ends in LF, but BizTalk takes only the schema's CRLF"
	case slices.ContainsFunc(failures, func(f failure) bool { return f.in.node != nil && f.in.node.leadsGroup }):
		fault.Message += `; an optional record before a required one needs parser_optimization="complexity"`
	}
}
