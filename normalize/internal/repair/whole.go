package repair

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// opened returns the record inside the one qualified field that text begins with, or nil.
func (r *repairer) opened(b *record.Batch, text []byte) *record.Batch {
	if !r.walker.First(b, text, 1) || b.Fields()[0].Flags&record.Qualified == 0 {
		return nil
	}
	value, inner := b.Value(b.Fields()[0]), &r.scratch
	if !r.walker.First(inner, value, r.table.Columns) || int(inner.Rows[0].End) < len(value) || !r.dividesFields(inner) {
		return nil
	}
	return inner
}

// dividesFields reports whether some delimiter of a record is neither that of a sentence nor that of a number.
func (r *repairer) dividesFields(b *record.Batch) bool {
	digit := func(at int) bool { return 0 <= at && at < len(b.Raw) && '0' <= b.Raw[at] && b.Raw[at] <= '9' }
	return slices.ContainsFunc(b.Fields()[1:], func(f record.Field) bool {
		at := int(f.Origin)
		return !bytes.HasPrefix(b.Raw[at:], []byte(" ")) && (b.Raw[at-1] != ',' || !digit(at) || !digit(at-2))
	})
}

// sampleIsWrapped reports whether the sample begins with several records, each qualified whole.
func (r *repairer) sampleIsWrapped() bool {
	var b record.Batch
	return r.opened(&b, r.table.Sample) != nil && r.opened(&b, r.table.Sample[len(b.Raw):]) != nil
}

// unwrap opens a record that a spreadsheet held in one cell. Among sound records, such a line may be a note.
func (r *repairer) unwrap(b *record.Batch, text []byte) bool {
	if !r.wrapped {
		return false
	}
	inner := r.opened(b, text)
	if inner == nil {
		return false
	}
	b.Resize(0)
	for _, f := range inner.Fields() {
		if f.Flags&record.Null != 0 {
			b.Add(0, 0, 0, record.Null)
		} else {
			b.Append(b.Keep(0, append(b.Spare(), inner.Value(f)...), f.Flags))
		}
	}
	b.Columns, b.Repairs = r.table.Columns, unwrapped.describe()
	return true
}

// readJSON reads a line that is sound once each field of valid JSON is taken whole.
func (r *repairer) readJSON(b *record.Batch, text []byte, end int) bool {
	d := r.dialect
	if d.Delimiter == "" || d.Quote == "" || bytes.IndexByte(text[:end], '{') < 0 && bytes.IndexByte(text[:end], '[') < 0 {
		return false
	}
	pieces, _ := r.splitter.Line(nil, text[:end], 0, maxPieces)
	// The walker reads a copy in which the JSON is plain letters.
	masked, done, quotes, divided := bytes.Clone(text), 0, 0, false
	for _, p := range pieces {
		if p.Start < done {
			continue
		}
		if quotes%2 == 0 {
			if size := d.JSONField(text[p.Start:end]); size > 0 {
				done = p.Start + size
				divided = divided || done > p.End
				copy(masked[p.Start:], bytes.Repeat([]byte{'x'}, size))
				continue
			}
		}
		quotes += p.QuotesAfter - p.QuotesBefore
	}
	if !divided || !r.walker.First(b, masked, r.table.Columns) {
		return false
	}
	b.Raw, b.Repairs = text[:len(b.Raw)], keptJSON.describe()
	return true
}
