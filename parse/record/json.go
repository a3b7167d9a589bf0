package record

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// AppendJSON appends value as a JSON string, without the quotes around it. Since JSON is often
// read on a terminal, it escapes all that [Printable] does. A byte that is not UTF-8 becomes U+FFFD.
// For speed it may read the spare capacity of value, and write to that of dst.
func AppendJSON(dst, value []byte) []byte {
	for {
		if dst, value = appendASCII(dst, value, eachByte*'"', eachByte*'\\'); len(value) == 0 {
			return dst
		}
		if c := value[0]; c == '"' || c == '\\' {
			dst, value = append(dst, '\\', c), value[1:]
		} else {
			dst, value = appendUnusual(dst, value)
		}
	}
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
