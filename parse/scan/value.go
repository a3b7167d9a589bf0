package scan

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/record"
)

// A span is a field's text without its qualifiers. Escaped says that it may hold escapes.
type span struct {
	start, end int
	escaped    bool
}

// AddField adds to b the field that begins at origin and whose text, without
// qualifiers, is b.Raw[start:end]. It trims, unescapes and recognises NULL as
// the dialect says.
func (w *Walker) AddField(b *record.Batch, origin, start, end int, qualified bool) {
	b.Append(w.field(b, origin, span{start, end, true}, qualified))
}

func (w *Walker) field(b *record.Batch, origin int, value span, qualified bool) record.Field {
	d, flags := &w.dialect, record.Qualified
	if !qualified {
		flags = 0
		for value.end > value.start && w.blanks[b.Raw[value.end-1]] {
			value.end--
		}
		if string(b.Raw[value.start:value.end]) == d.Null {
			flags, value = record.Null, span{start: value.start, end: value.start}
		}
	}
	if value.escaped || d.QuoteToken != "" {
		text, spare := b.Raw[value.start:value.end], b.Spare()
		if decoded := d.Unescape(spare, text, qualified); !bytes.Equal(decoded[len(spare):], text) {
			return b.Keep(origin, decoded, flags)
		}
	}
	return record.Field{Start: uint32(value.start), End: uint32(value.end), Origin: uint32(origin), Flags: flags}
}
