package schema

import (
	"bytes"
	"slices"
	"strings"
)

const (
	crlf = "\r\n"
	// endMarks may follow the last record: line ends, and the Ctrl-Z of DOS.
	endMarks = "\r\n\x1a"
)

// A token is a delimiter or a tag. A nil token matches nothing.
type token struct {
	// text is how it is written, and spellings are how it may be read.
	text      string
	spellings []string
	// endsLine says that its last character is a line break.
	endsLine bool
	// onRespelling, if set, hears of each match of another spelling than text.
	onRespelling func()
}

// lineEnds says what the line ends in a schema's tokens stand for.
type lineEnds struct {
	// given, if set, replaces them.
	given string
	// exact is for a schema that gives different meanings to different line ends.
	exact        bool
	onRespelling func()
}

func isLineEnd(text string) bool { return text == crlf || text == "\n" || text == "\r" }

func (l lineEnds) token(text string) *token {
	if text == "" {
		return nil
	}
	t := &token{text: text, spellings: []string{text}, endsLine: strings.ContainsAny(text[len(text)-1:], crlf)}
	with := func(end string) string {
		if text == "\r" {
			return end
		}
		return strings.NewReplacer(crlf, end, "\n", end).Replace(text)
	}
	switch {
	case l.exact || !strings.ContainsAny(text, crlf):
	case l.given != "":
		t.text = with(l.given)
		t.spellings[0] = t.text
	default:
		t.spellings = slices.Compact([]string{with(crlf), text, with("\n")})
		t.onRespelling = l.onRespelling
	}
	return t
}

// match returns the length of the token that text begins with, or 0.
func (t *token) match(text []byte) int {
	if t == nil {
		return 0
	}
	// Tokens are short, and a loop is quicker than a call.
	for _, spelling := range t.spellings {
		size := 0
		for size < len(spelling) && size < len(text) && text[size] == spelling[size] {
			size++
		}
		if size == len(spelling) {
			if t.onRespelling != nil && spelling != t.text {
				t.onRespelling()
			}
			return size
		}
	}
	return 0
}

func (t *token) breaksLines() bool { return t != nil && t.endsLine }

func trimEndMarks(text []byte) []byte { return bytes.TrimRight(text, endMarks) }
