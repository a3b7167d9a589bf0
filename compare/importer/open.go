package importer

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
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
//
// What the start of the file only suggests is checked against all of it. If the
// source cannot seek, reading may therefore end in a [*GuessError].
func (i *Importer) Open(ctx context.Context, source io.Reader, options parse.Options) (*parse.Reader, error) {
	sample, source, err := peek(source)
	if err != nil {
		return nil, err
	}
	if g := i.complete(&options, sample); g != nil && len(sample) == sniff.SampleSize {
		if source, err = g.check(source, &options); err != nil {
			return nil, err
		}
	}
	return parse.Open(ctx, source, options)
}

// OpenWritten is [Importer.Open] for a file that is known to have been written by this importer's [Plan].
func (i *Importer) OpenWritten(ctx context.Context, source io.Reader, options parse.Options) (*parse.Reader, error) {
	sample, source, err := peek(source)
	if err != nil {
		return nil, err
	}
	i.complete(&options, sample)
	// Detection finds a qualifier, but not always that there is none, or that backslashes escape.
	if safe := i.safe(File{}); i.manager == nil && options.Quote == nil && (*safe.Quote == "" || safe.Escape.Char != "") {
		options.Quote, options.Escape, options.Null = safe.Quote, cmp.Or(options.Escape, safe.Escape), cmp.Or(options.Null, safe.Null)
	}
	return parse.Open(ctx, source, options)
}

// OpenAny is [parse.Open] for a file that may have been written for any importer.
// It reads a dialect that only a [Plan] writes. A file that could also be an
// ordinary one is read as that, and resembles is the importer that it would suit.
func OpenAny(ctx context.Context, source io.Reader, options parse.Options) (r *parse.Reader, resembles *Importer, err error) {
	sample, source, err := peek(source)
	if err != nil {
		return nil, nil, err
	}
	for _, i := range entries() {
		switch {
		case !i.wrote(sample, options):
		case i.unmistakable:
			i.complete(&options, sample)
		case resembles == nil:
			resembles = i
		}
	}
	r, err = parse.Open(ctx, source, options)
	return r, resembles, err
}

func (i *Importer) wrote(sample []byte, o parse.Options) bool {
	return i.marks != nil && len(sample) > 0 && o.Delimiter == nil && o.Quote == nil && o.Escape == nil && len(o.Widths) == 0 && i.marks(sample)
}

// complete fills in the options from the start of a file, and returns the guess, if any, that this involved.
func (i *Importer) complete(o *parse.Options, sample []byte) *guess {
	if i.manager != nil {
		return i.manager.complete(o, sample)
	}
	if !i.wrote(sample, *o) {
		return nil
	}
	safe := i.safe(File{})
	o.Delimiter, o.Quote = safe.Delimiter, safe.Quote
	ordinary := *o
	// Doubled qualifiers further on must still show up as what they are.
	o.Null, o.Escape = cmp.Or(o.Null, safe.Null), &dialect.Escape{Doubled: *safe.Quote != "", Char: safe.Escape.Char}
	if *safe.Newline != "\n" {
		o.Newline = cmp.Or(o.Newline, safe.Newline)
	}
	if safe.OmitHeader {
		o.Header = cmp.Or(o.Header, new(false))
	}
	if safe.Escape.Char == "" {
		return nil
	}
	return backslashesEscape(ordinary)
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
