package compare

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Check reads a file strictly, and reports each of its problems in file order.
// A problem is no error, even one that ends the reading: [Summary.Damaged] counts them.
// Of the options it heeds those on reading, but it repairs and rejects nothing.
func Check(ctx context.Context, r io.Reader, o Options) (*Summary, error) {
	reading := o.Options
	reading.Repair, reading.MaxRejects, reading.MaxRejectPercent, reading.KeepGoing, reading.FileOrder = nil, nil, nil, true, true
	reading.Reject = func([]byte, *record.Error) error { return nil }
	return o.run(func(t *Tally) error {
		t.checked = true
		c := &checker{Tally: t, bySchema: o.Schema != nil && o.Table == "", fields: map[string]int{}}
		return c.failure(c.read(ctx, r, reading))
	})
}

// A checker turns the records that a reader refuses into findings.
type checker struct {
	*Tally
	reader *parse.Reader
	// problems are those of one batch, and reread has the fields of a refused record.
	problems []problem
	reread   record.Batch
	// scanner and walker read in dialect.
	scanner scan.Scanner
	walker  *scan.Walker
	dialect scan.Dialect
	hinted  [causeCount]bool
	// Under a schema, a field gets a column when it first has a problem.
	bySchema bool
	fields   map[string]int
	// recordsSoFar counts the refused ones too.
	recordsSoFar int64
}

// A problem is a finding before it is counted.
type problem struct {
	Fault
	cause Cause
	// column is -1 for none.
	column       int
	line, record int64
	// at is its offset in the batch.
	at      int
	message string
}

func (c *checker) read(ctx context.Context, r io.Reader, o parse.Options) (err error) {
	if c.reader, err = parse.Open(ctx, r, o); err != nil {
		return err
	}
	declared := c.reader.Columns()
	for i, name := range c.reader.Names() {
		if declared != nil {
			name = cmp.Or(declared[i].Name, name)
		}
		c.Columns = append(c.Columns, Column{Name: name})
	}
	err = c.reader.Drain(ctx, func() record.Stage { return &checkStage{checker: c} })
	counts := c.reader.Counts()
	c.Records, c.Notes = counts.Records+counts.Rejected, c.reader.Notes()
	if c.reader.Table().HeaderRejected {
		c.Records, c.Notes = c.Records-1, nil
	}
	switch {
	case errors.Is(err, record.ErrNoRecords): // each refusal is a finding already
		return nil
	case err == nil && c.Records+c.Damaged == 0 && !c.reader.Detected().Header && !limitsRecords(o):
		return c.add(problem{cause: causeLayout, column: -1, line: 1, message: "the file is empty", Fault: Fault{
			Hints: record.Hints("if that is allowed, add %v", record.OptMinRecords.To("0")),
		}})
	}
	return err
}

// limitsRecords reports whether the caller has said how few records will do.
func limitsRecords(o parse.Options) bool {
	return o.MinRecords != nil || o.Contract != nil && o.Contract.MinRecords != nil
}

// failure makes findings of the faults that failed the file, and returns any other error.
func (c *checker) failure(err error) error {
	if several, ok := err.(interface{ Unwrap() []error }); ok && errors.Is(err, record.ErrControlTotal) {
		for _, one := range several.Unwrap() {
			if err := c.failure(one); err != nil {
				return err
			}
		}
		return nil
	}
	p := problem{cause: causeLayout, column: -1, line: 1, record: max(c.recordsSoFar-1, 0)}
	if placed, ok := errors.AsType[*record.Error](err); ok {
		p.line, p.message, p.cause = placed.Line, placed.Problem(), failureCause(placed)
		if text := placed.Before + placed.After; text != "" {
			p.Fault = Fault{Value: []byte(text), Text: []byte(text), From: len(placed.Before), To: len(placed.Before)}
			p.markCharacter()
		}
		c.nameField(&p, placed)
	} else if errors.Is(err, record.ErrFieldCount) || errors.Is(err, record.ErrHeader) || errors.Is(err, record.ErrAmbiguous) {
		p.message = err.Error()
	} else {
		return err
	}
	if p.Hints = record.HintsOf(err); p.cause != causeControlTotal {
		c.hinted[p.cause] = false
		c.notef("the problem on line %d ends the check, so there may be more", p.line)
	}
	return c.add(p)
}

func failureCause(err error) Cause {
	switch {
	case errors.Is(err, record.ErrControlTotal):
		return causeControlTotal
	case errors.Is(err, record.ErrHeader), errors.Is(err, record.ErrLayout), errors.Is(err, record.ErrEncoding):
		return causeLayout
	}
	return causeSyntax
}

func (c *checker) add(p problem) error {
	if p.column >= 0 {
		c.countCells(p.column, 1)
	}
	mark := Mark{Record: p.record, Column: p.column, Cause: p.cause}
	if !c.count(mark) {
		return nil
	}
	if c.hinted[p.cause] {
		p.Hints = nil
	}
	c.hinted[p.cause] = c.hinted[p.cause] || len(p.Hints) > 0
	f := c.blankFinding(mark, p.line)
	f.CauseCell, f.Problem, f.Fault = -1, p.message, p.Fault
	return c.report.Add(f)
}

// A checkStage looks only at the encoding. The reader has checked all else.
type checkStage struct {
	*checker
	// undecodable is the offset of the batch's first byte that is not UTF-8, or -1.
	undecodable int
}

func (s *checkStage) Prepare(b *record.Batch) { s.undecodable = scan.InvalidUTF8(b.Raw) }

func (s *checkStage) Commit(b *record.Batch) error {
	c, rows := s.checker, b
	c.problems = c.problems[:0]
	if b.Kind == record.Rejected {
		c.refused(b)
	}
	if s.undecodable >= 0 {
		if b.Kind == record.Rejected {
			rows = c.fieldsOf(b)
		}
		c.undecodable(b, rows, s.undecodable)
		slices.SortStableFunc(c.problems, func(p, q problem) int { return cmp.Compare(p.at, q.at) })
	}
	for _, p := range c.problems {
		if err := c.add(p); err != nil {
			return err
		}
	}
	switch b.Kind {
	case record.Records:
		c.recordsSoFar += int64(b.Len())
	case record.Rejected:
		c.recordsSoFar++
	}
	return nil
}
