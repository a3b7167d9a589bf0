package schema

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// decode turns the unpadded text of a field into the value that it stands for, and checks that.
func (m *machine) decode(b *record.Batch, e *event, f record.Field) (record.Field, *record.Error) {
	n, origin, start, end := e.node, e.origin(), int(f.Start), int(f.End)
	if f.Origin = uint32(origin); e.isWrapped() {
		f.Flags = record.Qualified
	}
	if at := int(e.start + e.stray - 1); e.stray > 0 && m.naive {
		if last := len(b.Tolerated) - 1; m.text[at] != '\r' && (last < 0 || b.Tolerated[last].Row < b.Len()) {
			b.Tolerated = append(b.Tolerated, record.Refusal{Row: b.Len(), Fault: strayFault(n, m.text[at:])})
		}
	} else if e.stray > 0 {
		return f, m.errorAt(at, strayFault(n, m.text[at:]))
	}
	if e.kind == repaired {
		f = m.repairedField(b, e)
	} else if e.kind >= escaped {
		f = b.Keep(origin, n.unescape(b.Spare(), m.text[start:end], e.isWrapped()), f.Flags)
	}
	if n.Column.Format != nil || m.validate {
		text, err := b.Value(f), error(nil)
		if n.Column.Format != nil {
			var iso []byte
			if iso, err = n.Column.Format.ToISO(b.Spare(), text); err == nil {
				f = b.Keep(origin, iso, f.Flags)
			}
		}
		if err == nil && m.validate && (f.End > f.Start || !n.schema.SuppressEmpty) {
			err = n.Column.CheckISO(b.Value(f))
		}
		if err != nil {
			return f, m.errorAt(start, invalid(n, text, err))
		}
	}
	if m.tolerant && len(n.surplus) > 0 && e.kind == bare && !n.positional() {
		noteSurplus(b, n, b.Value(f))
	}
	return f, nil
}

// noteSurplus lists the next row as tolerated if its last field has taken a delimiter.
func noteSurplus(b *record.Batch, n *node, value []byte) {
	for _, r := range slices.Backward(n.surplus) {
		if !slices.Contains(n.delimiters, r.delimiter) && bytes.Contains(value, []byte(r.Delimiter)) {
			b.Tolerated = append(b.Tolerated, record.Refusal{Row: b.Len(), Fault: surplusFault(n, r)})
			return
		}
	}
}

// unpadded narrows a field to its text without the padding.
func (m *machine) unpadded(e *event) (start, end int) {
	n, text := e.node, m.text[e.start:e.end]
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
	return m.restorePads(e, start, end)
}

// restorePads widens an unpadded field again, over the pads that are part of its value.
func (m *machine) restorePads(e *event, start, end int) (from, to int) {
	n := e.node
	from, to = int(e.start), int(e.end)
	switch {
	case e.kind >= escaped && !n.Right && n.endsInEscape(m.text[start:end]):
		return start, end + len(n.Pad)
	case n.Pad != "0":
	case n.Column.Format != nil:
		for to-from > end-start {
			if _, err := n.Column.Format.ToISO(nil, m.text[from:to]); err == nil {
				return from, to
			}
			from, to = min(from+1, start), max(to-1, end)
		}
	case m.naive:
	case !n.Right && !n.positional() && to-from > n.Length:
		m.depart()
		return from, to // It is longer than padding makes a value, and 100 is not 1.
	case start == end && n.Column.Type.Numeric():
		m.depart()
		return from, from + 1
	}
	return start, end
}

func (n *node) endsInEscape(text []byte) bool {
	return n.escape != "" && (len(text)-len(bytes.TrimRight(text, n.escape)))/len(n.escape)%2 == 1
}

func (n *node) unescape(dst, text []byte, isWrapped bool) []byte {
	done := 0
	for at := 0; at < len(text); {
		switch rest := text[at:]; {
		case scan.HasToken(rest, n.escape):
			dst, done, at = append(dst, text[done:at]...), at+len(n.escape), at+n.escapedSize(rest)
		case isWrapped && scan.HasToken(rest, n.wrap):
			dst, done, at = append(dst, text[done:at]...), at+len(n.wrap), at+2*len(n.wrap)
		default:
			at++
		}
	}
	return append(dst, text[done:]...)
}

func invalid(n *node, value []byte, reason error) record.Fault {
	cell := column.CellError{Column: n.path(), Value: string(value), Cause: column.CauseType, Problem: reason.Error()}
	if broken, ok := errors.AsType[*column.Error](reason); ok {
		cell.Cause = broken.Cause
	}
	return record.Fault{Err: errors.Join(ErrInvalid, reason, cell), Message: fmt.Sprintf("the value %.40q of %s %v", value, n.path(), reason)}
}
