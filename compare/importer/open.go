package importer

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/charset"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/sniff"
)

// FileOf describes the file that r is reading. Late evidence can change its dialect.
func FileOf(r *parse.Reader) File {
	detected := r.Detected()
	return File{
		Table: r.Table(), Skip: len(detected.Preamble), Header: detected.Header,
		Names: r.Names(), Encoding: r.Encoding(), BOM: r.BOM(),
	}
}

// Open is [parse.Open] for a file that is meant for this importer. Where the
// options leave a setting open, an SSIS package supplies it, and a file that
// was written by a [Plan] is read in the plan's dialect.
func (i *Importer) Open(ctx context.Context, source io.Reader, options parse.Options) (*parse.Reader, error) {
	source, err := i.complete(&options, source)
	if err != nil {
		return nil, err
	}
	return parse.Open(ctx, source, options)
}

// complete fills in the options from the start of source, and returns all of source again.
func (i *Importer) complete(o *parse.Options, source io.Reader) (io.Reader, error) {
	if i.marks == nil && i.manager == nil {
		return source, nil
	}
	sample, source, err := peek(source)
	switch {
	case err != nil:
		return nil, err
	case i.manager != nil:
		i.manager.complete(o, sample)
	case o.Delimiter == nil && o.Quote == nil && o.Escape == nil && len(o.Widths) == 0 && i.marks(sample):
		safe := i.safe(File{})
		o.Delimiter, o.Quote, o.Null = safe.Delimiter, safe.Quote, cmp.Or(o.Null, safe.Null)
		// Doubled qualifiers further on must still show up as what they are.
		o.Escape = &dialect.Escape{Doubled: *safe.Quote != "", Char: safe.Escape.Char}
		if *safe.Newline != "\n" {
			o.Newline = cmp.Or(o.Newline, safe.Newline)
		}
		if safe.OmitHeader {
			o.Header = cmp.Or(o.Header, new(false))
		}
	}
	return source, nil
}

// peek leaves a file seekable, so that it can still be read on several cores.
func peek(source io.Reader) (sample []byte, whole io.Reader, err error) {
	if sample, err = io.ReadAll(io.LimitReader(source, sniff.SampleSize)); err != nil {
		return nil, nil, err
	}
	if seeker, ok := source.(io.Seeker); ok {
		if _, err := seeker.Seek(-int64(len(sample)), io.SeekCurrent); err == nil {
			return sample, source, nil
		}
	}
	return sample, io.MultiReader(bytes.NewReader(sample), source), nil
}

// complete takes from the manager the settings that the sample bears out. The
// others are left to detection, so that an audit finds where they differ.
func (m *manager) complete(o *parse.Options, sample []byte) {
	if o.Encoding == "" && m.mayEncode(sample) {
		o.Encoding = m.encoding.String()
	}
	if text, err := charset.Open(bytes.NewReader(sample), o.Encoding); err == nil {
		sample, _ = io.ReadAll(text)
	}
	var lines dialect.Dialect
	if !slices.Contains([]string{"", "\n", "\r\n"}, m.newline) && bytes.Contains(sample, []byte(m.newline)) {
		o.Newline, lines.Newline = cmp.Or(o.Newline, &m.newline), m.newline
	}
	first := sample
	for range m.headerRows {
		_, next := lines.CutLine(first)
		first = first[next:]
	}
	end, _ := lines.CutLine(first)
	m.completeTop(o, first[:end])
	switch {
	case o.Delimiter != nil || len(o.Widths) > 0:
	case m.positional():
		m.completeWidths(o, utf8.RuneCount(first[:end]))
	case bytes.Count(first[:end], []byte(m.delimiter)) >= len(m.columns)-1:
		o.Delimiter = &m.delimiter
		if m.quote != "" && bytes.Contains(sample, []byte(m.quote)) {
			o.Quote = cmp.Or(o.Quote, &m.quote)
		}
	}
}

// mayEncode is false if the sample has a BOM, or is plainly the default, UTF-8.
func (m *manager) mayEncode(sample []byte) bool {
	if _, marked := charset.ByBOM(sample); marked {
		return false
	}
	if wide(m.encoding) {
		return bytes.IndexByte(sample, 0) >= 0
	}
	bad := charset.Invalid(sample)
	return ascii.Valid(sample) || bad >= 0 && (len(sample) < sniff.SampleSize || utf8.FullRune(sample[bad:]))
}

// completeTop leaves out of the table the rows that the manager skips on purpose.
func (m *manager) completeTop(o *parse.Options, firstLine []byte) {
	skip := m.headerRows
	// A row with a number in it is data, which a names row would swallow.
	header := m.namesRow && (m.delimiter == "" || !slices.ContainsFunc(bytes.Split(firstLine, []byte(m.delimiter)), func(cell []byte) bool {
		return record.ShapeOf(bytes.Trim(cell, m.quote)).Typed()
	}))
	if m.dataRows > 0 {
		if skip += m.dataRows; m.namesRow {
			skip++
		}
		header = false
	}
	if skip > 0 {
		o.Skip = cmp.Or(o.Skip, &skip)
	}
	if len(o.Fields) == 0 && (header || m.dataRows > 0 || m.positional()) {
		o.Header = cmp.Or(o.Header, &header)
	}
}

func (m *manager) completeWidths(o *parse.Options, lineLength int) {
	d := m.dialect()
	if !d.Ragged && sum(m.widths(1)) == lineLength {
		d.Widths = m.widths(1)
	}
	o.Widths, o.Ragged = d.Widths, d.Ragged
	if len(o.Fields) == 0 && !*o.Header {
		o.Fields = m.names[:len(d.Widths)]
	}
}
