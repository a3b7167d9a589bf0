package importer

import (
	"math/bits"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A skimmer is the fast path for the fields that all styles read alike: bare
// ones with no special character, and qualified ones with none but delimiters.
type skimmer struct {
	// usable says that every column but the last ends at the same one-byte delimiter.
	usable           bool
	special          scan.Set
	delimiter, quote int
	// nullSize is the length of the NULL word, or -1.
	nullSize int
}

func (m *Model) newSkimmer() skimmer {
	s := skimmer{usable: len(m.delimiter) == 1 && len(m.quote) <= 1, quote: -1, nullSize: -1}
	for i, col := range m.columns {
		s.usable = s.usable && !col.padded && (col.qualified || m.quote == "") && (col.delimiter == m.delimiter || i == len(m.columns)-1)
	}
	if s.usable = s.usable && (m.newline == "" || m.newline[0] != m.delimiter[0]); !s.usable {
		return s
	}
	s.delimiter = int(m.delimiter[0])
	s.special.Add(m.delimiter + m.quote + "\r\n" + m.newline[:min(1, len(m.newline))])
	if m.style.backslashes() {
		s.special.Add(`\`)
	}
	if m.quote != "" {
		s.quote = int(m.quote[0])
	}
	if m.null != nil {
		s.nullSize = len(*m.null)
	}
	return s
}

// skimBlocks is how many blocks of 64 bytes are classified at a time. Most rows need no more.
const skimBlocks = 2

// skim reads fields up to the first that needs a closer look, and reports whether it finished the row.
func (c *cursor) skim() (finished bool) {
	s, text := &c.skimmer, c.text
	fields := c.batch.Resize(c.first + c.count)[c.first:]
	index, start, opened := c.index, c.at, 0
	var store [skimBlocks]uint64
scanning:
	for window := start; window < len(text); window += skimBlocks * 64 {
		for block, marks := range s.special.Find(store[:0], text[window:min(len(text), window+skimBlocks*64)]) {
			for base := window + block*64; marks != 0; marks &= marks - 1 {
				at := base + bits.TrailingZeros64(marks)
				char := int(text[at])
				switch {
				case at == start && char == s.quote:
					opened = 1
					continue
				case opened == 1 && char == s.quote:
					if at+1 == len(text) || !s.special.Has(text[at+1]) {
						break scanning
					}
					opened = 2
					continue
				case char != s.delimiter:
					if finished = opened != 1 && (index == len(fields)-1 || !c.blind) && c.lineEnd(text[at:]) > 0; !finished {
						break scanning
					}
				case opened == 1:
					continue
				case index == len(fields)-1:
					if opened != 0 || c.surplus != staysInLastColumn {
						break scanning
					}
					continue
				}
				quotes := opened >> 1
				f := record.Field{Start: uint32(start + quotes), End: uint32(at - quotes), Origin: uint32(start), Flags: record.Flags(quotes) * record.Qualified}
				if int(f.End-f.Start) == s.nullSize && c.isNull(text[f.Start:f.End], f.Flags) {
					f.Start, f.Flags = f.End, record.Null
				}
				if fields[index] = f; finished {
					c.index, c.end, c.at, c.ending = index, at, at+c.lineEnd(text[at:]), rowEnd
					c.batch.Resize(c.first + index + 1)
					return true
				}
				index, start, opened = index+1, at+1, 0
			}
		}
	}
	c.index, c.at = index, start
	c.batch.Resize(c.first + index)
	return false
}
