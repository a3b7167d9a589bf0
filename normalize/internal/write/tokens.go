package write

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/scan"
)

// appendEscaped appends value, letting respell write each occurrence of token.
func appendEscaped(dst, value []byte, token string, respell func(dst []byte) []byte) []byte {
	for {
		at := scan.Index(value, token)
		if at < 0 {
			return append(dst, value...)
		}
		dst, value = respell(append(dst, value[:at]...)), value[at+len(token):]
	}
}

// holdsAny is [bytes.IndexAny] for a few bytes, and much quicker on long values.
func holdsAny(value []byte, chars string) int {
	first := -1
	for _, c := range []byte(chars) {
		if at := bytes.IndexByte(value, c); at >= 0 {
			first, value = at, value[:at]
		}
	}
	return first
}

// collides returns where token would be found too early if it followed value, or -1.
func collides(value []byte, token string) int {
	if at := scan.Index(value, token); at >= 0 {
		return at
	}
	return overlaps(value, token, token)
}

// overlaps returns where the end of value and the start of next could make a token, or -1.
func overlaps(value []byte, token, next string) int {
	for n := min(len(token)-1, len(value)); n > 0; n-- {
		if string(value[len(value)-n:]) == token[:n] && agree(token[n:], next) {
			return len(value) - n
		}
	}
	return -1
}

// agree reports whether one of two texts, neither empty, begins with the other.
func agree(a, b string) bool {
	n := min(len(a), len(b))
	return n > 0 && a[:n] == b[:n]
}
