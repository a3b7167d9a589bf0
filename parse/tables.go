package parse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
)

// MaxTables is how many tables a file may hold.
const MaxTables = 100

// ErrNoTable is wrapped by the error for an [Options.Table] that the file lacks.
var ErrNoTable = errors.New("the file has no such table")

const otherTable detect.Role = "another table"

// A tableSet deals a file's text out to its tables. Each then has an ordinary
// [Reader] over its own text, and so all that a file of one table has.
type tableSet struct {
	options Options
	// file decodes the whole file, and takes the rejects of all its tables.
	file *Reader
	// deal hands out some more text, or returns [io.EOF].
	deal   func(context.Context) error
	tables []*tableText
	// chosen is nil until the table that the options name has begun. ByNumber says that they count it.
	chosen   *tableText
	byNumber bool
	ended    bool
	// reading counts the tables that [Split] has begun and not finished.
	reading int
	// refused holds what belongs to no table, for a reader that lists faults.
	refused      []*record.Batch
	refusedBytes int
}

func openTables(ctx context.Context, source io.Reader, options Options) (*tableSet, error) {
	whole := options
	whole.Table, whole.LineNumbers, whole.Contract, whole.Fields, whole.Header, whole.MinRecords = "", false, nil, nil, nil, nil
	if c := options.Contract; c != nil && c.Skip == 0 && options.Skip == &c.Skip {
		whole.Skip = nil // it speaks of its table, and not of the titles above the first
	}
	s := &tableSet{options: options, file: &Reader{options: whole, line: 1}, byNumber: isNumber(options.Table)}
	if options.Schema != nil {
		if _, err := s.file.openSchema(source); err != nil {
			return nil, err
		}
		return s, s.dealBySchema()
	}
	s.file.options.MaxRejectPercent = nil // each table is held to it
	if err := s.file.decode(source); err != nil {
		return nil, err
	}
	if err := s.file.refuseNonTable(); err != nil {
		return nil, err
	}
	if err := s.file.detectTable(ctx); err != nil {
		return nil, err
	}
	if tagged, err := s.dealByTag(); tagged || err != nil {
		return s, err
	}
	return s, s.dealBySection(ctx)
}

func isNumber(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }

// add begins a table, which is read with these options.
func (s *tableSet) add(name string, options Options, lineBreak string) (*tableText, error) {
	if len(s.tables) == MaxTables {
		return nil, fmt.Errorf("%w: the file holds more than %d tables", record.ErrLayout, MaxTables)
	}
	options.Table, options.Schema, options.Rewrite, options.Trailer = "", nil, nil, ""
	options.Skip, options.SkipLast, options.NoFooter = new(0), 0, true
	t := &tableText{set: s, name: name, options: options, lineBreak: lineBreak, line: 1}
	s.tables = append(s.tables, t)
	if number, _ := strconv.Atoi(s.options.Table); s.byNumber && number == len(s.tables) || !s.byNumber && name == s.options.Table {
		s.chosen = t
	}
	return t, nil
}

// inDialectOf returns the options with what r has proved, since one table alone may not show it.
func (s *tableSet) inDialectOf(r *Reader) Options {
	o, d := s.options, r.table.Dialect
	if d.Positional() || r.table.Aligned {
		return o
	}
	if d.Delimiter != "" {
		o.Delimiter = &d.Delimiter
	}
	if d.Newline != "" {
		o.Newline = &d.Newline
	}
	if d.Quote != `"` || d.Escape != (dialect.Escape{Doubled: true}) {
		o.Quote, o.Escape = &d.Quote, &d.Escape
	}
	return o
}

func (s *tableSet) wants(t *tableText) bool { return s.options.Table == "" || t == s.chosen }

// give hands a table the text that begins at a line and an offset of the file.
func (s *tableSet) give(t *tableText, text []byte, line, offset int64) error {
	if !s.wants(t) {
		return s.leaveOut(text, line, t.lineBreak)
	}
	if s.file.rewriter == nil || s.options.Reject == nil {
		t.append(text, line, origin{})
		return nil
	}
	for piece := range bytes.SplitAfterSeq(text, []byte(t.lineBreak)) {
		if end := offset + int64(len(piece)); end > offset {
			t.append(piece, line, origin{text: s.original(piece, offset)})
			line, offset = line+1, end
		}
	}
	return nil
}

// original returns a copy of the file's text as it was before the rules.
func (s *tableSet) original(text []byte, offset int64) []byte {
	if s.file.rewriter == nil {
		return bytes.Clone(text)
	}
	return s.file.rewriter.Original([]byte{}, offset, offset+int64(len(text)))
}

// leaveOut tells of each line of a table that was not chosen.
func (s *tableSet) leaveOut(text []byte, line int64, lineBreak string) error {
	for piece := range bytes.SplitAfterSeq(text, []byte(lineBreak)) {
		if len(piece) == 0 {
			break
		}
		s.file.counts.Omitted++
		if err := s.file.notify(Omitted, &record.Batch{Line: line, Raw: piece}, string(otherTable)); err != nil {
			return err
		}
		line++
	}
	return nil
}

