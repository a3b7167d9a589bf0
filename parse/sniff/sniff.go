// Package sniff works out a file's dialect from a sample, and says why.
package sniff

import (
	"bytes"
	"errors"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// SampleSize is how much text [Detect] should be shown at first.
const SampleSize = 64 << 10

// ErrNeedMore says that the sample holds no whole record past the skipped lines.
var ErrNeedMore = errors.New("the sample holds no whole record")

// Given is what the user chose. [Detect] keeps it and finds the rest.
type Given struct {
	dialect.Settings
	Header *bool
	// Fields names the columns. Unless Header says otherwise, the file then has no header.
	Fields []string
	// Skip is the number of lines above the table.
	Skip *int
	// Comment begins a line that is no part of the table.
	Comment string
}

// A Result describes the table in a sample.
type Result struct {
	Dialect dialect.Dialect
	// Columns is the table's count, even if its first record is damaged. An empty file has 0.
	Columns int
	Header  bool
	// Preamble lists the lines above the table, in order.
	Preamble []Omitted
	// LineEnd is the line end that most records have, if any has one.
	LineEnd string
	// TrailingDelimiter says that records end in a delimiter that the header lacks.
	TrailingDelimiter bool
	// QuoteProven and EscapeProven say that the setting was given or that the
	// sample showed it. Otherwise it is a default, which later text may refute.
	QuoteProven, EscapeProven bool
	Evidence                  []Evidence
}

// Omitted is a line above the table.
type Omitted struct {
	// End is the offset in the sample just past the line.
	End int
	// Why names the kind of line, such as "a title".
	Why string
}

// A Setting is something that is detected. Its value is the name of the flag that gives it.
type Setting string

// The settings that evidence is kept for.
const (
	Delimiter Setting = "delimiter"
	Quote     Setting = "quote"
	Escape    Setting = "escape"
	Newline   Setting = "newline"
	Header    Setting = "header"
	Skip      Setting = "skip"
)

// A Basis says how firmly a setting is known.
type Basis string

// The bases, from the firmest down.
const (
	Chosen  Basis = "given"
	Shown   Basis = "detected"
	Assumed Basis = "assumed"
)

// Evidence says why a setting has its value.
type Evidence struct {
	Setting Setting `json:"setting"`
	Basis   Basis   `json:"basis"`
	Reason  string  `json:"reason"`
}

// RivalQuotes returns the long qualifiers that are detected without a flag,
// the most usual first.
func RivalQuotes() []string { return []string{"|~|", "~|~", "^~^", "~^~", "#~#"} }

// Detect describes the table that sample begins. The sample is decoded text
// without a BOM, and may stop in mid-record unless it is complete.
func Detect(sample []byte, complete bool, given Given) (Result, error) {
	r := Result{Dialect: dialect.CSV(), QuoteProven: given.Quote != nil, EscapeProven: given.Escape != nil}
	if !bytes.Contains(sample, []byte("\n")) && bytes.Contains(sample, []byte("\r")) {
		r.Dialect.Newline = "\r"
	}
	r.Dialect = given.Apply(r.Dialect)
	at := 0
	for given.Skip != nil && len(r.Preamble) < *given.Skip && at < len(sample) {
		_, next := r.Dialect.CutLine(sample[at:])
		at += next
		r.Preamble = append(r.Preamble, Omitted{at, "skipped"})
	}
	end, next := r.Dialect.CutLine(sample[at:])
	if end == next && !complete {
		return r, ErrNeedMore
	}
	r.LineEnd = string(sample[at+end : at+next])
	r.Columns = len(given.Widths)
	best, b := r.Dialect, new(record.Batch)
	for _, r.Dialect.Delimiter = range []string{",", ";", "\t", "|"} {
		if next == 0 || len(given.Widths) > 0 {
			break
		}
		d := given.Apply(r.Dialect)
		b.Reset(sample, 0)
		if _, fault := scan.NewWalker(d).Record(b, at, complete); fault == nil && len(b.Fields()) > r.Columns {
			best, r.Columns = d, len(b.Fields())
		}
	}
	r.Dialect, r.Header = best, next > 0 && given.Fields == nil
	if given.Fields != nil {
		r.Columns = len(given.Fields)
	}
	if given.Header != nil {
		r.Header = *given.Header
	}
	return r, nil
}
