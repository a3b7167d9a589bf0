package parse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Detection sees only a sample, but the order of evidence holds for the whole
// file. The dialect may change later on, as long as no value already passed on
// would have read differently. Otherwise the file is refused.

// unsettled holds the settings that the rest of the file can still change.
type unsettled struct {
	// quote is true until some record holds the qualifier.
	quote bool
	// escape is true while backslashes may yet change their meaning.
	escape      bool
	backslashes backslashes
	// text is true while the file may yet turn out to be a text dump, or not to be one.
	text bool
	dump backslashes
	// path is the refusal of the first pathlike value, in case nothing shows that backslashes escape.
	path *record.Error
}

func unsettledBy(detected detect.Result, given dialect.Settings) (u unsettled) {
	d := detected.Dialect
	if d.Quote == "" {
		return u
	}
	u.quote = !detected.QuoteProven
	u.escape = given.Escape == nil && !d.LongQuote() && (!detected.EscapeProven || d.Escape.Char != "")
	if d.Escape.Char != "" {
		u.backslashes = needed
	}
	return u
}

var (
	// errUnrepairable is an ambiguity that no repair may settle.
	errUnrepairable = fmt.Errorf("%w", record.ErrAmbiguous)
	// errUnpadded is a record that refutes the padding, which earlier ones have lost.
	errUnpadded = fmt.Errorf("%w", record.ErrAmbiguous)
	// errNewEvidence stops at a sound record that bears on an unsettled setting.
	errNewEvidence = fmt.Errorf("%w", record.ErrAmbiguous)
)

// reconsider weighs the record at text[at], which is damaged or new evidence.
// It reports whether the record is to be read again.
func (r *Reader) reconsider(ctx context.Context, text []byte, at int, atEOF bool, fault *record.Fault) (again bool, err error) {
	if r.table.Dialect.Positional() {
		return false, nil
	}
	newEvidence := errors.Is(fault.Err, errNewEvidence)
	if newEvidence || errors.Is(fault.Err, record.ErrNotFlat) {
		text, atEOF = r.input.text() // the record may be longer than a repair looks
	}
	end := r.endOfFault(text, at, fault.At)
	if err := r.refuseNULs(text, at, end); err != nil {
		return false, err
	}
	// A damaged record with no backslash up to the end of its fault's line is spared a second reading.
	hasBackslash := bytes.IndexByte(text[at:end], '\\') >= 0
	if errors.Is(fault.Err, errUnpadded) {
		return false, r.locate(text, at, *fault)
	}
	if r.unsettled.text && (r.table.Dialect.Escape.Text || newEvidence || hasBackslash) {
		if again, err := r.reconsiderDump(ctx, text, at, atEOF); again || err != nil {
			return again, err
		}
	}
	if r.reconsiderQuote(text, at, atEOF, fault) {
		return true, nil
	}
	if r.unsettled.escape && (newEvidence || hasBackslash) {
		if again, err := r.reconsiderEscape(ctx, text, at, atEOF); again || err != nil {
			return again, err
		}
	}
	if newEvidence {
		// The record before has settled the matter.
		r.unsettled.quote = false
		r.useTable()
		return true, nil
	}
	return false, r.refutation(text, at, atEOF)
}

// firstLongQuote finds a record with a field between long qualifiers, such as
// |~|, in a file that has shown no qualifier so far.
func (s *filter) firstLongQuote(b *record.Batch, rows int) (int, stop) {
	// Each has a tilde, which few files do.
	if !scan.Contains(b, "~") {
		return rows, stop{}
	}
	for i, row := range b.Rows[:rows] {
		text := b.Raw[row.Start:row.Next]
		if bytes.Contains(text, []byte(s.table.Dialect.Quote)) {
			break
		}
		if _, ok := otherQuote(s.table, scan.LongQuotes(), text, true); ok {
			return i, stop{fault: &record.Fault{Err: errNewEvidence}}
		}
	}
	return rows, stop{}
}

// firstUnpadded finds a record whose blanks are not the padding that was detected.
func (s *filter) firstUnpadded(b *record.Batch, rows int) (int, stop) {
	d := &s.table.Dialect
	for i, row := range b.Rows[:rows] {
		if !d.Padded(b.Raw, row, b.Record(i)) {
			return i, stop{fault: &record.Fault{
				Err: errUnpadded, Message: "the start of the file has one space before each unqualified value, but this record has other blanks",
				Hints: record.Hints("add %v to drop all such blanks, or %v to keep them", record.OptTrim, record.OptDelimiter.To(dialect.Spell(d.Delimiter))),
			}}
		}
	}
	return rows, stop{}
}

