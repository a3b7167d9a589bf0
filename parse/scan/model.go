package scan

import (
	"errors"

	"github.com/flatiron/flatiron/parse/record"
)

// A Model reads decoded text as one importer would, faults and all. It is safe for concurrent use.
//
// A row runs as far as the importer's own would, which may be to the end of the
// file. Reading it takes linear time, and starts over after [NeedsMore].
type Model interface {
	// Columns is the number of cells in each row. An SSIS package has its own,
	// which may differ from the file's.
	Columns() int
	// Top reads the start of a file, which b.Raw holds without its BOM. That is the
	// title and header that the importer skips or, if it skips none, the first row.
	Top(b *record.Batch, atEOF bool) Load
	// Row reads the row that begins at b.Raw[at]. If it is [Loaded], [Failed] or [Unknown],
	// Row adds Columns fields to b, and the caller may append the row.
	Row(b *record.Batch, at int, atEOF bool) Load
	// Overflow returns the width of a column that is too narrow for a value, and the width that the value needs. Otherwise both are 0.
	Overflow(column int, value []byte) (width, needed int)
	// Mismatches lists where the importer is set up otherwise than the file is. Each wraps a problem of a [Load].
	Mismatches() []error
	// Precheck returns a function that says of each record of a batch whether the importer, if it begins a row there, is
	// certain to load it as it stands. That is much quicker than Row, and false if in doubt; nil is false for all.
	// With exceptQuote, the file's qualifier is no cause for doubt. The function is not safe for concurrent use.
	Precheck(exceptQuote bool) func(b *record.Batch) []bool
	// Splitting reports whether the importer only splits a line at every delimiter, and how. That holds
	// for a record that passes the precheck but for its qualifiers.
	Splitting() (how Splitting, only bool)
}

// Splitting describes an importer that knows no qualifier.
type Splitting struct {
	// KeepsSurplus leaves surplus fields in the last column.
	KeepsSurplus bool
	EmptyIsNull  bool
	// EndsAtLF says that any LF or CRLF ends a row, and that a short row is loaded all the same.
	EndsAtLF bool
}

// An Outcome is what an importer does with a stretch of text.
type Outcome uint8

const (
	// NeedsMore means that the row may go on past the text. Nothing was read.
	NeedsMore Outcome = iota
	// Loaded means that one row was loaded, rightly or not, with no error.
	Loaded
	// Skipped means that the text gave no row and no error.
	Skipped
	// Failed means that the importer reports an error at this row.
	Failed
	// Ended means that the importer ignores this row and all that follow, with no error.
	Ended
	// Unknown means that no source says what the importer does with this row. Its fields are a guess.
	Unknown
)

// A Load is an importer's reading of one row.
type Load struct {
	// Row is the text that was consumed. After a failure, an audit can go on at Next.
	record.Row
	Outcome Outcome
	// Problem is why the row failed, was skipped or ended the data, or what a
	// loaded row lost. It is nil, a [ConversionError] or one of the errors below.
	Problem error
	// Column, from 0, is where the problem lies.
	Column int
}

// A ConversionError says why a value does not come through the conversion to its column's type.
type ConversionError string

func (e ConversionError) Error() string { return string(e) }

// The problems of a [Load].
var (
	ErrMissingFields  = errors.New("the row has too few fields")
	ErrSurplusFields  = errors.New("the row has too many fields")
	ErrUnclosedQuote  = errors.New("a qualifier is never closed")
	ErrInnerQuote     = errors.New("a qualifier stands inside a qualified value")
	ErrUnfinishedRow  = errors.New("the file ends in the middle of a row")
	ErrLineEnd        = errors.New("a line end is not of the expected kind")
	ErrEndMarker      = errors.New(`a line holds only \., which marks the end of the data`)
	ErrNUL            = errors.New("a value holds a NUL character")
	ErrEncoding       = errors.New("the text is not in the expected encoding")
	ErrBareQuote      = errors.New("a qualifier stands in an unqualified value")
	ErrLineBreak      = errors.New("a value holds a line break")
	ErrBackslash      = errors.New("a backslash stands before an ordinary character")
	ErrControl        = errors.New("a value holds a control character")
	ErrNullWord       = errors.New("a value is the word for NULL")
	ErrEmptyRow       = errors.New("the row holds no value")
	ErrEmptyLastField = errors.New("the row's last field is empty")
	ErrTitle          = errors.New("lines stand above the table")
	ErrBOM            = errors.New("the file begins with a byte order mark")
	ErrLongRow        = errors.New("the row may be longer than the importer takes")
	ErrTruncated      = errors.New("a value is longer than its column")
)
