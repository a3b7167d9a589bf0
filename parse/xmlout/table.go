package xmlout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/charset"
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
	// Compact drops the indentation.
	Compact bool
}

// Validate reports a name or namespace that XML cannot hold.
func (o Options) Validate() error {
	for _, name := range []string{o.Root, o.Record} {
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

// A Table holds the fixed text of a table's XML.
type Table struct {
	// Head and Tail come before and after the records.
	Head, Tail string
	// opening comes before a record's first value.
	opening string
	pattern scan.Pattern
	// markup is the size of a record with no values.
	markup int
}

// NewTable lays out the XML for valid options and for columns with any names.
func NewTable(columns []string, o Options) *Table {
	root, row := cmp.Or(o.Root, "Records"), cmp.Or(o.Record, "Record")
	t, w := new(Table), Writer{Compact: o.Compact}
	w.Declare()
	w.Start(root)
	if o.Namespace != "" {
		w.Attribute("xmlns", []byte(o.Namespace))
	}
	t.Head = w.take()

	w.Start(row)
	if o.Namespace != "" && !o.Qualified {
		w.Attribute("xmlns", nil)
	}
	var between []string
	for _, name := range Names(columns) {
		w.Start(name)
		between = append(between, w.take())
		w.End(name)
	}
	w.End(row)
	between = append(between, w.take())
	w.End(root)
	t.Tail = w.take()

	if len(columns) > 0 {
		t.opening, t.pattern.Joints = between[0], between[1:]
		t.pattern.Joints[len(columns)-1] += t.opening
	}
	for _, joint := range t.pattern.Joints {
		t.markup += len(joint)
	}
	t.pattern.Special.Add("&<>\r")
	return t
}

// An Encoder turns batches into a table's XML. It is not safe for concurrent use.
type Encoder struct {
	table  *Table
	weaver *scan.Weaver
	// suspects are the bytes that can begin valid UTF-8 that XML cannot hold.
	suspects scan.Set
	found    scan.Mask
}

// NewEncoder returns an encoder for the table's records.
func (t *Table) NewEncoder() *Encoder {
	e := &Encoder{table: t, weaver: scan.NewWeaver(t.pattern)}
	e.suspects.Add(controls + "\uFFFF"[:1])
	return e
}

// Columns is the number of fields that each record must have.
func (e *Encoder) Columns() int { return len(e.table.pattern.Joints) }

// Check appends a refusal for each record of b that XML cannot hold.
func (e *Encoder) Check(refusals []record.Refusal, b *record.Batch) []record.Refusal {
	if e.holds(b.Raw) && e.holds(b.Spare()) {
		return refusals
	}
	for row := range b.Rows {
		for _, f := range b.Record(row) {
			value := b.Value(f)
			if bad := Unholdable(value); bad >= 0 {
				fault := Explain(value[bad:])
				fault.At = b.Source(f, bad)
				refusals = append(refusals, record.Refusal{Row: row, Fault: fault})
				break
			}
		}
	}
	return refusals
}

func (e *Encoder) holds(text []byte) bool {
	e.found = e.suspects.Find(e.found, text)
	for at := e.found.Next(0); at < len(text); at = e.found.Next(at + 1) {
		if Unholdable(text[at:min(at+len("\uFFFF"), len(text))]) == 0 {
			return false
		}
	}
	return charset.Invalid(text) < 0
}

// Append appends records of b that passed [Encoder.Check], starting at from and
// ending at to or sooner, and returns the next row. Long names can make the XML
// of a batch very large, so it comes in pieces.
func (e *Encoder) Append(dst []byte, b *record.Batch, from, to int) (text []byte, next int) {
	const pieceMarkup = 1 << 20
	if from == to {
		return dst, to
	}
	to = min(to, from+1+pieceMarkup/e.table.markup)
	dst = slices.Grow(dst, (to-from+1)*e.table.markup+int(b.Rows[to-1].Next-b.Rows[from].Start))
	dst, _ = e.weaver.Weave(append(dst, e.table.opening...), b, from, to, func(dst []byte, f record.Field, _ int) ([]byte, bool) {
		return e.appendText(dst, b.Value(f)), true
	})
	return dst[:len(dst)-len(e.table.opening)], to
}

// appendText escapes a value that passed [Encoder.Check].
func (e *Encoder) appendText(dst, value []byte) []byte {
	const long = 96
	if len(value) < long {
		return appendEscaped(dst, value, &inText)
	}
	e.found = e.table.pattern.Special.Find(e.found, value)
	done := 0
	for at := e.found.Next(0); at < len(value); at = e.found.Next(done) {
		dst, done = append(append(dst, value[done:at]...), references[inText[value[at]]]...), at+1
	}
	return append(dst, value[done:]...)
}
