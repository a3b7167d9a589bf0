package importer

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A model is the [scan.Model] of some rules.
type model struct {
	rules
	file  File
	count int
	// columns ends with the last column. The one before stands for all others that are not listed.
	columns []columnRules
	// wholeLine reads up to a line end.
	wholeLine columnRules
	// quotedStops are the bytes that matter inside a qualified field.
	quotedStops byteSet
	// recodes says that the importer is set to another encoding than the file has.
	recodes bool
	// safeLength is that of the longest row whose values no column cuts or converts.
	safeLength int
	// plain is nil if the rules leave no fast path.
	plain *plainReader
	// needsValues makes a row Unknown if a value is sure to change, but it is not known into what.
	needsValues bool
}

func newModel(r rules, f File) *model {
	m := &model{rules: r, file: f, count: len(r.declared), safeLength: math.MaxInt}
	declared := r.declared
	if declared == nil {
		inner := columnRules{delimiter: r.delimiter, seesLineEnd: !r.skipsLineEnds, qualified: true}
		last := columnRules{delimiter: r.delimiter, seesLineEnd: true, qualified: true}
		if r.surplus == staysInLastColumn {
			last.delimiter = ""
		}
		inner.Length, last.Length = r.length, r.length
		m.count, declared = max(1, f.Table.Columns), []columnRules{inner, last}
	}
	for _, col := range declared {
		m.columns = append(m.columns, r.prepare(col))
		if col.conversion != nil {
			m.safeLength = -1
		} else if col.Length.Size > 0 {
			m.safeLength = min(m.safeLength, col.Length.Size)
		}
	}
	m.recodes = r.encoding.String() != f.Encoding.String()
	m.wholeLine = r.prepare(columnRules{seesLineEnd: true})
	switch r.style {
	case backslashed:
		m.quotedStops = newByteSet(r.quote, `\`)
	case univocity:
		m.quotedStops = newByteSet(r.quote, `\`, "\n", "\r")
	default:
		m.quotedStops = newByteSet(r.quote)
	}
	m.plain = m.newPlainReader()
	return m
}

func (m *model) Columns() int { return m.count }

func (m *model) Mismatches() (found []error) {
	t := &m.file.Table
	end := cmp.Or(t.Dialect.Newline, t.LineEnd)
	if end != "" && cmp.Or(m.tail, m.lineEnd([]byte(end))) != len(end) {
		found = append(found, fmt.Errorf("%w: the file has %s", scan.ErrLineEnd, dialect.Show(end)))
	}
	if t.Columns > 0 && t.Columns < m.count {
		found = append(found, fmt.Errorf("%w: the file has %d of %d columns", scan.ErrMissingFields, t.Columns, m.count))
	}
	return found
}

func (m *model) column(i int) *columnRules {
	if i >= m.count-1 {
		return &m.columns[len(m.columns)-1]
	}
	return &m.columns[min(i, len(m.columns)-2)]
}

func (m *model) Top(b *record.Batch, atEOF bool) scan.Load {
	load, why := m.top(b, atEOF), m.whyStartIsUnknown(b.Raw)
	if why == nil || load.Outcome != scan.Loaded && load.Outcome != scan.Skipped {
		return load
	}
	for i := 0; i < m.count && load.Outcome == scan.Skipped; i++ {
		b.Add(0, 0, 0, record.Null)
	}
	return scan.Load{Row: load.Row, Outcome: scan.Unknown, Problem: why}
}

func (m *model) top(b *record.Batch, atEOF bool) scan.Load {
	if m.skipLines+m.skipRows == 0 {
		return m.read(b, 0, atEOF, m.keepsBOM && m.file.BOM)
	}
	at, had := 0, len(b.Fields())
	for range m.skipLines {
		next, ended := m.skipLine(b, at)
		if at = next; !ended && !atEOF {
			return scan.Load{}
		} else if !ended {
			break
		}
	}
	for rows := 0; rows < m.skipRows && (at < len(b.Raw) || !atEOF); {
		load := m.Row(b, at, atEOF)
		switch {
		case load.Outcome == scan.NeedsMore:
			return load
		case load.Outcome == scan.Ended, (load.Outcome == scan.Failed || load.Outcome == scan.Unknown) && slices.Contains(beforeSplitting, load.Problem):
			load.Start = 0
			return load
		case load.Outcome != scan.Skipped:
			rows++
		}
		b.Resize(had)
		at = int(load.Next)
	}
	return scan.Load{Row: record.Row{End: uint32(at), Next: uint32(at)}, Outcome: scan.Skipped}
}

// beforeSplitting lists the failures that even a skipped row can cause.
var beforeSplitting = []error{scan.ErrLineEnd, scan.ErrNUL, scan.ErrInnerQuote}

func (m *model) skipLine(b *record.Batch, at int) (next int, ended bool) {
	if m.skipNewline != "" {
		end, next := (&scan.Dialect{Newline: m.skipNewline}).CutLine(b.Raw[at:])
		return at + next, end < next
	}
	c := cursor{model: m, batch: b, text: b.Raw, at: at}
	had := len(b.Fields())
	c.field(&m.wholeLine, false)
	b.Resize(had)
	return c.at, c.certain()
}
