package parse

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/sniff"
)

// advise adds to a fault what to try, and which detected settings may be its cause.
func (r *Reader) advise(fault record.Fault) record.Fault {
	d, given := r.table.Dialect, r.table.Given
	var try string
	var detected []string
	suspect := func(wasGiven bool, setting, value, flag string) {
		if !wasGiven {
			detected = append(detected, fmt.Sprintf("the %s (%s) was detected: set it with %s", setting, value, flag))
		}
	}
	switch err := fault.Err; {
	case errors.Is(err, record.ErrFieldCount) && !d.Positional():
		try = "qualify the value that holds the delimiter"
		if fault.Got < fault.Want {
			try = "fill short records with --pad, or leave out a footer with --skip-last"
		}
		if len(r.options.Fields) > 0 && r.counts.Records == 0 {
			try = "give --fields as many names as the file has columns"
		}
		suspect(given.Delimiter != nil, "delimiter", dialect.Show(d.Delimiter), "-d")
		for _, evidence := range r.detected.Evidence {
			if evidence.Basis == sniff.Assumed && evidence.Setting != sniff.Header && strings.Contains(evidence.Reason, "give --") {
				detected = append(detected, evidence.Reason)
			}
		}
	case errors.Is(err, record.ErrUnclosedQuote), errors.Is(err, record.ErrTextAfterQuote), errors.Is(err, record.ErrBareQuote):
		try = "use --quote none if quotes are data in this file"
		suspect(given.Quote != nil, "qualifier", dialect.Show(d.Quote), "--quote")
		suspect(given.Escape != nil || errors.Is(err, record.ErrBareQuote), "escape", d.Escape.String(), "--escape")
	case errors.Is(err, record.ErrStrayCR):
		try = "use --newline lf if CR is data in this file"
	}
	if fault.Hint == "" && try != "" {
		if fault.Hint = try; r.options.Repair == nil {
			fault.Hint += "; flatiron normalize and parse --repair mend what has one clear reading"
		}
	}
	fault.Hint = strings.TrimPrefix(strings.Join(append([]string{fault.Hint}, detected...), "\n"), "\n")
	return fault
}
