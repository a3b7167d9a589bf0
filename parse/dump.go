package parse

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A text dump is proved as backslash escapes are. A bare \N cell is needed, a
// qualifier or a backslash that no database writes is literal, and whatever
// reads differently in a dump is ambiguous. Some programs write \N and escape
// nothing, so a value that looks like a path needs an escaped backslash as well.

// mayBeDump reports whether the options and the sample leave a dump possible.
func (r *Reader) mayBeDump() bool {
	o := &r.options
	return o.Escape == nil && len(o.Widths) == 0 && (o.Null == nil || *o.Null == scan.DumpNull) &&
		(o.Quote == nil && !r.detected.QuoteProven || o.Quote != nil && *o.Quote == "")
}

// detectTable is plain detection, unless the sample has a backslash and the file proves a dump.
// Escaped delimiters and line breaks may well make the plain detection fail.
func (r *Reader) detectTable(ctx context.Context) error {
	plainErr := r.detect()
	if plainErr != nil && !errors.Is(plainErr, record.ErrAmbiguous) || !r.mayBeDump() || r.table.Dialect.Positional() {
		return plainErr
	}
	r.unsettled.text = r.table.Dialect.AsDump().Validate() == nil
	if text, _ := r.input.text(); bytes.IndexByte(text[:min(len(text), detect.SampleSize)], '\\') < 0 {
		return plainErr
	}
	plain := *r
	r.options.Escape = new(scan.Dialect{}.AsDump().Escape)
	err := r.detect()
	r.options.Escape, r.table.Given.Escape = nil, nil
	found := unsettled{dump: literal}
	if err == nil {
		start := 0
		for _, line := range r.detected.Preamble {
			start = line.End
		}
		if found, err = r.lookAheadForDump(ctx, r.table, int64(start)); err != nil {
			return err
		}
	}
	if found.dump.escape() {
		r.unsettled = found
		r.detected.ExplainDump()
		return found.unprovedPath()
	}
	r.detected, r.table, r.unsettled, r.input.tail = plain.detected, plain.table, plain.unsettled, plain.input.tail
	r.input.hideTail()
	r.unsettled.text, r.unsettled.dump, r.unsettled.path = r.unsettled.text && found.text, found.dump, found.path
	return plainErr
}

// lookAheadForDump reads the records from an offset on as those of a dump. The matter
// stays unsettled only if they don't refute that and are not the whole file.
func (r *Reader) lookAheadForDump(ctx context.Context, t scan.Table, from int64) (unsettled, error) {
	found, whole, err := r.readAhead(ctx, t, unsettled{text: true}, from, true)
	found.text = found.text && !whole
	return found, err
}

// unprovedPath refuses a dump that has a pathlike value, and no other sign that backslashes escape.
func (u *unsettled) unprovedPath() error {
	if u.dump.escape() && u.dump&(pathlike|escaping) == pathlike {
		return u.path
	}
	return nil
}

