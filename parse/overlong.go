package parse

import (
	"context"
	"errors"
	"fmt"

	"github.com/flatiron/flatiron/parse/record"
)

func (r *Reader) tooLong(at int) record.Fault {
	return record.Fault{
		At: at, Err: record.ErrTooLong, Message: fmt.Sprintf("the record is longer than the limit of %s", sizeText(r.options.MaxRecord)),
		Hints: record.Hints("look here for a qualifier that is never closed, check the line ends (%v), or raise %v", record.OptNewline, record.OptMaxRecord),
	}
}

func sizeText(size int) string {
	if size%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", size>>20)
	}
	return fmt.Sprintf("%d bytes", size)
}

// longestRefused is the size of the longest record that can be set aside. It is
// fixed, so that the outcome does not depend on how the file was buffered.
func (r *Reader) longestRefused() int { return r.options.MaxRecord + 128<<10 }

// overruns reports whether finding the fault of the record at text[at] took more than the longest text.
func (r *Reader) overruns(text []byte, at int, fault record.Fault) bool {
	reached := fault.At
	if len(text)-at > r.longestRefused() && errors.Is(fault.Err, record.ErrUnclosedQuote) {
		reached = len(text)
	}
	return errors.Is(fault.Err, record.ErrTooLong) || reached-at > r.longestRefused()
}

// refuseTooLong deals with text in which no record ends within the limit.
func (r *Reader) refuseTooLong(ctx context.Context) (*record.Batch, error) {
	text, _ := r.input.text()
	if !r.options.Raw {
		// A sound record may be all that stands before the long one.
		holdBack := r.batcher.holdBack
		r.batcher.holdBack = false
		r.batcher.take(text, 1, false)
		if r.batcher.holdBack = holdBack; r.batcher.batch.Len() > 0 {
			return r.passSound(r.batcher)
		}
		return r.damaged(ctx, record.Fault{Err: record.ErrTooLong}, 1)
	}
	return nil, r.locate(text, 0, r.tooLong(0))
}
