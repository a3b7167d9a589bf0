package compare

import (
	"context"
	"fmt"

	"github.com/flatiron/flatiron/compare/importer"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

// Audit compares the records of r with what the importer would load from the
// same text. Open r with a Reject option that returns nil, and a record that it
// refuses becomes a finding instead of ending the audit.
func (t *Tally) Audit(ctx context.Context, r *parse.Reader, as *importer.Importer) error {
	if err := t.Declare(r.Names()); err != nil {
		return err
	}
	au := &audit{Tally: t, top: true, census: newCensus(as, importer.FileOf(r))}
	defer func() { au.census.prescribe(&t.Summary, r.Counts()) }()
	err := record.Drain(ctx, r, func() record.Stage {
		model, err := as.Model(importer.FileOf(r))
		if err != nil {
			return failedStage{err}
		}
		t.widen(max(model.Columns(), r.Table().Columns))
		return &stage{audit: au, aligner: newAligner(model, r.Table().Dialect, len(t.Columns)), census: au.census}
	})
	if err != nil {
		return err
	}
	if err := au.catchUp(true); err != nil {
		return err
	}
	t.note(r.Counts().Repaired, "record", "had to be repaired to find the expected values")
	t.note(int64(importer.FileOf(r).Skip), "line", "above the table must be skipped by the importer")
	t.note(au.blankRows, "blank line", "would each be loaded as an empty row")
	return nil
}

// An audit is the part of the work that goes in file order.
type audit struct {
	*Tally
	// aligner is the latest stage's.
	aligner *aligner
	// top says that the importer has not yet read the start of the file.
	top bool
	// next is the position in the first batch of the backlog or, if that is empty, in the next batch.
	next position
	// overrunLine is where the last row that went on into the next record began.
	overrunLine int64
	backlog     backlog
	census      census

	blankRows int64
}

// A backlog holds the batches that wait for the importer to finish a row.
type backlog struct {
	batches []*record.Batch
	text    []byte
	// size is the memory taken by all but the first batch.
	size int
	// retry is the length of text at which to try again. Doubling it keeps the time linear.
	retry int
	// cut says that the text is being read as if it were all, because the window is full.
	cut bool
}

// A stage aligns a batch on the guess that the importer enters it in step. It nearly always does.
type stage struct {
	*audit
	aligner *aligner
	reached position
	// census is a copy of the audit's, to which the prepared batch is added.
	census census
	found  tokenSet
}

type failedStage struct{ err error }

func (failedStage) Prepare(*record.Batch) {}

func (s failedStage) Commit(*record.Batch) error { return s.err }

func (s *stage) Prepare(b *record.Batch) {
	s.aligner.begin(b, b.Raw, false, false)
	s.reached, s.found = s.aligner.align(position{}), s.census.search(b)
}

func (s *stage) Commit(b *record.Batch) error {
	au := s.audit
	au.aligner = s.aligner
	au.census.held |= s.found
	s.census.held = au.census.held
	if len(au.backlog.batches) > 0 {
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

func (au *audit) postpone(b *record.Batch) error {
	log := &au.backlog
	if len(log.batches) > 0 {
		log.size += footprint(b) + len(b.Raw)
	}
	log.batches, log.text = append(log.batches, b.Clone()), append(log.text, b.Raw...)
	if len(log.batches) == 1 || len(log.text) < log.retry && log.size <= Window {
		return nil
	}
	if err := au.catchUp(false); err != nil || log.size <= Window {
		return err
	}
	log.cut = true
	defer func() { log.cut = false }()
	return au.catchUp(true)
}

// catchUp aligns as much of the backlog as its text allows.
func (au *audit) catchUp(atEOF bool) error {
	log := &au.backlog
	done := 0
	for len(log.batches) > 0 {
		b := log.batches[0]
		au.aligner.begin(b, log.text[done:], au.top, atEOF)
		finished, err := au.commit(au.aligner.align(au.next))
		if err != nil {
			return err
		}
		if !finished {
			break
		}
		done += len(b.Raw)
		log.batches[0], log.batches = nil, log.batches[1:]
		if len(log.batches) > 0 {
			log.size -= footprint(log.batches[0]) + len(log.batches[0].Raw)
		}
	}
	log.text = append(log.text[:0], log.text[done:]...)
	log.retry = 2 * len(log.text)
	return nil
}

// commit counts and reports what the aligner found on its way to a position,
// and says whether that is the end of its batch.
func (au *audit) commit(reached position) (finished bool, err error) {
	a, b := au.aligner, au.aligner.batch
	for column, cells := range a.wrong {
		au.countCells(column, cells)
	}
	au.blankRows += a.blankRows
	for _, d := range a.damage {
		m := Mark{Record: au.Records + int64(d.row), Column: int(d.column), Cause: d.cause, Silent: d.silent}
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

// past turns the position at the end of a batch into one in the next.
func (p position) past(length int) position {
	switch {
	case p.at == pastTheEnd:
		return position{at: pastTheEnd, reach: p.reach}
	case p.at > length:
		return position{at: p.at - length, reach: p.reach}
	}
	return position{}
}

// shownExtraRows is how many of the rows split off a record its finding holds.
const shownExtraRows = 4

// describe reads a damaged record again, to build its finding.
func (au *audit) describe(m Mark, d damage) *Finding {
	a, b := au.aligner, au.aligner.batch
	span, r := spanOf(b, int(d.row)), reading{next: int(d.at)}
	a.read(&r, span, 1+shownExtraRows)

	f := au.blankFinding(m, b.LineAt(int(span.Start)))
	var want []record.Field
	if b.Kind == record.Records {
		want = b.Record(int(d.row))
	}
	got, nulls := a.paired(), a.dialect.Null != ""
	for i := range max(len(want), len(got)) {
		f.Cells = append(f.Cells, newCell(au.Columns[i].Name, valueAt(b, want, i, nulls), valueAt(&a.loaded, got, i, true)))
	}
	if f.Key = valueAt(b, want, au.key, nulls); b.Kind == record.Rejected {
		f.Key = valueAt(&a.loaded, got, au.key, true)
	}
	f.ExtraRows = max(0, r.rows-1)
	for rest := a.loaded.Fields()[len(got):]; len(rest) > 0; rest = rest[len(got):] {
		values := make([][]byte, len(got))
		for i := range values {
			values[i] = valueAt(&a.loaded, rest, i, true)
		}
		f.Extra = append(f.Extra, values)
	}
	f.Trigger, f.Problem = a.tokens.trigger(m.Cause), au.problem(d, &r)
	return f
}

func (au *audit) problem(d damage, r *reading) (problem string) {
	b := au.aligner.batch
	switch {
	case b.Kind == record.Rejected:
		problem = "flatiron cannot read this record: " + b.Fault.Problem()
	case d.cause == Swallowed && au.overrunLine > 0:
		problem = fmt.Sprintf("the row that begins on line %d runs on into this record", au.overrunLine)
	}
	// The cells already show a silent problem with their count.
	if r.trouble.Problem != nil && (r.failed() || problemCause(r.trouble.Problem) != FieldCount) {
		problem = joinProblems(problem, au.As+": "+r.trouble.Problem.Error())
	}
	if au.backlog.cut && r.next > int(d.at) && r.next == len(au.aligner.loaded.Raw) {
		problem = joinProblems(problem, "the row runs on further than the audit looks ahead, so how it ends is a guess")
	}
	return problem
}
