package compare

import (
	"io"

	"github.com/flatiron/flatiron/parse/record"
)

// An output gathers text for a writer. Unlike a bufio.Writer, it is appended to in place.
type output struct {
	w    io.Writer
	text []byte
	// err is the first error in writing.
	err error
}

const outputBuffer = 64 << 10

// spill writes the text once there is enough of it.
func (o *output) spill() error {
	if len(o.text) < outputBuffer {
		return o.err
	}
	return o.flush()
}

func (o *output) flush() error {
	if o.err == nil {
		_, o.err = o.w.Write(o.text)
	}
	o.text = o.text[:0]
	return o.err
}

func (o *output) print(parts ...string) {
	for _, part := range parts {
		o.text = append(o.text, part...)
	}
}

// printable prints data for a terminal, and returns its width there.
func (o *output) printable(data []byte) (width int) {
	o.text, width = record.AppendPrintable(o.text, data)
	return width
}
