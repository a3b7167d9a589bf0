package parse

import (
	"fmt"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

func (r *Reader) tooLong(at int) record.Fault {
	return record.Fault{
		At: at, Err: record.ErrTooLong, Message: fmt.Sprintf("the record is longer than the limit of %s", sizeText(r.options.MaxRecord)),
		Hint: "look here for a qualifier that is never closed, check the line ends (--newline), or raise --max-record",
	}
}

func sizeText(size int) string {
	if size%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", size>>20)
	}
	return fmt.Sprintf("%d bytes", size)
}

// refuseTooLong deals with text in which no record ends within the limit.
func (r *Reader) refuseTooLong() (*record.Batch, error) {
	text, _ := r.input.text()
	if !r.options.Raw {
		// A sound record may be all that stands before the long one.
		holdBack := r.lane.holdBack
		r.lane.holdBack = false
		r.lane.take(text, 1, false)
		if r.lane.holdBack = holdBack; r.lane.batch.Len() > 0 {
			return r.passSound(r.lane), nil
		}
		fault := record.Fault{Err: record.ErrTooLong}
		if end, next := r.table.Dialect.CutLine(text); end < next && next+scan.RepairWindow < len(text) {
			return r.damaged(fault, 1)
		}
	}
	return nil, r.locate(text, 0, r.tooLong(0))
}
