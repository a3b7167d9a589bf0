package write

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// appendRecord writes one record so that it reads back, or says why it cannot.
func (s *writeStage) appendRecord(dst []byte, b *record.Batch, row int) ([]byte, *record.Fault) {
	cell, start := cellOf(b), len(dst)
	for column, f := range b.Record(row) {
		if column > 0 {
			dst = append(dst, s.to.Delimiter...)
		}
		s.describe(&cell, b, f, column)
		s.settleNull(&cell)
		if cell.Header && cell.Null && s.from.Null != s.to.Null {
			// A column's name is never NULL, so it keeps its spelling.
			cell.Value, cell.Null, cell.Qualified = []byte(s.from.Null), false, s.qualifies[0]
		}
		var fault *record.Fault
		if dst, fault = s.appendCell(dst, &cell, cell.Header || s.isSpecial(f)); fault == nil && s.target.Admit != nil {
			if err := s.target.Admit(cell); err != nil {
				fault = &record.Fault{Err: errors.Join(record.ErrUnwritable, err), Message: err.Error(), Hints: record.HintsOf(err)}
			}
		}
		if fault != nil {
			fault.At = b.Source(f, min(fault.At, int(f.End-f.Start)))
			return dst, fault
		}
	}
	if s.comments.Match(dst[start:]) {
		return dst, unwritable(int(b.Rows[row].Start), "the record would be taken for a comment",
			record.Hints("write another dialect, or leave the comments out with %v", record.OptTo.To("csv")))
	}
	lineEnd := s.lineEnd(b, row)
	if lineEnd == "" && (len(dst) == start || bytes.HasSuffix(dst, []byte(ctrlZ))) {
		// The end of the file would swallow the record, or its last character.
		lineEnd = s.usualEnd
	}
	return append(dst, lineEnd...), nil
}

// describe sets the cell to a field. Building a new cell for each would cost more than writing it.
func (p *plan) describe(cell *dialect.Cell, b *record.Batch, f record.Field, column int) {
	cell.Value, cell.Column, cell.Null, cell.Qualified = b.Value(f), column, f.Flags&record.Null != 0, p.qualifies[f.Flags&7]
	cell.EmptySoFar = (column == 0 || cell.EmptySoFar) && (cell.Null || len(cell.Value) == 0)
}

// settleNull lets the target say whether a value is NULL.
func (p *plan) settleNull(cell *dialect.Cell) {
	if p.target.IsNull == nil || cell.Header {
		return
	}
	if null := p.target.IsNull(*cell); null {
		cell.Value, cell.Null, cell.Qualified = nil, true, false
	} else if cell.Null {
		cell.Null, cell.Qualified = false, p.qualifies[0]
	}
}

func cellOf(b *record.Batch) dialect.Cell {
	return dialect.Cell{Columns: b.Columns, Header: b.Kind == record.Header}
}

// isSpecial is false only if the value holds no special byte.
func (s *writeStage) isSpecial(f record.Field) bool {
	return f.Flags&record.Escaped != 0 || s.found.Any(int(f.Start), int(f.End))
}

// appendCell updates the cell to what it wrote. A fault's offset is in the value.
func (s *writeStage) appendCell(dst []byte, cell *dialect.Cell, special bool) ([]byte, *record.Fault) {
	if special && s.target.LineBreaks != nil {
		s.value = replaceLineBreaks(s.value[:0], cell.Value, *s.target.LineBreaks)
		cell.Value = s.value
	}
	value, to := cell.Value, &s.to
	if special && s.target.Forbidden != "" {
		if at := holdsAny(value, s.target.Forbidden); at >= 0 {
			return dst, forbidden(at, value[at])
		}
	}
	switch {
	case to.Positional():
		return s.appendPadded(dst, cell, special)
	case cell.Null:
		return append(dst, to.Null...), nil
	case special && to.QuoteToken != "":
		s.tokenized = s.tokenize(s.tokenized[:0], value)
		value = s.tokenized
		s.restored = appendEscaped(s.restored[:0], value, to.QuoteToken, func(dst []byte) []byte { return append(dst, to.TokenValue()...) })
		if !bytes.Equal(s.restored, cell.Value) {
			return dst, unwritable(max(bytes.Index(cell.Value, []byte(to.QuoteToken)), 0),
				"the value collides with the quote token "+dialect.Show(to.QuoteToken), chooseAnother(record.OptToQuoteToken))
		}
	}
	if to.Quote == "" {
		return s.appendUnqualified(dst, value, special)
	}
	if cell.Qualified = cell.Qualified || s.reserved(value) || s.opensComment(cell) || special && s.needsQualifier(value); !cell.Qualified {
		return append(dst, value...), nil
	}
	dst = append(dst, to.Quote...)
	if !special {
		return append(append(dst, value...), to.Quote...), nil
	}
	dst, bad := s.appendQualified(dst, value)
	if bad >= 0 {
		return dst, s.qualifierFault(value, bad)
	}
	return append(dst, to.Quote...), nil
}