// firstNewInDump finds a sound record that bears on the proof of a dump in a way that no earlier one has.
func (s *filter) firstNewInDump(b *record.Batch, rows int) (int, stop) {
	// In the plain reading, a qualifier settles the matter as it is passed on.
	if !scan.Contains(b, `\`) && (!s.table.Dialect.Escape.Text || bytes.IndexByte(b.Raw, '"') < 0) {
		return rows, stop{}
	}
	for i, row := range b.Rows[:rows] {
		text := b.Raw[row.Start:row.End]
		if (bytes.IndexByte(text, '\\') >= 0 || bytes.IndexByte(text, '"') >= 0) && dumpUses(text, &s.table)&^s.unsettled.dump != 0 {
			return i, stop{fault: &record.Fault{Err: errNewEvidence}}
		}
	}
	return rows, stop{}
}

// dumpUsesAt tries the record that text begins with in both readings.
func (r *Reader) dumpUsesAt(text []byte, atEOF bool) (seen backslashes) {
	t := &r.table
	end, _ := t.Dialect.CutLine(text)
	line := text[:end]
	if b := readOne(t.Dialect, t.Columns, text, atEOF); b != nil {
		seen = dumpUses(text[:b.Rows[0].End], t)
	}
	if b := readOne(t.Dialect.AsDump(), t.Columns, text, atEOF); b != nil {
		return seen | dumpUses(text[:b.Rows[0].End], t)
	}
	// Damage refutes a dump if the plain reading has none, or if it may be the end of a qualified value.
	plain := scan.Dialect{Delimiter: t.Dialect.Delimiter, Newline: t.Dialect.Newline}
	closes := bytes.HasSuffix(line, []byte(`"`)) || bytes.Contains(line, []byte(`"`+plain.Delimiter))
	if closes && t.Given.Quote == nil || readOne(plain, t.Columns, text, atEOF) != nil {
		return literal
	}
	return seen
}

// reconsiderDump learns from the record at text[at].
func (r *Reader) reconsiderDump(ctx context.Context, text []byte, at int, atEOF bool) (learned bool, err error) {
	u, had := &r.unsettled, r.unsettled.dump
	if quote := r.table.Dialect.Quote; quote != "" && bytes.Contains(text[:at], []byte(quote)) {
		u.text = false // the record before is qualified
		return true, nil
	}
	if u.dump |= r.dumpUsesAt(text[at:], atEOF); u.dump == had {
		return false, nil
	}
	if u.text = u.dump&literal == 0; u.dump&^had&pathlike != 0 {
		u.path = r.locate(text, at, record.Fault{
			At: at + max(0, bytes.IndexByte(text[at:], '\\')), Err: record.ErrAmbiguous,
			Message: `the file has \N for NULL, as a database's text dump does, but a backslash in this record may be data, as in a path`,
			Hints: record.Hints("add %v if it is an escape, or %v %v if it is data",
				record.OptEscape.To("text"), record.OptEscape.To("double"), record.OptNull.To(`'\N'`)),
		})
	}
	isDump := r.table.Dialect.Escape.Text
	if r.lookingAhead {
		return true, nil
	}
	if u.text && !isDump && had == 0 {
		found, err := r.lookAheadForDump(ctx, r.asDump(), r.input.offset+int64(at))
		if err != nil {
			return false, err
		}
		u.text, u.dump, u.path = found.text, u.dump|found.dump, cmp.Or(u.path, found.path)
	}
	if err := u.unprovedPath(); err != nil {
		return false, err
	}
	if u.dump.escape() != isDump {
		if same, err := r.readsAlikeInDump(ctx); err != nil {
			return false, err
		} else if !same || isDump || had != 0 {
			return false, r.locate(text, at, lateDump(at, isDump))
		}
		r.table, *u = r.asDump(), unsettled{text: u.text, dump: u.dump, path: u.path}
	}
	r.useTable()
	return true, nil
}

func (r *Reader) asDump() scan.Table {
	t := r.table
	if t.Dialect = t.Dialect.AsDump(); t.Dialect.Newline == "" && t.LineEnd == "\n" {
		t.Dialect.Newline = "\n" // MySQL leaves a CR unescaped
	}
	return t
}

// readsAlikeInDump reports whether the records passed on, which have no backslash,
// are known to have no empty cell either. In a dump that would not have been NULL.
func (r *Reader) readsAlikeInDump(ctx context.Context) (bool, error) {
	if r.file == nil || r.counts.Repaired > 0 {
		return false, nil
	}
	again, _, err := r.secondReader(r.table, unsettled{}, 0, true)
	for err == nil && again.input.offset < r.input.offset {
		var b *record.Batch
		if b, err = again.Read(ctx); err != nil {
			break
		}
		for _, f := range b.Fields() {
			if f.Flags&record.Null != 0 && b.Offset+int64(f.Origin) < r.input.offset {
				return false, nil
			}
		}
	}
	return err == nil, unlessInData(err)
}

func lateDump(at int, wasDump bool) record.Fault {
	fault := record.Fault{
		At: at, Err: record.ErrAmbiguous,
		Message: `from here on the file reads as a database's text dump, with \N for NULL, but earlier records were read plainly`,
		Hints:   record.Hints("add %v if it is a dump, or %v if backslashes are data", record.OptEscape.To("text"), record.OptEscape.To("double")),
	}
	if wasDump {
		fault.Message = "earlier records were read as a database's text dump, but this one has a qualifier or a backslash that escapes nothing"
	}
	return fault
}

// firstDumpEnd finds the end mark in a table of one column, where it is well-formed.
func firstDumpEnd(b *record.Batch) (int, stop) {
	for i, row := range b.Rows {
		if string(b.Raw[row.Start:row.End]) == scan.DumpEnd {
			return i, stop{outside: dumpEnd, size: int(row.Next - row.Start)}
		}
	}
	return b.Len(), stop{}
}

const dumpEnd = "the end mark of a dump"
