// Package xmlin reads XML documents that hold data, element by element. It
// exists because encoding/xml, which is several times slower (see BenchmarkRead),
// would set the pace of the assembler. It reads no DTD, and so expands and fetches nothing.
package xmlin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// ErrSyntax is the kind of every fault that this package finds.
var ErrSyntax = errors.New("the XML is not well formed")

// maxDepth bounds the nesting of elements.
const maxDepth = 256

// An Attribute has a name, with its prefix, and a decoded value.
type Attribute struct{ Name, Value []byte }

// A Reader is at one element of a document. What it hands out is valid until
// its next move. After an error it finds nothing more.
type Reader struct {
	// Name, with its prefix, and Attributes are those of the element just entered.
	Name       []byte
	Attributes []Attribute
	// Mixed lets [Reader.Child] pass over text.
	Mixed bool

	ctx      context.Context
	source   io.Reader
	encoding scan.Encoding
	// readErr is why source has no more: [io.EOF], or a failure.
	readErr error
	// in holds the text that is in use, and knows where in the document that is.
	in record.Batch
	// at is the next byte to read, and mark the start of the last tag.
	at, mark int
	// special marks the special bytes of the text. Up to legalEnd, the unread text has only characters that XML can hold.
	special  scan.Mask
	legalEnd int
	maxToken int
	err      error
	// open holds the names of the open elements, which begin at starts.
	open   []byte
	starts []int
	// empty says that the element just entered closed itself.
	empty, sawRoot bool
	decoded        []byte
}

// NewReader reads a document in which no tag or value is longer than maxToken bytes.
func NewReader(ctx context.Context, r io.Reader, maxToken int) *Reader {
	x := &Reader{ctx: ctx, in: record.Batch{Line: 1}, maxToken: maxToken}
	x.source, x.encoding, x.err = decoded(r)
	return x
}

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Refuse stops the reading with a fault at the last tag.
func (r *Reader) Refuse(fault record.Fault) {
	if fault.At = r.mark; r.err == nil {
		r.err = r.in.Locate(r.mark, fault)
	}
}

// Stop stops the reading with an error that has no place in the document.
func (r *Reader) Stop(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Line returns the line of the last tag.
func (r *Reader) Line() int64 { return r.in.LineAt(r.mark) }

func (r *Reader) fail(at int, problem string) {
	r.mark = at
	r.Refuse(record.Fault{Err: ErrSyntax, Message: problem})
}

// Local returns a name without its prefix.
func Local(name []byte) []byte {
	for i, c := range name {
		if c == ':' {
			return name[i+1:]
		}
	}
	return name
}

// IsData reports whether the attribute holds data, unlike xmlns and the xsi attributes.
func (a Attribute) IsData() bool {
	prefix, local, prefixed := bytes.Cut(a.Name, []byte{':'})
	if string(prefix) == "xmlns" || prefixed && string(prefix) == "xml" {
		return false
	}
	switch string(local) {
	case "nil", "schemaLocation", "noNamespaceSchemaLocation":
		return false
	}
	return string(a.Name) != "xsi:type"
}

// Child enters the next child of the current element, or else leaves that
// element and returns false. At first, the current element is the document.
func (r *Reader) Child() bool {
	if r.empty {
		return r.leave()
	}
	for r.err == nil {
		text := r.in.Raw
		at := skipSpace(text, r.at)
		r.at, r.mark = at, at
		switch {
		case len(text)-at < len(cdataOpen) && r.more():
		case at == len(text):
			r.endOfText()
			return false
		case text[at] != '<' && r.Mixed && len(r.starts) > 0:
			r.at += max(0, r.find("<"))
		case text[at] != '<' || at+1 == len(text):
			r.strayText()
		case text[at+1] == '/':
			return r.endTag()
		case text[at+1] == '!' || text[at+1] == '?':
			if data := r.passMarkup(); !r.Mixed && len(bytes.TrimSpace(data)) > 0 {
				r.strayText()
			}
		default:
			return r.startTag()
		}
	}
	return false
}

// Content returns the text of the element just entered, and leaves it.
func (r *Reader) Content() []byte {
	if r.empty {
		r.leave()
		return nil
	}
	if value, ok := r.plainContent(); ok {
		return value
	}
	r.decoded = r.decoded[:0]
	for r.err == nil {
		size := r.find("<")
		if size < 0 {
			break
		}
		r.decoded = r.decode(r.decoded, r.at, r.at+size)
		r.at += size
		for len(r.in.Raw)-r.at < len(cdataOpen) && r.more() {
			continue
		}
		switch rest := r.in.Raw[r.at:]; {
		case len(r.decoded) > r.maxToken:
			r.tooLong()
		case bytes.HasPrefix(rest, []byte("</")):
			r.endTag()
			return r.decoded
		case bytes.HasPrefix(rest, []byte("<!")), bytes.HasPrefix(rest, []byte("<?")):
			r.decoded = appendLines(r.decoded, r.passMarkup())
		default:
			r.fail(r.at, fmt.Sprintf("%s should hold a value, but holds an element", r.current()))
		}
	}
	return nil
}

// plainContent is Content for a value that needs no decoding and whose end tag is at hand.
func (r *Reader) plainContent() ([]byte, bool) {
	end := r.special.Next(r.at)
	if end > r.legalEnd || end-r.at > r.maxToken {
		return nil, false
	}
	value := r.in.Raw[r.at:end]
	return value, r.passEndTag(len(value))
}

// PlainChild is [Reader.Child] and then [Reader.Content], if the next child has this
// name, no attributes and a value that needs no decoding. Otherwise it does nothing.
func (r *Reader) PlainChild(name string) (value []byte, ok bool) {
	text := r.in.Raw[:r.legalEnd]
	at := skipSpace(text, r.at)
	start := at + len(name) + len("<>")
	if r.empty || r.err != nil || name == "" || start > len(text) || text[at] != '<' || text[start-1] != '>' || string(text[at+1:start-1]) != name {
		return nil, false
	}
	end := r.special.Next(start)
	if end > len(text) || end-start > r.maxToken || !isEndTag(text[end:], name) {
		return nil, false
	}
	r.mark, r.at = at, end+len(name)+len("</>")
	return text[start:end], true
}

// Finish checks that nothing follows the root element, and returns the first error.
func (r *Reader) Finish() error {
	if r.Child() {
		r.fail(r.mark, "a second root element begins here")
	}
	return r.err
}

func (r *Reader) current() []byte { return r.open[r.starts[len(r.starts)-1]:] }

func (r *Reader) leave() bool {
	last := len(r.starts) - 1
	r.open, r.starts, r.empty = r.open[:r.starts[last]], r.starts[:last], false
	return false
}

func (r *Reader) strayText() {
	if len(r.starts) == 0 {
		r.fail(r.mark, "this is not XML: text stands outside the root element")
		return
	}
	r.fail(r.mark, fmt.Sprintf("%s should hold only elements, but holds text", r.current()))
}

func (r *Reader) tooLong() {
	r.Refuse(record.Fault{
		Err: record.ErrTooLong, Message: fmt.Sprintf("a tag or value is longer than %d bytes", r.maxToken),
	})
}
