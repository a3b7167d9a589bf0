package dialect

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// An Escape says how a qualifier is written inside a qualified field. The zero
// value has no way to write one.
type Escape struct {
	// Doubled means that two qualifiers stand for one.
	Doubled bool
	// Char escapes the qualifier, itself, the delimiter and line breaks, and is
	// data before anything else. It acts inside qualified fields only, or
	// everywhere if there is no qualifier.
	Char string
}

// ParseEscape reads "double", "backslash", "mixed", "none" or a spelling of one character.
func ParseEscape(spelling string) (Escape, error) {
	switch strings.ToLower(spelling) {
	case "double", "doubled":
		return Escape{Doubled: true}, nil
	case "mixed":
		return Escape{Doubled: true, Char: `\`}, nil
	case "none":
		return Escape{}, nil
	}
	char := Parse(spelling)
	if utf8.RuneCountInString(char) != 1 {
		return Escape{}, fmt.Errorf("unknown escape %q: use double, backslash, mixed, none or one character", spelling)
	}
	if char == `"` {
		return Escape{Doubled: true}, nil
	}
	return Escape{Char: char}, nil
}

// String returns a spelling that [ParseEscape] reads back.
func (e Escape) String() string {
	switch {
	case e.Char == "" && e.Doubled:
		return "double"
	case e.Char == "":
		return "none"
	case e.Doubled:
		return "mixed"
	}
	return Spell(e.Char)
}

// HasToken reports whether text begins with token. An empty token begins nothing.
func HasToken(text []byte, token string) bool {
	return token != "" && len(text) >= len(token) && text[0] == token[0] && string(text[:len(token)]) == token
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
	if qualified && d.Doubles() {
		doubled = d.Quote
	}
	if qualified || d.Quote == "" {
		escape = d.EscapeChar()
	}
	leads := [...]string{doubled, escape, d.QuoteToken}
	// Each lead's next place is kept, so that a rare one isn't searched for again and again.
	var next [len(leads)]int
	for i := range next {
		next[i] = -1
	}
	for done := 0; ; {
		at := len(text)
		for i, lead := range leads {
			if lead == "" {
				continue
			}
			if next[i] < done {
				next[i] = len(text)
				if found := bytes.IndexByte(text[done:], lead[0]); found >= 0 {
					next[i] = done + found
				}
			}
			at = min(at, next[i])
		}
		dst = append(dst, text[done:at]...)
		switch rest := text[at:]; {
		case len(rest) == 0:
			return dst
		case HasToken(rest, doubled) && HasToken(rest[len(doubled):], doubled):
			dst, done = append(dst, doubled...), at+2*len(doubled)
		case HasToken(rest, escape) && d.Escapable(rest[len(escape):]) > 0:
			rest = rest[len(escape):]
			rest = rest[:d.Escapable(rest)]
			dst, done = append(dst, rest...), at+len(escape)+len(rest)
		case HasToken(rest, d.QuoteToken):
			dst, done = append(dst, d.TokenValue()...), at+len(d.QuoteToken)
		default:
			dst, done = append(dst, rest[0]), at+1
		}
	}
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
