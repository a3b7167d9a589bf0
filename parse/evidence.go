package parse

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
	"github.com/flatiron/flatiron/parse/sniff"
)

// A LateEvidenceError says that text far into the file refutes a detected
// setting, and that earlier records would have read differently. Reading again
// with Settings gives the right table.
type LateEvidenceError struct {
	Err      *record.Error
	Settings dialect.Settings
}

func (e *LateEvidenceError) Error() string { return e.Err.Error() }

func (e *LateEvidenceError) Unwrap() error { return e.Err }

// A watch follows the settings that the sample could only assume.
type watch struct {
	quote, escape bool
	// backslash says that a record was passed on that would read differently with backslash escapes.
	backslash bool
}

// sightings are what a batch shows about the watched settings.
type sightings struct {
	quote, backslash bool
}

func (w *watch) learn(seen sightings) {
	w.quote = w.quote && !seen.quote
	w.backslash = w.backslash || seen.backslash
}

func (s *screen) sightings(b *record.Batch) (seen sightings) {
	d := withBackslash(s.table.Dialect)
	wantBackslash := s.watch.escape && !s.watch.backslash
	if d.Quote == "" || !s.watch.quote && !wantBackslash {
		return seen
	}
	seen.quote = bytes.Contains(b.Raw, []byte(d.Quote))
	seen.backslash = wantBackslash && seen.quote && bytes.IndexByte(b.Raw, '\\') >= 0 && holdsEscape(b, &d)
	return seen
}

func withBackslash(d dialect.Dialect) dialect.Dialect {
	d.Escape.Char = `\`
	return d
}

// holdsEscape reports whether a qualified value has a backslash that d would take for an escape.
func holdsEscape(b *record.Batch, d *dialect.Dialect) bool {
	return slices.ContainsFunc(b.Fields(), func(f record.Field) bool {
		if f.Flags&record.Qualified == 0 {
			return false
		}
		for _, rest, found := bytes.Cut(b.Value(f), []byte{'\\'}); found; _, rest, found = bytes.Cut(rest, []byte{'\\'}) {
			if len(rest) == 0 || d.Escapable(rest) > 0 {
				return true
			}
		}
		return false
	})
}

// firstRivalQuote finds a record with a field between long qualifiers, such as
// |~|, in a file that has shown no qualifier so far.
func (s *screen) firstRivalQuote(b *record.Batch, rows int) (int, stop) {
	// Every rival has a tilde, which few files do.
	if bytes.IndexByte(b.Raw, '~') < 0 {
		return rows, stop{}
	}
	for i, row := range b.Rows[:rows] {
		text := b.Raw[row.Start:row.Next]
		if bytes.Contains(text, []byte(s.table.Dialect.Quote)) {
			break
		}
		if _, ok := rivalQuote(s.table, sniff.RivalQuotes(), text, len(text), true); ok {
			return i, stop{fault: &record.Fault{Err: errRivalQuote}}
		}
	}
	return rows, stop{}
}

// rivalQuote returns a dialect with one of the qualifiers, under which the
// record that text begins with is sound and qualified.
func rivalQuote(t scan.Table, quotes []string, text []byte, lineSize int, atEOF bool) (dialect.Dialect, bool) {
	d := t.Dialect
	for _, d.Quote = range quotes {
		if bytes.Contains(text[:lineSize], []byte(d.Quote)) && reads(d, t.Columns, text, atEOF, record.Qualified) {
			return d, true
		}
	}
	return d, false
}

// reads reports whether the record that text begins with is sound in d, with a field flagged so.
func reads(d dialect.Dialect, columns int, text []byte, atEOF bool, flag record.Flags) bool {
	if d.Validate() != nil {
		return false
	}
	b := record.Batch{Raw: text, Columns: columns}
	row, _ := scan.NewWalker(d).Record(&b, 0, atEOF)
	return row.Next > 0 && slices.ContainsFunc(b.Fields(), func(f record.Field) bool { return f.Flags&flag != 0 })
}

// reconsider sees whether the refused record at text[at] refutes an assumed
// setting. If so, it changes the dialect and asks for the record to be read again, or says why it cannot.
func (r *Reader) reconsider(text []byte, at int, atEOF bool, fault *record.Fault) (again bool, err error) {
	d, rest := r.table.Dialect, text[at:]
	if d.Quote == "" {
		return false, nil
	}
	if errors.Is(fault.Err, errRivalQuote) && !r.watch.quote {
		return true, nil // The record before has just proved the qualifier.
	}
	line, _ := d.CutLine(rest)
	if r.watch.quote && !bytes.Contains(text[:at], []byte(d.Quote)) {
		if rival, ok := rivalQuote(r.table, sniff.RivalQuotes(), rest, line, atEOF); ok {
			r.changeDialect(rival)
			return true, nil
		}
		// Apostrophes are too common in text to change the dialect on one record's word.
		if _, ok := rivalQuote(r.table, []string{"'"}, rest, line, atEOF); ok && errors.Is(fault.Err, record.ErrFieldCount) {
			*fault = record.Fault{
				At: at, Err: errApostrophes, Message: "this record fits only if ' is the qualifier, which no earlier record shows",
				Hint: "add --quote squote if it is, or --quote dquote if it is not",
			}
			return false, nil
		}
	}
	if !r.watch.escape || d.LongQuote() || !bytes.Contains(rest[:min(len(rest), fault.At-at+1+line)], []byte(`\`+d.Quote)) {
		return false, nil
	}
	escaped := withBackslash(d)
	if !reads(escaped, r.table.Columns, rest, atEOF, record.Escaped) {
		return false, nil
	}
	if r.watch.backslash {
		settings := r.options.Settings
		settings.Escape = &escaped.Escape
		return false, &LateEvidenceError{r.locate(text, at, record.Fault{
			At: at + bytes.Index(rest, []byte(`\`+d.Quote)), Err: record.ErrAmbiguous,
			Message: "this is the file's first backslash escape, and earlier backslashes were read as data",
			Hint:    fmt.Sprintf("add --escape %s if backslashes escape in this file, or --escape %s if they don't", escaped.Escape, d.Escape),
		}), settings}
	}
	r.changeDialect(escaped)
	r.watch.escape = false
	return true, nil
}

var (
	// errApostrophes is an ambiguity that no repair may settle.
	errApostrophes = fmt.Errorf("%w", record.ErrAmbiguous)
	// errRivalQuote stops at a sound record that may yet have a long qualifier.
	errRivalQuote = fmt.Errorf("%w", record.ErrAmbiguous)
)

func (r *Reader) changeDialect(d dialect.Dialect) {
	r.table.Dialect, r.watch.quote = d, false
	r.useTable()
}

// learnFromRepair counts a repaired record as evidence, unless its only qualifiers were strays.
func (r *Reader) learnFromRepair(b *record.Batch) {
	qualified := func(f record.Field) bool { return f.Flags&record.Qualified != 0 }
	if r.lane.screen != nil && slices.ContainsFunc(b.Fields(), qualified) {
		r.watch.learn(r.lane.screen.sightings(b))
	}
}
