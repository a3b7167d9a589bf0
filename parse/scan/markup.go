package scan

import (
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// Markup is a [Formatter] for XML and JSON, whose records have text before their first field too.
type Markup struct {
	formatter *Formatter
	opening   string
	// size is about that of a record with no values.
	size int
}

// NewMarkup takes the text that opens a record, and a template whose last separator closes it.
func NewMarkup(opening string, t Template) *Markup {
	m := &Markup{opening: opening}
	t.Separators = slices.Clone(t.Separators)
	t.Separators[len(t.Separators)-1] += opening
	for _, separator := range t.Separators {
		m.size += len(separator) + len(t.Null.Before)
	}
	m.formatter = NewFormatter(t)
	return m
}

// Append appends the rows of b from one up to another or sooner, and returns the next.
// Long names can make the text of a batch very large, so it comes in pieces.
// Escape appends a field that cannot just be copied.
func (m *Markup) Append(dst []byte, b *record.Batch, from, to int, escape func(dst []byte, f record.Field) []byte) (text []byte, next int) {
	const mostMarkup = 1 << 20
	if from == to {
		return dst, to
	}
	to = min(to, from+1+mostMarkup/m.size)
	dst = slices.Grow(dst, (to-from+1)*m.size+int(b.Rows[to-1].Next-b.Rows[from].Start))
	dst, _ = m.formatter.Format(append(dst, m.opening...), b, from, to, func(dst []byte, f record.Field, _ int) ([]byte, bool) {
		return escape(dst, f), true
	})
	return dst[:len(dst)-len(m.opening)], to
}
