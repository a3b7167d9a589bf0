package parse

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
)

// columnSums reads the records a second time, and only if a total needs it.
type columnSums struct {
	// text is what follows end. A pipe has only its sample, which begins at start.
	text       io.Reader
	sample     []byte
	start, end int64
	// section is the offset past the last header, and before the sums up to there.
	section     int64
	all, before detect.Sums
	// totals is the earlier totals, which are among all, and totalsBefore those among before.
	totals, totalsBefore detect.Sums
	// incomplete says that some record was too damaged to be added.
	incomplete bool
}

// addsUp reports whether the unread line is the total of the records, or of those since the last header.
func (r *Reader) addsUp(ctx context.Context, claim *detect.Claim) (_ bool, err error) {
	s := &r.framing.sums
	if s.text == nil {
		if s.text = bytes.NewReader(s.sample); r.file != nil {
			if s.text, err = r.reopen(s.start); err != nil {
				return false, err
			}
		}
	}
	if s.section > s.end {
		if err := r.sumTo(ctx, s.section); err != nil {
			return false, err
		}
		s.before = *s.all.Minus(&s.totalsBefore)
	}
	if err := r.sumTo(ctx, r.input.offset); err != nil {
		return false, err
	}
	records := s.all.Minus(&s.totals)
	if r.file != nil || s.end-s.start <= int64(len(s.sample)) {
		return claim.AddsUp(records) || claim.AddsUp(records.Minus(&s.before)), nil
	}
	if !claim.MayAddUp(records) {
		return false, nil
	}
	return false, r.locate(r.input.unread(), 0, record.Fault{
		Err: record.ErrAmbiguous, Message: "this line may be a total or a record, and a stream cannot be read again to add it up",
		Hints: record.Hints("name the file instead, or add %v if it is a total, or %v if it is a record",
			r.skipFrom(0), record.OptSkipLast.To("0")),
	})
}

// rejectTotal sets aside the unread line, which may be the total of records that could not be added.
func (r *Reader) rejectTotal(size int) (*record.Batch, error) {
	return r.settle(outcome{size: size, err: r.locate(r.input.unread(), 0, record.Fault{
		Err: record.ErrAmbiguous, Message: "this line may be a total or a record, and the damaged records above it cannot be added up",
		Hints: record.Hints("correct those, or add %v if it is a total, or %v if it is a record",
			r.skipFrom(0), record.OptSkipLast.To("0")),
	})})
}

// skipFrom returns the option that leaves out the lines from an offset in the unread text on.
func (r *Reader) skipFrom(at int) record.Setting {
	text, _ := r.input.text()
	lines := r.options.SkipLast
	for at = r.skipBlankLines(text, at); at < len(text); lines++ {
		_, next := r.table.Dialect.CutLine(text[at:])
		at = r.skipBlankLines(text, at+next)
	}
	return record.OptSkipLast.To(strconv.Itoa(lines))
}

func (r *Reader) sumTo(ctx context.Context, offset int64) error {
	s := &r.framing.sums
	again := &Reader{options: r.options.passingOverDamage(), table: r.table, detected: r.detected, lookingAhead: true}
	if r.detected.Grid == nil {
		again.options.Repair = r.options.Repair
	}
	again.input = input{source: io.LimitReader(s.text, offset-s.end), largest: r.input.largest}
	again.useTable()
	for s.end = offset; ; {
		b, err := again.Read(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		// The scanner refuses a record or a repeated header that a byte order mark stands before.
		if b.Kind == record.Rejected {
			b = cmp.Or(r.framing.frame.Row(b.Raw), b)
		}
		s.all.Add(b)
		s.incomplete = s.incomplete || b.Kind == record.Rejected
	}
}
