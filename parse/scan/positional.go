package scan

import (
	"bytes"
	"fmt"
	"math/bits"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/record"
)

type positional struct {
	dialect Dialect
	// shortest and longest bound a line, in characters.
	shortest, longest int

	// These describe the lines at hand. Filled has a bit for each byte that is not a pad.
	continuations, filled Mask
	lineEnds              []uint32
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
	if s.dialect.Newline == "" {
		if s.scanMasked(b, text, limit); b.Len() > 0 {
			return nil
		}
	}
	return Collect(b, text, len(s.dialect.Widths), limit, func(at int) (record.Row, *record.Fault) {
		return s.record(b, at, atEOF)
	})
}

// record is the grammar: it reads one line as [Walker.Record] does.
func (s *positional) record(b *record.Batch, start int, atEOF bool) (record.Row, *record.Fault) {
	end, next := s.dialect.CutLine(b.Raw[start:])
	if end == next && !atEOF {
		return record.Row{}, nil
	}
	line := b.Raw[start : start+end]
	if length := utf8.RuneCount(line); length < s.shortest || length > s.longest {
		return record.Row{}, s.lengthFault(start, line, length)
	}
	had, at := len(b.Fields()), start
	for _, width := range s.dialect.Widths {
		size, _ := Advance(b.Raw[at:start+end], width)
		b.Add(at, at, at+Unpadded(b.Raw[at:at+size], ' '), 0)
		at += size
	}
	s.finish(b.Raw, b.Fields()[had:])
	return record.Row{Start: uint32(start), End: uint32(start + end), Next: uint32(start + next)}, nil
}

// finish trims unpadded fields and finds the NULLs.
func (s *positional) finish(text []byte, fields []record.Field) {
	for i := range fields {
		f := &fields[i]
		if f.Flags = 0; s.dialect.Trim {
			f.Start = f.End - uint32(len(bytes.TrimLeft(text[f.Start:f.End], " \t")))
			f.End = f.Start + uint32(len(bytes.TrimRight(text[f.Start:f.End], " \t")))
		}
		if string(text[f.Start:f.End]) == s.dialect.Null {
			f.End, f.Flags = f.Start, record.Null
		}
	}
}

// scanMasked takes the sound lines that text begins with. It goes in growing
// steps, so that a bad line wastes no more work than was put to use before it.
func (s *positional) scanMasked(b *record.Batch, text []byte, limit int) {
	b.Reset(text, len(s.dialect.Widths))
	const firstStep, largestStep = 1 << 10, 32 << 10
	for at, size := 0, firstStep; at < limit && len(b.Fields()) < MaxFields; size = min(2*size, largestStep) {
		lines := text[at:min(len(text), at+size+utf8.UTFMax*min(s.longest, largestStep))]
		lines = lines[:bytes.LastIndexByte(lines, '\n')+1]
		if len(lines) == 0 || InvalidUTF8(lines) >= 0 {
			break
		}
		taken := s.addLines(b, lines, uint32(at), limit)
		if at += taken; taken < len(lines) {
			break
		}
	}
	if b.Truncate(b.Len()); s.dialect.Trim || s.dialect.Null != "" {
		s.finish(text, b.Fields())
	}
}

// addLines adds the lines of valid text, which is at base in b, until one is not sound. It returns their size.
func (s *positional) addLines(b *record.Batch, text []byte, base uint32, limit int) int {
	s.filled = Equal(s.filled, text, '\n')
	s.lineEnds = appendPositions(s.lineEnds[:0], s.filled)
	s.filled = append(Equal(s.filled, text, ' '), 0, 0)
	for i := range s.filled {
		s.filled[i] = ^s.filled[i]
	}
	s.continuations = Continuations(s.continuations, text)

	start := uint32(0)
	for _, lineEnd := range s.lineEnds {
		end := lineEnd
		if end > start && text[end-1] == '\r' {
			end--
		}
		had := len(b.Fields())
		if int(base+start) >= limit || !s.cut(b.Resize(had + b.Columns)[had:], uint(start), uint(end), base) {
			break
		}
		b.Rows = append(b.Rows, record.Row{Start: base + start, End: base + end, Next: base + lineEnd + 1})
		start = lineEnd + 1
	}
	return int(start)
}

// cut fills in the fields of the line [at, lineEnd), and reports whether its length is right.
func (s *positional) cut(fields []record.Field, at, lineEnd uint, base uint32) bool {
	continuations, filled := s.continuations, s.filled
	for i, width := range s.dialect.Widths[:len(fields)] {
		size := sizeOf(continuations.from(at), uint(width))
		if size >= 63 {
			size = uint(continuations.Advance(int(at), width)) - at
		}
		if at+size > lineEnd {
			if size = lineEnd - at; !s.dialect.Ragged || i < len(fields)-1 {
				return false
			}
		}
		kept := uint(bits.Len64(filled.from(at) & (1<<(size%blockSize) - 1)))
		if size >= blockSize {
			kept = filled.lastBefore(at, at+size) - at
		}
		var flags record.Flags
		if kept == 0 {
			flags = record.Null
		}
		f, start := &fields[i], base+uint32(at)
		f.Start, f.End, f.Origin, f.Flags = start, start+uint32(kept), start, flags
		at += size
	}
	return at == lineEnd
}

func (s *positional) lengthFault(at int, line []byte, length int) *record.Fault {
	fitting, _ := Advance(line, s.longest)
	fault := &record.Fault{
		At: at + fitting, Err: record.ErrLineLength, Want: s.longest, Got: length,
		Message: fmt.Sprintf("the line's length is %d, but the widths add up to %d", length, s.longest),
	}
	switch last := s.dialect.Widths[len(s.dialect.Widths)-1]; {
	case len(line) == s.longest:
		fault.Hints = record.Hints("the line has that many bytes, but widths count characters; a schema with count_positions_by_byte counts bytes")
	case bytes.IndexByte(line, '\t') >= 0:
		fault.Hints = record.Hints("the line holds a tab, which counts as one character")
	case length < s.longest && length >= s.longest-last:
		fault.Hints = record.Hints("if the last field is not padded, use %v", record.OptRagged)
	case length < s.shortest && s.dialect.Ragged:
		fault.Hints = record.Hints("only the last field of a ragged line may be short")
	}
	return fault
}
