package schema

import (
	"cmp"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/flatiron/flatiron/parse/charset"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
	"github.com/flatiron/flatiron/parse/xmlout"
)

const flushBytes = 64 << 10

// An xmlSink writes each message as a document.
type xmlSink struct {
	decoder
	Counts
	// create opens the output of a message. If it is nil, there must be just one, for out.
	create func() (io.WriteCloser, error)
	file   io.WriteCloser
	out    io.Writer

	text []byte
	// inTag says that a start tag lacks its >.
	inTag bool
	// unopened are the records that are written only if something in them is.
	unopened []*node
	// tail is the end of the only message, held until the whole file is known to be sound.
	tail string

	// special has a bit for each byte, from base on, that cannot simply be copied.
	special scan.Mask
	// nextSpecial is the first of them from the last field's start on.
	base, nextSpecial int
}

var mayNeedEscape = sync.OnceValue(func() *scan.Set {
	var set scan.Set
	for c := range byte(' ') {
		set.Add(string(c))
	}
	set.Add("&<>\"\xEF") // 0xEF begins U+FFFE and U+FFFF.
	return &set
})

func (x *xmlSink) take(events []event) error {
	if len(events) == 0 {
		return nil
	}
	x.base, x.nextSpecial = int(events[0].start), -1
	text := x.Text[x.base:events[len(events)-1].end]
	x.special = mayNeedEscape().Find(x.special, text)
	if charset.Invalid(text) >= 0 {
		for i := range x.special {
			x.special[i] = math.MaxUint64
		}
	}
	for i := range events {
		var err error
		switch e := &events[i]; e.kind {
		case opened:
			err = x.open(e)
		case closed:
			err = x.close(e.node)
		default:
			err = x.field(e)
		}
		if err == nil && len(x.text) >= flushBytes {
			err = x.flush()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *xmlSink) open(e *event) error {
	switch n := e.node; {
	case n.markup.open == "":
	case n.record == nil:
		return x.beginMessage(e)
	case n.schema.SuppressEmpty:
		x.unopened = append(x.unopened, n)
	default:
		x.start(n)
	}
	return nil
}

func (x *xmlSink) start(n *node) {
	x.endTag()
	x.text, x.inTag = append(x.text, n.markup.open...), true
}

func (x *xmlSink) endTag() {
	if x.inTag {
		x.text, x.inTag = append(x.text, '>'), false
	}
}

func (x *xmlSink) beginMessage(e *event) (err error) {
	x.Messages++
	switch {
	case x.create != nil:
		x.file, err = x.create()
		x.out = x.file
	case x.Messages > 1:
		return x.Locate(record.Fault{
			At: int(e.start), Err: ErrMessages, Message: "a second " + e.node.Name + " begins here, but an XML document has one root",
			Hint: "--split DIR writes a file for each message",
		})
	}
	x.start(e.node)
	return err
}

func (x *xmlSink) close(n *node) error {
	if n.hasFields {
		x.Records++
	}
	if last := len(x.unopened) - 1; last >= 0 || n.markup.open == "" {
		x.unopened = x.unopened[:max(0, last)]
		return nil
	}
	tag := n.markup.close
	if x.inTag {
		tag, x.inTag = n.markup.closeEmpty, false
	}
	if n.record == nil && x.create == nil {
		x.tail = tag
		return nil
	}
	if x.text = append(x.text, tag...); n.record != nil {
		return nil
	}
	if err := x.flush(); err != nil {
		return err
	}
	file := x.file
	x.file = nil
	return file.Close()
}

func (x *xmlSink) field(e *event) (err error) {
	n := e.node
	start, end := x.unpadded(e)
	value := x.Text[start:end]
	plain := e.kind < escaped && n.Date == nil
	if !plain || x.options.Validate {
		if value, err = x.value(e, start, end); err != nil {
			return err
		}
	}
	if n.markup.open == "" || len(value) == 0 && n.schema.SuppressEmpty {
		return nil
	}
	for _, r := range x.unopened {
		x.start(r)
	}
	if x.unopened = x.unopened[:0]; !n.Attribute {
		x.endTag()
	}
	if x.nextSpecial < start-x.base {
		x.nextSpecial = x.special.Next(start - x.base)
	}
	text, bad := x.text, -1
	text = append(text, n.markup.open...)
	switch {
	case plain && end-x.base <= x.nextSpecial:
		text = append(text, value...)
	case n.Attribute:
		text, bad = xmlout.AppendAttribute(text, value)
	default:
		text, bad = xmlout.AppendText(text, value)
	}
	if bad >= 0 {
		return x.unholdable(n, start+max(0, xmlout.Unholdable(x.Text[start:end])))
	}
	text = append(text, n.markup.close...)
	x.text = text
	return nil
}

func (x *xmlSink) unholdable(n *node, at int) error {
	fault := xmlout.Explain(x.Text[at:])
	if fault.At, fault.Message = at, fault.Message+", in "+n.path(); !errors.Is(fault.Err, record.ErrEncoding) {
		fault.Hint = "if it is padding, set it as the field's pad_char; if the file is UTF-16, add --encoding utf-16le"
	}
	return x.Locate(fault)
}

func (x *xmlSink) flush() (err error) {
	if len(x.text) > 0 {
		_, err = x.out.Write(x.text)
	}
	x.text = x.text[:0]
	return err
}

// finish ends the output after the reading has ended with err.
func (x *xmlSink) finish(err error) error {
	if x.file != nil {
		return errors.Join(err, x.file.Close())
	}
	if err == nil && x.create == nil && x.Messages == 0 {
		return x.Locate(record.Fault{
			At: x.pos, Err: ErrMessages, Message: "the file holds no " + x.body.Name + ", so there is no XML to write",
			Hint: "--split DIR takes any number of messages",
		})
	}
	if err == nil {
		x.text = append(x.text, x.tail...)
	} else if x.create != nil {
		return err
	}
	return cmp.Or(err, x.flush())
}
