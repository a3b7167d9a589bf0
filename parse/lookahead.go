package parse

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// nearAhead is how far a reader looks unless it looks to the end. It is the same however the file was buffered.
const nearAhead = 128 << 10

// errNeedsText says that a step is to be taken again, with more text in the buffer.
var errNeedsText = errors.New("parse: more text is needed")

// lookAhead reads the unread records for their backslashes, and passes none on.
// It goes past nearAhead if asked to and if it can, and says whether it got to the end.
func (r *Reader) lookAhead(ctx context.Context, far bool) (seen backslashes, whole bool, err error) {
	if text, atEOF := r.input.text(); !far && !atEOF && len(text) <= nearAhead {
		return 0, false, errNeedsText
	}
	known := r.unsettled
	known.text = false
	found, whole, err := r.readAhead(ctx, r.table, known, r.input.offset, far)
	return found.backslashes, whole, err
}

// readAhead reads from an offset on, until the backslashes have settled what was unsettled.
func (r *Reader) readAhead(ctx context.Context, t scan.Table, u unsettled, from int64, far bool) (found unsettled, whole bool, err error) {
	ahead, whole, err := r.secondReader(t, u, from, far)
	for err == nil && (ahead.unsettled.escape || ahead.unsettled.text) {
		_, err = ahead.Read(ctx)
	}
	return ahead.unsettled, whole, unlessInData(err)
}

// secondReader returns a reader that repairs and reports nothing. Only a source that can seek lets it go back.
func (r *Reader) secondReader(t scan.Table, u unsettled, from int64, far bool) (ahead *Reader, whole bool, err error) {
	ahead = &Reader{options: r.options.passingOverDamage(), table: t, unsettled: u, lookingAhead: true}
	ahead.options.Engine = nil
	ahead.input.largest, ahead.input.offset = r.input.largest, from
	buffered, whole := r.input.text()
	if !far && len(buffered) > nearAhead {
		buffered, whole = buffered[:nearAhead], false
	}
	if from >= r.input.offset {
		ahead.line = r.line + int64(r.countLines(buffered[:from-r.input.offset]))
	}
	if from < r.input.offset || far && !whole && r.file != nil {
		ahead.input.source, err = r.reopen(from)
		whole, ahead.input.tail = true, r.input.tail
	} else if buffered = buffered[from-r.input.offset:]; whole {
		ahead.input.source = bytes.NewReader(buffered)
	} else {
		ahead.input.source = bytes.NewReader(r.wholeLines(buffered))
	}
	ahead.useTable()
	return ahead, whole, err
}

// passingOverDamage returns the options of a reader that repairs and reports nothing, and reads on to the end.
func (o Options) passingOverDamage() Options {
	o.Repair, o.Notice, o.MaxRejects = nil, nil, nil
	o.Reject = func([]byte, *record.Error) error { return nil }
	return o
}

// unlessInData drops a fault in the data, which is met again, and reported, when it is read in order.
func unlessInData(err error) error {
	if errors.Is(err, io.EOF) || errors.As(err, new(*record.Error)) {
		return nil
	}
	return err
}

// reopen returns the text from an offset on, without disturbing the reading.
func (r *Reader) reopen(offset int64) (io.Reader, error) {
	decoded, err := scan.Decode(io.NewSectionReader(r.file, 0, r.file.Size()), r.options.Encoding)
	if err != nil {
		return nil, err
	}
	var text io.Reader = decoded
	if r.rewrite != nil {
		text = &forgetful{Rewriter: r.rewrite(text)}
	}
	_, err = io.CopyN(io.Discard, text, offset)
	return text, err
}

// forgetful keeps none of the text from before the rules.
type forgetful struct {
	Rewriter
	offset int64
}

func (f *forgetful) Read(p []byte) (int, error) {
	f.Release(f.offset)
	n, err := f.Rewriter.Read(p)
	f.offset += int64(n)
	return n, err
}
