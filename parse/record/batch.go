// Package record holds what every reader yields and every writer takes:
// batches of records, as ranges over a buffer, and errors that know their place.
package record

import (
	"bytes"
	"strings"
)

// Flags say how a field was written.
type Flags uint32

const (
	// Qualified marks a field that stood between qualifiers.
	Qualified Flags = 1 << iota
	// Escaped marks a value that is not a plain range of the input, because
	// escapes were undone or a repair built it.
	Escaped
	// Null marks a field that holds no value. Its range is empty.
	Null
)

// A Field locates one value. Get its bytes from [Batch.Value].
type Field struct {
	// Start and End bound the value in [Batch.Raw], unless it is [Escaped].
	Start, End uint32
	// Origin is where the field begins in [Batch.Raw], qualifier included.
	Origin uint32
	Flags  Flags
}

// A Row locates one record in [Batch.Raw]. Its text is [Start, End), and its
// line end, which the last record may lack, is [End, Next).
type Row struct {
	Start, End, Next uint32
}

// Kind says which part of a file a batch is.
type Kind uint8

const (
	// Records is a batch of data records.
	Records Kind = iota
	// Header is the one record that names the columns.
	Header
	// Outside is text that is not part of the table, such as a title. It has no rows.
	Outside
	// Rejected is the text of a refused record that was set aside. It has no rows.
	Rejected
)

// An Index finds the fields of a batch when they are first asked for, so that
// a job that needs only the raw text never pays for them.
type Index interface {
	// Fill sets the fields of the batch's rows.
	Fill(b *Batch)
}

// A Batch is a stretch of consecutive records: those of a table, all with
// Columns fields, or those of a schema, with their Places. The batches of a file
// cover its text in order, with no gap.
//
// A batch and every slice that it hands out belong to its reader, and are valid
// until the next read. Copy what must last longer.
type Batch struct {
	Kind Kind
	// Raw is the text as it was read, after decoding.
	Raw []byte
	// Rows has one entry per record.
	Rows    []Row
	Columns int
	// Under a schema, Places has an entry for each row, and FieldColumns has
	// each field's index in the columns of its row's type. But if Columns is set,
	// the rows are whole records of one type, whose fields are as in a table.
	Places       []Place
	FieldColumns []uint32
	// Units lists the messages, or records of an only message, that can be set aside. It is empty
	// unless the reader takes rejects. Repaired lists the rows that a schema's reader has repaired.
	Units    []Unit
	Repaired []RepairedRow
	// Tolerated lists the rows that a naive reading took in spite of a fault.
	Tolerated []Refusal
	// Sound says that Raw is these records, well-formed in the reader's dialect, and so can be copied.
	Sound bool
	// Unwanted marks [Outside] text that is to be left out, even where titles and comments are copied.
	Unwanted bool
	// AsRow is set for [Outside] text that has the table's columns, as a total or a repeated header has.
	// It holds that one row, whose text is the end of Raw.
	AsRow *Batch
	// Repairs says what was done to read a damaged record. Such a record has a batch to itself.
	Repairs []string
	// Fault says why a [Rejected] batch was refused.
	Fault *Error

	// Line and Offset place the first byte of Raw in its file.
	Line, Offset int64
	// MidLine counts the characters of that line that come before Raw.
	MidLine int64
	// Gaps, in one table of several, account for the lines of the others. Offset then counts only its own text.
	Gaps Gaps
	// LineBreak is what ends a line when lines are counted. Empty means LF.
	LineBreak string
	// Index, if set, fills in the fields on demand.
	Index Index
	// OnRefusal, if set, decides what [Batch.Refuse] does.
	OnRefusal func(b *Batch, row int, err *Error) error

	fields  []Field
	filled  bool
	decoded []byte
	counted lineCount
}

