package parse

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// withNeighbours adds to a refusal the records that it may have been cut from,
// since they would be written short. Each is a reject of its own. It returns
// where the first of them all begins.
func (r *Reader) withNeighbours(damage scan.Damage, withPrevious bool, refused outcome) (start int, all outcome) {
	text, at, d := damage.Text, damage.At, &r.table.Dialect
	if r.inHeader || r.options.KeepGoing || d.Positional() || errors.Is(damage.Fault.Err, record.ErrTooLong) || at+refused.size > len(text) {
		return at, refused
	}
	withPrevious = withPrevious || r.followsOn(text[:at], text[at:])
	if r.options.Reject == nil {
		if withPrevious {
			at = 0
		}
		return at, refused
	}
	// One batch places them all, so that lines are counted once.
	places := record.Batch{Raw: text}
	r.place(&places)
	neighbour := func(from int) *record.Error {
		return places.Locate(from, record.Fault{At: from, Err: record.ErrAmbiguous, Message: fmt.Sprintf(
			"this record is set aside with line %d, since the two may share a value that has a line break", refused.err.RecordLine)})
	}
	// The last reject so far is text[from:end], and those before it have used so many columns.
	from, end, used := at, at+refused.size, 0
	for last := &refused; ; last = last.next {
		begin := r.skipBlankLines(text, end)
		next, fields := r.recordAt(text, begin)
		if fields > 0 {
			used = 0 // a well-formed line may go with the last line alone
		}
		if !r.mayJoin(text[from:end], text[begin:next], used) {
			break
		}
		used += r.batcher.splitter().Separators(text[from:end])
		last.size += begin - end
		last.next, from, end = &outcome{size: next - begin, err: neighbour(begin)}, begin, next
		if fields == r.table.Columns {
			break
		}
	}
	if withPrevious {
		return 0, outcome{size: at, err: neighbour(0), next: &refused}
	}
	return at, refused
}

// followsOn reports whether the first line of a damaged text may be the rest of the record before.
func (r *Reader) followsOn(previous, damaged []byte) bool {
	d := &r.table.Dialect
	end, _ := d.CutLine(damaged)
	if next, _ := r.batcher.walker.Measure(damaged, 0); next > 0 {
		end = len(r.withoutLineEnd(damaged[:next]))
	}
	// The value may go on past a delimiter that ends this line too.
	return r.mayJoin(previous, bytes.TrimSuffix(damaged[:end], []byte(d.Delimiter)), 0)
}

// mayJoin reports whether the line break between two texts may be part of an
// unqualified value in a column of text. Earlier lines have used so many columns.
func (r *Reader) mayJoin(before, after []byte, used int) bool {
	d := &r.table.Dialect
	if r.options.Comments.Match(after) {
		return false
	}
	before, after = r.withoutLineEnd(before), r.withoutLineEnd(after)
	if len(before) == 0 || len(after) == 0 || d.Quote != "" && r.closesOrOpens(before, after) {
		return false
	}
	// These are the first and last columns that the break can be in.
	first := used + r.batcher.splitter().Separators(bytes.TrimSuffix(before, []byte(d.Delimiter)))
	last := r.table.Columns - 1 - r.batcher.splitter().Separators(after)
	return first <= last && slices.ContainsFunc(r.suggested()[first:last+1], func(s column.Type) bool { return !s.Typed() })
}

// closesOrOpens reports whether a qualified value stands at either side of a line break.
func (r *Reader) closesOrOpens(before, after []byte) bool {
	quote := []byte(r.table.Dialect.Quote)
	return bytes.HasSuffix(before, quote) && bytes.Count(before, quote)%2 == 0 ||
		bytes.HasPrefix(after, quote) && bytes.Count(after, quote)%2 == 0
}
