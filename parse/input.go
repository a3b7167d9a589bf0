package parse

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

const (
	firstBuffer = 4 << 10
	// usualBuffer makes the cost of a read small, and still fits the second-level cache.
	usualBuffer = 256 << 10
	// spare is room after the text for the writers' wide copies.
	spare = 64
)

// input is a window on the decoded text.
type input struct {
	source io.Reader
	// section is the whole text, once it is being read by offset.
	section *io.SectionReader
	buffer  []byte
	// own is the buffer to go back to, while that is borrowed.
	own []byte
	// start is the first unread byte of the buffer, and offset its place in the text.
	start  int
	offset int64
	eof    bool
	// largest is the size past which the buffer stops doubling.
	largest int

	// The window hides the tail of the file, and what may yet turn out to be that.
	tail    tail
	visible int
	// A pipe cannot be searched afterwards, so it is watched for valid UTF-8 beyond ASCII.
	watchUTF8, heldUTF8 bool
}

// text returns the unread text that is known not to be the tail, and whether that is all.
func (in *input) text() (text []byte, atEOF bool) {
	return in.buffer[in.start:max(in.start, in.visible)], in.eof
}

func (in *input) unread() []byte { return in.buffer[in.start:] }

// consume moves past text. It can move past the buffer only once the input is detached.
func (in *input) consume(size int) {
	in.start += size
	in.offset += int64(size)
	if in.start > len(in.buffer) {
		in.buffer, in.start, in.visible = in.buffer[:0], 0, 0
		in.source = io.NewSectionReader(in.section, in.offset, in.section.Size()-in.offset)
	}
}

// more fills the buffer, growing it until it has its usual size, or if it is mostly unread.
func (in *input) more(usual int) error {
	unread := in.unread()
	if in.own != nil {
		in.buffer, in.own = slices.Grow(in.own, 2*len(unread)+spare), nil
	}
	size := max(cap(in.buffer)-spare, 0)
	switch {
	case size < usual:
		size = min(max(size*8, firstBuffer), usual)
	case size <= usualBuffer && len(unread) < usual/2:
		size = usual
	case len(unread) < size/2:
	case size < in.largest && size >= 4<<20:
		// Few steps leave few old buffers behind, and pages cost nothing until they are read into.
		size = min(size*4, in.largest)
		if size > in.largest/2 {
			size = in.largest
		}
	case size < in.largest || len(unread) == size:
		size *= 2
	}
	if size+spare != cap(in.buffer) {
		in.buffer = make([]byte, 0, size+spare)
	}
	in.buffer, in.start = append(in.buffer[:0], unread...), 0

	// Reads stay small after a long record, so that the text is still cached when it is used.
	// Among long records they are large, since one that is cut off is scanned again.
	want := min(size, len(unread)+max(usual, len(unread), min(4*len(unread), 4<<20)))
	var err error
	for len(in.buffer) < want && err == nil {
		var n int
		n, err = in.source.Read(in.buffer[len(in.buffer):want])
		in.buffer = in.buffer[:len(in.buffer)+n]
	}
	// Only a bare EOF is the end: a decompressor reports a cut-off file with other errors.
	if in.eof = errors.Is(err, io.EOF); err != nil && !in.eof {
		return err
	}
	in.heldUTF8 = in.heldUTF8 || in.watchUTF8 && holdsUTF8(in.buffer[len(unread):])
	in.hideTail()
	return nil
}

func (in *input) hideTail() { in.visible = in.start + in.tail.begins(in.unread(), in.eof) }

// rest returns the text that is not yet in the buffer.
func (in *input) rest() io.Reader {
	if in.eof {
		return bytes.NewReader(nil)
	}
	return in.source
}

// detach makes the input read text by offset, so that it can skip what workers have read.
func (in *input) detach(text *io.SectionReader) {
	read := in.offset + int64(len(in.unread()))
	in.section, in.source = text, io.NewSectionReader(text, read, text.Size()-read)
}

// borrow makes a detached input read from a worker's copy of the text at an offset, until [input.giveBack].
func (in *input) borrow(text []byte, offset int64) {
	if start := in.offset - offset; !in.eof && 0 <= start && start+int64(len(in.unread())) < int64(len(text)) {
		in.own, in.buffer, in.start, in.visible = in.buffer[:0], text, int(start), len(text)
		in.detach(in.section)
	}
}

func (in *input) giveBack() {
	if in.own != nil {
		in.buffer, in.own, in.start, in.visible = in.own, nil, 0, 0
		in.detach(in.section)
	}
}