func (r *Reader) reconsiderQuote(text []byte, at int, atEOF bool, fault *record.Fault) (changed bool) {
	if !r.unsettled.quote || bytes.Contains(text[:at], []byte(r.table.Dialect.Quote)) {
		return false
	}
	if d, ok := otherQuote(r.table, scan.LongQuotes(), text[at:], atEOF); ok {
		r.table.Dialect, r.unsettled = d, unsettled{}
		r.useTable()
		return true
	}
	// Earlier values may have kept their apostrophes, so one record cannot change the dialect.
	if _, ok := otherQuote(r.table, []string{"'"}, text[at:], atEOF); ok && errors.Is(fault.Err, record.ErrFieldCount) {
		*fault = record.Fault{
			At: at, Err: errUnrepairable, Message: "this record fits only if ' is the qualifier, which no earlier record shows",
			Hints: record.Hints("add %v if it is, or %v if it is not", record.OptQuote.To("squote"), record.OptQuote.To("dquote")),
		}
	}
	return false
}

// otherQuote returns a dialect with one of the qualifiers, under which the
// record that text begins with is sound and qualified.
func otherQuote(t scan.Table, quotes []string, text []byte, atEOF bool) (scan.Dialect, bool) {
	d := t.Dialect
	line, _ := d.CutLine(text)
	for _, d.Quote = range quotes {
		if bytes.Contains(text[:line], []byte(d.Quote)) && anyQualified(readOne(d, t.Columns, text, atEOF)) {
			return d, true
		}
	}
	return d, false
}

// refutation fails the file if a detected qualifier or delimiter has taken
// characters out of values, and the record at text[at] is sound only in the plain reading.
func (r *Reader) refutation(text []byte, at int, atEOF bool) error {
	d, given := &r.table.Dialect, &r.table.Given
	refuse := func(setting, detected, plain string, option record.Option) error {
		return r.locate(text, at, record.Fault{
			At: at, Err: record.ErrAmbiguous,
			Message: fmt.Sprintf("the start of the file has the %s %s, but this record has %s", setting, dialect.Show(detected), dialect.Show(plain)),
			Hints:   record.Hints("say which is meant, with %v or %v", option.To(dialect.Spell(detected)), option.To(dialect.Spell(plain))),
		})
	}
	if plain := `"`; given.Quote == nil && d.Quote != plain && d.Quote != "" && !d.LongQuote() {
		if _, ok := otherQuote(r.table, []string{plain}, text[at:], atEOF); ok {
			return refuse("qualifier", d.Quote, plain, record.OptQuote)
		}
	}
	if given.Delimiter != nil || len(d.Delimiter) < 2 {
		return nil
	}
	plain := *d
	for _, plain.Delimiter = range []string{",", ";", "\t", "|"} {
		if bytes.Count([]byte(d.Delimiter), []byte(plain.Delimiter)) == 1 &&
			readOne(*d, r.table.Columns, text[at:], atEOF) == nil && readOne(plain, r.table.Columns, text[at:], atEOF) != nil {
			return refuse("delimiter", d.Delimiter, plain.Delimiter, record.OptDelimiter)
		}
	}
	return nil
}

// readOne returns the record that text begins with, or nil if that is not sound in d.
func readOne(d scan.Dialect, columns int, text []byte, atEOF bool) *record.Batch {
	if d.Validate() != nil {
		return nil
	}
	b := &record.Batch{Raw: text, Columns: columns}
	row, _ := scan.NewWalker(d).Record(b, 0, atEOF)
	if row.Next == 0 {
		return nil
	}
	b.Rows = append(b.Rows, row)
	return b
}

func anyQualified(b *record.Batch) bool {
	return b != nil && slices.ContainsFunc(b.Fields(), func(f record.Field) bool { return f.Flags&record.Qualified != 0 })
}

// learnFrom counts the header or a repaired record as evidence, unless its only qualifiers were strays.
func (r *Reader) learnFrom(b *record.Batch) {
	if !r.unsettled.quote && !r.unsettled.escape || !anyQualified(b) {
		return
	}
	r.unsettled.quote, r.unsettled.text = false, false
	if d := &r.table.Dialect; r.unsettled.escape && d.Escape.Char == "" {
		r.unsettled.learn(backslashesOf(b, 0, d))
	} else if r.unsettled.escape {
		r.unsettled.learn(backslashesOf(b, 0, d) & ambiguous)
	}
}
