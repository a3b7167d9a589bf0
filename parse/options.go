// Package parse is the front door: it decodes a flat file, detects its dialect,
// finds its table, reads that strictly, and writes it as XML.
package parse

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
	"github.com/flatiron/flatiron/parse/schema"
)

// Limits on what a [Reader] takes.
const (
	DefaultMaxRecord = 64 << 20
	LargestMaxRecord = 1 << 30
	MaxColumns       = 100_000
)

// Options say how to read a file. The zero value detects everything and reads strictly.
type Options struct {
	dialect.Settings
	// Schema, if set, describes the file, and nothing is detected. Quote is then
	// the wrap character of the fields that have none, and Newline is what the
	// schema's line ends stand for. Encoding, Skip, SkipEmpty, MaxRecord, Rewrite and
	// Repair apply too. Reject takes a whole message or, in a file of one, an outermost repeating record.
	Schema *schema.Parts
	// Contract, if set, gives the settings that are left open here, and the columns. A record
	// with bad values is refused, with [column.CellErrors] as the error's Err.
	Contract *column.Contract
	// Table picks one of a file's several tables: by its tag, its record's name in the schema, or its
	// number from 1. It is then read as a file of one table is, and the lines of the others are [Omitted].
	Table string
	// LineNumbers adds the column line and, to a schema's table, parent_line: where the record around it begins.
	LineNumbers bool
	// FileOrder keeps the file's columns as they are, where a contract matches them by name.
	FileOrder bool
	// Encoding is a name or a code page number. Empty means by BOM, else UTF-8.
	Encoding string
	// Header says whether the first record names the columns.
	Header *bool
	// Fields names the columns. Alone it means that there is no header; with
	// Header set, the file's names must match.
	Fields []string
	// Skip and SkipLast count the lines above and below the table.
	Skip     *int
	SkipLast int
	// NoFooter says that no line stands below the table. Otherwise a SkipLast of 0 leaves that to be detected.
	NoFooter bool
	// Trailer is a .NET pattern that the last line must match. That line is outside the table. A group
	// named count must equal the number of records, rejects included, and one named after a column its sum.
	Trailer string
	// MinRecords, if set, fails a file that has fewer records, rejects included.
	MinRecords *int64
	// Comments begin the lines that are no part of the table.
	Comments scan.Comments
	// SkipEmpty leaves out the records whose cells are all empty.
	SkipEmpty bool
	// Raw looks for no table: all text comes as [record.Outside].
	Raw bool
	// MaxRecord is the size of the longest record to take. Zero means [DefaultMaxRecord].
	MaxRecord int
	// OneCore keeps [Reader.Drain] on the calling goroutine.
	OneCore bool

	// Rewrite changes the text before it is read. Of d, only the line end and what was given are known.
	Rewrite func(text io.Reader, d scan.Dialect) Rewriter
	// Engine replaces the strict scanner.
	Engine func(scan.Table) scan.Scanner
	// Repair supplies a repairer, when the first damaged record is met. [Reader.Drain] may then ask
	// for one more on each core, and give those text that proves not to begin a record.
	Repair func(scan.Table) scan.Repairer
	// Reject takes a refused record, as it stood in the file, and lets reading
	// go on by returning nil. Without it, reading stops at the first refusal.
	// A writer still fails if it accepts no record at all.
	Reject func(original []byte, err *record.Error) error
	// MaxRejects, if set, fails the file at the next refusal after so many.
	MaxRejects *int64
	// MaxRejectPercent, if set, fails the file at its end if a greater share of its records was refused.
	MaxRejectPercent *float64
	// KeepGoing reads for a list of faults rather than for output. A refused record takes no neighbour
	// with it, its keys count as used, and bytes that do not decode are passed on, as bytes that are not UTF-8.
	KeepGoing bool
	// Notice hears of each repair, reject and omitted line, in file order.
	Notice func(Notice) error

	// agreedEncoding says that Encoding comes from the contract.
	contractApplied, agreedEncoding bool
}

// A Rewriter is text that was changed on its way to a [Reader]. Offsets count bytes of the changed text.
type Rewriter interface {
	io.Reader
	// Original appends what the whole lines [from, to) were before the change.
	Original(dst []byte, from, to int64) []byte
	// Release says that Original will not be asked about earlier text.
	Release(before int64)
}

// Validate reports options that contradict each other or are out of range.
func (o Options) Validate() error {
	o = o.WithContract()
	if err := o.validateContract(); err != nil {
		return err
	}
	if o.Encoding != "" {
		if _, err := scan.LookupEncoding(o.Encoding); err != nil {
			return err
		}
	}
	switch {
	case o.Schema != nil && !o.suitSchema():
		return fmt.Errorf("%w: a schema needs a body, and takes no other description of the file", dialect.ErrContradiction)
	case o.Raw && (o.Table != "" || o.LineNumbers):
		return fmt.Errorf("%w: reading the file's text as it is picks no table, and adds no line numbers", dialect.ErrContradiction)
	case o.Skip != nil && *o.Skip < 0 || o.SkipLast < 0:
		return errors.New("the number of lines to skip cannot be negative")
	case o.MaxRejects != nil && *o.MaxRejects < 0:
		return errors.New("the number of rejects to allow cannot be negative")
	case o.MaxRecord < 0 || o.MaxRecord > LargestMaxRecord:
		return errors.New("the longest record can be set to 1 GiB at most")
	case len(o.Fields) > 0 && len(o.Widths) > 0 && len(o.Fields) != len(o.Widths):
		return fmt.Errorf("%w: %d field names for %d widths", dialect.ErrContradiction, len(o.Fields), len(o.Widths))
	case o.Quote != nil && slices.Contains(o.Comments, *o.Quote):
		return fmt.Errorf("%w: the comment mark is the same as the qualifier", dialect.ErrContradiction)
	}
	return cmp.Or(o.validateLimits(), o.validateBlocks(), scan.ValidateSettings(o.Settings))
}

// resolved returns valid options with their contract and defaults filled in.
func (o Options) resolved() (Options, error) {
	err := o.Validate()
	o = o.WithContract()
	o.MaxRecord = cmp.Or(o.MaxRecord, DefaultMaxRecord)
	return o, err
}

func (o Options) given() detect.Given {
	return detect.Given{Settings: o.Settings, Header: o.Header, Fields: o.Fields, Skip: o.Skip, Comments: o.Comments, MaxRecord: o.MaxRecord}
}
