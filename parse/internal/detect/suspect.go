package detect

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// suspects holds the quick tests that spare nearly all records from [Frame.Look].
type suspects struct {
	// opens says what a record's first byte shows.
	opens [256]opening
	// prefixes are the header's first name and delimiter, bare and qualified.
	prefixes [2][]byte
	// A header in another order has the same size and the same sum of bytes.
	size, sum int
	// A record of up to wordsOnly bytes is a suspect if it has no number.
	wordsOnly int
}

type opening uint8

const (
	mayBeHeader opening = iota
	notHeader
	mayBeMark
	mayBePrefix
)

func (f *Frame) prepareSuspects() {
	d := &f.table.Dialect
	for c := range f.opens {
		if f.header.filled == 0 || scan.IsDigit(byte(c)) && !slices.ContainsFunc(f.header.cells, isNumeric) {
			f.opens[c] = notHeader
		}
	}
	if f.header.filled > 0 {
		f.size, f.sum = len(f.header.text), sumOf(f.header.text)
		name := string(f.header.cells[0])
		f.prefixes = [2][]byte{[]byte(name + d.Delimiter), []byte(d.Quote + name + d.Quote + d.Delimiter)}
		for _, prefix := range f.prefixes {
			if name != "" && f.table.Columns > 1 && f.typed == 0 {
				f.opens[prefix[0]] = mayBePrefix
			}
		}
		if f.typed > 0 {
			f.wordsOnly = 2*f.size + 128
		}
	}
	if f.opens[byteOrderMark[0]] = mayBeMark; f.labelled {
		f.opens['#'] = mayBeMark
	}
}

// FirstSuspect returns the index of the first of these sound records that may be a header, or else their number.
// Numbers is storage.
func (f *Frame) FirstSuspect(text []byte, rows []record.Row, numbers *scan.Numbers) int {
	// Once a few short records have been searched for a number, it is quicker to mark those of all.
	const few, short = 16, 128
	quote, searched := f.table.Dialect.Quote, 0
	for i, row := range rows {
		first := text[row.Start]
		if len(quote) == 1 && first == quote[0] && row.End-row.Start > 1 && scan.IsDigit(text[row.Start+1]) {
			first = text[row.Start+1] // a number shows as much in qualifiers as without
		}
		switch size := int(row.End - row.Start); {
		case f.opens[first] == notHeader:
			continue
		case f.opens[first] != mayBeHeader || size == f.size:
		case size > f.wordsOnly || searched == few && numbers.Early(row.Start, row.End):
			continue
		case searched < few && len(text) < short*len(rows):
			if searched++; searched == few {
				numbers.Find(text)
			}
		}
		if f.mayBeHeader(text[row.Start:row.End]) {
			return i
		}
	}
	return len(rows)
}

func (f *Frame) mayBeHeader(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	switch f.opens[text[0]] {
	case notHeader:
		return false
	case mayBeMark:
		if text[0] == '#' || scan.HasToken(text, byteOrderMark) {
			return true
		}
	case mayBePrefix:
		if bytes.HasPrefix(text, f.prefixes[0]) || bytes.HasPrefix(text, f.prefixes[1]) {
			return true
		}
	}
	if len(text) <= f.wordsOnly {
		return bytes.Equal(text, f.header.text) || !hasNumber(text) && f.mayBeNames(text)
	}
	return len(text) == f.size && sumOf(text) == f.sum
}

// mayBeNames rules out a record that has no number only because its values are missing.
func (f *Frame) mayBeNames(text []byte) bool {
	l := f.read(text)
	return f.isHeader(l) || areNames(l.unpadded())
}

func sumOf(text []byte) (sum int) {
	for _, c := range text {
		sum += int(c)
	}
	return sum
}

// hasNumber reports whether some digits stand apart from a word, unlike those of address2.
func hasNumber(text []byte) bool {
	const ones = 0x0101010101010101
	for at := 0; at < len(text); at++ {
		for ; at+8 <= len(text); at += 8 {
			// A digit becomes a byte below 10, whose top bit stays clear when 118 is added.
			word := binary.LittleEndian.Uint64(text[at:]) ^ '0'*ones
			if digits := ^(word&(127*ones) + 118*ones | word) & (128 * ones); digits != 0 {
				at += bits.TrailingZeros64(digits) / 8
				break
			}
		}
		if at < len(text) && scan.IsDigit(text[at]) && (at == 0 || !scan.IsDigit(text[at-1]) && !scan.IsLetter(text[at-1]) && text[at-1] != '_') {
			return true
		}
	}
	return false
}

// edgeRows bounds the well-formed records that can turn out to be a footer.
const edgeRows = 16

// Edge returns how many of these sound records come before those that may be a footer, if the table ends with them.
func (f *Frame) Edge(text []byte, rows []record.Row) int {
	n := len(rows)
	for n > 0 && len(rows)-n < edgeRows && f.mayEndTable(text[rows[n-1].Start:rows[n-1].End]) {
		n--
	}
	return n
}

// mayEndTable reports whether a record is empty, padded or dashes, or has words that a footer has.
func (f *Frame) mayEndTable(text []byte) bool {
	d := &f.table.Dialect
	start := bytes.TrimLeft(text, " "+d.Quote)
	if len(start) == 0 || scan.HasToken(start, "--") || start[0] == '=' || f.shapes[0].typed() && scan.IsLetter(start[0]) {
		return true
	}
	if f.table.Columns == 1 || f.newScanner != nil {
		return hinted(start, RowCount, Total)
	}
	return f.padding(text) >= max(1, f.table.Columns-2) || hinted(text, Total)
}

// padding counts the empty cells that end a record.
func (f *Frame) padding(text []byte) (cells int) {
	d := &f.table.Dialect
	for ok := d.Delimiter != ""; ok; {
		if text, ok = bytes.CutSuffix(bytes.TrimSuffix(text, []byte(d.Quote+d.Quote)), []byte(d.Delimiter)); ok {
			cells++
		}
	}
	return cells
}

// IsEmpty reports whether a record holds only delimiters.
func (f *Frame) IsEmpty(text []byte) bool {
	d := &f.table.Dialect
	return f.table.Columns > 1 && (len(text) == 0 || strings.IndexByte(d.Delimiter, text[0]) >= 0 || strings.IndexByte(d.Quote, text[0]) >= 0) &&
		len(bytes.Trim(text, d.Delimiter+d.Quote)) == 0
}

// MayHaveRole is the quick test of a line that is not a sound record, and follows one.
func (f *Frame) MayHaveRole(text []byte) bool {
	return len(text) == 0 || f.grid != nil || f.opens[text[0]] == mayBeMark || !hasNumber(text) || hinted(text, RowCount, Total) ||
		!scan.IsDigit(text[0]) && (f.titled || hinted(text, Failure)) || bytes.Equal(text, f.header.text)
}
