package compare

import (
	"bytes"
	"errors"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// An aligner runs an importer over the text of one batch at a time. Both
// readings are of the same text, so offsets pair them up: a record is compared
// with the first row that begins inside it. Further rows there were split off
// it, and a record in which no row begins was swallowed by an earlier one.
type aligner struct {
	model   scan.Model
	dialect scan.Dialect
	tokens  tokens
	// knowsQuote says that the importer knows the file's qualifier.
	knowsQuote bool
	// missesLineEnds says that it does not know the file's line end.
	missesLineEnds bool
	// retypes says that it makes numbers and dates of text, so its own problem names the cause.
	retypes  bool
	precheck func(*record.Batch) []bool
	// splitter is nil unless the importer only splits lines.
	splitter *splitter

	batch *record.Batch
	// top says that the batch begins the file, and atEOF that the text ends it.
	top, atEOF bool
	// loaded takes the importer's fields. Its text is the batch's, and may go on past it.
	loaded record.Batch

	// damage lists the damaged records since the last commit, and wrong counts their cells by column.
	damage []damage
	wrong  []int64
	// blankRows counts the empty rows that lines outside the table become.
	blankRows int64
}

// A position is how far an alignment has come.
type position struct {
	// row is the next record, and at is where the importer's next row begins.
	row, at int
	// last is the outcome of the last row, for the records that it reaches into.
	last scan.Outcome
}

func dropped(outcome scan.Outcome) bool { return outcome == scan.Skipped || outcome == scan.Ended }

// stops is true unless the importer is known to go on with no error.
func stops(outcome scan.Outcome) bool { return outcome == scan.Failed || outcome == scan.Unknown }

// A damage describes a damaged record well enough to count it, and to read it again for a finding.
type damage struct {
	row, at, column int32
	cause           Cause
	// outcome is Loaded for silent damage, and else Failed or Unknown.
	outcome scan.Outcome
	// overruns says that the importer's row goes on into the next record.
	overruns bool
	// split says that the importer only splits it into one row, and kept where the splitter has the ends of its cells.
	split bool
	kept  int32
}

// imported is what the importer makes of one record's text.
type imported struct {
	// paired is the first row, and worst is the first load with the gravest problem.
	paired, worst scan.Load
	// rows counts all the rows, and filled says that one of them holds a value.
	rows   int
	filled bool
	next   int
	last   scan.Outcome
}

func newAligner(model scan.Model, d scan.Dialect, columns int) *aligner {
	t := tokens{d.Delimiter, d.Quote}
	splitter := newSplitter(model, t)
	return &aligner{
		model: model, dialect: d, tokens: t, knowsQuote: knowsQuote(model, d.Quote),
		missesLineEnds: slices.ContainsFunc(model.Mismatches(), func(mismatch error) bool { return errors.Is(mismatch, scan.ErrLineEnd) }),
		precheck:       model.Precheck(splitter != nil), splitter: splitter, wrong: make([]int64, columns),
	}
}

// knowsQuote tries the importer on one qualified value.
func knowsQuote(model scan.Model, quote string) bool {
	b := record.Batch{Raw: []byte(quote + "x" + quote)}
	model.Row(&b, 0, true)
	return len(b.Fields()) == 0 || string(b.Value(b.Fields()[0])) == "x"
}

func (a *aligner) begin(b *record.Batch, text []byte, top, atEOF bool) {
	a.batch, a.top, a.atEOF = b, top, atEOF
	a.loaded.Reset(text, a.model.Columns())
	a.damage, a.blankRows = a.damage[:0], 0
	clear(a.wrong)
}

// align goes on from p to the end of the batch, or to a record that needs more text.
func (a *aligner) align(p position) position {
	b := a.batch
	safe := a.precheck(b)
	if safe != nil && a.splitter != nil {
		a.splitter.classify(b)
	}
	var r imported
	for records := recordsIn(b); p.row < records; p.row++ {
		span := spanOf(b, p.row)
		inStep := p.at == int(span.Start) && (p.at > 0 || !a.top)
		if inStep && safe != nil && safe[p.row] && (a.splitter == nil || a.checkSplit(p.row, span)) {
			p.at = int(span.Next)
			continue
		}
		r = imported{next: p.at, last: p.last}
		if !a.read(&r, span, 1) {
			break
		}
		a.check(p, span, &r)
		p.at, p.last = r.next, r.last
	}
	return p
}

// read takes the importer from r.next to the end of a record, and keeps the
// fields of its first rows. It reports false if that needs more text.
func (a *aligner) read(r *imported, span record.Row, keep int) bool {
	loaded := &a.loaded
	loaded.Resize(0)
	loaded.Keep(0, loaded.Spare()[:0], 0)
	for r.next < int(span.Next) {
		had := len(loaded.Fields())
		var load scan.Load
		if a.top && r.next == 0 {
			load = a.model.Top(loaded, a.atEOF)
		} else {
			load = a.model.Row(loaded, r.next, a.atEOF)
		}
		if load.Outcome == scan.NeedsMore {
			return false
		}
		if r.add(load); a.missesLineEnds && a.atEOF && r.next == len(loaded.Raw) {
			r.next = pastTheEnd // if the text was cut, no later line end would stop the row either
		}
		if a.batch.Len() == 0 && !r.filled {
			r.filled = slices.ContainsFunc(loaded.Fields()[had:], func(f record.Field) bool { return len(bytes.TrimSpace(loaded.Value(f))) > 0 })
		}
		if r.rows > keep {
			loaded.Resize(had)
		}
	}
	return true
}

// pastTheEnd is the position of an importer that reads no more.
const pastTheEnd = 1<<31 - 1

func (r *imported) add(load scan.Load) {
	if r.next, r.last = int(load.Next), load.Outcome; !dropped(r.last) {
		if r.rows++; r.rows == 1 {
			r.paired = load
		}
	}
	if load.Problem != nil && (r.worst.Problem == nil || stops(load.Outcome) && !r.stops()) {
		r.worst = load
	}
	if load.Outcome == scan.Ended {
		r.next = pastTheEnd
	}
}

func (r *imported) stops() bool { return stops(r.worst.Outcome) }

// check notes the record at p if the importer's reading damages it.
func (a *aligner) check(p position, span record.Row, r *imported) {
	b := a.batch
	late := p.at > int(span.Start)
	d := damage{row: int32(p.row), at: int32(p.at), column: -1, outcome: scan.Loaded, overruns: r.next > int(span.Next)}
	if r.stops() {
		d.outcome = r.worst.Outcome
	} else if late && stops(p.last) {
		d.outcome = p.last
	}
	switch b.Kind {
	case record.Outside, record.Header:
		if !r.stops() && !r.filled && (b.Kind == record.Outside || r.rows == 0) {
			a.blankRows += int64(r.rows)
			return
		}
		d.cause = causeNotARecord
		a.countWrong(nil)
	case record.Rejected:
		if cells := badCells(b); cells != nil {
			a.countBreach(&d, cells)
			break
		}
		if d.cause = causeUnreadable; errors.Is(b.Fault, record.ErrFieldCount) {
			d.cause = causeFieldCount
		}
		a.countWrong(nil)
	default:
		want := b.Record(p.row)
		first := a.countWrong(want)
		switch {
		case first < 0 && r.rows == 1 && d.outcome == scan.Loaded:
			return
		case a.missesLineEnds && (late || r.rows == 0):
			d.cause = causeLineEnd
		case late && !dropped(p.last):
			d.cause = causeSwallowed
		case late || r.rows == 0:
			d.cause = causeDropped
		default:
			column, cause := a.diagnose(want, span, first, r)
			d.column, d.cause = int32(column), cause
		}
	}
	a.damage = append(a.damage, d)
}

// paired returns the fields of the importer's first row.
func (a *aligner) paired() []record.Field {
	fields := a.loaded.Fields()
	return fields[:min(len(fields), a.loaded.Columns)]
}

// countWrong counts the cells that the paired row gets wrong, and returns the first, or -1.
func (a *aligner) countWrong(want []record.Field) (first int) {
	got := a.paired()
	first = -1
	for i := max(len(want), len(got)) - 1; i >= 0; i-- {
		var w, g record.Field
		if i < len(want) {
			w = want[i]
		}
		if i < len(got) {
			g = got[i]
		}
		if w.End-w.Start == g.End-g.Start {
			sameText := w.Start == g.Start && (w.Flags|g.Flags)&record.Escaped == 0
			if sameText || bytes.Equal(a.batch.Value(w), a.loaded.Value(g)) {
				continue
			}
		}
		a.wrong[i]++
		first = i
	}
	return first
}
