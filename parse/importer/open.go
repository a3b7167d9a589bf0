package importer

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
)

// An Input is a file that was opened with an importer's help.
type Input struct {
	*parse.Reader
	// Options are those that it is read with, including what the importer supplied.
	Options parse.Options
	// Recognized says that it is read in the dialect of a [Plan], and not plainly.
	Recognized bool
	// Resembles, if set, is an importer whose plan may have written it. Nothing proves that, so it is read plainly.
	Resembles *Importer
}

func (in *Input) open(ctx context.Context, source io.Reader) (_ *Input, err error) {
	if in.Reader, err = parse.Open(ctx, source, in.Options); err != nil {
		return nil, err
	}
	return in, nil
}

// Open is [parse.Open] for a file that is meant for this importer. Where the
// options leave a setting open, an SSIS package supplies it, and a file that
// proves to have been written by a [Plan] is read in the plan's dialect.
//
// The evidence is that of the whole file. If the source cannot seek, and its
// end contradicts its start, reading ends in a [*record.Error].
func (i *Importer) Open(ctx context.Context, source io.Reader, options parse.Options) (*Input, error) {
	sample, source, err := peek(source)
	if err != nil {
		return nil, err
	}
	options = options.WithContract()
	if options.Blocks() {
		return nil, i.unloadable("%w", errBlocks)
	}
	in := &Input{Options: options, Recognized: i.wrote(sample, options)}
	if plain, c := i.complete(&in.Options, sample); c != nil {
		var own bool
		if own, source, err = c.decide(sample, source); err != nil {
			return nil, err
		}
		if in.Recognized = in.Recognized && own && c.differs; !own {
			in.Options = plain
		}
		// Evidence on quotes, unlike the other kinds, never rules the importer's reading out.
		if _, onQuotes := c.evidence.(*quoteEvidence); onQuotes && !own {
			in.Resembles = i
		}
	}
	return in.open(ctx, source)
}

// OpenWritten is [parse.Open] for a file that is known to have been written by a [Plan] of i. If i is nil, the file
// may be any, and only a dialect that nothing but a plan writes is recognized.
func OpenWritten(ctx context.Context, source io.Reader, options parse.Options, i *Importer) (*Input, error) {
	sample, source, err := peek(source)
	if err != nil {
		return nil, err
	}
	options = options.WithContract()
	in := &Input{Options: options, Recognized: i != nil}
	if o := &in.Options; i != nil {
		i.complete(o, sample)
		// Detection finds a qualifier, but not always that there is none, or that backslashes escape.
		if safe := i.safe(File{}); i.manager == nil && o.Quote == nil && (*safe.Quote == "" || safe.Escape.Char != "") {
			o.Quote, o.Escape, o.Null = safe.Quote, cmp.Or(o.Escape, safe.Escape), cmp.Or(o.Null, safe.Null)
		}
	} else if at := slices.IndexFunc(entries, func(i *Importer) bool { return i.wrote(sample, options) }); at >= 0 && entries[at].unmistakable {
		entries[at].complete(o, sample)
		in.Recognized = true
	} else if at >= 0 {
		in.Resembles = entries[at]
	}
	return in.open(ctx, source)
}

// wrote reports whether a file begins as the importer's plan writes, and the options say nothing else.
func (i *Importer) wrote(sample []byte, o parse.Options) bool {
	if i.recognizes == nil || len(sample) == 0 || o.Delimiter != nil || len(o.Widths) > 0 {
		return false
	}
	safe := i.safe(File{})
	return (o.Quote == nil || *o.Quote == *safe.Quote) && (o.Escape == nil || o.Escape.Char != "" && o.Escape.Char == safe.Escape.Char) && i.recognizes(sample)
}

// complete fills in the options from the start of a file. If the rest must
// confirm them, it returns the choice to make, and the options to use otherwise.
func (i *Importer) complete(o *parse.Options, sample []byte) (plain parse.Options, c *choice) {
	if i.manager != nil {
		return i.manager.complete(o, sample)
	}
	if !i.wrote(sample, *o) {
		return *o, nil
	}
	safe := i.safe(File{})
	o.Delimiter = safe.Delimiter
	if *safe.Newline != "\n" {
		o.Newline = cmp.Or(o.Newline, safe.Newline)
	}
	if safe.OmitHeader {
		o.Header = cmp.Or(o.Header, new(false))
	}
	switch plain = *o; {
	case i.unmistakable:
	case safe.Escape.Char != "" && o.Escape == nil:
		plain.Quote = safe.Quote
		c = newChoice(&backslashEvidence{nullIsEscaped: *safe.Null != ""}, "only the whole file shows whether backslashes are escapes",
			record.Hints(`add %v if \\ is one backslash, or %v if it is two`, record.OptEscape.To("backslash"), record.OptEscape.To("double")))
	case *safe.Quote == "" && o.Quote == nil:
		plain.Quote, plain.Null = new(`"`), cmp.Or(o.Null, safe.Null)
		c = newChoice(&quoteEvidence{delimiter: (*safe.Delimiter)[0]}, "only the whole file shows whether quotes are qualifiers",
			record.Hints("add %v if they are, or %v if they are data", record.OptQuote.To("dquote"), record.OptQuote.To("none")))
	}
	// Doubled qualifiers further on must still show up as what they are.
	o.Escape = cmp.Or(o.Escape, &dialect.Escape{Doubled: *safe.Quote != "", Char: safe.Escape.Char})
	o.Quote, o.Null = safe.Quote, cmp.Or(o.Null, safe.Null)
	return plain, c
}

const sampleSize = detect.SampleSize

func peek(source io.Reader) (sample []byte, whole io.Reader, err error) {
	whole, err = lookAhead(source, func(start io.Reader) (err error) {
		sample, err = io.ReadAll(io.LimitReader(start, sampleSize))
		return err
	})
	return sample, whole, err
}

// lookAhead lets look read from source, and returns all of it again. A file stays
// seekable, so that it can be read on several cores. Of a pipe, what look reads is kept.
func lookAhead(source io.Reader, look func(io.Reader) error) (io.Reader, error) {
	if file, ok := source.(io.Seeker); ok {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			lookErr := look(source)
			_, err = file.Seek(start, io.SeekStart)
			return source, cmp.Or(lookErr, err)
		}
	}
	var seen bytes.Buffer
	return io.MultiReader(&seen, source), look(io.TeeReader(source, &seen))
}
