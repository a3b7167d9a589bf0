package compare

import (
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// An audit does the part of the work that must go in file order.
type audit struct {
	*Tally
	// aligner is the latest stage's.
	aligner *aligner
	// top says that the importer has not yet read the start of the file.
	top bool
	// headerGuessed makes the header count as a record.
	headerGuessed bool
	// next is the position in the first pending batch or, if there is none, in the next batch.
	next position
	// overrunLine is where the last row that went on into the next record began.
	overrunLine int64
	pending     pending
	fixFinder   fixFinder

	blankRows int64
	// sheetRecords, if set, is how many records fit on the importer's sheet.
	sheetRecords int64
}

// A stage aligns a batch on the guess that a row of the importer begins where the batch does, as it nearly always will.
type stage struct {
	*audit
	aligner *aligner
	reached position
	// fixFinder is a copy of the audit's, to which the prepared batch is added.
	fixFinder fixFinder
	found     tokenSet
	// undecodable is the offset of the first byte that is not text, or -1.
	undecodable int
}

type failedStage struct{ err error }

func (failedStage) Prepare(*record.Batch) {}

func (s failedStage) Commit(*record.Batch) error { return s.err }

func (s *stage) Prepare(b *record.Batch) {
	if b.Kind == record.Header && s.headerGuessed {
		b.Kind = record.Records
	}
	s.aligner.begin(b, b.Raw, false, false)
	s.reached, s.found = s.aligner.align(position{}), s.fixFinder.search(b)
	s.undecodable = scan.InvalidUTF8(b.Raw)
}

func (s *stage) Commit(b *record.Batch) error {
	au := s.audit
	au.aligner = s.aligner
	if s.undecodable >= 0 {
		return au.stopAtUndecodable(b, s.undecodable)
	}
	au.fixFinder.held |= s.found
	s.fixFinder.held = au.fixFinder.held
	if len(au.pending.batches) > 0 {
		return au.postpone(b)
	}
	if au.top || au.next != (position{}) {
		s.aligner.begin(b, b.Raw, au.top, false)
		s.reached = s.aligner.align(au.next)
	}
	finished, err := au.commit(s.reached)
	if finished || err != nil {
		return err
	}
	return au.postpone(b)
}

// stopAtUndecodable returns the error for a byte that is not text. The records before it are still audited.
func (au *audit) stopAtUndecodable(b *record.Batch, at int) error {
	if rows := slices.IndexFunc(b.Rows, func(row record.Row) bool { return int(row.Next) > at }); rows > 0 {
		before := b.Clone()
		before.Truncate(rows)
		if err := au.postpone(before); err != nil {
			return err
		}
	}
	fault := scan.Encoding{}.Explain(b.Raw[at:])
	fault.At = at
	return b.Locate(at, fault)
}

// commit counts and reports what the aligner found on its way to a position,
// and says whether that is the end of its batch.
func (au *audit) commit(reached position) (finished bool, err error) {
	a, b := au.aligner, au.aligner.batch
	for column, cells := range a.wrong {
		au.countCells(column, cells)
	}
	au.blankRows += a.blankRows
	au.dropPastLastRow(reached.row)
	for _, d := range a.damage {
		m := Mark{Record: au.Records + int64(d.row), Column: int(d.column), Cause: d.cause, Silent: d.outcome == scan.Loaded, Unknown: d.outcome == scan.Unknown}
		if m.Breach = badCells(b) != nil; m.Breach {
			m.Silent, m.Unknown = false, false
		} else if b.Kind == record.Records && (d.cause == causeTruncated || d.cause == causeConversion || au.sheetRecords > 0) {
			au.measure(b, int(d.row))
		}
		if au.count(m) {
			if err := au.report.Add(au.describe(m, d)); err != nil {
				return false, err
			}
		}
		if d.overruns && d.at < int32(spanOf(b, int(d.row)).Next) {
			au.overrunLine = b.LineAt(int(d.at))
		}
	}
	au.next, au.top = reached, au.top && reached.at == 0
	if reached.row < recordsIn(b) {
		return false, nil
	}
	if b.Kind == record.Records || b.Kind == record.Rejected {
		au.Records += int64(recordsIn(b))
	}
	au.next = reached.past(len(b.Raw))
	return true, nil
}

// measure notes the widths that a record's values need.
func (au *audit) measure(b *record.Batch, row int) {
	for i, f := range b.Record(row) {
		if width, needed := au.aligner.model.Overflow(i, b.Value(f)); needed > au.Columns[i].WidthNeeded {
			au.Columns[i].Width, au.Columns[i].WidthNeeded = width, needed
		}
	}
}

// past turns the position at the end of a batch into one in the next.
func (p position) past(length int) position {
	switch {
	case p.at == pastTheEnd:
		return position{at: pastTheEnd, last: p.last}
	case p.at > length:
		return position{at: p.at - length, last: p.last}
	}
	return position{}
}
