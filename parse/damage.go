package parse

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// An outcome is what becomes of the damaged text at the start of the unread
// text: r.other is its repair, or else its first size bytes are refused.
type outcome struct {
	size int
	err  *record.Error
}

// damaged deals with the record after the one that the lane holds back, if any.
// It yields nothing if it needs more text.
func (r *Reader) damaged(fault record.Fault, limit int) (*record.Batch, error) {
	text, atEOF := r.input.text()
	at := r.lane.damaged
	// The window is the same however the file was buffered, and so is the repair.
	end, next := r.table.Dialect.CutLine(text[at:])
	window := text
	if size := at + next + scan.RepairWindow; size < len(text) {
		window, atEOF = r.wholeLines(text[:size]), false
	} else if !atEOF {
		return nil, nil
	}

	if !r.inHeader {
		r.watch.learn(r.lane.seenIfHeld())
		if changed, err := r.reconsider(window, at, atEOF, &fault); err != nil {
			return nil, err
		} else if changed {
			return r.step(limit)
		}
	}
	if errors.Is(fault.Err, record.ErrTooLong) || end > r.options.MaxRecord {
		fault = r.tooLong(at)
	}
	start, result := at, outcome{size: r.refusedSize(text, at, fault)}
	refusal := &fault
	if r.options.Repair != nil && !errors.Is(fault.Err, record.ErrTooLong) && !errors.Is(fault.Err, errApostrophes) {
		if r.repairer == nil {
			r.repairer = r.options.Repair(r.table)
		}
		fault.At = min(fault.At, len(window))
		start, end, refusal = r.repairer.Repair(&r.other, scan.Damage{Text: window, At: at, AtEOF: atEOF, Header: r.inHeader, Fault: fault})
		result.size = end - start
	}
	if refusal != nil {
		result.err = r.locate(text, start, r.advise(*refusal))
	}
	if start == 0 {
		return r.settle(result)
	}
	// After blank lines, the damage is met again once they have been passed.
	if start == len(r.lane.batch.Raw) {
		r.mended = &result
	}
	return r.passSound(r.lane), nil
}

func (l *lane) seenIfHeld() sightings {
	if l.batch.Len() == 0 {
		return sightings{}
	}
	return l.seen
}

// refusedSize is the size of a record whose fields could be counted. Otherwise
// its end is unknown, and only its first line is refused.
func (r *Reader) refusedSize(text []byte, at int, fault record.Fault) int {
	_, size := r.table.Dialect.CutLine(text[at:])
	if errors.Is(fault.Err, record.ErrFieldCount) || errors.Is(fault.Err, record.ErrTooLong) || errors.Is(fault.Err, record.ErrAmbiguous) {
		b := record.Batch{Raw: text[at:min(len(text), at+size+scan.RepairWindow)]}
		if r.options.Reject != nil && size <= scan.RepairWindow && !r.table.Dialect.Positional() {
			row, _ := scan.NewWalker(r.table.Dialect).Record(&b, 0, r.input.eof && at+len(b.Raw) == len(text))
			size = max(size, int(row.Next))
		}
	}
	return size
}

func (r *Reader) settle(result outcome) (*record.Batch, error) {
	b := &r.other
	if result.err == nil {
		if r.pass(b, r.countLines(b.Raw)).Kind == record.Records {
			r.counts.Repaired++
		}
		r.watch.learn(r.sightingsOf(b))
		if r.options.Notice == nil {
			return b, nil
		}
		return b, r.notify(Repaired, b, strings.Join(b.Repairs, "; "))
	}
	b.Reset(r.input.unread()[:result.size], r.table.Columns)
	b.Kind, b.Fault = record.Rejected, result.err
	if err := r.reject(b.Raw, r.input.offset, result.err); err != nil {
		return nil, err
	}
	return r.pass(b, r.countLines(b.Raw)), nil
}

// sightingsOf a repaired record: a stray qualifier proves nothing.
func (r *Reader) sightingsOf(b *record.Batch) (seen sightings) {
	if r.lane.screen == nil {
		return seen
	}
	for _, f := range b.Fields() {
		if f.Flags&record.Qualified != 0 {
			return r.lane.screen.sightings(b)
		}
	}
	return seen
}

// rejectRow sets aside a record that a writer cannot hold.
func (r *Reader) rejectRow(b *record.Batch, row int, refusal *record.Error) error {
	span := b.Rows[row]
	r.counts.Records--
	if len(b.Repairs) > 0 {
		r.counts.Repaired--
	}
	return r.reject(b.Raw[span.Start:span.Next], b.Offset+int64(span.Start), refusal)
}

func (r *Reader) reject(text []byte, offset int64, refusal *record.Error) error {
	if r.options.Reject == nil {
		return refusal
	}
	if r.rewriter != nil {
		text = r.rewriter.Original(nil, offset, offset+int64(len(text)))
	}
	if encoding := r.text.Encoding; !encoding.IsUTF8() {
		var original []byte
		if r.text.BOM && r.counts.Rejected == 0 {
			original = []byte(encoding.BOM())
		}
		var bad int
		if text, bad = encoding.Encode(original, text); bad >= 0 {
			return refusal
		}
	}
	if err := r.options.Reject(text, refusal); err != nil {
		return err
	}
	r.counts.Rejected++
	return nil
}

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
