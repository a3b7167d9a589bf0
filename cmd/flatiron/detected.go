package main

import (
	"strings"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/scan"
)

// noteDetectedMarkup tells of each detected setting that takes characters out
// of values which RFC 4180 would keep, since a wrong guess changes the data.
func noteDetectedMarkup(job *batch.Job, t scan.Table) {
	d, given := t.Dialect, t.Given
	if given.Quote == nil && d.Quote != "" && d.Quote != `"` {
		job.Notef("%s was taken for the qualifier; --quote dquote keeps it as data", dialect.Show(d.Quote))
	}
	if given.Escape == nil && d.EscapeChar() != "" {
		job.Notef("%s was taken for an escape; --escape double keeps it as data", dialect.Show(d.EscapeChar()))
	}
	if bare := strings.Trim(d.Delimiter, " "); given.Delimiter == nil && bare != "" && bare != d.Delimiter {
		job.Notef("the blanks beside each delimiter were taken for padding; -d %s keeps them as data", dialect.Spell(bare))
	}
}
