package repair

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Some exporters damage most records in one way. Those ways are tried first, and need no search.

// readWithoutSearch resets b to the record that text begins with, if it has one of these kinds of damage.
func (r *repairer) readWithoutSearch(b *record.Batch, text []byte) bool {
	if r.miscounted && (r.dropTrailing(b, text) || r.unwrap(b, text)) {
		return true
	}
	end, next := r.dialect.CutLine(text)
	return !r.miscounted && r.readBackslashes(b, text[:next], end) || r.readJSON(b, text[:next], end)
}

// dropTrailing reads a record with one empty field too many, in a table whose records end in a delimiter.
func (r *repairer) dropTrailing(b *record.Batch, text []byte) bool {
	columns := r.table.Columns
	if !r.table.TrailingDelimiter || !r.walker.First(b, text, columns+1) || b.Fields()[columns].End > b.Fields()[columns].Start {
		return false
	}
	b.Resize(columns)
	b.Columns, b.Repairs = columns, droppedTrailingDelimiter.describe()
	return true
}

// readBackslashes reads a line that is sound once \" is read as a qualifier. Its line end is text[end:].
func (r *repairer) readBackslashes(b *record.Batch, text []byte, end int) bool {
	if end == len(text) || bytes.IndexByte(text[:end], '\\') < 0 {
		return false
	}
	i, quote := slices.IndexFunc(r.styles, func(e escapeStyle) bool { return e.quotesOnly }), []byte(r.dialect.Quote)
	// The walker would take the two backslashes before a qualifier for one.
	if i < 0 || bytes.Contains(text[:end], []byte(`\\`+r.dialect.Quote)) || !r.styles[i].walker.First(b, text, r.table.Columns) {
		return false
	}
	// It has also taken out backslashes that are data, so the escaped values are made again.
	for n, f := range slices.Backward(b.Fields()) {
		if f.Flags&record.Escaped != 0 && f.Flags&record.Qualified != 0 {
			body := text[int(f.Origin)+len(quote) : end]
			b.Fields()[n] = b.Keep(int(f.Origin), r.styles[i].unescape(b.Spare(), body[:max(0, bytes.LastIndex(body, quote))]), record.Qualified)
		}
		end = int(f.Origin)
	}
	b.Repairs = readOtherEscape.describe()
	return true
}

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

// dividesFields reports whether a record has a delimiter that is neither punctuation nor a comma within a number.
func (r *repairer) dividesFields(b *record.Batch) bool {
	digit := func(at int) bool { return scan.IsDigit(byteAt(b.Raw, at)) }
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

// unwrap opens a record that a spreadsheet held in one cell. It does so only if the
// sample has no sound record, since among those such a line may be a note.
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

// readJSON reads a line that is sound once each field of valid JSON is taken whole. Its line end is text[end:].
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
