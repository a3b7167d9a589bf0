package scan

import (
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// New returns the strict scanner for a delimited table.
func New(t Table) Scanner {
	s := &delimited{walker: NewWalker(t.Dialect), columns: t.Columns}
	if maskable(t.Dialect) {
		s.run = newRun(s.walker, t.Columns)
	}
	return s
}

type delimited struct {
	walker  *Walker
	columns int
	run     *Run
	// faulted says that the last scan found a fault. The next may well find one too, and masks would be wasted on it.
	faulted bool
	fault   record.Fault
}

func (s *delimited) Scan(b *record.Batch, text []byte, limit int, atEOF bool) *record.Fault {
	if s.faulted && len(text) > 0 {
		b.Reset(text, s.columns)
		if _, bad := s.walker.record(b, 0, atEOF); bad.err != nil {
			b.Truncate(0)
			return bad.describe(&s.fault, s.columns)
		}
	}
	if s.faulted = false; s.run != nil {
		if unsound := s.run.scan(b, text, limit); b.Len() > 0 || !unsound && !atEOF {
			return nil
		}
	}
	fault := Collect(b, text, s.columns, limit, func(at int) (record.Row, *record.Fault) {
		return s.walker.Record(b, at, atEOF)
	})
	s.faulted = fault != nil
	return fault
}

// maskable reports whether each token can be found without knowing where the others are.
func maskable(d Dialect) bool {
	escape, newline := d.EscapeChar(), d.Newline
	if newline == "" {
		newline = "\r\n"
	}
	switch {
	case max(len(d.Delimiter), len(d.Quote), len(d.Newline)) >= blockSize, len(escape) > 1:
		return false
	case escape != "" && d.Quote == "" && max(len(d.Delimiter), len(d.Newline)) > 1:
		return false
	}
	return !Overlap(newline, d.Delimiter) && !Overlap(newline, d.Quote) &&
		(len(d.Delimiter) == 1 || !Overlap(d.Delimiter, d.Quote))
}

// Overlap reports whether an occurrence of one token could overlap one of the other.
func Overlap(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	for n := 1; n < min(len(a), len(b)); n++ {
		if a[:n] == b[len(b)-n:] || b[:n] == a[len(a)-n:] {
			return true
		}
	}
	return strings.Contains(a, b) || strings.Contains(b, a)
}
