package schema

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse/internal/layout"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// field writes a value with its delimiter.
func (a *Assembler) field(c *cursor, n *node, value []byte, again bool) {
	if len(value) == 0 && n.Fixed {
		value = []byte(n.Default)
	}
	if n.Column.Format != nil || a.validate || n.schema.Case != layout.KeepCase || n.schema.Restricted != nil ||
		!a.widths.encoding.IsUTF8() && !ascii.Valid(value) {
		value = a.convert(n, value)
	}
	if n.positional() {
		a.refuseRunOn(n)
		a.positionalField(n, value)
		return
	}
	start, filled := len(a.text), len(value) > 0 || n.Length > 0 || n.Max > 1
	a.openSlot(c, n, again, filled)
	if n.Length > 0 {
		value = padded(nil, n, value, n.Length-utf8.RuneCount(value), 1)
	}
	if len(value) > 0 || n.wrap != "" {
		a.refuseRunOn(n)
	}
	if n.wrap != "" {
		a.wrappedField(n, value)
	} else {
		a.bareField(n, value)
		a.unended = n
	}
	if a.closeSlot(c); !filled {
		c.empty, c.missing, c.missingSlots, c.hasEmpty = c.empty+len(a.text)-start, 0, 0, n
	}
}

func (a *Assembler) refuseRunOn(n *node) {
	if a.unended != nil {
		a.refuse(record.ErrUnwritable, fmt.Sprintf("nothing in the schema would set %s apart from the %s before it", n.path(), a.unended.Name),
			record.Hintf("a record around them needs a child_delimiter and its child_delimiter_type"))
	}
}

// convert validates a value and respells it as the schema says.
func (a *Assembler) convert(n *node, value []byte) []byte {
	var err error
	original := value
	if a.validate && (len(value) > 0 || !n.schema.SuppressEmpty && n.Min > 0) {
		err = n.Column.CheckISO(value)
	}
	if n.Column.Format != nil && err == nil {
		a.scratch, err = n.Column.Format.FromISO(a.scratch[:0], value)
		value = a.scratch
	}
	if err != nil {
		a.refuse(ErrInvalid, invalid(n, original, err).Message)
	}
	switch n.schema.Case {
	case layout.Upper:
		value = bytes.ToUpper(value)
	case layout.Lower:
		value = bytes.ToLower(value)
	}
	for _, r := range n.schema.Restricted {
		if at := bytes.IndexFunc(value, func(c rune) bool { return r.First <= c && c <= r.Last }); at >= 0 {
			char, _ := utf8.DecodeRune(value[at:])
			a.refuse(record.ErrUnwritable, fmt.Sprintf("%s holds %#U, which the schema restricts", n.path(), char))
		}
	}
	if encoding, bad := a.widths.encoding, 0; !encoding.IsUTF8() {
		if a.encoded, bad = encoding.Encode(a.encoded[:0], value); bad >= 0 {
			fault := encoding.Explain(value[bad:])
			a.refuse(fault.Err, fault.Message+", in "+n.path(), fault.Hints...)
		}
	}
	return value
}

// padded appends a value with enough pads, each of the given size, to fill some room.
func padded(dst []byte, n *node, value []byte, room, size int) []byte {
	pad := cmp.Or(n.Pad, " ")
	if n.Right {
		return append(appendRepeated(dst, pad, room/size), value...)
	}
	return appendRepeated(append(dst, value...), pad, room/size)
}

func appendRepeated(dst []byte, text string, count int) []byte {
	const spaces = "                                                                "
	for ; text == " " && count > 0; count -= len(spaces) {
		dst = append(dst, spaces[:min(count, len(spaces))]...)
	}
	for range count {
		dst = append(dst, text...)
	}
	return dst
}

func (a *Assembler) positionalField(n *node, value []byte) {
	space := a.spaceWidth(n)
	size, padSize, mayDelimit := len(value), space, false
	for _, c := range value {
		size -= int(c >> 7 &^ (c >> 6)) // a byte that continues a character
		mayDelimit = mayDelimit || c < ' ' || n.stops.begins[c] != never
	}
	if n.schema.CountBytes {
		size = a.widths.measure(n, value)
	}
	if len(n.Pad) > 1 {
		padSize = a.widths.measure(n, []byte(n.Pad))
	}
	if size > n.Length || padSize > 1 && (n.Length-size)%padSize != 0 {
		a.refuse(record.ErrUnwritable, fmt.Sprintf("%s takes %d %s, but the value %.40q has %d", n.path(), n.Length, n.positionName(), value, size))
		return
	}
	for at := 0; mayDelimit && at < len(value); at++ {
		if n.stops.at(value[at:]) || (value[at] == '\n' || value[at] == '\r') && len(bytes.TrimSpace(value)) > 0 {
			a.refuse(record.ErrUnwritable, fmt.Sprintf("the value %.40q of %s holds a delimiter or line break, which a positional field cannot", value, n.path()))
			return
		}
	}
	a.text, a.unused = padded(appendRepeated(a.text, " ", n.Gap/space), n, value, n.Length-size, padSize), 0
}

func (a *Assembler) wrappedField(n *node, value []byte) {
	a.text = append(a.text, n.wrap...)
	escape, done := cmp.Or(n.escape, n.wrap), 0
	wrapLead, escapeLead := n.wrap[0], escape[0]
	for at, c := range value {
		if (c == wrapLead || c == escapeLead) && (scan.HasToken(value[at:], n.wrap) || scan.HasToken(value[at:], escape)) {
			a.text, done = append(append(a.text, value[done:at]...), escape...), at
		}
	}
	a.text = append(append(a.text, value[done:]...), n.wrap...)
}

func (a *Assembler) bareField(n *node, value []byte) {
	done, begins, escapes := 0, n.stops.begins, n.escape != ""
	for at, c := range value {
		if begins[c] == never && c > '\r' && !escapes || !n.needsEscape(value, at) {
			continue
		}
		if !escapes {
			a.refuse(record.ErrUnwritable, fmt.Sprintf("the value %.40q of %s holds a delimiter or line break", value, n.path()),
				record.Hintf("the schema sets no wrap or escape character; %v supplies one", record.OptToQuote.To("dquote")))
			return
		}
		a.text, done = append(append(a.text, value[done:at]...), n.escape...), at
	}
	a.text = append(a.text, value[done:]...)
}

// needsEscape reports whether the character at an offset of a bare value would not be read as data.
func (n *node) needsEscape(value []byte, at int) bool {
	rest := value[at:]
	switch {
	case rest[0] == '\n' && at > 0 && value[at-1] == '\r' && n.needsEscape(value, at-1):
		return false // One escape covers CRLF.
	case scan.HasToken(rest, n.escape), len(rest) == 1 && (rest[0] == '\n' || rest[0] == '\r'):
		return true
	case n.stops.begins[rest[0]] == never:
		return false
	}
	// The end of a value can also join the delimiter after it, as a| does before ||.
	ends := func(text []byte) bool { return n.stops.at(text) || n.stops.surplusAt(text) != nil }
	return ends(rest) || slices.ContainsFunc(n.stops.tokens, func(next *token) bool {
		return len(rest) < longestDelimiter && ends(append(slices.Clip(rest), next.text...))
	})
}

// longestDelimiter is BizTalk's limit of 100 characters, in bytes.
const longestDelimiter = 100 * utf8.UTFMax
