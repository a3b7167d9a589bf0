package schema

import (
	"bytes"
	"fmt"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A decoder turns the text of fields into values.
type decoder struct {
	*machine
	unescaped, date []byte
}

// unpadded narrows a field to its text without the padding.
func (d *decoder) unpadded(e *event) (start, end int) {
	n, text := e.node, d.Text[e.start:e.end]
	start, end = int(e.start), int(e.end)
	// Padding inside a wrap is the producer's only if the schema asks for some.
	if n.Pad == "" || e.isWrapped() && n.Length == 0 {
		return start, end
	}
	switch {
	case n.Right:
		start = end - len(bytes.TrimLeft(text, n.Pad))
	case len(n.Pad) == 1:
		end = start + scan.Unpadded(text, n.Pad[0])
	default:
		end = start + len(bytes.TrimRight(text, n.Pad))
	}
	if n.Pad == " " && e.kind < escaped || end-start == len(text) {
		return start, end
	}
	return d.reclaim(e, start, end)
}

// reclaim widens an unpadded field again, over the pads that are part of its value.
func (d *decoder) reclaim(e *event, start, end int) (from, to int) {
	n := e.node
	from, to = int(e.start), int(e.end)
	switch {
	case e.kind >= escaped && !n.Right && n.endsInEscape(d.Text[start:end]):
		return start, end + len(n.Pad)
	case n.Pad != "0":
	case n.Date != nil:
		for to-from > end-start {
			if _, err := n.Date.ToISO(d.date[:0], d.Text[from:to]); err == nil {
				return from, to
			}
			from, to = min(from+1, start), max(to-1, end)
		}
	case d.options.Naive:
	case !n.Right && !n.positional() && to-from > n.Length:
		return from, to // It is longer than padding makes a value, and 100 is not 1.
	case start == end && n.Type.Numeric():
		return from, from + 1
	}
	return start, end
}

func (n *node) endsInEscape(text []byte) bool {
	return n.escape != "" && (len(text)-len(bytes.TrimRight(text, n.escape)))/len(n.escape)%2 == 1
}

// value returns what the unpadded text of a field stands for. It is valid until the next call.
func (d *decoder) value(e *event, start, end int) (value []byte, err error) {
	n := e.node
	if value = d.Text[start:end]; e.kind >= escaped {
		d.unescaped = n.unescape(d.unescaped[:0], value, e.isWrapped())
		value = d.unescaped
	}
	text := value
	if n.Date != nil {
		d.date, err = n.Date.ToISO(d.date[:0], value)
		value = d.date
	}
	if err == nil && d.options.Validate && (len(value) > 0 || !n.schema.SuppressEmpty) {
		err = n.check(value)
	}
	if err != nil {
		fault := invalid(n, text, err)
		fault.At = start
		return nil, d.Locate(fault)
	}
	return value, nil
}

func (n *node) unescape(dst, text []byte, isWrapped bool) []byte {
	done := 0
	for at := 0; at < len(text); {
		switch rest := text[at:]; {
		case dialect.HasToken(rest, n.escape):
			dst, done, at = append(dst, text[done:at]...), at+len(n.escape), at+n.escapedSize(rest)
		case isWrapped && dialect.HasToken(rest, n.wrap):
			dst, done, at = append(dst, text[done:at]...), at+len(n.wrap), at+2*len(n.wrap)
		default:
			at++
		}
	}
	return append(dst, text[done:]...)
}

// check validates a value. As in XSD, an empty element stands for its default.
func (n *node) check(value []byte) error {
	switch {
	case len(value) == 0 && n.Default != "" && !n.Attribute:
		return nil
	case n.Fixed && !n.Type.Equal(value, n.Default):
		return fmt.Errorf("is not the fixed value %q", n.Default)
	}
	return n.Type.Check(value)
}

func invalid(n *node, value []byte, reason error) record.Fault {
	return record.Fault{Err: ErrInvalid, Message: fmt.Sprintf("the value %.40q of %s %v", value, n.path(), reason)}
}
