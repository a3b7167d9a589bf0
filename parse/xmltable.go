package parse

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse/internal/xmlin"
	"github.com/flatiron/flatiron/parse/internal/xmlout"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
	"github.com/flatiron/flatiron/parse/schema"
)

// An XMLTable reads XML with no schema as a table: each child of the root is a
// record, whose attributes and elements are its fields. It presents itself as
// CSV, for any writer. An empty or missing field is NULL.
type XMLTable struct {
	// Records counts those that have been read.
	Records int64

	in    *xmlin.Reader
	names []string
	// elements are the columns' names in the XML.
	elements []string
	// row is the name of the records. A new field adds a column only in the first.
	row                 string
	addsColumns, header bool

	batch record.Batch
	// lines holds the line of each row of the batch.
	lines []int64
	// held says that the batch has the first record, which is still to be read.
	held, sentHeader, ended bool
}

// OpenXML reads as far as the end of the first record. It heeds three options.
// Fields names the columns, which are otherwise those of the first record. Header
// says whether a header row comes first: by default one does, unless the names
// are Field1, Field2 and so on. MaxRecord bounds a value.
func OpenXML(ctx context.Context, r io.Reader, o Options) (*XMLTable, error) {
	t := &XMLTable{in: xmlin.NewReader(ctx, r, cmp.Or(o.MaxRecord, DefaultMaxRecord)), addsColumns: len(o.Fields) == 0}
	t.names, t.elements = o.Fields, xmlout.Names(o.Fields)
	if t.in.Child() {
		t.refuseAttributes()
		t.held = t.readRecord()
	}
	if t.addsColumns {
		t.names, t.addsColumns = t.elements, false
	}
	t.header = !slices.Equal(t.names, xmlout.Names(make([]string, len(t.names))))
	if o.Header != nil {
		t.header = *o.Header && len(t.names) > 0
	}
	return t, t.in.Err()
}

// Names returns the columns' names.
func (t *XMLTable) Names() []string { return t.names }

// HasHeader reports whether the first batch is a header.
func (t *XMLTable) HasHeader() bool { return t.header }

// Table describes the batches.
func (t *XMLTable) Table() scan.Table {
	return scan.Table{Dialect: scan.CSV(), Columns: len(t.names), LineEnd: "\r\n"}
}

// Encoding is UTF-8.
func (t *XMLTable) Encoding() scan.Encoding { return scan.Encoding{} }

// BOM is false.
func (t *XMLTable) BOM() bool { return false }

// Read implements [record.Reader]. A writer's refusal gets the line of the record in the XML.
func (t *XMLTable) Read(context.Context) (*record.Batch, error) {
	if t.header && !t.sentHeader {
		t.sentHeader = true
		return t.headerBatch(), nil
	}
	b := &t.batch
	if !t.held {
		b.Reset(b.Raw[:0], 0)
		t.lines = t.lines[:0]
	}
	for t.held = false; len(b.Raw) < usualBuffer/2 && len(b.Fields()) < scan.MaxFields && t.readRecord(); {
		continue
	}
	if err := t.in.Err(); err != nil || b.Len() == 0 {
		return nil, cmp.Or(err, io.EOF)
	}
	b.Columns, b.OnRefusal = len(t.names), func(_ *record.Batch, row int, err *record.Error) error {
		return &record.Error{Fault: err.Fault, Line: t.lines[row], Column: 1}
	}
	t.Records += int64(b.Len())
	return b, nil
}

func (t *XMLTable) headerBatch() *record.Batch {
	b := &record.Batch{Kind: record.Header, Columns: len(t.names), Line: 1}
	for _, name := range t.names {
		b.Add(len(b.Raw), len(b.Raw), len(b.Raw)+len(name), 0)
		b.Raw = append(append(b.Raw, name...), ',')
	}
	endCSVRow(b, 0)
	return b
}

// endCSVRow turns the comma after a row's last value into a line end.
func endCSVRow(b *record.Batch, start int) {
	end := max(start, len(b.Raw)-1)
	b.Raw = append(b.Raw[:end], "\r\n"...)
	b.Rows = append(b.Rows, record.Row{Start: uint32(start), End: uint32(end), Next: uint32(len(b.Raw))})
}

func (t *XMLTable) readRecord() bool {
	in, b := t.in, &t.batch
	if t.ended = t.ended || !in.Child(); t.ended {
		_ = in.Finish() // Its error stays in the reader.
		return false
	}
	if t.row == "" {
		t.row = string(xmlin.Local(in.Name))
	} else if string(xmlin.Local(in.Name)) != t.row {
		t.refuseAsNoTable("expected another %s, but found %s", t.row, in.Name)
	}
	start, first, column := len(b.Raw), len(b.Fields()), -1
	t.lines = append(t.lines, in.Line())
	for range t.elements {
		b.Add(start, start, start, fieldNotMet)
	}
	for _, x := range in.Attributes {
		if x.IsData() {
			column = t.column(x.Name, column, first)
			t.set(first+column, x.Value)
		}
	}
	for {
		if next := column + 1; next < len(t.elements) && b.Fields()[first+next].Flags == fieldNotMet {
			if value, ok := in.PlainChild(t.elements[next]); ok {
				t.set(first+next, value)
				column = next
				continue
			}
		}
		if !in.Child() {
			break
		}
		column = t.column(in.Name, column, first)
		t.refuseAttributes()
		t.set(first+column, in.Content())
	}
	if len(t.elements) == 0 {
		t.refuse(t.row+" has no fields", "name the columns with %v", record.OptFields)
	}
	for i, fields := first, b.Fields(); i < len(fields); i++ {
		if fields[i].Start == fields[i].End {
			fields[i].Flags = record.Null
		}
	}
	endCSVRow(b, start)
	return in.Err() == nil
}

// fieldNotMet flags a field of the current record until its element or attribute is read.
const fieldNotMet = record.Null

// column finds a field's column, which is usually the one after the last.
func (t *XMLTable) column(name []byte, last, first int) int {
	column := last + 1
	if column >= len(t.elements) || string(name) != t.elements[column] {
		name = xmlin.Local(name)
		column = slices.Index(t.elements, string(name))
	}
	switch {
	case column < 0 && t.addsColumns && len(t.elements) < scan.MaxFields:
		column, t.elements = len(t.elements), append(t.elements, string(name))
		t.batch.Add(0, 0, 0, fieldNotMet)
	case column < 0:
		t.refuse(fmt.Sprintf("%s is not among the columns", name), "the first record sets them, unless %v names them all", record.OptFields)
	case t.batch.Fields()[first+column].Flags != fieldNotMet:
		t.refuseAsNoTable("%s has a second %s", t.row, name)
	}
	return column
}

func (t *XMLTable) set(field int, value []byte) {
	if b := &t.batch; t.in.Err() == nil {
		start := uint32(len(b.Raw))
		b.Fields()[field] = record.Field{Start: start, End: start + uint32(len(value)), Origin: start}
		b.Raw = append(append(b.Raw, value...), ',')
	}
}

func (t *XMLTable) refuseAttributes() {
	for _, x := range t.in.Attributes {
		if x.IsData() {
			t.refuseAsNoTable("a table has no place for the attribute %s of %s", x.Name, t.in.Name)
		}
	}
}

func (t *XMLTable) refuse(message, hint string, option record.Option) {
	t.in.Refuse(record.Fault{Err: schema.ErrMismatch, Message: message, Hints: record.Hints(hint, option)})
}

func (t *XMLTable) refuseAsNoTable(format string, args ...any) {
	t.refuse(fmt.Sprintf(format, args...), "XML that is not a plain table needs %v", record.OptSchema)
}
