// Package detect works out a file's dialect from a sample, and says why.
//
// It follows one order of evidence. What the user gives stands. Next comes the plain
// reading, with one common delimiter and " doubled, where the sample is sound in it.
// A reading that takes characters out of values needs proof. Two readings
// that nothing separates are refused.
package detect

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/internal/aligned"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// SampleSize is how much text [Detect] should be shown at first.
const SampleSize = 64 << 10

// longestPreamble bounds the blank lines and comments above a table, since each is listed.
const longestPreamble = 256 << 10

// ErrNeedMore says that the sample holds too few whole records past the skipped
// lines. Call [Detect] again with a longer one.
var ErrNeedMore = errors.New("the sample holds too few whole records")

// Given is what the user chose. [Detect] keeps it and finds the rest.
type Given struct {
	dialect.Settings
	Header *bool
	// Fields names the columns. Unless Header says otherwise, the file then has no header.
	Fields []string
	// Skip is the number of lines above the table.
	Skip *int
	// Comments begin the lines that are no part of the table.
	Comments scan.Comments
	// MaxRecord is the size of the longest record. In a longer sample, a qualifier
	// that is still open is damage and no reason to ask for more. Zero means 1 MiB.
	MaxRecord int
}

// A Result describes the table in a sample.
type Result struct {
	Dialect scan.Dialect
	// Columns is the table's count, even if its first record is damaged. An empty file has 0.
	Columns int
	Header  bool
	// HeaderProven says that the header was given, or rests on more than one word
	// above one typed column. Only then may a target drop or skip it.
	HeaderProven bool
	// Preamble lists the lines above the table, in order.
	Preamble []Omitted
	// Grid is set if the table is printed in columns. Its Dialect then only stands for it.
	Grid *aligned.Grid
	// FixedWidths says that the one column looks like records of fixed widths.
	FixedWidths bool
	// Label is the size of the #Fields: that stands before the header's names, or 0.
	Label int
	// Tagged lists the record types of a file that has several.
	Tagged []Tagged
	// LineEnd is the line end that most records have, if any has one.
	LineEnd string
	// TrailingDelimiter says that records end in a delimiter that the header lacks.
	TrailingDelimiter bool
	// Padded is as in [scan.Table].
	Padded bool
	// QuoteProven and EscapeProven say that the setting was given or that the
	// sample showed it. Otherwise it is a default, which later text may refute.
	QuoteProven, EscapeProven bool
	Evidence                  []Evidence
}

// Detect describes the table that sample begins. The sample is decoded text
// without a BOM, and may stop in mid-record unless it is complete. If two
// delimiters fit equally well, the error wraps [record.ErrAmbiguous].
func Detect(sample []byte, complete bool, given Given) (Result, error) {
	s := &detector{given: given, text: sample, complete: complete, evidence: given.evidence()}
	s.findNewline()
	s.passOpeningLines()
	s.passFieldsLabel()
	anyRecord := s.passRemarks()
	if s.body-s.start > longestPreamble {
		return Result{}, s.refuse(record.Fault{At: s.start, Err: record.ErrTooLong, Message: "the file opens with more than 256 KiB of blank lines or comments"})
	}
	hungry := !complete && len(sample) <= cmp.Or(given.MaxRecord, 1<<20)
	if _, next := s.base.CutLine(s.text[s.start:]); !complete && (!anyRecord || hungry && s.start+next == len(s.text)) {
		return Result{}, ErrNeedMore
	}

	printed, err := s.findAligned()
	if err != nil {
		return Result{}, err
	}
	if printed.Grid != nil {
		return printed, nil
	}
	var best *candidate
	if s.base.Positional() {
		best = s.readPositional()
	} else if best, err = s.findDialect(); err == nil {
		best = s.confirm(best)
	}
	if hungry && s.leftOpen {
		return Result{}, ErrNeedMore
	}
	if err != nil {
		return Result{}, err
	}
	if err := s.refuseMessage(best); err != nil {
		return Result{}, err
	}
	result := s.result(best)
	result.FixedWidths, err = s.checkLoneColumn(best)
	return result, err
}

// A detector holds what is known so far about one sample.
type detector struct {
	given    Given
	complete bool
	// text is the sample's whole lines.
	text []byte
	// base is what every candidate starts from: RFC 4180 under the given settings.
	base scan.Dialect
	// preamble is the lines that are left out whatever the dialect, and start is their end.
	preamble []Omitted
	start    int
	// body is past any blank lines and remarks after start. A candidate's limit counts from it.
	body int
	// label is the size of a #Fields: that ends at start.
	label int
	// declared is the delimiter that a sep= line names.
	declared string
	// terminator is the delimiter that was proved together with a row terminator.
	terminator string
	// leftOpen says that an early qualifier is not closed within the text.
	leftOpen bool
	evidence []Evidence
}

func (s *detector) holds(token string) bool { return bytes.Contains(s.text[s.start:], []byte(token)) }

// opening returns the start of the table's text, its first line included.
func (s *detector) opening() []byte {
	_, next := s.base.CutLine(s.text[s.body:])
	return s.text[s.start:min(len(s.text), s.body+next+head)]
}

// confirm holds what the head proved against the whole sample, which may prove more or less.
func (s *detector) confirm(best *candidate) *candidate {
	all := best
	unproven := best.qualified == 0 && slices.ContainsFunc([]string{best.dialect.Quote, "'", "~", "þ"}, s.holds)
	if !best.exhausted && (best != best.plain || unproven || s.mayBeEscaped(best.dialect)) {
		all = s.prove(s.read(best.plain.dialect, whole))
	}
	s.explainQuote(all)
	s.explainEscape(all)
	if a, b := all.dialect, best.dialect; a.Delimiter != b.Delimiter || a.Quote != b.Quote || a.Escape != b.Escape || a.Newline != b.Newline {
		return s.read(a, head) // for the layout
	}
	return best
}

func (s *detector) result(c *candidate) Result {
	if c.columns == mostFields {
		c.columns = max(c.columns, c.vastCount)
	}
	columns := cmp.Or(len(s.given.Fields), c.columns)
	r := Result{
		Dialect: c.dialect, Columns: columns, Header: c.header, TrailingDelimiter: c.trailing,
		Preamble: s.linesAbove(c, columns), LineEnd: c.lineEnd(), Evidence: s.evidence,
		HeaderProven: c.header && (s.given.Header != nil || c.names.proven),
		Label:        s.label, Tagged: s.taggedTypes(c),
	}
	if r.Padded = s.provesPaddedValues(c); r.Padded {
		r.Dialect.Trim = true
	}
	if r.Dialect.Quote == "" {
		r.Dialect.Escape.Doubled = false
	}
	s.explainLineEnd(r.LineEnd)
	s.note(record.OptHeader, cmp.Or(c.names.basis, Assumed), "%s", cmp.Or(c.names.reason, "there are no records"))
	s.explainPreamble(c, r.Preamble)
	r.QuoteProven, r.EscapeProven = r.Why(record.OptQuote).Basis != Assumed, r.Why(record.OptEscape).Basis != Assumed
	return r
}

func (s *detector) refuse(fault record.Fault) error {
	return (&record.Batch{Raw: s.text, Line: 1, LineBreak: s.base.LineBreak()}).Locate(fault.At, fault)
}
