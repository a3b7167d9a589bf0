package parse

import (
	"context"
	"errors"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// An outcome is what becomes of the damaged text at the start of the unread
// text: r.other is its repair, or else its first size bytes are refused.
type outcome struct {
	size int
	err  *record.Error
	// next is what becomes of the text after that, if it is already known.
	next *outcome
}

// damaged deals with the record after the one that the batcher holds back, if any.
// It yields nothing if it needs more text.
func (r *Reader) damaged(ctx context.Context, fault record.Fault, limit int) (*record.Batch, error) {
	text, atEOF := r.input.text()
	at := r.batcher.damaged
	// The window is the same however the file was buffered, and so is the repair.
	end, next := r.table.Dialect.CutLine(text[at:])
	if next > r.longestRefused() && at > 0 {
		return r.passSound(r.batcher)
	} else if next > r.longestRefused() {
		return nil, r.locate(text, 0, r.tooLong(0))
	}
	window := text
	if size := at + next + scan.RepairWindow; size < len(text) {
		window, atEOF = r.wholeLines(text[:size]), false
	} else if !atEOF {
		return nil, nil
	}

	if !r.inHeader {
		if again, err := r.reconsider(ctx, window, at, atEOF, &fault); err != nil {
			return nil, err
		} else if again {
			return r.step(ctx, limit)
		}
	}
	if r.overruns(text, at, fault) || end > r.options.MaxRecord {
		fault = r.tooLong(at)
	}
	damage := scan.Damage{
		Text: window, At: at, AtEOF: atEOF, Header: r.inHeader, Fault: fault,
		First: at == 0 && r.counts.Records == 0 && !r.detected.Header,
	}
	if changed := r.changedLayout(damage); changed != nil {
		return nil, r.locate(text, at, *changed)
	}
	start, end, refusal := at, at+r.refusedSize(text, at, fault), &fault
	if r.options.Repair != nil && !errors.Is(fault.Err, record.ErrTooLong) && !errors.Is(fault.Err, errUnrepairable) {
		if r.repairer == nil {
			r.repairer = r.options.Repair(r.table)
		}
		damage.Fault.At = min(fault.At, len(window))
		start, end, refusal = r.repairer.Repair(&r.other, damage)
	}
	result := outcome{size: end - start}
	if refusal != nil {
		result = outcome{size: end - at, err: r.locate(text, at, r.advise(*refusal, damage))}
		start, result = r.withNeighbours(damage, start < at, result)
	}
	if start == 0 {
		return r.settle(result)
	}
	// After blank lines, the damage is met again once they have been passed.
	if start == len(r.batcher.batch.Raw) {
		r.pending = &result
	}
	return r.passSound(r.batcher)
}

// refusedSize is the size of a record whose fields could be counted. Otherwise
// its end is unknown, and only its first line is refused.
func (r *Reader) refusedSize(text []byte, at int, fault record.Fault) int {
	_, size := r.table.Dialect.CutLine(text[at:])
	if errors.Is(fault.Err, record.ErrFieldCount) || errors.Is(fault.Err, record.ErrTooLong) || errors.Is(fault.Err, record.ErrAmbiguous) {
		if r.options.Reject != nil && !r.table.Dialect.Positional() {
			rest := text[at:min(len(text), at+r.longestRefused())]
			if !r.input.eof || at+len(rest) < len(text) {
				rest = r.wholeLines(rest)
			}
			next, _ := r.batcher.walker.Measure(rest, 0)
			size = max(size, next)
		}
	}
	return size
}

func (r *Reader) settle(result outcome) (*record.Batch, error) {
	b := &r.other
	r.pending = result.next
	if result.err == nil {
		var err error
		if result.err, err = r.checkRepaired(b); err != nil {
			return nil, err
		}
	}
	if result.err == nil {
		empty := !r.inHeader && allEmpty(b.Fields())
		if empty && r.options.SkipEmpty {
			return r.omit(len(b.Raw), emptyRecord)
		}
		if empty {
			r.counts.Empty++
		}
		if r.pass(b, r.countLines(b.Raw)).Kind == record.Records {
			r.counts.Repaired++
		}
		r.learnFrom(b)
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
