package importer

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// complete takes from the manager the settings that the sample confirms. The
// others are left to detection, so that an audit finds where they differ.
func (m *manager) complete(o *parse.Options, sample []byte) (asUTF8 parse.Options, c *choice) {
	if o.Encoding == "" && m.mayEncode(sample) {
		if !isWide(m.encoding) && !m.encoding.IsUTF8() && ascii.Valid(sample) {
			c = newChoice(new(codePageEvidence), "the file turns out to be UTF-8, not in the package's code page", record.Hints("add %v", record.OptEncoding.To("utf-8")))
		}
		o.Encoding = m.encoding.String()
	}
	if text, err := scan.Decode(bytes.NewReader(sample), o.Encoding); err == nil {
		sample, _ = io.ReadAll(text)
	}
	var lines scan.Dialect
	if !slices.Contains([]string{"", "\n", "\r\n"}, m.newline) && bytes.Contains(sample, []byte(m.newline)) {
		o.Newline, lines.Newline = cmp.Or(o.Newline, &m.newline), m.newline
	}
	first := sample
	for range m.headerRows {
		_, next := lines.CutLine(first)
		first = first[next:]
	}
	end := m.firstRowEnd(first, lines)
	m.completeTop(o, first[:end])
	switch {
	case o.Delimiter != nil || len(o.Widths) > 0:
	case m.positional():
		m.completeWidths(o, utf8.RuneCount(first[:end]))
	case bytes.Count(first[:end], []byte(m.delimiter)) >= len(m.columns)-1:
		o.Delimiter = &m.delimiter
		if m.quote != "" && bytes.Contains(sample, []byte(m.quote)) {
			o.Quote = cmp.Or(o.Quote, &m.quote)
		}
	}
	asUTF8 = *o
	asUTF8.Encoding = "utf-8"
	return asUTF8, c
}

// mayEncode is false if the sample has a BOM, or is plainly the default, UTF-8.
func (m *manager) mayEncode(sample []byte) bool {
	if _, marked := scan.EncodingByBOM(sample); marked {
		return false
	}
	if isWide(m.encoding) {
		return bytes.IndexByte(sample, 0) >= 0
	}
	bad := scan.InvalidUTF8(sample)
	return ascii.Valid(sample) || bad >= 0 && (len(sample) < sampleSize || utf8.FullRune(sample[bad:]))
}

// completeTop leaves out of the table the rows that the manager skips on purpose.
func (m *manager) completeTop(o *parse.Options, firstLine []byte) {
	skip := m.headerRows
	header := m.namesRow && m.positional() || m.isNamesRow(firstLine, m.delimiter)
	if m.dataRows > 0 {
		if skip += m.dataRows; m.namesRow {
			skip++
		}
		header = false
	}
	if skip > 0 {
		o.Skip = cmp.Or(o.Skip, &skip)
	}
	if len(o.Fields) == 0 && (header || m.dataRows > 0 || m.positional()) {
		o.Header = cmp.Or(o.Header, &header)
	}
}

// isNamesRow reports whether at least half of a line's cells are names of the manager's columns.
func (m *manager) isNamesRow(line []byte, delimiter string) bool {
	cells := []string{string(line)}
	if delimiter != "" {
		cells = nil
		for piece := range strings.SplitSeq(string(line), delimiter) {
			if last := len(cells) - 1; last >= 0 && m.isOpen(cells[last]) {
				cells[last] += delimiter + piece
			} else if cells = append(cells, piece); len(cells) > len(m.names) {
				break
			}
		}
	}
	for i, cell := range cells {
		if m.quote != "" && strings.HasPrefix(cell, m.quote) {
			cells[i] = strings.ReplaceAll(strings.TrimSuffix(cell[len(m.quote):], m.quote), m.quote+m.quote, m.quote)
		}
	}
	return m.areNames(cells)
}

// isOpen reports whether a short text begins a qualified value and does not end it.
func (m *manager) isOpen(text string) bool {
	const longestName = 1000
	return m.quote != "" && len(text) < longestName && strings.HasPrefix(text, m.quote) && strings.Count(text, m.quote)%2 == 1
}

// firstRowEnd passes over line breaks inside qualifiers, if they all close.
func (m *manager) firstRowEnd(text []byte, lines scan.Dialect) int {
	const mostBreaks = 100
	firstEnd, _ := lines.CutLine(text)
	for at, quotes, breaks := 0, 0, 0; m.quote != "" && at < len(text) && breaks < mostBreaks; breaks++ {
		end, next := lines.CutLine(text[at:])
		if quotes += bytes.Count(text[at:at+end], []byte(m.quote)); quotes%2 == 0 {
			return at + end
		}
		at += next
	}
	return firstEnd
}

func (m *manager) areNames(cells []string) bool {
	others := 0
	for _, cell := range cells {
		if !slices.ContainsFunc(m.names, sameName(cell)) && !slices.ContainsFunc(m.names, sameName(ssisNames.respell(cell, ""))) {
			others++
		}
	}
	return 2*others <= len(cells)
}

func (m *manager) completeWidths(o *parse.Options, lineLength int) {
	d := m.dialect()
	if !d.Ragged && sum(m.widths(1)) == lineLength {
		d.Widths = m.widths(1)
	}
	o.Widths, o.Ragged = d.Widths, d.Ragged
	if len(o.Fields) == 0 && !*o.Header {
		o.Fields = m.names[:len(d.Widths)]
	}
}
