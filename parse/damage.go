package parse

import (
	"context"
	"errors"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// An outcome is what becomes of the damaged text at the start of the unread
// text: its first size bytes are repaired, or else refused with err.
type outcome struct {
	size     int
	repaired *record.Batch
	err      *record.Error
	// next is what becomes of the text after that, if it is already known.
	next *outcome
}

// damaged deals with the record after the one that the batcher holds back, if any.
// It yields nothing if it needs more text.
func (r *Reader) damaged(ctx context.Context, fault record.Fault, limit int) (*record.Batch, error) {
	text, atEOF := r.input.text()
	at := r.batcher.damaged
	lineEnd, next := r.table.Dialect.CutLine(text[at:])
	if next > r.longestRefused() && at > 0 {
		return r.passSound(r.batcher)
	} else if next > r.longestRefused() {
		return nil, r.locate(text, 0, r.tooLong(0))
	}
	damage := scan.Damage{At: at, Header: r.inHeader, Fault: fault, First: at == 0 && r.counts.Records == 0 && !r.detected.Header}
	if !setWindow(&damage, &r.table.Dialect, text, next, atEOF) {
		return nil, nil
	}
	if !r.inHeader {
		switch again, err := r.reconsider(ctx, damage.Text, at, damage.AtEOF, &damage.Fault); {
		case errors.Is(err, errNeedsText):
			return nil, nil
		case err != nil:
			return nil, err
		case again:
			return r.step(ctx, limit)
		}
	}
	tooLong := r.overruns(text, at, damage.Fault) || lineEnd > r.options.MaxRecord
	if tooLong {
		damage.Fault = r.tooLong(at)
	}
	if changed := r.changedLayout(&damage); changed != nil {
		return nil, r.locate(text, at, *changed)
	}

	var start, end int
	var repaired *record.Batch
	var refusal *record.Fault
	if r.options.Repair == nil || tooLong || errors.Is(damage.Fault.Err, errUnrepairable) {
		start, end, refusal = at, at+r.refusedSize(text, at, damage.Fault), new(damage.Fault)
	} else {
		damage.Fault.At = min(damage.Fault.At, len(damage.Text))
		repaired, start, end, refusal = r.repair(&damage)
	}
	result := outcome{size: end - start, repaired: repaired}
	if refusal != nil {
		result = outcome{size: end - at, err: r.locate(text, at, r.advise(*refusal, damage))}
		start, result = r.withNeighbours(damage, start < at, result)
	}
	if start == 0 {
		return r.settle(result)
	}
	// After blank lines, the damage is met again once they have been passed.
	if start == len(r.batcher.batch.Raw) {
		r.pending = new(result)
	}
	return r.passSound(r.batcher)
}

// setWindow sets the text that a repair sees, given the size of the first damaged line, or
// reports that it takes more text. It is the same however the file was buffered, and so is the repair.
func setWindow(damage *scan.Damage, d *scan.Dialect, text []byte, line int, atEOF bool) (ok bool) {
	if size := damage.At + line + scan.RepairWindow; size < len(text) {
		damage.Text = wholeLines(d, text[:size])
		return true
	}
	damage.Text, damage.AtEOF = text, true
	return atEOF
}

// repair is [scan.Repairer.Repair], unless another core has the result already.
func (r *Reader) repair(damage *scan.Damage) (b *record.Batch, start, end int, refusal *record.Fault) {
	for len(r.earlyRepairs) > 0 && r.earlyRepairs[0].damage.offset <= r.input.offset {
		early := &r.earlyRepairs[0]
		if r.earlyRepairs = r.earlyRepairs[1:]; early.damage == keyOf(damage, r.input.offset) && !damage.AtEOF && !damage.First {
			return &early.batch, early.start, early.end, early.refusal
		}
	}
	if r.repairer == nil {
		r.repairer = r.options.Repair(r.table)
	}
	start, end, refusal = r.repairer.Repair(&r.repaired, *damage)
	return &r.repaired, start, end, refusal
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

// settle passes on a repaired record, or sets a refused one aside.
func (r *Reader) settle(result outcome) (*record.Batch, error) {
	r.pending = result.next
	// The next damage is likely to be as far off as the last.
	r.scanSize, r.soundFrom = int(min(r.input.offset-r.soundFrom, usualBuffer)), r.input.offset+int64(result.size)
	refusal := result.err
	if refusal == nil {
		var err error
		if refusal, err = r.checkRepaired(result.repaired); err != nil {
			return nil, err
		} else if refusal == nil {
			return r.passRepaired(result.repaired)
		}
	}
	b := &r.other
	b.Reset(r.input.unread()[:result.size], r.table.Columns)
	b.Kind, b.Fault = record.Rejected, refusal
	if err := r.reject(b.Raw, r.input.offset, refusal); err != nil {
		return nil, err
	}
	return r.pass(b, r.countLines(b.Raw)), nil
}

func (r *Reader) passRepaired(b *record.Batch) (*record.Batch, error) {
	if !r.inHeader && allEmpty(b.Fields()) {
		if r.options.SkipEmpty {
			return r.omit(len(b.Raw), emptyRecord)
		}
		r.counts.Empty++
	}
	if r.pass(b, r.countLines(b.Raw)).Kind == record.Records {
		r.counts.Repaired++
	}
	r.learnFrom(b)
	return b, r.notify(Repaired, b, strings.Join(b.Repairs, "; "))
}
