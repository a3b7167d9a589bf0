package parse

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// changedLayout returns a fault if the damaged record has a surplus value,
// and so has every record from there on, as far as a repair sees.
func (r *Reader) changedLayout(damage *scan.Damage) *record.Fault {
	text, fault, t := damage.Text, &damage.Fault, &r.table
	if fault.Got <= fault.Want || !errors.Is(fault.Err, record.ErrFieldCount) || t.Dialect.Positional() ||
		damage.Header || damage.First || r.input.offset+int64(damage.At) < r.batcher.layoutChecked {
		return nil
	}
	at, wider, filled, others := damage.At, 0, 0, 0
	for at < len(text) {
		next, fields := r.recordAt(text, at)
		line := r.withoutLineEnd(text[at:next])
		switch {
		case r.options.Comments.Match(line):
		case fields == t.Columns:
			r.batcher.layoutChecked = r.input.offset + int64(at)
			return nil
		case fields == fault.Got && r.batcher.splitter().Separators(line) >= t.Columns:
			// Trailing delimiters alone are no surplus value.
			if t.TrailingDelimiter {
				line = bytes.TrimSuffix(line, []byte(t.Dialect.Delimiter+t.Dialect.Quote+t.Dialect.Quote))
			}
			if wider++; r.batcher.splitter().Separators(bytes.TrimRight(line, t.Dialect.Delimiter)) >= t.Columns {
				filled++
			}
		default:
			others++
		}
		at = r.skipBlankLines(text, next)
	}
	if r.batcher.layoutChecked = r.input.offset + int64(at); filled == 0 || wider <= max(1, others) {
		return nil
	}
	hints := r.laterHeader()
	if hints == nil {
		hints = record.Hints("split the file at this line, or have it exported again with one layout")
	}
	return &record.Fault{
		At: fault.At, Err: record.ErrLayout, Want: fault.Want, Got: fault.Got,
		Message: fmt.Sprintf("%v here: the records from this one on have %d fields, but the table has %d", record.ErrLayout, fault.Got, fault.Want),
		Hints:   hints,
	}
}