func replaceLineBreaks(dst, value []byte, with string) []byte {
	for {
		at := holdsAny(value, "\r\n")
		if at < 0 {
			return append(dst, value...)
		}
		dst = append(append(dst, value[:at]...), with...)
		if value = value[at:]; scan.HasToken(value, "\r\n") {
			value = value[1:]
		}
		value = value[1:]
	}
}

func (p *plan) tokenize(dst, value []byte) []byte {
	if p.to.QuoteToken == "" {
		return value
	}
	return appendEscaped(dst, value, p.to.TokenValue(), func(dst []byte) []byte { return append(dst, p.to.QuoteToken...) })
}

// reserved reports whether a bare value would mean something other than itself.
func (p *plan) reserved(value []byte) bool {
	return string(value) == p.to.Null || slices.ContainsFunc(p.target.Reserved, func(word string) bool { return string(value) == word })
}

func (p *plan) opensComment(cell *dialect.Cell) bool {
	return cell.Column == 0 && p.comments.Match(cell.Value)
}

func (p *plan) needsQualifier(value []byte) bool {
	// The usual reasons come first.
	return scan.Index(value, p.to.Delimiter) >= 0 || scan.Index(value, p.to.Quote) >= 0 || p.breaksField(value) >= 0 || bytes.HasSuffix(value, []byte(ctrlZ))
}

// breaksField returns where a bare value would end its field or record too early, or -1.
func (p *plan) breaksField(value []byte) int {
	to, at := &p.to, -1
	if to.Quote != "" {
		at = holdsAny(value, p.overlapping)
	}
	if at < 0 && (to.Quote != "" || !p.breaksAreData) {
		at = holdsAny(value, "\r\n")
	}
	if at < 0 {
		at = max(scan.Index(value, to.Delimiter), scan.Index(value, to.Newline), p.runsIntoNeighbour(value))
	}
	return at
}

// runsIntoNeighbour returns where a bare value would make a delimiter or line
// end together with the one before or after it, or -1.
func (p *plan) runsIntoNeighbour(value []byte) int {
	delimiter, newline := p.to.Delimiter, p.to.Newline
	for rest := newline; delimiter != "" && strings.HasPrefix(rest, delimiter); {
		if rest = rest[len(delimiter):]; agree(rest, string(value[:min(len(value), len(rest))])) {
			return 0
		}
	}
	return max(overlaps(value, delimiter, delimiter), overlaps(value, delimiter, cmp.Or(newline, "\r\n")),
		overlaps(value, newline, delimiter), overlaps(value, newline, newline))
}

// appendQualified appends what stands between the qualifiers. It also returns
// the offset of a qualifier that cannot be escaped, or -1.
func (p *plan) appendQualified(dst, value []byte) (text []byte, bad int) {
	quote, escape := p.to.Quote, p.to.EscapeChar()
	before := escape
	if p.to.Doubles() {
		before = quote
	}
	if before == "" {
		return append(dst, value...), collides(value, quote)
	}
	escapeQuote := func(dst []byte) []byte { return append(append(dst, before...), quote...) }
	for at := scan.Index(value, escape); at >= 0; at = scan.Index(value, escape) {
		at += len(escape)
		dst, value = append(appendEscaped(dst, value[:at], quote, escapeQuote), escape...), value[at:]
	}
	return appendEscaped(dst, value, quote, escapeQuote), -1
}

// appendUnqualified writes a value in a dialect with no qualifier.
func (p *plan) appendUnqualified(dst, value []byte, special bool) ([]byte, *record.Fault) {
	start, to := len(dst), &p.to
	bad := -1
	switch escape := to.EscapeChar(); {
	case !special:
		dst = append(dst, value...)
	case escape == "" || p.overlapping != "":
		if dst, bad = append(dst, value...), p.breaksField(value); bad < 0 {
			bad = scan.Index(value, escape)
		}
	default:
		dst, bad = to.AppendEscaped(dst, value), p.runsIntoNeighbour(value)
	}
	switch {
	case bad >= 0 && (value[bad] == '\r' || value[bad] == '\n'):
		return dst, forbidden(bad, value[bad])
	case bad >= 0:
		return dst, unwritable(bad,
			"the value collides with the delimiter or line end, and the output has no qualifier", p.anotherOrQualify(record.OptToDelimiter))
	case len(value) > 0 && p.reserved(dst[start:]), len(value) == 0 && to.Null != "" && p.reserved(nil):
		return dst, unwritable(0,
			fmt.Sprintf("the text %q would be taken for NULL or a mark, and the output has no qualifier", value), p.anotherOrQualify(record.OptToNull))
	}
	return dst, nil
}
