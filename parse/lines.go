package parse

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/scan"
)

// recordAt returns where the record at text[at] ends, and its number of fields.
// If it is not well-formed, that is one line and no fields.
func (r *Reader) recordAt(text []byte, at int) (next, fields int) {
	if next, fields = r.batcher.walker.Measure(text, at); next == 0 {
		_, size := r.table.Dialect.CutLine(text[at:])
		return at + size, 0
	}
	return next, fields
}

func (r *Reader) skipBlankLines(text []byte, at int) int {
	for at < len(text) {
		end, next := r.table.Dialect.CutLine(text[at:])
		if !blank(&r.table.Dialect, text[at:at+end]) {
			break
		}
		at += next
	}
	return at
}

func (r *Reader) withoutLineEnd(text []byte) []byte {
	if newline := r.table.Dialect.Newline; newline != "" {
		text = bytes.TrimSuffix(text, []byte(newline))
	}
	return bytes.TrimRight(text, "\r\n")
}

func (r *Reader) countLines(text []byte) int {
	return bytes.Count(text, []byte(r.table.Dialect.LineBreak()))
}

// wholeLines returns text up to the end of its last line break.
func wholeLines(d *scan.Dialect, text []byte) []byte {
	lineBreak := d.LineBreak()
	if last := scan.LastIndex(text, lineBreak); last >= 0 {
		return text[:last+len(lineBreak)]
	}
	return text[:0]
}

func (r *Reader) wholeLines(text []byte) []byte { return wholeLines(&r.table.Dialect, text) }
