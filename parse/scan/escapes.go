package scan

import (
	"bytes"
	"slices"
)

// HasToken reports whether text begins with token. An empty token begins nothing.
func HasToken(text []byte, token string) bool {
	return token != "" && len(text) >= len(token) && text[0] == token[0] && (len(token) == 1 || string(text[:len(token)]) == token)
}

// Escapable returns the length of what an escape character just before text
// would escape, or 0 if it would be data.
func (d *Dialect) Escapable(text []byte) int {
	for _, token := range [...]string{d.Quote, d.Escape.Char, d.Delimiter, "\n", "\r", d.Newline} {
		if HasToken(text, token) {
			return len(token)
		}
	}
	return 0
}

// Unescape appends to dst the value that text stands for. Text is a field
// without its qualifiers.
func (d *Dialect) Unescape(dst, text []byte, qualified bool) []byte {
	var doubled, escape string
	if !d.LongQuote() {
		if qualified && d.Escape.Doubled {
			doubled = d.Quote
		}
		if qualified || d.Quote == "" {
			escape = d.Escape.Char
		}
	}
	dst, done := slices.Grow(dst, len(text)), 0
	for at := 0; ; {
		if at += indexLead(text[at:], doubled, escape, d.QuoteToken); at == len(text) {
			return append(dst, text[done:]...)
		}
		switch rest := text[at:]; {
		case HasToken(rest, doubled) && HasToken(rest[len(doubled):], doubled):
			dst, done, at = append(dst, text[done:at]...), at+len(doubled), at+2*len(doubled)
		case HasToken(rest, escape) && d.Escapable(rest[len(escape):]) > 0:
			dst, done = append(dst, text[done:at]...), at+len(escape)
			at = done + d.Escapable(text[done:])
		case d.Escape.Text && HasToken(rest, escape) && !HasToken(rest, d.QuoteToken):
			c, size := control(rest[1:])
			if size > 0 {
				dst, done = append(append(dst, text[done:at]...), c), at+1+size
			}
			at += 1 + size
		case HasToken(rest, d.QuoteToken):
			dst, done = append(append(dst, text[done:at]...), d.TokenValue()...), at+len(d.QuoteToken)
			at = done
		default:
			at++
		}
	}
}

// indexLead returns the offset of the first byte that begins one of the tokens, or len(text).
func indexLead(text []byte, a, b, c string) int {
	lead := func(token string) int {
		if token == "" {
			return -1
		}
		return int(token[0])
	}
	x, y, z := lead(a), lead(b), lead(c)
	if only := max(x, y, z); only >= 0 && x+y+z == only-2 {
		if at := bytes.IndexByte(text, byte(only)); at >= 0 {
			return at
		}
		return len(text)
	}
	for at, char := range text {
		if int(char) == x || int(char) == y || int(char) == z {
			return at
		}
	}
	return len(text)
}

// LineEnd returns the length of the line end that text begins with, or 0.
func (d *Dialect) LineEnd(text []byte) int {
	switch {
	case d.Newline != "":
		if HasToken(text, d.Newline) {
			return len(d.Newline)
		}
	case HasToken(text, "\n"):
		return 1
	case HasToken(text, "\r\n"):
		return 2
	}
	return 0
}

// CutLine finds the first line of text, heeding no qualifier. Its content is
// text[:end] and the next line begins at next. With no line end, both are len(text).
func (d *Dialect) CutLine(text []byte) (end, next int) {
	if d.Newline != "" {
		if end = bytes.Index(text, []byte(d.Newline)); end >= 0 {
			return end, end + len(d.Newline)
		}
	} else if end = bytes.IndexByte(text, '\n'); end >= 0 {
		if end > 0 && text[end-1] == '\r' {
			return end - 1, end + 1
		}
		return end, end + 1
	}
	return len(text), len(text)
}
