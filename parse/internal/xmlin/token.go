package xmlin

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/internal/xmlout"
	"github.com/flatiron/flatiron/parse/scan"
)

const cdataOpen = "<![CDATA["

// The classes of byte.
const (
	space = 1 << iota
	endsName
	// special bytes keep text from being taken as it stands.
	special
	beyondASCII
)

var classes = func() (table [256]uint8) {
	for c := range table {
		if c < ' ' && c != '\t' && c != '\n' || c == '&' || c == '<' {
			table[c] = special
		} else if c >= utf8.RuneSelf {
			table[c] = beyondASCII
		}
	}
	for _, c := range " \t\r\n" {
		table[c] |= space | endsName
	}
	for _, c := range `<>/="'&` {
		table[c] |= endsName
	}
	return table
}()

// specials has the special bytes, and controls those of them that XML cannot hold.
var specials, controls = func() (specials, controls scan.Set) {
	for c := range byte(utf8.RuneSelf) {
		if classes[c]&special != 0 {
			specials.Add(string(c))
		}
		if xmlout.Unholdable([]byte{c}) >= 0 {
			controls.Add(string(c))
		}
	}
	return specials, controls
}()

func skipSpace(text []byte, at int) int {
	for at < len(text) && classes[text[at]]&space != 0 {
		at++
	}
	return at
}

func skipName(text []byte, at int) int {
	for at < len(text) && classes[text[at]]&endsName == 0 {
		at++
	}
	return at
}

func (r *Reader) startTag() bool {
	for !r.wholeStartTag() {
		if !r.more() {
			r.endOfText()
			return false
		}
	}
	if len(r.starts) == maxDepth {
		r.fail(r.mark, fmt.Sprintf("elements are nested more than %d deep", maxDepth))
	}
	r.starts, r.open, r.sawRoot = append(r.starts, len(r.open)), append(r.open, r.Name...), true
	return r.err == nil
}

// wholeStartTag returns false if it needs more text.
func (r *Reader) wholeStartTag() bool {
	text := r.in.Raw
	at := skipName(text, r.at+1)
	r.Name, r.Attributes, r.decoded = text[r.at+1:at], r.Attributes[:0], r.decoded[:0]
	for r.err == nil {
		next := skipSpace(text, at)
		switch {
		case next == len(text), text[next] == '/' && next+1 == len(text):
			return false
		case len(r.Name) > 0 && text[next] == '>':
			r.at = next + 1
			return true
		case len(r.Name) > 0 && text[next] == '/' && text[next+1] == '>':
			r.at, r.empty = next+2, true
			return true
		case len(r.Name) == 0 || next == at:
			r.fail(next, "the tag is malformed")
		default:
			at = r.attribute(next)
		}
	}
	return true
}

// attribute returns where the attribute ends, or the end of the text if that comes first.
func (r *Reader) attribute(start int) int {
	text := r.in.Raw
	nameEnd := skipName(text, start)
	equals := skipSpace(text, nameEnd)
	quote := skipSpace(text, equals+1)
	if quote >= len(text) {
		return len(text)
	}
	if nameEnd == start || text[equals] != '=' || text[quote] != '"' && text[quote] != '\'' {
		r.fail(start, `an attribute should read name="value"`)
		return start
	}
	end, seen := quote+1, uint8(0)
	for ; end < len(text) && text[end] != text[quote]; end++ {
		seen |= classes[text[end]]
	}
	if end == len(text) {
		return end
	}
	value := text[quote+1 : end]
	if had := len(r.decoded); seen&(special|beyondASCII) != 0 {
		r.decoded = r.decode(r.decoded, quote+1, end)
		value = r.decoded[had:]
	}
	r.Attributes = append(r.Attributes, Attribute{text[start:nameEnd], value})
	return end + 1
}

// passEndTag leaves the current element if its end tag, spelled plainly, is so far ahead.
func (r *Reader) passEndTag(ahead int) bool {
	name := r.current()
	if !isEndTag(r.in.Raw[r.at+ahead:], name) {
		return false
	}
	r.at += ahead + len(name) + 3
	r.leave()
	return true
}

func isEndTag[Name string | []byte](tag []byte, name Name) bool {
	return len(tag) >= len(name)+3 && tag[0] == '<' && tag[1] == '/' && tag[2+len(name)] == '>' && string(tag[2:2+len(name)]) == string(name)
}

func (r *Reader) endTag() bool {
	if len(r.starts) > 0 && r.passEndTag(0) {
		return false
	}
	size := r.find(">")
	if size < 0 {
		return false
	}
	name := bytes.TrimRight(r.in.Raw[r.at+len("</"):r.at+size], " \t\r\n")
	switch {
	case len(r.starts) == 0:
		r.fail(r.at, "this end tag closes nothing")
	case !bytes.Equal(name, r.current()):
		r.fail(r.at, fmt.Sprintf("expected </%s>", r.current()))
	default:
		r.at += size + 1
		r.leave()
	}
	return false
}

// passMarkup passes a comment, a processing instruction or a CDATA section, and returns the text of the last.
func (r *Reader) passMarkup() []byte {
	for _, kind := range [...]struct{ open, end string }{{"<?", "?>"}, {"<!--", "-->"}, {cdataOpen, "]]>"}} {
		if !bytes.HasPrefix(r.in.Raw[r.at:], []byte(kind.open)) {
			continue
		}
		r.at += len(kind.open)
		size := r.find(kind.end)
		if size < 0 {
			return nil
		}
		start := r.at
		if r.at += size + len(kind.end); kind.open != cdataOpen || !r.legal(start, start+size) {
			return nil
		}
		return r.in.Raw[start : start+size]
	}
	r.fail(r.at, "document type declarations are not read")
	return nil
}

func (r *Reader) legal(start, end int) bool {
	if end <= r.legalEnd {
		return true
	}
	bad := xmlout.Unholdable(r.in.Raw[start:end])
	if bad >= 0 {
		r.fail(start+bad, xmlout.Explain(r.in.Raw[start+bad:]).Problem())
	}
	return bad < 0
}

// decode appends the value that the text in [start, end) stands for.
func (r *Reader) decode(dst []byte, start, end int) []byte {
	for ok := r.legal(start, end); ok; {
		plain, rest, found := bytes.Cut(r.in.Raw[start:end], []byte{'&'})
		if dst = appendLines(dst, plain); !found {
			break
		}
		name, _, closed := bytes.Cut(rest, []byte{';'})
		char := reference(name)
		if ok = closed && char > 0; !ok {
			r.fail(start+len(plain), "this & begins no known reference: write it as &amp;")
		}
		dst, start = utf8.AppendRune(dst, char), start+len(plain)+len(name)+2
	}
	return dst
}

// reference returns the character that &name; stands for, or 0.
func reference(name []byte) rune {
	for i, known := range [...]string{"amp", "lt", "gt", "quot", "apos"} {
		if string(name) == known {
			return rune(`&<>"'`[i])
		}
	}
	digits, numeric := bytes.CutPrefix(name, []byte{'#'})
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte{'x'}); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(string(digits), base, 21)
	if !numeric || err != nil || !utf8.ValidRune(rune(code)) {
		return 0
	}
	return rune(code)
}

// appendLines appends text with each CRLF and CR as LF, as XML requires.
func appendLines(dst, text []byte) []byte {
	for {
		line, rest, found := bytes.Cut(text, []byte{'\r'})
		if dst = append(dst, line...); !found {
			return dst
		}
		dst, text = append(dst, '\n'), bytes.TrimPrefix(rest, []byte{'\n'})
	}
}