// refusalSize is about what a refused batch takes besides its text.
const refusalSize = 1 << 10

// noteRefused keeps a batch that belongs to no table, if the caller is listing faults.
func (s *tableSet) noteRefused(b *record.Batch) error {
	const mostBytes = 16 << 20
	if !s.options.KeepGoing || s.options.Table == "" {
		return nil
	}
	if s.refusedBytes += len(b.Raw) + refusalSize; s.refusedBytes > mostBytes {
		return b.Fault
	}
	s.refused = append(s.refused, b.Clone())
	return nil
}

// advance deals once, and ends every table with the file.
func (s *tableSet) advance(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := s.deal(ctx)
	if s.ended = errors.Is(err, io.EOF); !s.ended {
		return s.file.conclude(err)
	}
	for _, t := range s.tables {
		t.ended = true
	}
	if s.file.scanner != nil {
		return s.file.noRecordAccepted()
	}
	return nil
}

// openTable is [Open] for one table of several.
func openTable(ctx context.Context, source io.Reader, options Options) (*Reader, error) {
	s, err := openTables(ctx, source, options)
	for err == nil && s.chosen == nil && !s.ended && options.Schema == nil {
		err = s.advance(ctx)
	}
	if err != nil {
		return nil, err
	}
	if s.chosen == nil {
		return nil, s.lacksTable()
	}
	t := s.chosen
	// The rest of the file is read too, so that its lines are counted and its faults found.
	t.wait = func() (more bool, err error) {
		if s.ended {
			return false, nil
		}
		return true, s.advance(t.ctx)
	}
	return t.open(ctx)
}

func (s *tableSet) lacksTable() error {
	var names []string
	for _, t := range s.tables {
		names = append(names, record.Printable(t.name+t.about))
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	return record.WithHint(fmt.Errorf("%w as %q; it has %s", ErrNoTable, s.options.Table, strings.Join(names, ", ")),
		"give %v one of these, or its number", record.OptTable)
}

// Split reads every table of a file in one pass: its stacked sections, the record types that its first
// column tags, or those of its schema. It calls begin for each in order, with the name that
// [Options.Table] takes. The functions that begin returns take turns as their readers need more text, and
// never run at the same moment. Notices and rejects are in file order only within a table. The counts cover the whole file.
func Split(ctx context.Context, source io.Reader, options Options, begin func(name string) (use func(*Reader) error)) (counts Counts, err error) {
	if options.Table != "" || options.Contract != nil || len(options.Fields) > 0 || options.Raw {
		return counts, fmt.Errorf("%w: a table's name, a contract, field names and raw reading are for one table, and not for all", dialect.ErrContradiction)
	}
	if options, err = options.resolved(); err != nil {
		return counts, err
	}
	s, err := openTables(ctx, source, options)
	if err != nil {
		return counts, err
	}
	var turns []*turn
	for err == nil && !s.ended {
		err = s.advance(ctx)
		for _, t := range s.tables[len(turns):] {
			turns = append(turns, newTurn(ctx, t, begin(t.name)))
		}
		for i := 0; err == nil && i < len(turns); i++ {
			err = turns[i].take()
		}
	}
	for _, t := range turns {
		t.stop()
		counts.Records, counts.Repaired = counts.Records+t.counts.Records, counts.Repaired+t.counts.Repaired
		counts.Empty, counts.Omitted = counts.Empty+t.counts.Empty, counts.Omitted+t.counts.Omitted
	}
	return s.withFileCounts(counts), err
}

// withFileCounts adds what was done before the text reached a table.
func (s *tableSet) withFileCounts(c Counts) Counts {
	file := s.file.counts
	c.Rejected, c.Omitted, c.Repaired = file.Rejected, c.Omitted+file.Omitted, min(c.Repaired+file.Repaired, c.Records)
	return c
}

// A turn is a coroutine that reads one table.
type turn struct {
	table  *tableText
	resume func() (struct{}, bool)
	stop   func()
	done   bool
	counts Counts
	err    error
}

func newTurn(ctx context.Context, table *tableText, use func(*Reader) error) *turn {
	t := &turn{table: table}
	table.set.reading++
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		table.wait = func() (more bool, err error) {
			if !table.ended && !yield(struct{}{}) {
				return false, errStopped
			}
			return !table.ended || table.unread.Len() > 0, nil
		}
		var r *Reader
		if r, t.err = table.open(ctx); t.err == nil {
			t.err = use(r)
			t.counts = r.counts
		}
		t.done = true
		table.set.reading--
	})
	return t
}

// take lets the table's reader run, if enough text is waiting for it.
func (t *turn) take() error {
	if t.done {
		t.table.discard()
	} else if t.table.ended || t.table.unread.Len() >= min(t.table.bufferSize(), 16<<10) {
		t.resume()
	}
	return t.err
}
