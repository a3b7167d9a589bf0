package xmlout

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Options shape the XML of a table.
type Options struct {
	// Root and Record name the elements. The defaults are Records and Record.
	Root, Record string
	// Namespace is that of the root. As in BizTalk, the records are in none
	// unless Qualified is set.
	Namespace string
	Qualified bool
	// Envelope, under a schema, names a root that holds the header, every message and the trailer.
	Envelope string
	// Compact drops the indentation.
	Compact bool
}

// Validate reports a name or namespace that XML cannot hold.
func (o Options) Validate() error {
	for _, name := range []string{o.Root, o.Record, o.Envelope} {
		if legal := Name(name); legal != name {
			return fmt.Errorf("%q is not a legal XML name: try %s", name, cmp.Or(legal, "Record"))
		}
	}
	reserved := o.Namespace == "http://www.w3.org/XML/1998/namespace" || o.Namespace == "http://www.w3.org/2000/xmlns/"
	if reserved || Unholdable([]byte(o.Namespace)) >= 0 {
		return fmt.Errorf("%q cannot be a document's namespace", o.Namespace)
	}
	return nil
}

// Types returns the root and the record type of a table, for valid options and columns with any names.
func (o Options) Types(columns []string) []*record.Type {
	root := &record.Type{Name: record.Name{Local: cmp.Or(o.Root, "Records"), Namespace: o.Namespace}}
	row := &record.Type{Name: record.Name{Local: cmp.Or(o.Record, "Record")}, Parent: root, Index: 1}
	if o.Qualified {
		row.Namespace = o.Namespace
	}
	for _, name := range Names(columns) {
		row.Columns = append(row.Columns, record.Name{Local: name, Namespace: row.Namespace})
	}
	return []*record.Type{root, row}
}

// An Encoder turns batches into documents, one after another. It is not safe for concurrent use.
type Encoder struct {
	tags *Tags
	// markup writes the records of the type that row has the tags of.
	markup *scan.Markup
	row    *element
	// suspects are the bytes that can begin valid UTF-8 that XML cannot hold.
	suspects scan.Set
	found    scan.Mask
	// special marks the bytes of the loaded batch that may need escaping.
	special scan.Mask
	// depth counts the open elements, and inTag says that the last still takes attributes.
	depth int
	inTag bool
}

// NewEncoder returns an encoder for records of the types that the tags were made for.
func (t *Tags) NewEncoder() *Encoder {
	e := &Encoder{tags: t}
	e.suspects.Add(controls + "\uFFFF"[:1])
	return e
}

// Check appends a refusal for each row of b that XML cannot hold.
func (e *Encoder) Check(refusals []record.Refusal, b *record.Batch) []record.Refusal {
	if e.holds(b.Raw) && e.holds(b.Spare()) {
		return refusals
	}
	return Refusals(refusals, b, e.tags.enveloped, Unholdable)
}

// Refusals appends one for each row with a value in which find, which is
// [Unholdable] or a part of it, gives an offset. Envelope includes the header and the trailer.
func Refusals(refusals []record.Refusal, b *record.Batch, envelope bool, find func(value []byte) int) []record.Refusal {
	for row := range b.Rows {
		if b.Nested() && b.Places[row].Type.Envelope && !envelope {
			continue
		}
		for i, f := range b.Record(row) {
			value := b.Value(f)
			if bad := find(value); bad >= 0 {
				fault := Explain(value[bad:])
				if fault.At = b.Source(f, bad); b.Nested() {
					blameField(&fault, b.Places[row].Type, b.Column(row, i))
				}
				refusals = append(refusals, record.Refusal{Row: row, Fault: fault})
				break
			}
		}
	}
	return refusals
}

func blameField(fault *record.Fault, t *record.Type, column int) {
	path := t.Columns[column].Local
	if t.Columns[column].Attribute {
		path = "@" + path
	}
	for ; t != nil; t = t.Parent {
		path = t.Local + "/" + path
	}
	if fault.Message += ", in " + path; !errors.Is(fault.Err, record.ErrEncoding) {
		fault.Hints = record.Hints("if it is padding, set it as the field's pad_char; if the file is UTF-16, add %v", record.OptEncoding.To("utf-16le"))
	}
}

