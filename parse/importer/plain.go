package importer

import (
	"math/bits"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// A plainReader is the fast path for the fields that need none of an importer's
// rules: those that hold no escape or line end, and end at the delimiter.
type plainReader struct {
	delimiter, quote byte
	// qualifies says that the path also takes fields between qualifiers.
	qualifies bool
	// stops are the bytes that matter in a field of either kind.
	stops byteSet
	// openers are the first bytes of the values that are left to the general path.
	openers [256]bool
}

// newPlainReader returns nil unless all columns but the last end at the same delimiter of one byte.
func (m *model) newPlainReader() *plainReader {
	first := &m.columns[0]
	if len(first.delimiter) != 1 || strings.Contains("\r\n\\"+m.newline+m.quote, first.delimiter) {
		return nil
	}
	p := &plainReader{delimiter: first.delimiter[0], stops: first.stops, qualifies: len(m.quote) == 1 && m.style != toggled}
	for _, col := range m.columns[:len(m.columns)-1] {
		if col.padded || col.stops != first.stops || col.delimiter != first.delimiter {
			return nil
		}
		p.qualifies = p.qualifies && col.qualified
	}
	for i, row := range m.quotedStops.Set {
		p.stops.Set[i] |= row
	}
	p.openers[' '], p.openers['\t'] = m.padsQuotes, m.padsQuotes
	if m.quote != "" {
		p.quote, p.openers[m.quote[0]] = m.quote[0], true
	}
	if m.null != nil && *m.null != "" {
		p.openers[(*m.null)[0]] = true
	}
	return p
}

// plainFields reads such fields as [cursor.field] does, up to the last column.
func (c *cursor) plainFields() {
	p, text, start := c.plain, c.text, c.at
	var empty, emptyQualified record.Flags = 0, record.Qualified
	if c.isNull(nil, empty) {
		empty = record.Null
	}
	if c.isNull(nil, emptyQualified) {
		emptyQualified = record.Null
	}
	fields, index := c.batch.Resize(c.first + c.count - 1)[c.first:], c.index
blocks:
	for block := start; block < len(text); block += blockSize {
		for stops := p.stops.findInBlock(text[block:]); stops != 0; stops &= stops - 1 {
			at := block + bits.TrailingZeros64(stops)
			if at < start {
				continue // the delimiter after a closing qualifier
			}
			from, next, flags, flagsIfEmpty := start, at+1, record.Flags(0), empty
			switch {
			case index == len(fields):
				break blocks
			case !p.openers[text[start]]:
				if text[at] != p.delimiter {
					break blocks
				}
			case !p.qualifies || text[start] != p.quote:
				break blocks
			case at == start || text[at] == p.delimiter:
				continue
			case text[at] != p.quote || next == len(text) || text[next] != p.delimiter || at > start+1 && p.openers[text[start+1]]:
				break blocks
			default:
				from, next, flags, flagsIfEmpty = start+1, at+2, record.Qualified, emptyQualified
			}
			if from == at {
				flags = flagsIfEmpty
			}
			f := &fields[index]
			f.Start, f.End, f.Origin, f.Flags = uint32(from), uint32(at), uint32(start), flags
			start, index = next, index+1
		}
	}
	c.batch.Resize(c.first + index)
	c.at, c.index = start, index
}
