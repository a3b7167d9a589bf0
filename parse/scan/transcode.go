package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/flatiron/flatiron/parse/record"
)

// ErrUndecodable is what a reader returns after the last text that it could decode.
var ErrUndecodable = errors.New("bytes that are not valid in the encoding")

// NewReader returns r as UTF-8. UTF-8 itself passes through unchecked: see [InvalidUTF8].
func (e Encoding) NewReader(r io.Reader) io.Reader {
	if e.IsUTF8() {
		return r
	}
	return transform.NewReader(r, strictDecoder{e.codec.NewDecoder(), e, false})
}

// strictDecoder exists because x/text decodes bad input to U+FFFD with no error.
type strictDecoder struct {
	transform.Transformer
	encoding Encoding
	// marks writes 0xFF for bad input, and goes on.
	marks bool
}

func (d strictDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = d.Transformer.Transform(dst, src, atEOF)
	d.encoding.learnDuplicateCodes(dst[:written], src[:read])
	mark := []byte(string(utf8.RuneError))
	for done, source := 0, 0; ; {
		found := bytes.Index(dst[done:written], mark)
		if found < 0 {
			return written, read, err
		}
		// The mark is real text only if it encodes back to the bytes that it came from.
		original, bad := d.encoding.Encode(nil, dst[done:done+found+len(mark)])
		if bad >= 0 || !bytes.HasPrefix(src[source:], original) {
			if d.marks {
				return done + copy(dst[done:], bytes.ReplaceAll(dst[done:written], mark, []byte{0xFF})), read, err
			}
			return done + found, source, ErrUndecodable
		}
		done, source = done+found+len(mark), source+len(original)
	}
}

// Decode appends encoded bytes to dst as UTF-8, the way a careless program
// would: what is not valid becomes U+FFFD, and UTF-8 itself is not checked.
func (e Encoding) Decode(dst, encoded []byte) []byte {
	if e.IsUTF8() {
		return append(dst, encoded...)
	}
	dst, _, _ = transform.Append(e.codec.NewDecoder(), dst, encoded)
	return dst
}

// InvalidUTF8 returns the offset of the first byte of text that is not UTF-8, or -1.
func InvalidUTF8(text []byte) int {
	if validUTF8(text) {
		return -1
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size <= 1 {
			return at
		}
		at += size
	}
}

// Encode appends UTF-8 text to dst in this encoding. It also returns the offset
// of the first character that is invalid or that the encoding lacks, or -1.
func (e Encoding) Encode(dst, text []byte) (encoded []byte, bad int) {
	if bad = InvalidUTF8(text); bad >= 0 {
		text = text[:bad]
	}
	if e.IsUTF8() {
		return append(dst, text...), bad
	}
	encoder := e.codec.NewEncoder()
	for done := 0; ; {
		at, size, code := e.duplicateCodes.find(text[done:])
		encoded, read, err := transform.Append(encoder, dst, text[done:done+at])
		if err != nil {
			return encoded, done + read
		}
		encoded = append(encoded, code...)
		if dst, done = encoded, done+at+size; done == len(text) {
			return dst, bad
		}
	}
}

// Explain says why [Encoding.Encode] stopped at the start of text. The caller sets At.
func (e Encoding) Explain(text []byte) record.Fault {
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError && size == 1 {
		return record.Fault{
			Err: record.ErrEncoding, Message: fmt.Sprintf("byte 0x%02X is not valid UTF-8", text[0]),
			Hints: record.Hints("name the file's encoding, for example %v", record.OptEncoding.To("windows-1252")),
		}
	}
	return record.Fault{
		Err: record.ErrEncoding, Message: fmt.Sprintf("%s has no character %#U", e, r),
		Hints: record.Hints("write an encoding that has it, for example %v or utf-16", record.OptToEncoding.To("utf-8")),
	}
}
