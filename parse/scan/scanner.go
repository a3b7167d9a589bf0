package scan

import "github.com/flatiron/flatiron/parse/record"

type delimited struct {
	walker  *Walker
	columns int
}

// New returns the strict scanner for a delimited table.
func New(t Table) Scanner { return &delimited{NewWalker(t.Dialect), t.Columns} }

func (s *delimited) Scan(b *record.Batch, text []byte, limit int, atEOF bool) *record.Fault {
	return s.walker.scan(b, text, s.columns, limit, atEOF)
}
