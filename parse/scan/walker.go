package scan

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// A Walker reads delimited text one record at a time. It is safe for concurrent use.
type Walker struct {
	dialect Dialect
	escape  string
	doubles bool
	// lookahead is how much text must follow a byte before its meaning is certain.
	lookahead int
	// plainDelimiter says that the delimiter is one byte, with which no other token begins.
	plainDelimiter bool
	// verbatim says that an unqualified field is its value, and NULL only if it is empty.
	verbatim bool
	// These are indexed by byte.
	bareStops, blanks [256]bool
	// stops holds the same bytes as bareStops, for making masks.
	stops Set
}

// NewWalker returns a walker for a valid dialect.
func NewWalker(d Dialect) *Walker {
	w := &Walker{dialect: d, escape: d.EscapeChar(), doubles: d.Doubles()}
	stops := []string{d.Delimiter, d.Quote, d.Newline}
	if d.Newline == "" {
		stops = append(stops, "\r", "\n")
	}
	if d.Quote == "" {
		stops = append(stops, w.escape)
	}
	for _, token := range stops {
		if token != "" {
			w.bareStops[token[0]] = true
			w.stops.Add(token[:1])
		}
	}
	w.plainDelimiter = len(d.Delimiter) == 1 && !slices.ContainsFunc(stops[1:], func(token string) bool { return strings.HasPrefix(token, d.Delimiter) })
	w.verbatim = !d.Trim && d.Null == "" && d.QuoteToken == "" && (d.Quote != "" || w.escape == "")
	w.lookahead = max(len(d.Delimiter), len(d.Quote), len(d.Newline), len("\r\n")) + len(d.Quote) + len(w.escape)
	w.blanks[' '], w.blanks['\t'] = d.Trim && d.Blank(' '), d.Trim && d.Blank('\t')
	return w
}

// Record reads the record that begins at b.Raw[at], adds its fields to b, and
// returns its row for the caller to append. If b.Columns is not 0, the record
// must have that many fields. With a fault, or with a zero row when more text
// is needed, b is left as it was.
func (w *Walker) Record(b *record.Batch, at int, atEOF bool) (record.Row, *record.Fault) {
	row, bad := w.record(b, at, atEOF)
	if bad.err == nil {
		return row, nil
	}
	return row, bad.describe(new(record.Fault), b.Columns)
}

// A syntaxError is a fault that has not been put into words, which most callers have no use for.
type syntaxError struct {
	err error
	// fields is the count, if that is what is wrong.
	at, fields int
}

// describe sets fault to e, and keeps its message if that is the same.
func (e syntaxError) describe(fault *record.Fault, columns int) *record.Fault {
	if e.fields == 0 {
		*fault = record.Fault{At: e.at, Err: e.err}
		return fault
	}
	message := fault.Message
	if fault.Got != e.fields || fault.Want != columns {
		message = fmt.Sprintf("the record has %s, but the table has %d", record.Counted(e.fields, "field"), columns)
	}
	*fault = record.Fault{At: e.at, Err: e.err, Want: columns, Got: e.fields, Message: message}
	return fault
}

func (w *Walker) record(b *record.Batch, at int, atEOF bool) (record.Row, syntaxError) {
	had := len(b.Fields())
	row, reached, bad := w.fields(b, at)
	certain := atEOF || reached+w.lookahead <= len(b.Raw) || bad.err == nil && row.Next > row.End && w.dialect.Newline == ""
	if !certain {
		bad = syntaxError{}
	}
	if !certain || bad.err != nil {
		b.Resize(had)
		return record.Row{}, bad
	}
	return row, bad
}

// First resets b to the record that text begins with, and reports whether that is sound. The text must end where a line does.
func (w *Walker) First(b *record.Batch, text []byte, columns int) (sound bool) {
	b.Reset(text, columns)
	row, bad := w.record(b, 0, true)
	b.Rows, b.Raw = append(b.Rows, row), text[:row.Next]
	return bad.err == nil
}

// Fault returns why the record that text begins with is not sound, or nil. The text must end where a line does.
func (w *Walker) Fault(text []byte, columns int) *record.Fault {
	_, fault := w.Record(&record.Batch{Raw: text, Columns: columns}, 0, true)
	return fault
}

// Measure returns where the next record begins and how many fields the one at
// text[at] has, or zeros if it is not well-formed. It keeps no fields, so a
// line of any width takes no memory. The text must end where a line does.
func (w *Walker) Measure(text []byte, at int) (next, fields int) {
	row, _, bad := w.fields(&record.Batch{Raw: text, Columns: countOnly}, at)
	return int(row.Next), bad.fields
}

// countOnly is a number of columns that makes every field surplus.
const countOnly = -1

