package record

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// AppendJSON appends value as a JSON string, without the quotes around it. Since JSON is often
// read on a terminal, it escapes all that [Printable] does. A byte that is not UTF-8 becomes U+FFFD.
// For speed it may read the spare capacity of value, and write to that of dst.
func AppendJSON(dst, value []byte) []byte {
	const step = 16
	for len(value) > 0 {
		if cap(dst)-len(dst) < step {
			dst = slices.Grow(dst, step+len(value))
		}
		var chunk *[step]byte
		if cap(value) >= step {
			chunk = (*[step]byte)(value[:step])
		} else {
			chunk = new([step]byte)
			copy(chunk[:], value)
		}
		*(*[step]byte)(dst[len(dst) : len(dst)+step]) = *chunk
		low, high := plainBytes(chunk[:8]), plainBytes(chunk[8:])
		plain := low + high&-(low>>3)
		if plain >= len(value) {
			return dst[:len(dst)+len(value)]
		}
		if dst, value = dst[:len(dst)+plain], value[plain:]; plain == step {
			continue
		}
		switch c := value[0]; {
		case c == '"', c == '\\':
			dst, value = append(dst, '\\', c), value[1:]
		default:
			dst, value = appendUnusual(dst, value)
		}
	}
	return dst
}

// plainBytes counts how many of eight bytes are printable ASCII that needs no escape, up to the first that is not.
func plainBytes(text []byte) int {
	const each = 0x0101010101010101
	w := binary.LittleEndian.Uint64(text)
	return bits.TrailingZeros64(((w-each*' ')|(w+each)|((w^each*'"')-each)|((w^each*'\\')-each))&(each*0x80)) >> 3
}

// appendUnusual appends the control and non-ASCII characters that value begins with.
func appendUnusual(dst, value []byte) (text, rest []byte) {
	visible := 0
	for visible < len(value) && value[visible]-' ' > '~'-' ' {
		r, size := utf8.DecodeRune(value[visible:])
		if size == 1 || !isVisible(r) {
			return appendJSONEscape(append(dst, value[:visible]...), r), value[visible+size:]
		}
		visible += size
	}
	return append(dst, value[:visible]...), value[visible:]
}

func appendJSONEscape(dst []byte, r rune) []byte {
	if i := strings.IndexRune("\n\r\t", r); i >= 0 {
		return append(dst, '\\', "nrt"[i])
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		dst = fmt.Appendf(dst, `\u%04x`, unit)
	}
	return dst
}
