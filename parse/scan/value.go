package scan

import (
	"bytes"
	"slices"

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
	if w.verbatim && !qualified {
		b.Append(verbatimField(start, end))
		return
	}
	b.Append(w.field(b, origin, span{start, end, true}, qualified))
}

func verbatimField(start, end int) record.Field {
	f := record.Field{Start: uint32(start), End: uint32(end), Origin: uint32(start)}
	if start == end {
		f.Flags = record.Null
	}
	return f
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
		decoded := d.Unescape(spare, text, qualified)
		if !bytes.Equal(decoded[len(spare):], text) {
			return b.Keep(origin, decoded, flags)
		}
		b.Keep(origin, decoded[:len(spare)], flags) // only the storage, which may have grown
	}
	return record.Field{Start: uint32(value.start), End: uint32(value.end), Origin: uint32(origin), Flags: flags}
}

// Padded reports whether trimming a record took only one space before each
// unqualified value but the first. The delimiter must be one byte, and no blank.
func (d *Dialect) Padded(text []byte, row record.Row, fields []record.Field) bool {
	end := row.End
	for i, f := range slices.Backward(fields) {
		start := uint32(len(bytes.TrimRight(text[:f.Origin], " \t")))
		padding := string(text[start:f.Origin])
		if f.Origin < end && d.Blank(text[end-1]) || padding != " " && i > 0 && f.Origin < end && f.Flags&record.Qualified == 0 ||
			padding != "" && (padding != " " || i == 0) {
			return false
		}
		end = start - 1
	}
	return true
}
