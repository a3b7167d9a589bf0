package compare

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

// A rowCursor steps through the rows of a reading that have fields, and the units that it sets aside.
type rowCursor struct {
	reader  *parse.Reader
	columns map[string]int
	batch   *record.Batch
	row     int
	fields  []record.Field
	// start and end are the offsets of the fields in the file. Past the last row, err is set and they are the largest possible.
	// The row's line end runs up to limit.
	start, end, limit int64
	err               error
	// fault is that of a unit that was set aside, or else err if that is in the data. Reported says that a finding has it.
	fault    *record.Error
	reported bool
}

func openCursor(ctx context.Context, source io.Reader, o parse.Options, columns map[string]int) (rowCursor, error) {
	r, err := parse.Open(ctx, source, o)
	return rowCursor{reader: r, columns: columns, batch: new(record.Batch)}, err
}

func (c *rowCursor) next(ctx context.Context) {
	for c.fields, c.fault, c.reported = nil, nil, false; len(c.fields) == 0 && c.err == nil && c.fault == nil; {
		if c.row++; c.row < c.batch.Len() {
			c.fields = c.batch.Record(c.row)
		} else {
			c.batch, c.err = c.reader.Read(ctx)
			if c.row = -1; c.err == nil {
				c.fault = c.batch.Fault
			}
		}
	}
	switch b := c.batch; {
	case c.err != nil:
		c.start, c.end, c.limit = math.MaxInt64, math.MaxInt64, math.MaxInt64
		c.fault, _ = errors.AsType[*record.Error](c.err)
	case c.fault != nil:
		c.start, c.limit = b.Offset, b.Offset+int64(len(b.Raw))
		c.end = c.limit - 1
	default:
		c.start, c.end, c.limit = b.Offset+int64(c.fields[0].Origin), b.Offset+int64(b.Rows[c.row].End), b.Offset+int64(b.Rows[c.row].Next)
	}
}

// read takes the place of a cursor, and what is wrong there.
func (r *rowPair) read(c *rowCursor) {
	if c.fault != nil {
		r.line, r.delimiter, r.problem = c.fault.Line, "", c.fault.Problem()
		return
	}
	r.line, r.delimiter, r.problem = c.batch.LineAt(int(c.fields[0].Origin)), c.batch.Places[c.row].Type.Delimiter, ""
	if fault := c.tolerated(); fault != nil {
		r.problem = fault.Message
	}
}

func (c *rowCursor) name(field int) string {
	return c.batch.Places[c.row].Type.Columns[c.batch.Column(c.row, field)].Local
}

// tolerated returns the row's delimiter too many or stray wrap character, if it has one.
func (c *rowCursor) tolerated() *record.Fault {
	if at, found := slices.BinarySearchFunc(c.batch.Tolerated, c.row, func(r record.Refusal, row int) int { return r.Row - row }); found {
		return &c.batch.Tolerated[at].Fault
	}
	return nil
}

func (c *rowCursor) equals(other *rowCursor) bool {
	if len(c.fields) != len(other.fields) {
		return false
	}
	b, o := c.batch, other.batch
	sameType := b.Places[c.row].Type.Index == o.Places[other.row].Type.Index
	for i, f := range c.fields {
		sameColumn := sameType && b.Column(c.row, i) == o.Column(other.row, i) || c.name(i) == other.name(i)
		if !sameColumn || !bytes.Equal(b.Value(f), o.Value(other.fields[i])) {
			return false
		}
	}
	return true
}

// cells copies the row into the storage of dst.
func (c *rowCursor) cells(dst []columnValue) []columnValue {
	dst = slices.Grow(dst[:0], len(c.fields))[:len(c.fields)]
	for i, f := range c.fields {
		dst[i] = columnValue{c.columns[c.name(i)], append(slices.Grow(dst[i].value[:0], 1), c.batch.Value(f)...)}
	}
	return dst
}
