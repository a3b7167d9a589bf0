package scan

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

type positional struct {
	dialect dialect.Dialect
	// shortest and longest bound a line, in characters.
	shortest, longest int
}

// NewPositional returns the strict scanner for a table with widths. They count
// characters, and a byte that is not UTF-8 counts as one.
func NewPositional(t Table) Scanner {
	s := &positional{dialect: t.Dialect}
	for _, width := range t.Dialect.Widths {
		s.shortest = s.longest
		s.longest += width
	}
	if !t.Dialect.Ragged {
		s.shortest = s.longest
	}
	return s
}

func (s *positional) Scan(b *record.Batch, text []byte, limit int, atEOF bool) *record.Fault {
	return Collect(b, text, len(s.dialect.Widths), limit, func(at int) (record.Row, *record.Fault) {
		end, next := s.dialect.CutLine(text[at:])
		if end == next && !atEOF {
			return record.Row{}, nil
		}
		line := text[at : at+end]
		if length := utf8.RuneCount(line); length < s.shortest || length > s.longest {
			return record.Row{}, s.lengthFault(at, line, length)
		}
		s.addFields(b, at, at+end)
		return record.Row{Start: uint32(at), End: uint32(at + end), Next: uint32(at + next)}, nil
	})
}

func (s *positional) addFields(b *record.Batch, at, lineEnd int) {
	for _, width := range s.dialect.Widths {
		size, _ := Advance(b.Raw[at:lineEnd], width)
		start, end := at, at+len(bytes.TrimRight(b.Raw[at:at+size], " "))
		if s.dialect.Trim {
			start = end - len(bytes.TrimLeft(b.Raw[at:end], " \t"))
			end = start + len(bytes.TrimRight(b.Raw[start:end], " \t"))
		}
		if string(b.Raw[start:end]) == s.dialect.Null {
			b.Add(at, start, start, record.Null)
		} else {
			b.Add(at, start, end, 0)
		}
		at += size
	}
}

// Advance returns the size in bytes of the first n characters of text, and how
// many of them text lacks.
func Advance(text []byte, n int) (size, missing int) {
	for ; n > 0 && size < len(text); n-- {
		_, width := utf8.DecodeRune(text[size:])
		size += width
	}
	return size, n
}

func (s *positional) lengthFault(at int, line []byte, length int) *record.Fault {
	fitting, _ := Advance(line, s.longest)
	fault := &record.Fault{
		At: at + fitting, Err: record.ErrLineLength, Want: s.longest, Got: length,
		Message: fmt.Sprintf("the line's length is %d, but the widths add up to %d", length, s.longest),
	}
	switch last := s.dialect.Widths[len(s.dialect.Widths)-1]; {
	case len(line) == s.longest:
		fault.Hint = "the line has that many bytes, but widths count characters; a schema with count_positions_by_byte counts bytes"
	case bytes.IndexByte(line, '\t') >= 0:
		fault.Hint = "the line holds a tab, which counts as one character"
	case length < s.longest && length >= s.longest-last:
		fault.Hint = "if the last field is not padded, use --ragged"
	case length < s.shortest && s.dialect.Ragged:
		fault.Hint = "--ragged lets only the last field be short"
	}
	return fault
}

// Unpadded returns the size of text without the pads at its end.
func Unpadded(text []byte, pad byte) int {
	size := len(text)
	for ; size >= 8; size -= 8 {
		if word := binary.LittleEndian.Uint64(text[size-8:]) ^ 0x0101010101010101*uint64(pad); word != 0 {
			return size - bits.LeadingZeros64(word)/8
		}
	}
	for size > 0 && text[size-1] == pad {
		size--
	}
	return size
}
