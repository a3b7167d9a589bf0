package parse

import (
	"bytes"
	"context"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// backslashes is the set of ways in which values have used one.
type backslashes uint8

const (
	// needed is a backslash without which its record is not sound.
	needed backslashes = 1 << iota
	// literal is one that cannot be an escape.
	literal
	// ambiguous is one that is dropped as an escape and kept as data, as in \\.
	ambiguous
	// pathlike is an escape of a text dump that may as well be a backslash before a name, as in C:\new.
	pathlike
	// escaping is an escaped backslash or delimiter, which only a writer of escapes puts in a text dump.
	escaping
)

// escape reports whether they prove that backslashes escape.
func (b backslashes) escape() bool { return b&(needed|literal) == needed }

func (u *unsettled) learn(seen backslashes) {
	u.backslashes |= seen
	u.escape = u.escape && u.backslashes&literal == 0
}

func withBackslash(d scan.Dialect) scan.Dialect {
	d.Escape.Char = `\`
	return d
}

// backslashesOf looks at one record, which was read in d.
func backslashesOf(b *record.Batch, row int, d *scan.Dialect) (seen backslashes) {
	if bytes.IndexByte(b.Raw[b.Rows[row].Start:b.Rows[row].End], '\\') < 0 {
		return 0
	}
	escaped, quote := withBackslash(*d), []byte(d.Quote)
	fields := b.Record(row)
	for i, f := range fields {
		if f.Flags&record.Qualified == 0 {
			continue
		}
		end := b.Rows[row].End
		if i+1 < len(fields) {
			end = max(f.Origin, fields[i+1].Origin)
		}
		_, text, _ := bytes.Cut(b.Raw[f.Origin:end], quote)
		text = text[:max(0, bytes.LastIndex(text, quote))]
		var own backslashes
		doubled := false
		for {
			before, rest, found := bytes.Cut(text, []byte{'\\'})
			if doubled = doubled || bytes.Contains(before, quote); !found {
				break
			}
			size := escaped.Escapable(rest)
			switch beforeQuote := bytes.HasPrefix(rest, quote); {
			case size == 0, beforeQuote && d.Escape.Char == "" && len(b.Repairs) == 0:
				own |= literal
			case !beforeQuote:
				own |= ambiguous
			}
			text = rest[size:]
		}
		if doubled && own != 0 {
			own |= literal // whoever doubles qualifiers has no use for an escape character
		}
		seen |= own
	}
	return seen
}

// firstNewBackslash finds a sound record that uses a backslash in a way that no earlier one has.
func (s *filter) firstNewBackslash(b *record.Batch, rows int) (int, stop) {
	d := &s.table.Dialect
	if !scan.Contains(b, `\`) {
		return rows, stop{}
	}
	s.backslashes, s.quotes = scan.Equal(s.backslashes, b.Raw, '\\'), scan.Equal(s.quotes, b.Raw, d.Quote[0])
	if d.Escape.Char != "" {
		s.backslashes.ClearBefore(s.quotes) // those are known to be needed
	}
	for i, at := 0, s.backslashes.Next(0); i < rows && at < len(b.Raw); i++ {
		row := b.Rows[i]
		if at >= int(row.Next) {
			continue
		}
		if s.quotes.Any(int(row.Start), int(row.End)) && backslashesOf(b, i, d)&^s.unsettled.backslashes != 0 {
			return i, stop{fault: &record.Fault{Err: errNewEvidence}}
		}
		at = s.backslashes.Next(int(row.Next))
	}
	return rows, stop{}
}

// endOfFault returns the end of the line on which the record at text[start] has its fault.
func (r *Reader) endOfFault(text []byte, start, faultAt int) int {
	faultAt = max(start, min(faultAt, len(text)))
	end, _ := r.table.Dialect.CutLine(text[faultAt:])
	return faultAt + end
}

// reconsiderEscape learns from the backslashes of the record at text[at].
func (r *Reader) reconsiderEscape(ctx context.Context, text []byte, at int, atEOF bool) (learned bool, err error) {
	had := r.unsettled.backslashes
	seen := had | r.backslashesAt(text[at:], atEOF)
	if seen == had {
		return false, nil
	}
	var whole bool
	if seen&literal == 0 && !r.lookingAhead {
		// Only an ambiguous backslash makes the rest of the file worth reading twice.
		var ahead backslashes
		if ahead, whole, err = r.lookAhead(ctx, seen&ambiguous != 0); err != nil {
			return false, err
		}
		seen |= ahead &^ ambiguous
	}
	d := &r.table.Dialect
	if seen.escape() != (d.Escape.Char != "") {
		if had&ambiguous != 0 && !r.lookingAhead {
			return false, r.locate(text, at, lateBackslash(text, at, seen))
		}
		if d.Escape = (dialect.Escape{Doubled: true}); seen.escape() {
			*d = withBackslash(*d)
		}
	}
	r.unsettled.learn(seen)
	r.unsettled.escape = r.unsettled.escape && !whole
	r.useTable()
	return true, nil
}

// backslashesAt tries the record that text begins with in both readings.
func (r *Reader) backslashesAt(text []byte, atEOF bool) backslashes {
	current := r.table.Dialect
	plain, escaped := current, withBackslash(current)
	plain.Escape = dialect.Escape{Doubled: true}
	if b := readOne(current, r.table.Columns, text, atEOF); b != nil {
		return backslashesOf(b, 0, &current)
	}
	if current.Escape.Char != "" {
		if b := readOne(plain, r.table.Columns, text, atEOF); b != nil {
			return backslashesOf(b, 0, &plain) & literal
		}
	} else if b := readOne(escaped, r.table.Columns, text, atEOF); b != nil {
		return needed | backslashesOf(b, 0, &escaped)
	}
	return 0
}

func lateBackslash(text []byte, at int, seen backslashes) record.Fault {
	fault := record.Fault{
		At: at + max(0, bytes.IndexByte(text[at:], '\\')), Err: record.ErrAmbiguous,
		Message: "this record has a backslash that escapes nothing, but earlier ones were read as escapes",
		Hints:   record.Hints(`add %v if \\ is one backslash in this file, or %v if it is two`, record.OptEscape.To("mixed"), record.OptEscape.To("double")),
	}
	if seen.escape() {
		fault.Message = "this is the file's first backslash escape, but earlier backslashes were read as data"
	}
	return fault
}
