package xmlout

import (
	"strconv"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Tags are the fixed text of the documents for some record types, worked out once.
type Tags struct {
	types []element
	root  *element
	// enveloped says that root is around the roots of all the types.
	enveloped bool
	// inText holds the bytes that text must escape, and anywhere adds those of attributes.
	inText, anywhere scan.Set
}

// An element holds the tags of a record type or a column. A record's start tag lacks its >, to take attributes.
type element struct {
	// endEmpty ends a record that has no child elements.
	start, end, endEmpty tag
	attribute            bool
	depth                int
	parent               *element
	columns              []element
}

// A tag has a padded copy of its start, since copying a fixed size needs no call.
type tag struct {
	text   string
	padded [32]byte
}

func newTag(text string) tag {
	t := tag{text: text}
	copy(t.padded[:], text)
	return t
}

func (t *tag) appendTo(dst []byte) []byte {
	if room := dst[len(dst):cap(dst)]; len(t.text) <= len(t.padded) && len(room) >= len(t.padded) {
		*(*[len(t.padded)]byte)(room) = t.padded
		return dst[:len(dst)+len(t.text)]
	}
	return append(dst, t.text...)
}

// NewTags lays out the XML of a schema's types, or of those from [Options.Types].
func NewTags(types []*record.Type, compact bool) *Tags {
	t := &Tags{types: make([]element, len(types))}
	t.inText.Add("&<>\r")
	t.anywhere.Add("&<>\"\r\n\t")
	for i, source := range types {
		e, w := &t.types[i], Writer{Compact: compact}
		if source.Parent != nil {
			e.parent = &t.types[source.Parent.Index]
			e.depth = e.parent.depth + 1
			w.depth = e.depth
			w.startIn(source.Name, source.Parent.Namespace)
		} else {
			w.Declare()
			w.startIn(source.Name, "")
		}
		e.start, w.inTag = newTag(w.take()), false
		for n, column := range source.Columns {
			e.columns = append(e.columns, w.column(column, source.Namespace, n))
		}
		// An element that can have no children may not even hold white space.
		w.afterChild = w.afterChild || i+1 < len(types) && types[i+1].Parent == source
		w.End(source.Local)
		e.end = newTag(w.take())
		if e.endEmpty = newTag("></" + source.Local + ">"); e.parent == nil {
			e.endEmpty = newTag(">" + e.end.text)
		}
		if e.parent == nil && !source.Envelope {
			t.root = e
		}
	}
	return t
}

// NewEnvelopeTags is [NewTags] for one document that holds all the roots of a schema's types.
func NewEnvelopeTags(name string, types []*record.Type, compact bool) *Tags {
	nested := []*record.Type{{Name: record.Name{Local: name}}}
	for _, source := range types {
		inner := *source
		if inner.Index, inner.Parent = source.Index+1, nested[0]; source.Parent != nil {
			inner.Parent = nested[source.Parent.Index+1]
		}
		nested = append(nested, &inner)
	}
	t := NewTags(nested, compact)
	t.types, t.enveloped = t.types[1:], true
	return t
}

func (w *Writer) startIn(name record.Name, inherited string) {
	if w.Start(name.Local); name.Namespace != inherited {
		w.Attribute("xmlns", []byte(name.Namespace))
	}
}

func (w *Writer) column(name record.Name, inherited string, index int) (e element) {
	if !name.Attribute {
		w.startIn(name, inherited)
		w.endTag()
		e.start = newTag(w.take())
		w.End(name.Local)
		e.end = newTag(w.take())
		return e
	}
	if name.Namespace != "" {
		prefix := "ns" + strconv.Itoa(index)
		w.Attribute("xmlns:"+prefix, []byte(name.Namespace))
		name.Local = prefix + ":" + name.Local
	}
	return element{start: newTag(w.take() + " " + name.Local + `="`), end: newTag(`"`), attribute: true}
}

// markup writes whole records of this type in bulk.
func (row *element) markup(special scan.Set) *scan.Markup {
	template := scan.Template{Special: special}
	for i, column := range row.columns {
		next := row.end.text
		if i+1 < len(row.columns) {
			next = row.columns[i+1].start.text
		}
		template.Separators = append(template.Separators, column.end.text+next)
	}
	return scan.NewMarkup(row.start.text+">"+row.columns[0].start.text, template)
}
