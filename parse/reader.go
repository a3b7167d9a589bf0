package parse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A Reader yields a file as batches that cover its decoded text in order. Get
// one from [Open]. It is not safe for concurrent use.
type Reader struct {
	options  Options
	text     scan.Decoded
	rewriter Rewriter
	rewrite  func(io.Reader) Rewriter
	// file is the source, if it can be read at any offset.
	file  *io.SectionReader
	input input
	line  int64
	// blocks says that the line ends in the text are not in the file.
	blocks bool
	// bySchema is zero for a table.
	bySchema
	contract *byContract
	// oneOf is the text that is read, if the table is one of several.
	oneOf     *tableText
	numbering numbering

	detected  detect.Result
	table     scan.Table
	names     []string
	suggested func() []column.Type
	unsettled unsettled
	counts    Counts
	framing   framing
	// firstLine is where the table begins.
	firstLine int64
	// stopsAtTable ends the reading with errNextTable. Failure is an error after which the input is spent.
	stopsAtTable bool
	failure      error

	batcher  *batcher
	repairer scan.Repairer
	// repaired has storage of its own, since the record before it may yet be rejected.
	repaired record.Batch
	// earlyRepairs were made on other cores, for the text that comes next.
	earlyRepairs []earlyRepair
	inHeader     bool
	// lookingAhead marks a second reader, which only gathers evidence for the first.
	lookingAhead    bool
	searchedForUTF8 int64
	firstReject     *record.Error
	totalsChecked   bool
	// top holds what Open has read, and pending a record that waits for the one before it to be yielded.
	top       []*record.Batch
	pending   *outcome
	other     record.Batch
	onRefusal func(*record.Batch, int, *record.Error) error
	// scanSize is how much text to scan next. It shrinks where sound stretches are short.
	scanSize int
	// soundFrom is where the last damaged record ends.
	soundFrom int64
}

// Names returns the columns' names: those given, those of the header, or Field1, Field2 and so on.
func (r *Reader) Names() []string {
	names := r.names
	if r.arranges() {
		names = r.contract.names
	}
	return append(slices.Clip(names), r.numbering.added...)
}

// Table returns how the records are being read. Late evidence can change its dialect.
func (r *Reader) Table() scan.Table {
	table := r.table
	table.Blocks = r.blocks
	if r.arranges() && !r.contract.sameOrder {
		table.Columns, table.Sample = len(r.contract.columns), nil
	}
	if added := len(r.numbering.added); added > 0 {
		table.Columns, table.Sample = table.Columns+added, nil
	}
	return table
}

// A Detection is what the start of a file showed: its Dialect, Columns, Header
// and Preamble, and the Evidence for each setting.
type Detection = detect.Result

// Detected returns what the start of the file showed.
func (r *Reader) Detected() Detection {
	if r.blocks {
		return r.detected.InBlocks()
	}
	return r.detected
}

// Encoding returns the file's encoding.
func (r *Reader) Encoding() scan.Encoding { return r.text.Encoding }

// BOM reports whether the file begins with a byte order mark.
func (r *Reader) BOM() bool { return r.text.BOM }

// Counts returns what has been read so far.
func (r *Reader) Counts() Counts {
	if r.oneOf != nil && r.oneOf == r.oneOf.set.chosen {
		return r.oneOf.set.withFileCounts(r.counts)
	}
	return r.counts
}

// Read returns the next batch, or [io.EOF]. A fault in the data is a [*record.Error].
func (r *Reader) Read(ctx context.Context) (*record.Batch, error) {
	b, err := r.arranged(r.read(ctx, usualBuffer))
	if err != nil {
		return nil, err
	}
	return r.numbered(b), nil
}

// read takes no record that begins limit bytes on or later.
func (r *Reader) read(ctx context.Context, limit int) (*record.Batch, error) {
	if r.failure != nil {
		return nil, r.failure
	}
	if len(r.top) > 0 {
		b := r.top[0]
		r.top = r.top[1:]
		return b, nil
	}
	if r.oneOf != nil && r.pending == nil {
		if b := r.oneOf.beforeRead(ctx, r); b != nil {
			return b, nil
		}
	}
	if r.rewriter != nil {
		r.rewriter.Release(r.input.offset)
	}
	if pending := r.pending; pending != nil {
		r.pending = nil
		return r.settle(*pending)
	}
	b, err := r.next(ctx, limit)
	if r.oneOf != nil && errors.Is(err, io.EOF) && len(r.oneOf.set.refused) > 0 {
		return r.oneOf.beforeRead(ctx, r), nil
	}
	return b, err
}

func (r *Reader) next(ctx context.Context, limit int) (*record.Batch, error) {
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b, err := r.step(ctx, limit)
		if b != nil || err != nil {
			return b, err
		}
		if text, _ := r.input.text(); len(text) > r.longestRefused()+scan.RepairWindow {
			return r.refuseTooLong(ctx)
		}
		if err := r.more(); err != nil {
			return nil, err
		}
	}
}

