package importer

import (
	"errors"

	"github.com/flatiron/flatiron/parse/record"
)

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
)

// A Load is an importer's reading of one row.
type Load struct {
	// Row is the text that was consumed. After a failure, an audit can go on at Next.
	record.Row
	Outcome Outcome
	// Problem is why the row failed, was skipped or ended the data, or what a
	// loaded row lost. It is nil or one of this package's errors.
	Problem error
	// Column, from 0, is where the problem lies.
	Column int
}

// The problems of a [Load].
var (
	ErrMissingFields = errors.New("the row has too few fields")
	ErrSurplusFields = errors.New("the row has too many fields")
	ErrUnclosedQuote = errors.New("a qualifier is never closed")
	ErrInnerQuote    = errors.New("a qualifier stands inside a qualified value")
	ErrUnfinishedRow = errors.New("the file ends in the middle of a row")
	ErrLineEnd       = errors.New("a line end is not of the expected kind")
	ErrEndMarker     = errors.New(`a line holds only \., which marks the end of the data`)
	ErrNUL           = errors.New("a value holds a NUL character")
	ErrEncoding      = errors.New("the text is not in the expected encoding")
	ErrTruncated     = errors.New("a value is longer than its column")
)

// failsEvenIfSkipped reports a failure that comes before a row is split into values.
func (l *Load) failsEvenIfSkipped() bool {
	return l.Outcome == Failed && (errors.Is(l.Problem, ErrLineEnd) || errors.Is(l.Problem, ErrNUL) || errors.Is(l.Problem, ErrInnerQuote))
}
