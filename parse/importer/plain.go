package importer

import (
	"math/bits"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// findPlainColumn turns on the fast path for unqualified fields, if the rules allow it.
func (m *model) findPlainColumn() {
	first := &m.columns[0]
	if len(first.delimiter) != 1 || strings.Contains("\r\n\\"+m.newline+m.quote, first.delimiter) {
		return
	}
	for _, col := range m.columns[:len(m.columns)-1] {
		if col.padded || col.stops != first.stops || col.delimiter != first.delimiter {
			return
		}
	}
	m.plain, m.openers[' '], m.openers['\t'] = first, m.padsQuotes, m.padsQuotes
	if m.quote != "" {
		m.openers[m.quote[0]] = true
	}
	if m.null != nil && *m.null != "" {
		m.openers[(*m.null)[0]] = true
	}
}

// plainFields reads fields as [cursor.field] does, for as long as they are unqualified and
// end at the delimiter. It leaves the last column alone.
func (c *cursor) plainFields() {
	text, start, delimiter := c.text, c.at, c.plain.delimiter[0]
	if start == len(text) || c.openers[text[start]] {
		return
	}
	var empty record.Flags
	if c.emptyIsNull() {
		empty = record.Null
	}
	fields, index := c.batch.Resize(c.first + c.count - 1)[c.first:], c.index
blocks:
	for block := start; block < len(text); block += blockSize {
		for stops := c.plain.stops.findInBlock(text[block:]); stops != 0; stops &= stops - 1 {
			end := block + bits.TrailingZeros64(stops)
			if text[end] != delimiter || c.openers[text[start]] || index == len(fields) {
				break blocks
			}
			var flags record.Flags
			if start == end {
				flags = empty
			}
			fields[index] = record.Field{Start: uint32(start), End: uint32(end), Origin: uint32(start), Flags: flags}
			start, index = end+1, index+1
		}
	}
	c.batch.Resize(c.first + index)
	c.at, c.index = start, index
}