func (e *Encoder) holds(text []byte) bool {
	e.found = e.suspects.Find(e.found, text)
	for at := e.found.Next(0); at < len(text); at = e.found.Next(at + 1) {
		if Unholdable(text[at:min(at+len("\uFFFF"), len(text))]) == 0 {
			return false
		}
	}
	return scan.InvalidUTF8(text) < 0
}

// AppendTable is [scan.Markup.Append] for whole records of one type, which go inside the root.
func (e *Encoder) AppendTable(dst []byte, b *record.Batch, from, to int) (text []byte, next int) {
	if from == to {
		return dst, to
	}
	row := &e.tags.types[len(e.tags.types)-1]
	if b.Nested() {
		row = &e.tags.types[b.Places[0].Type.Index]
	}
	if e.row != row {
		e.row, e.markup = row, row.markup(e.tags.inText)
	}
	return e.markup.Append(dst, b, from, to, func(dst []byte, f record.Field) []byte { return e.appendText(dst, b.Value(f)) })
}

// Load prepares for [Encoder.AppendMixed] of the rows of b.
func (e *Encoder) Load(b *record.Batch) { e.special = e.tags.anywhere.Find(e.special, b.Raw) }

// AppendMixed appends one row of a message, and reports whether the message
// ends with it. The root's end tag is left to [Encoder.End].
func (e *Encoder) AppendMixed(dst []byte, b *record.Batch, row int) (text []byte, ended bool) {
	place := &b.Places[row]
	t, omitEmpty := &e.tags.types[place.Type.Index], place.Type.OmitEmpty
	if !omitEmpty || place.Type.Parent == nil {
		dst = e.start(dst, t)
	}
	plain, fields := !e.special.Any(int(b.Rows[row].Start), int(b.Rows[row].End)), b.Record(row)
	columns := b.FieldColumns[int(place.FieldsEnd)-len(fields):]
	for i, f := range fields {
		value, column := b.Value(f), &t.columns[columns[i]]
		if omitEmpty {
			if len(value) == 0 {
				continue
			}
			dst = e.start(dst, t)
		}
		if !column.attribute {
			dst = e.Enter(dst)
		}
		switch dst = column.start.appendTo(dst); {
		case f.Flags&record.Escaped == 0 && (plain || !e.special.Any(int(f.Start), int(f.End))):
			dst = append(dst, value...)
		case column.attribute:
			dst = appendEscaped(dst, value, &inAttribute)
		default:
			dst = e.appendText(dst, value)
		}
		dst = column.end.appendTo(dst)
	}
	// The row leaves its record open, so that is the first to end.
	for range place.Closes {
		if t.parent == nil {
			return dst, true
		}
		dst, t = e.end(dst, t), t.parent
	}
	return dst, false
}

// Begin appends the start of a table's document.
func (e *Encoder) Begin(dst []byte) []byte { return e.Enter(e.start(dst, e.tags.root)) }

// Enter ends the start tag of the open element, if that is still to do, so that children can follow.
func (e *Encoder) Enter(dst []byte) []byte {
	if e.inTag {
		dst, e.inTag = append(dst, '>'), false
	}
	return dst
}

// End appends the end of a document.
func (e *Encoder) End(dst []byte) []byte { return e.end(dst, e.tags.root) }

// start opens an element and those around it, unless they are open.
func (e *Encoder) start(dst []byte, t *element) []byte {
	if t.depth < e.depth {
		return dst
	}
	if t.depth > e.depth {
		dst = e.start(dst, t.parent)
	}
	dst = t.start.appendTo(e.Enter(dst))
	e.depth, e.inTag = e.depth+1, true
	return dst
}

// end closes an element, if it was opened.
func (e *Encoder) end(dst []byte, t *element) []byte {
	if t.depth >= e.depth {
		return dst
	}
	tag := &t.end
	if e.inTag {
		tag = &t.endEmpty
	}
	e.depth, e.inTag = t.depth, false
	return tag.appendTo(dst)
}

// appendText escapes a value that passed [Encoder.Check].
func (e *Encoder) appendText(dst, value []byte) []byte {
	const long = 96
	if len(value) < long {
		return appendEscaped(dst, value, &inText)
	}
	e.found = e.tags.inText.Find(e.found, value)
	done := 0
	for at := e.found.Next(0); at < len(value); at = e.found.Next(done) {
		dst, done = append(append(dst, value[done:at]...), references[inText[value[at]]]...), at+1
	}
	return append(dst, value[done:]...)
}
