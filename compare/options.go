package compare

import (
	"errors"
	"strings"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

// Options say what to compare, and how to report it. The zero value audits a
// file for the naive importer, with repairs, and only counts.
type Options struct {
	// Options say how to read the expected values. Unless Reject is set, a refused
	// record becomes a finding. With a Schema, the importer is BizTalk.
	parse.Options
	// Repairs applies unless Repair is set.
	Repairs normalize.Repairs
	// Importer is the one to audit for.
	Importer *importer.Importer
	// Subject names the file and its key column, and words the report. As and Against are filled in.
	// A key that is a name says that the file has a header.
	Subject
	// Report, if set, is given the findings. The caller closes it.
	Report Report
	// OneOfMany puts the file in the report even if none of it could be read.
	OneOfMany bool
}

// reading returns the options with which to read the first file.
func (o Options) reading() parse.Options {
	// Detection cannot tell the header of a table of only text.
	numbered := strings.EqualFold(strings.TrimRight(o.Key, "0123456789"), "Field")
	if o.Key != "" && !numbered && len(o.Fields) == 0 && o.Header == nil && o.Contract == nil {
		o.Header = new(true)
	}
	return lenient(o.Repairs.Apply(o.Options))
}

// lenient reads past a refused record, but not past the limit on its size, nor past a line that is in no table.
func lenient(o parse.Options) parse.Options {
	if o.Reject == nil {
		o.Reject = func(_ []byte, refusal *record.Error) error {
			if errors.Is(refusal, record.ErrTooLong) || o.Table != "" && errors.Is(refusal, record.ErrLayout) {
				return refusal
			}
			return nil
		}
	}
	return o
}

// run gives one comparison its part of the report.
func (o Options) run(compare func(*Tally) error) (*Summary, error) {
	t := NewTally(o.Subject, o.Report)
	if t.Err = compare(t); t.Err != nil && t.Records == 0 && t.Fix == nil && !o.OneOfMany {
		return &t.Summary, t.Err // a report would add nothing to the error
	}
	return &t.Summary, t.End(t.Err)
}
