package compare

import (
	"encoding/binary"
	"io"
	"slices"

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

// appendRepeated appends a whole word at a time, since most runs are short.
func appendRepeated(dst []byte, c byte, count int) []byte {
	end, word := len(dst)+count, 0x0101010101010101*uint64(c)
	for len(dst) < end {
		dst = slices.Grow(dst, 32)
		for i, room := 0, dst[len(dst):len(dst)+32]; i < 32; i += 8 {
			binary.LittleEndian.PutUint64(room[i:], word)
		}
		dst = dst[:len(dst)+32]
	}
	return dst[:end]
}
