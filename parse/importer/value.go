package importer

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// alterValues does what the importer does to values after it has found them.
func (c *cursor) alterValues(afterBOM bool) {
	b, line := c.batch, c.text[c.load.Start:c.end]
	holdsNUL := c.nul != nulIsData && bytes.IndexByte(line, 0) >= 0
	// PostgreSQL finds a NUL before it finds any other fault in the row.
	if holdsNUL && c.nul == nulFailsLoad {
		c.load.Outcome = scan.Loaded
		c.report(scan.Failed, scan.ErrNUL, 0)
	}
	fields := b.Fields()[c.first:]
	if q, column := c.firstQuirk(b, line, func() []record.Field { return fields[:min(len(fields), c.index+1)] }); q != nil {
		c.report(q.outcome, q.problem, column)
	}
	recodes := c.recodes && (afterBOM || !ascii.Valid(line))
	if afterBOM {
		value := append(append(b.Spare(), c.file.Encoding.BOM()...), b.Value(fields[0])...)
		fields[0] = b.Keep(0, value, fields[0].Flags&^record.Null)
	}
	for i := 0; i < len(fields) && (afterBOM || holdsNUL || recodes || len(line) > c.safeLength); i++ {
		f := &fields[i]
		if recodes && slices.ContainsFunc(b.Value(*f), func(c byte) bool { return c >= utf8.RuneSelf }) {
			*f = b.Keep(int(f.Origin), misread(b.Spare(), b.Value(*f), c.file.Encoding, c.encoding), f.Flags)
			c.report(scan.Loaded, scan.ErrEncoding, i)
		}
		if holdsNUL {
			c.meetNUL(f, i)
		}
		col := c.column(i)
		if n := col.Length.Keeps(b.Value(*f)); n < int(f.End-f.Start) {
			f.End = f.Start + uint32(n)
			c.reportValue(failsUnless(col.ignoresTruncation), scan.ErrTruncated, i)
		}
		// The fields that a short row lacks are NULL.
		if col.conversion != nil && i <= c.index {
			c.convert(f, col, i)
		}
	}
	if c.retypes {
		c.retypeValues(fields)
	}
}

func failsUnless(ignored bool) scan.Outcome {
	if ignored {
		return scan.Loaded
	}
	return scan.Failed
}

// reportValue is report, except that a value that is sure to fail outranks one whose result is not known.
func (c *cursor) reportValue(outcome scan.Outcome, problem error, column int) {
	if outcome == scan.Failed && c.load.Outcome == scan.Unknown {
		if _, onValue := errors.AsType[scan.ConversionError](c.load.Problem); onValue {
			c.load.Outcome = scan.Loaded
		}
	}
	c.report(outcome, problem, column)
}

func (c *cursor) convert(f *record.Field, col *columnRules, column int) {
	result := col.conversion.convert(c.batch.Value(*f))
	switch result.outcome {
	case scan.Loaded:
		*f = c.batch.Keep(int(f.Origin), append(c.batch.Spare(), result.loaded...), 0)
	case scan.Failed:
		f.End, f.Flags, result.outcome = f.Start, f.Flags|record.Null, failsUnless(col.ignoresErrors)
	case scan.Unknown:
	default:
		return
	}
	c.reportValue(result.outcome, col.conversion.problem(result), column)
}

func (m *model) Overflow(i int, value []byte) (width, needed int) {
	// No misreading makes text more than this many times as long.
	const mostGrowth = 8
	limit := m.column(i).Length
	if limit.Size == 0 || len(value)*mostGrowth <= limit.Size {
		return 0, 0
	}
	if m.recodes {
		value = misread(nil, value, m.file.Encoding, m.encoding)
	}
	if limit.Holds(value) {
		return 0, 0
	}
	return limit.Size, limit.Unit.Count(value)
}

func (c *cursor) meetNUL(f *record.Field, column int) {
	switch at := bytes.IndexByte(c.batch.Value(*f), 0); {
	case at < 0:
	case c.nul == nulCutsValue:
		f.End = f.Start + uint32(at)
		c.report(scan.Loaded, scan.ErrNUL, column)
	default:
		c.load.Column = column
	}
}

// misread appends what value becomes when it is written in one encoding and read in another.
func misread(dst, value []byte, written, read scan.Encoding) []byte {
	if !written.IsUTF8() {
		value, _ = written.Encode(nil, value)
	}
	return read.Decode(dst, value)
}