// fields also returns how far it looked.
func (w *Walker) fields(b *record.Batch, start int) (row record.Row, reached int, bad syntaxError) {
	text, d := b.Raw, &w.dialect
	surplus := 0
	for at, count := start, 1; ; count++ {
		if w.plainDelimiter {
			at, count = w.passBare(b, at, count)
		}
		origin := w.skipBlanks(text, at)
		var value span
		qualified := HasToken(text[origin:], d.Quote)
		if qualified {
			if value = w.qualified(text, origin+len(d.Quote)); value.end < 0 {
				return row, len(text), syntaxError{err: record.ErrUnclosedQuote, at: origin}
			}
			at = w.skipBlanks(text, value.end+len(d.Quote))
		} else {
			value = w.bare(text, origin)
			at = value.end
		}
		// Surplus fields are only counted, so that they take no memory.
		if b.Columns == 0 || count <= b.Columns {
			b.Append(w.field(b, origin, value, qualified))
			surplus = at
		}

		if n := d.LineEnd(text[at:]); n > 0 || at == len(text) {
			if b.Columns != 0 && count != b.Columns {
				bad = syntaxError{record.ErrFieldCount, surplus, count}
			}
			return record.Row{Start: uint32(start), End: uint32(at), Next: uint32(at + n)}, at, bad
		}
		switch {
		case HasToken(text[at:], d.Delimiter):
			at += len(d.Delimiter)
		case qualified:
			return row, at, syntaxError{err: record.ErrTextAfterQuote, at: at}
		case text[at] == '\r':
			return row, at, syntaxError{err: record.ErrStrayCR, at: at}
		default:
			return row, at, syntaxError{err: record.ErrBareQuote, at: at}
		}
	}
}

// stopsAt marks the bytes that can begin a token, in the block of text that begins at an offset.
func (w *Walker) stopsAt(text []byte, at int) uint64 {
	var mask [1]uint64
	if text = text[at:]; len(text) < blockSize {
		return w.stops.Find(mask[:], text)[0]
	}
	memberBlocks(mask[:], text, &w.stops)
	return mask[0]
}

// passBare moves past the fields from b.Raw[at] on that hold no token and end at a delimiter, and adds
// them to count. It keeps those before the last column and stops there, or only counts surplus ones.
func (w *Walker) passBare(b *record.Batch, at, count int) (next, total int) {
	text, delimiter, surplus := b.Raw, w.dialect.Delimiter[0], b.Columns != 0 && count > b.Columns
	if !surplus && !w.verbatim || at == len(text) || text[at] != delimiter && w.bareStops[text[at]] {
		return at, count
	}
	for block := at; block < len(text); block += blockSize {
		for stops := w.stopsAt(text, block); stops != 0; stops &= stops - 1 {
			end := block + bits.TrailingZeros64(stops)
			if text[end] != delimiter || count == b.Columns {
				return at, count
			}
			if !surplus {
				b.Append(verbatimField(at, end))
			}
			at, count = end+1, count+1
		}
	}
	return at, count
}

func (w *Walker) skipBlanks(text []byte, at int) int {
	for at < len(text) && w.blanks[text[at]] {
		at++
	}
	return at
}

// qualified finds the closing qualifier. The span's end is -1 if there is none.
func (w *Walker) qualified(text []byte, start int) span {
	quote := w.dialect.Quote
	value := span{start: start, end: -1}
	for at := start; ; {
		found := Index(text[at:], quote)
		if found < 0 {
			return value
		}
		closing := at + found
		for w.escape != "" && at < closing {
			if found = bytes.Index(text[at:closing], []byte(w.escape)); found < 0 {
				break
			}
			at += found + len(w.escape)
			at += w.dialect.Escapable(text[at:])
			value.escaped = true
		}
		switch {
		case at > closing:
		case w.doubles && HasToken(text[closing+len(quote):], quote):
			at, value.escaped = closing+2*len(quote), true
		default:
			value.end = closing
			return value
		}
	}
}

// bare finds the first token, or stray CR, that ends or breaks an unqualified field.
func (w *Walker) bare(text []byte, start int) span {
	d := &w.dialect
	value := span{start: start, end: len(text)}
	for at := start; at < len(text); at++ {
		if !w.bareStops[text[at]] {
			continue
		}
		rest := text[at:]
		if HasToken(rest, d.Delimiter) || d.LineEnd(rest) > 0 || HasToken(rest, d.Quote) ||
			d.Newline == "" && rest[0] == '\r' {
			value.end = at
			break
		}
		if d.Quote == "" && HasToken(rest, w.escape) {
			at += len(w.escape) + d.Escapable(rest[len(w.escape):]) - 1
			value.escaped = true
		}
	}
	return value
}

// MaxFields bounds the fields of a batch, and so its memory, unless one record has more.
const MaxFields = 32 << 10

// Collect implements [Scanner.Scan] over a function that reads one record
// as [Walker.Record] does.
func Collect(b *record.Batch, text []byte, columns, limit int, read func(at int) (record.Row, *record.Fault)) *record.Fault {
	b.Reset(text, columns)
	var fault *record.Fault
	for at := 0; at < min(limit, len(text)) && len(b.Fields()) < MaxFields; {
		var row record.Row
		if row, fault = read(at); row.Next == 0 {
			break
		}
		b.Rows = append(b.Rows, row)
		at = int(row.Next)
	}
	b.Truncate(b.Len())
	if b.Len() > 0 {
		return nil
	}
	return fault
}
