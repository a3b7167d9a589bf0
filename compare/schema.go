package compare

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A schemaAudit steps through two readings of one file.
type schemaAudit struct {
	*Tally
	expected, got rowCursor
	pair          rowPair
	// departed says that the expected reading has taken a step that BizTalk might not.
	departed bool
	// failures counts the units that BizTalk would fail on.
	failures int
}

// auditSchema reads a file twice by o.Schema: as BizTalk would, and with o.Quote,
// by default a double quote, as the wrap character of the fields that have none.
func (t *Tally) auditSchema(ctx context.Context, in io.Reader, o parse.Options) error {
	a, shared := &schemaAudit{Tally: t}, &tee{source: in}
	first, second := io.Reader(teeReader{shared, 0}), io.Reader(teeReader{shared, 1})
	file := scan.SectionOf(in)
	if file != nil {
		first, second = in, file
	}
	if err := a.open(ctx, first, second, o); err != nil {
		return err
	}
	if a.expected.next(ctx); file != nil {
		a.skipSameRows(ctx)
	} else {
		a.got.next(ctx) // a pipe would have to be held for as long as only one reads it
	}
	for a.got.err == nil || !a.got.reported {
		if err := a.step(ctx); err != nil {
			return err
		}
		if a.expected.err != nil {
			break
		}
		if shared.alone = a.got.err != nil && a.got.reported; !shared.alone {
			a.expected.next(ctx)
		}
	}
	if a.got.err != nil && a.got.reported {
		t.notef("BizTalk would fail the whole file at line %d, so later records were not compared", a.got.fault.Line)
	} else if a.failures > 0 {
		t.notef("one such failure stops the whole file, unless BizTalk's pipeline has recoverable interchange processing on")
	}
	for a.expected.next(ctx); a.expected.err == nil; a.expected.next(ctx) {
		t.Records++
	}
	if errors.Is(a.expected.err, io.EOF) {
		return nil
	}
	return a.expected.err
}

func (a *schemaAudit) open(ctx context.Context, first, second io.Reader, o parse.Options) (err error) {
	// Both readings get past a surplus delimiter and a bad message, so that each is reported.
	o.Repair, o.MaxRejects, o.Notice, o.Reject = nil, nil, nil, func([]byte, *record.Error) error { return nil }
	tolerant, naive, columns := *o.Schema, *o.Schema, map[string]int{}
	tolerant.Tolerant, tolerant.Naive, tolerant.OnDeparture = true, false, func() { a.departed = true }
	naive.Tolerant, naive.Naive = true, true
	o.Schema, o.Quote = &tolerant, cmp.Or(o.Quote, new(`"`))
	a.pair.quote = *o.Quote
	if a.expected, err = openCursor(ctx, first, o, columns); err != nil {
		return err
	}
	o.Schema, o.Quote = &naive, nil
	if a.got, err = openCursor(ctx, second, o, columns); err != nil {
		return err
	}
	return a.declare(distinctNames(a.expected.reader.Types(), columns))
}

// skipSameRows counts the rows that both readings are sure to agree on. BizTalk's
// reading is made only if there turns out to be another kind.
func (a *schemaAudit) skipSameRows(ctx context.Context) {
	expected, got := &a.expected, &a.got
	for ; !a.departed && expected.err == nil && expected.fault == nil && expected.tolerated() == nil; expected.next(ctx) {
		a.Records++
	}
	if !a.departed && errors.Is(expected.err, io.EOF) {
		*got = *expected
		return
	}
	for rows := a.Records; rows >= 0 && got.err == nil && got.fault == nil; rows-- {
		got.next(ctx)
	}
}

// step compares the expected row, or bad unit, with what BizTalk makes of its text.
func (a *schemaAudit) step(ctx context.Context) error {
	expected, got, pair := &a.expected, &a.got, &a.pair
	if expected.err != nil && !errors.Is(expected.err, io.EOF) {
		return expected.err
	}
	for ; got.err == nil && (got.start < expected.start && got.fault == nil || got.limit <= expected.start); got.next(ctx) {
		if got.reported {
			continue
		}
		pair.read(got)
		pair.expected, pair.got, pair.problem, pair.unknown = pair.expected[:0], got.cells(pair.got), "", ""
		if err := a.compare(got.fault != nil); err != nil {
			return err
		}
	}
	if got.err != nil && got.fault == nil && !errors.Is(got.err, io.EOF) {
		return got.err
	}
	matched := got.err == nil && got.fault == nil && got.start <= expected.end
	same := matched && expected.fault == nil && expected.tolerated() == nil && got.tolerated() == nil && expected.equals(got)
	// A row of a unit that BizTalk fails on is not a finding of its own.
	hidden := got.fault != nil && (got.err != nil || got.start <= expected.end)
	pair.got, pair.unknown = pair.got[:0], ""
	if matched && !same && expected.fault == nil {
		if pair.got = got.cells(pair.got); got.tolerated() != nil && errors.Is(got.tolerated().Err, record.ErrBareQuote) {
			pair.unknown = got.tolerated().Message
		}
	}
	for ; matched; matched = expected.fault != nil && got.err == nil && got.fault == nil && got.start <= expected.end {
		got.next(ctx)
	}
	fails := got.fault != nil && !got.reported && got.fault.Offset <= expected.limit && (got.err != nil || got.start <= expected.end)
	switch {
	case !fails && errors.Is(expected.err, io.EOF):
		return nil
	case !fails && (same || hidden && expected.fault == nil):
		a.Records++
		return nil
	case expected.err != nil:
		pair.line, pair.expected, pair.problem = got.fault.Line, pair.expected[:0], ""
	default:
		pair.read(expected)
		if pair.expected = expected.cells(pair.expected); same {
			pair.got = expected.cells(pair.got)
		}
	}
	return a.compare(fails)
}

func (a *schemaAudit) compare(fails bool) error {
	if a.pair.failure = nil; fails {
		a.pair.failure, a.got.reported = a.got.fault, true
		a.failures++
	}
	return a.compareRows(&a.pair)
}

// distinctNames lists each name of a field once, and puts its index in columns.
func distinctNames(types []*record.Type, columns map[string]int) (names []string) {
	for _, recordType := range types {
		for _, column := range recordType.Columns {
			if _, seen := columns[column.Local]; !seen {
				columns[column.Local], names = len(names), append(names, column.Local)
			}
		}
	}
	return names
}
