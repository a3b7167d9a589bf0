package parse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Open decodes the start of source, detects what the options leave open, and
// reads up to the end of the header. A fault in the data is a [*record.Error].
func Open(ctx context.Context, source io.Reader, options Options) (*Reader, error) {
	options, err := options.resolved()
	switch {
	case err != nil:
		return nil, err
	case options.Table != "":
		return openTable(ctx, source, options)
	case options.LineNumbers && options.Schema != nil:
		return nil, record.WithHint(errors.New("line numbers are columns of a table"), "pick a record type with %v", record.OptTable)
	}
	r := &Reader{options: options, line: 1}
	if options.Schema != nil {
		return r.openSchema(source)
	}
	r.onRefusal = r.rejectRow
	if err := r.decode(source); err != nil {
		return nil, err
	}
	if options.Raw {
		return r, nil
	}
	if err := r.refuseNonTable(); err != nil {
		return nil, err
	}
	if err := r.detectTable(ctx); err != nil {
		return nil, err
	}
	if err := r.readTop(ctx); err != nil {
		return nil, err
	}
	return r, r.addLineNumbers()
}

// decode leaves r.input on the text that is to be read, with a sample in its buffer.
func (r *Reader) decode(source io.Reader) error {
	r.file = scan.SectionOf(source)
	source, err := r.watchCodePage(source)
	if err != nil {
		return err
	}
	text, err := scan.Decode(source, r.options.Encoding)
	if err != nil {
		return r.overrulable(err)
	}
	if r.text = text; r.options.KeepGoing {
		text = text.Marking()
	}
	if err := r.sample(r.cutBlocks(text)); err != nil {
		return err
	}
	r.table.Dialect = scan.Dialect{Newline: r.firstNewline()}
	if r.options.Rewrite != nil {
		known := r.table.Dialect.With(r.options.Settings)
		r.rewrite = func(text io.Reader) Rewriter { return r.options.Rewrite(text, known) }
		r.rewriter = r.rewrite(io.MultiReader(bytes.NewReader(r.input.unread()), r.input.rest()))
		if err := r.sample(r.rewriter); err != nil {
			return err
		}
	}
	r.input.tail = tail{lines: r.options.SkipLast, dialect: r.table.Dialect}
	if !r.options.Raw {
		r.input.tail.trailer, _ = newTrailer(r.options.Trailer) // Validate has compiled it
	}
	r.input.hideTail()
	return nil
}

// firstNewline says how lines end, for the rules and the tail, which come before detection.
func (r *Reader) firstNewline() string {
	o, text := r.options, r.input.unread()
	switch {
	case o.Newline != nil:
		return *o.Newline
	case bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text[:max(len(text)-1, 0)], '\r') >= 0:
		return "\r"
	case !o.Raw && (o.Rewrite != nil || o.SkipLast > 0 || o.Trailer != "") && bytes.Count(text, []byte("\r")) > bytes.Count(text, []byte("\r\n")):
		// Records may end in CR while values hold LF.
		if first, err := detect.Detect(text, r.input.eof, o.given()); err == nil && first.Dialect.Newline == "\r" {
			return "\r"
		}
	}
	return ""
}

func (r *Reader) sample(text io.Reader) error {
	r.input = input{source: text, largest: r.options.MaxRecord + 2*usualBuffer, watchUTF8: r.file == nil}
	for !r.input.eof && len(r.input.unread()) < detect.SampleSize {
		if err := r.more(); err != nil {
			return err
		}
	}
	return nil
}

// detect settles the table, showing the detector more text until it has enough.
func (r *Reader) detect() error {
	o := r.options
	for size := detect.SampleSize; ; size *= 2 {
		text, atEOF := r.input.text()
		for ; len(text) < min(size, o.MaxRecord+detect.SampleSize) && !atEOF; text, atEOF = r.input.text() {
			if err := r.more(); err != nil {
				return err
			}
		}
		sample := text[:min(size, len(text))]
		var err error
		r.detected, err = detect.Detect(sample, atEOF && len(sample) == len(text), o.given())
		switch {
		case errors.Is(err, detect.ErrNeedMore) && len(sample) > o.MaxRecord:
			return r.locate(text, 0, r.tooLong(0))
		case errors.Is(err, detect.ErrNeedMore) && (len(sample) < len(text) || !atEOF):
			continue
		case err != nil:
			return err
		case r.detected.Columns > MaxColumns:
			return r.locate(text, 0, record.Fault{Err: record.ErrTooLong, Message: fmt.Sprintf(
				"the table has %d columns, and the limit is %d", r.detected.Columns, MaxColumns),
				Hints: record.Hints("if records end in something other than a line break, name it with %v", record.OptNewline)})
		}
		r.table = scan.Table{
			Dialect: r.detected.Dialect, Columns: r.detected.Columns, LineEnd: r.detected.LineEnd,
			TrailingDelimiter: r.detected.TrailingDelimiter, Comments: o.Comments, Given: o.Settings, Aligned: r.detected.Grid != nil, Padded: r.detected.Padded,
		}
		r.input.tail.dialect, r.input.tail.finalLF = r.table.Dialect, (o.Newline == nil || o.Contract != nil) && r.table.Dialect.Newline == "\r"
		r.input.hideTail()
		r.unsettled = unsettledBy(r.detected, o.Settings)
		return r.table.Dialect.Validate()
	}
}

// readTop reads the lines above the records, and keeps them for Read to yield.
func (r *Reader) readTop(ctx context.Context) error {
	if err := r.taggedTables(); err != nil {
		return err
	}
	start := 0
	for _, line := range r.detected.Preamble {
		if err := r.keepTop(r.omit(line.End-start, line.Why)); err != nil {
			return err
		}
		start = line.End
	}
	if size := r.detected.Label; size > 0 {
		if err := r.keepTop(r.passOutside(size), nil); err != nil {
			return err
		}
	}
	if err := r.bindContract(); err != nil {
		return err
	}
	r.firstLine = r.line
	r.names = slices.Clone(r.options.Fields)
	if r.detected.Header {
		if err := r.readHeader(ctx); err != nil {
			return err
		}
	} else if err := r.lacksHeader(); err != nil {
		return err
	}
	for i := len(r.names); i < r.table.Columns; i++ {
		r.names = append(r.names, "Field"+strconv.Itoa(i+1))
	}
	r.takeSample(0)
	r.findFrame()
	if t := r.input.tail.trailer; t != nil {
		return t.findColumns(r.names)
	}
	return nil
}

// takeSample gives the table the whole lines that follow the first skip unread bytes.
func (r *Reader) takeSample(skip int) {
	text, atEOF := r.input.text()
	if text = text[skip:]; !atEOF || len(text) > detect.SampleSize {
		text = r.wholeLines(text[:min(len(text), detect.SampleSize)])
	}
	r.table.Sample = bytes.Clone(text)
	r.useTable()
}

// useTable prepares to read by r.table, which has just been settled or changed.
func (r *Reader) useTable() {
	table := r.table
	r.suggested = sync.OnceValue(func() []column.Type { return column.SuggestAll(table.SoundSample()) })
	r.batcher, r.repairer, r.earlyRepairs = r.newBatcher(), nil, nil
}

func (r *Reader) keepTop(b *record.Batch, err error) error {
	if err != nil {
		return err
	}
	// Skipped lines may be many, so neighbours share a batch.
	if last := len(r.top) - 1; last >= 0 && b.Kind == record.Outside && r.top[last].Kind == record.Outside {
		r.top[last].Raw = append(r.top[last].Raw, b.Raw...)
	} else {
		r.top = append(r.top, b.Clone())
	}
	return nil
}
