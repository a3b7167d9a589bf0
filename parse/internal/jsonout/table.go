// Package jsonout writes records and messages as JSON Lines. Its callers have checked that all text is UTF-8.
package jsonout

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

func appendString(dst, value []byte) []byte {
	return append(record.AppendJSON(append(dst, '"'), value), '"')
}

func key(name string) string { return string(appendString(nil, []byte(name))) + ":" }

// A Table writes each record as an object. It is not safe for concurrent use.
type Table struct {
	// copying takes all characters past ASCII as they are, and so is only for text in which each is visible.
	copying, escaping *scan.Markup
	leads             scan.Mask
}

// NewTable takes a distinct key for each column, of which there is at least one.
func NewTable(keys []string) *Table {
	opening, quoted := "{"+key(keys[0]), scan.Frame{Before: `"`, After: `"`}
	template := scan.Template{Bare: quoted, Qualified: quoted, Null: scan.Frame{Before: "null"}}
	for _, name := range keys[1:] {
		template.Separators = append(template.Separators, ","+key(name))
	}
	template.Separators = append(template.Separators, "}\n")
	template.Special.Add(byteRange(0, ' '-1) + "\"\\\x7f")
	copying := scan.NewMarkup(opening, template)
	template.Special.Add(byteRange(0x80, 0xFF))
	return &Table{copying: copying, escaping: scan.NewMarkup(opening, template)}
}

// Append is [scan.Markup.Append].
func (t *Table) Append(dst []byte, b *record.Batch, from, to int) (text []byte, next int) {
	if from == to {
		return dst, to
	}
	markup := t.copying
	if b.Fields(); t.holdsInvisible(b.Raw[b.Rows[from].Start:b.Rows[to-1].Next]) || t.holdsInvisible(b.Spare()) {
		markup = t.escaping
	}
	return markup.Append(dst, b, from, to, func(dst []byte, f record.Field) []byte {
		if f.Flags&record.Null != 0 {
			return append(dst, "null"...)
		}
		return appendString(dst, b.Value(f))
	})
}

// invisibleLeads are the first bytes of the characters past ASCII that may be invisible.
// They leave out accented Latin letters, Cyrillic and most of the Han characters.
var invisibleLeads = func() (leads scan.Set) {
	leads.Add("\xC2\xCD\xCE" + byteRange(0xD4, 0xE4) + byteRange(0xEA, 0xF4))
	return leads
}()

// holdsInvisible looks only at the characters past ASCII.
func (t *Table) holdsInvisible(text []byte) bool {
	t.leads = invisibleLeads.Find(t.leads, text)
	if t.leads.Empty() {
		return false
	}
	visible := record.VisibleRunes()
	for i, word := range t.leads {
		for ; word != 0; word &= word - 1 {
			// Decoding the three-byte characters here halves the time that Japanese takes.
			if char := text[i*64+bits.TrailingZeros64(word):]; len(char) >= 3 && char[0]>>4 == 0xE {
				if !visible.Has(uint16(char[0])<<12 | uint16(char[1]&63)<<6 | uint16(char[2]&63)) {
					return true
				}
			} else if r, size := utf8.DecodeRune(char); size < utf8.UTFMax && !visible.Has(uint16(r)) || size == utf8.UTFMax && !unicode.IsGraphic(r) {
				return true
			}
		}
	}
	return false
}

func byteRange(first, last int) string {
	var chars []byte
	for c := first; c <= last; c++ {
		chars = append(chars, byte(c))
	}
	return string(chars)
}