// Reset empties the batch for reuse over raw, keeping its storage.
func (b *Batch) Reset(raw []byte, columns int) {
	*b = Batch{
		Raw: raw, Columns: columns, Rows: b.Rows[:0], Places: b.Places[:0], FieldColumns: b.FieldColumns[:0],
		fields: b.fields[:0], decoded: b.decoded[:0], Units: b.Units[:0],
	}
}

// Len is the number of records.
func (b *Batch) Len() int { return len(b.Rows) }

// Fields returns the fields of all records, one record after another.
func (b *Batch) Fields() []Field {
	if b.Index != nil && !b.filled {
		b.filled = true
		b.Index.Fill(b)
	}
	return b.fields
}

// Record returns the fields of one record.
func (b *Batch) Record(row int) []Field {
	if b.Mixed() {
		return b.fields[b.fieldsStart(row):b.Places[row].FieldsEnd]
	}
	return b.Fields()[row*b.Columns : (row+1)*b.Columns]
}

func (b *Batch) fieldsStart(row int) int {
	if row == 0 {
		return 0
	}
	return int(b.Places[row-1].FieldsEnd)
}

// Nested reports whether the rows were read by a schema, and so have Places.
func (b *Batch) Nested() bool { return len(b.Places) > 0 }

// Mixed reports whether the rows may differ in their types and columns.
func (b *Batch) Mixed() bool { return b.Columns == 0 && b.Nested() }

// Column returns the column of a row's ith field. A schema's row may lack some columns.
func (b *Batch) Column(row, i int) int {
	if b.Mixed() {
		return int(b.FieldColumns[b.fieldsStart(row)+i])
	}
	return i
}

// Value returns a field's value, with qualifiers and escapes removed.
func (b *Batch) Value(f Field) []byte {
	if f.Flags&Escaped != 0 {
		return b.decoded[f.Start:f.End]
	}
	return b.Raw[f.Start:f.End]
}

// Source returns the offset in Raw of a byte of a field's value.
func (b *Batch) Source(f Field, offset int) int {
	if f.Flags&Escaped == 0 {
		return int(f.Start) + offset
	}
	// Undoing escapes only leaves bytes out, so the value can be traced through its text.
	at := int(f.Origin) - 1
	for _, c := range b.Value(f)[:min(offset+1, int(f.End-f.Start))] {
		found := bytes.IndexByte(b.Raw[min(at+1, len(b.Raw)):], c)
		if found < 0 {
			return int(f.Origin)
		}
		at += 1 + found
	}
	return max(at, int(f.Origin))
}

// Strings returns a copy of one record's values, one for each column.
func (b *Batch) Strings(row int) []string {
	values := make([]string, b.Columns)
	if b.Nested() {
		values = make([]string, len(b.Places[row].Type.Columns))
	}
	// The values share one allocation.
	fields, size := b.Record(row), 0
	for _, f := range fields {
		size += int(f.End - f.Start)
	}
	var text strings.Builder
	text.Grow(size)
	for i, f := range fields {
		start := text.Len()
		text.Write(b.Value(f))
		values[b.Column(row, i)] = text.String()[start:]
	}
	return values
}

// Truncate keeps the first rows records of a table, and the text up to their end.
func (b *Batch) Truncate(rows int) {
	b.Rows = b.Rows[:rows]
	b.fields = b.fields[:min(len(b.fields), rows*b.Columns)]
	if rows == 0 {
		b.Raw = b.Raw[:0]
		return
	}
	b.Raw = b.Raw[:b.Rows[rows-1].Next]
}

// A Refusal is a row of a batch with a fault, such as a value that a writer cannot hold.
type Refusal struct {
	Row   int
	Fault Fault
}

// Refuse is how a writer reports a record that it cannot hold. A nil result
// means that the record was set aside, and the writer goes on without its [Batch.Unit].
func (b *Batch) Refuse(row int, fault Fault) error {
	err := b.Locate(int(b.Rows[row].Start), fault)
	if b.OnRefusal == nil || b.Kind == Header {
		return err
	}
	return b.OnRefusal(b, row, err)
}