// step yields what the buffered text begins with, or nothing if that takes more text.
func (r *Reader) step(ctx context.Context, limit int) (*record.Batch, error) {
	text, atEOF := r.input.text()
	switch {
	case r.scanner != nil:
		return r.stepSchema()
	case len(text) == 0 && atEOF:
		if err := r.doubtRows(); err != nil {
			return nil, err
		}
		return r.readTail()
	case r.options.Raw && atEOF:
		return r.passOutside(len(text)), nil
	case r.options.Raw:
		if lines := r.wholeLines(text); len(lines) > 0 {
			return r.passOutside(len(lines)), nil
		}
		return nil, nil
	}
	if r.framing.wary {
		if b, isRecord, err := r.leaveOut(ctx); !isRecord {
			return b, err
		}
	}
	if r.batcher.filter != nil {
		r.batcher.filter.unsettled, r.batcher.filter.cleared = r.unsettled, r.framing.wary
	}
	const leastScanSize = 1 << 10
	reach := min(limit, max(r.scanSize, 1))
	r.scanSize = min(max(r.scanSize*4, leastScanSize), r.oneOf.bufferSize())
	switch stop := r.batcher.take(text, reach, atEOF); {
	case stop.suspect:
		r.framing.wary, r.scanSize = true, 0
		return r.step(ctx, limit)
	case stop.outside != "":
		r.scanSize = 0
		return r.omit(stop.size, stop.outside)
	case stop.fault != nil:
		return r.damagedOrFrame(ctx, *stop.fault, limit)
	case r.batcher.batch.Len() == 0:
		return nil, nil
	case r.batcher.damaged > 0:
		r.scanSize = 0 // one record is left before the damage
	}
	return r.passSound(r.batcher)
}

func (r *Reader) more() error {
	if r.input.eof {
		return errors.New("parse: the scanner asked for text past the end of the file")
	}
	if text, _ := r.input.text(); r.options.SkipLast > 0 && len(r.input.unread())-len(text) > r.input.largest {
		return r.locate(r.input.unread(), len(text), record.Fault{
			At: len(text), Err: record.ErrTooLong, Hints: record.Hints("lower %v, or raise %v", record.OptSkipLast, record.OptMaxRecord),
			Message: "the lines to skip at the end are together longer than " + sizeText(r.options.MaxRecord),
		})
	}
	if text, _ := r.input.text(); r.input.tail.trailer != nil && len(r.input.unread())-len(text) > 2*r.input.largest {
		return r.locate(r.input.unread(), len(text), r.tooLong(len(text)))
	}
	err := r.input.more(r.oneOf.bufferSize())
	if !errors.Is(err, scan.ErrUndecodable) {
		return err
	}
	text := r.input.unread()
	return r.locate(text, len(text), record.Fault{
		At: len(text), Err: record.ErrEncoding, Message: fmt.Sprintf("the bytes here are not valid %s", r.text.Encoding),
		Hints: record.Hints("name the file's real encoding with %v", record.OptEncoding),
	})
}

// readTail yields, line by line, what the input hid at the end of the file.
func (r *Reader) readTail() (*record.Batch, error) {
	if err := r.checkTotals(); err != nil {
		return nil, err
	}
	rest := r.input.unread()
	switch {
	case len(rest) == 0:
		return nil, io.EOF
	case r.options.Raw:
		return r.passOutside(len(rest)), nil
	case len(rest) == 1 && rest[0] == ctrlZ:
		return r.omit(1, "a final Ctrl-Z")
	case rest[0] == '\n' && r.input.tail.finalLF:
		return r.omit(1, detect.Blank)
	}
	_, next := r.table.Dialect.CutLine(rest)
	if t := r.input.tail.trailer; t != nil && t.match != nil && bytes.LastIndex(rest, t.line) == 0 {
		return r.omit(next, "the trailer")
	}
	return r.omit(next, "skipped")
}

// place tells b where the unread text is in the file.
func (r *Reader) place(b *record.Batch) {
	b.Line, b.Offset, b.LineBreak, b.OnRefusal = r.line, r.input.offset, r.table.Dialect.LineBreak(), r.onRefusal
	if b.MidLine = r.midLine; r.oneOf != nil {
		b.Gaps = r.oneOf.gaps
		b.Line += b.Gaps.Lines(b.Offset)
	}
}

// locate places a fault in the record that begins at text[start], where text is the unread text.
func (r *Reader) locate(text []byte, start int, fault record.Fault) *record.Error {
	b := record.Batch{Raw: text}
	r.place(&b)
	return b.Locate(start, fault)
}

// pass moves past b, which the unread text begins with.
func (r *Reader) pass(b *record.Batch, lines int) *record.Batch {
	r.place(b)
	r.addUp(b)
	r.line += int64(lines)
	r.input.consume(len(b.Raw))
	if b.Kind == record.Records && r.inHeader {
		b.Kind = record.Header
	}
	if b.Kind == record.Records && r.table.Aligned && r.framing.frame != nil {
		r.watchRows(b)
	}
	if b.Kind != record.Outside {
		r.framing.passed(b)
	}
	if b.Kind == record.Records {
		r.counts.Records += int64(b.Len())
	}
	return b
}

// passAdmitted is for records that have been held to the contract, if any.
func (r *Reader) passAdmitted(l *batcher) *record.Batch {
	r.counts.Empty += int64(l.empty)
	r.unsettled.quote, r.unsettled.text = r.unsettled.quote && !l.quoted, r.unsettled.text && !l.quoted
	return r.pass(&l.batch, l.lines)
}

func (r *Reader) passOutside(size int) *record.Batch {
	r.other.Reset(r.input.unread()[:size], r.table.Columns)
	r.other.Kind = record.Outside
	return r.pass(&r.other, r.countLines(r.other.Raw))
}

func (r *Reader) omit(size int, why detect.Role) (*record.Batch, error) {
	r.counts.Omitted++
	b := r.passOutside(size)
	b.Unwanted = why == emptyRecord || r.misarranged(why)
	if followsColumns(why) && r.framing.frame != nil {
		if b.AsRow = r.framing.frame.Row(b.Raw); b.AsRow != nil && why == detect.RepeatedHeader {
			b.AsRow.Kind = record.Header
		}
	}
	r.omitted(why)
	return b, r.notify(Omitted, b, string(why))
}

func (r *Reader) notify(action Action, b *record.Batch, what string) error {
	if r.options.Notice == nil {
		return nil
	}
	return r.options.Notice(Notice{Action: action, Line: b.Line, What: what, Text: b.Raw})
}
