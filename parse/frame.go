package parse

import (
	"context"
	"fmt"

	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// framing follows the lines that stand among and below a table's records.
// Any core may stop at a suspect, but roles are given only in file order.
type framing struct {
	// frame is nil until the top of the file has been read.
	frame *detect.Frame
	// above is the role of the last line. If that was left out, wary says that the next needs a look.
	above detect.Role
	wary  bool
	// lastRecord is the end of the last record, while only blank lines have followed it.
	lastRecord []byte
	// counted says that a row count has come since the last record.
	counted bool
	// divided says that only one rule has come since the last record.
	divided bool
	// atHeader and atCount are the tallies at the last header and the last row count.
	atHeader, atCount tally
	// uncounted is the lines that were left out, and that the file's writer may have counted as rows.
	uncounted int64
	// otherTable is the line of a header, while the table below it is being set aside.
	otherTable    int64
	sums          columnSums
	continuations continuations
}

// A tally bounds the rows that the file's writer has counted, since a reject may be only part of one.
type tally struct{ least, most int64 }

func (r *Reader) tally() tally {
	return tally{r.counts.Records, r.counts.Records + r.counts.Rejected + r.framing.uncounted}
}

// findFrame is called once the header, if any, has been read, and the sample taken.
func (r *Reader) findFrame() {
	if r.table.Columns == 0 {
		return
	}
	var header []byte
	if last := len(r.top) - 1; last >= 0 && r.top[last].Kind == record.Header {
		header = r.top[last].Raw
		r.framing.above, r.framing.wary = detect.Header, true
	}
	r.framing.sums = columnSums{sample: r.table.Sample, start: r.input.offset, end: r.input.offset}
	o := &r.options
	r.framing.frame = detect.NewFrame(r.detected, r.table, header, o.SkipLast > 0 || o.NoFooter || r.input.tail.trailer.hasTotals())
	r.batcher.filter.frame = r.framing.frame
}

// passed notes a batch that is not outside the table.
func (f *framing) passed(b *record.Batch) {
	f.above, f.wary, f.counted, f.lastRecord = "", false, false, append(f.lastRecord[:0], endOfLastRecord(b)...)
	if last := b.Len() - 1; f.frame != nil && last >= 0 && f.frame.IsEmpty(b.Raw[b.Rows[last].Start:b.Rows[last].End]) {
		f.above = detect.EmptyRow
	}
}

// endOfLastRecord returns enough to show what kind of value ends a batch.
func endOfLastRecord(b *record.Batch) []byte {
	const enough = 128
	if b.Len() == 0 || b.Kind != record.Records {
		return nil
	}
	row := b.Rows[b.Len()-1]
	return b.Raw[max(int(row.Start), int(row.End)-enough):row.End]
}

// followsColumns reports whether a line outside the table is laid out as its records are.
func followsColumns(role detect.Role) bool {
	return role == detect.RepeatedHeader || role == detect.Total || role == detect.Rule || role == detect.EmptyRow
}

// omitted notes a line that was left out.
func (r *Reader) omitted(role detect.Role) {
	f := &r.framing
	switch role {
	case detect.Comment:
		return
	case detect.RepeatedHeader:
		f.atHeader, f.counted = r.tally(), false
		f.sums.section, f.sums.totalsBefore = r.input.offset, *f.sums.totals.Minus(new(detect.Sums))
	case detect.RowCount:
		f.atCount, f.counted, f.continuations = r.tally(), true, continuations{}
	case detect.Total, detect.EmptyRow, emptyRecord:
		f.uncounted++
	}
	if role != detect.Blank {
		f.lastRecord = f.lastRecord[:0]
	}
	f.above, f.wary, f.divided = role, f.frame != nil, role == detect.Rule && f.above == ""
}

// look gives a role to the line at text[at], after any record that the batcher holds back.
// It is not ok if that takes more text. The window is the same however the file was buffered.
func (r *Reader) look(at int) (found detect.Finding, ok bool) {
	text, atEOF := r.input.text()
	if text = text[at:]; len(text) > scan.RepairWindow {
		text, atEOF = r.wholeLines(text[:scan.RepairWindow]), false
	} else if !atEOF {
		return found, false
	}
	if len(text) == 0 {
		return found, true
	}
	f := &r.framing
	position := detect.Position{
		Above: f.above, Records: r.counts.Records - max(f.atHeader.least, f.atCount.least),
		Counted: f.counted, Divided: f.divided, LastRecord: f.lastRecord,
	}
	if at > 0 {
		position = detect.Position{Records: position.Records + 1, LastRecord: endOfLastRecord(&r.batcher.batch)}
		if at > len(r.batcher.batch.Raw) {
			position.Above = detect.Blank
		}
	}
	return f.frame.Look(text, atEOF, position), true
}

// leaveOut yields the line that the text begins with, if it has a role. Otherwise
// it yields nothing, and says whether the line is known to be a record.
func (r *Reader) leaveOut(ctx context.Context) (b *record.Batch, isRecord bool, err error) {
	found, ok := r.look(0)
	// A short first table may be only a summary above the real one, which must not become rejects.
	const longestSummary = 20
	if found.OtherWidth && r.options.Reject != nil && !r.stopsAtTable && r.counts.Records > longestSummary {
		r.framing.otherTable = r.line
	} else if found.Role == detect.RepeatedHeader {
		r.framing.otherTable = 0
	}
	switch {
	case ok && r.framing.otherTable > 0 && found.Role != detect.Blank:
		b, err = r.rejectOtherTable()
		return b, false, err
	case !ok || found.Role == "":
		return nil, ok, nil
	case found.Role == detect.NextTable:
		return nil, false, r.severalTables(ctx)
	case found.Role == detect.Failure:
		return nil, false, r.locate(r.input.unread(), 0, record.Fault{
			Err: record.ErrControlTotal, Message: "the table ends in what looks like an error message, so records may be missing",
			Hints: record.Hints("have the file exported again, or add %v if the table is whole", r.skipFrom(0)),
		})
	case found.Role == detect.RowCount:
		err = r.checkCount(found.Count)
	case found.Claim != nil && !found.Claim.Proven:
		if ok, err = r.addsUp(ctx, found.Claim); !ok && err == nil {
			if r.framing.sums.incomplete && !found.Claim.Named {
				b, err = r.rejectTotal(found.Size)
				return b, false, err
			}
			return nil, true, nil
		}
	}
	if err != nil {
		return nil, false, err
	}
	if found.Claim != nil {
		r.framing.sums.totals.AddClaim(found.Claim)
	}
	r.scanSize = 0
	b, err = r.omit(found.Size, found.Role)
	if found.Claim != nil && !found.Claim.Proven && r.counts.Rejected > 0 {
		// It would not add up in a copy that lacks the rejects, and so be read as a record.
		b.Unwanted = true
	}
	return b, false, err
}

// damagedOrFrame deals with a line that the scanner refused.
func (r *Reader) damagedOrFrame(ctx context.Context, fault record.Fault, limit int) (*record.Batch, error) {
	text, _ := r.input.text()
	at, frame := r.batcher.damaged, r.framing.frame
	if end, _ := r.table.Dialect.CutLine(text[at:]); frame == nil || at <= len(r.batcher.batch.Raw) && !frame.MayHaveRole(text[at:at+end]) {
		return r.damaged(ctx, fault, limit)
	}
	if at == 0 {
		if b, isRecord, err := r.leaveOut(ctx); !isRecord {
			return b, err
		}
	} else if found, ok := r.look(at); !ok {
		return nil, nil
	} else if found.Role != "" && (found.Role != detect.Note || !r.endsOddly(&r.batcher.batch)) {
		return r.passSound(r.batcher)
	}
	// The next line may be more of this one, so an aligned table has no repairs or rejects.
	if r.detected.Grid != nil {
		return nil, r.locate(text, at, fault)
	}
	if found, _ := r.look(at); found.MayBeNote {
		fault = record.Fault{
			At: at, Err: errUnrepairable, Message: "this line may be a closing note, or the rest of the value that ends the record above",
			Hints: record.Hints("add %v if it is a note; otherwise put the whole value in qualifiers", r.skipFrom(at)),
		}
	}
	return r.damaged(ctx, fault, limit)
}

// endsOddly reports whether the last record's line end is not the table's, and so may be part of a value.
func (r *Reader) endsOddly(b *record.Batch) bool {
	return b.Len() > 0 && string(b.Raw[b.Rows[b.Len()-1].End:]) != r.table.LineEnd
}

// checkCount accepts a count of all the rows, or of those since the last header or count.
func (r *Reader) checkCount(count int64) error {
	now, f := r.tally(), &r.framing
	for _, from := range []tally{f.atCount, f.atHeader, {}} {
		if now.least-from.least <= count && count <= now.most-from.most {
			return nil
		}
	}
	have := now.least - f.atCount.least
	return r.locate(r.input.unread(), 0, record.Fault{
		Err: record.ErrControlTotal, Want: int(count), Got: int(have),
		Message: fmt.Sprintf("this line counts %s, but the table has %d", record.Counted(count, "row"), have),
		Hints:   record.Hints("the file may be cut off or edited, so have it exported again; %v leaves a footer out unchecked", record.OptSkipLast),
	})
}
