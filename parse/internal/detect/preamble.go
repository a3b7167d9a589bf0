package detect

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Omitted is a line above the table.
type Omitted struct {
	// End is the offset in the sample just past the line.
	End int
	Why Role
}

// SepLine is the role of the line that names a file's delimiter.
const SepLine Role = "a sep= line"

// passOpeningLines leaves out the lines that the user skips, or else a sep= line.
func (s *detector) passOpeningLines() {
	for s.start < len(s.text) {
		end, next := s.base.CutLine(s.text[s.start:])
		why := Role("skipped as asked")
		if s.start == 0 && !s.base.Positional() && (s.given.Skip == nil || *s.given.Skip > 0) {
			s.declared = declaredDelimiter(s.text[:end])
		}
		switch {
		case s.given.Skip != nil && len(s.preamble) < *s.given.Skip:
		case s.start == 0 && s.declared != "":
			why = SepLine
		default:
			return
		}
		s.start += next
		s.preamble = append(s.preamble, Omitted{s.start, why})
	}
}

// passFieldsLabel finds a header among the opening remarks, after the label that web logs give it.
func (s *detector) passFieldsLabel() {
	if !s.given.mayHaveHeader() || s.base.Positional() || len(s.given.Comments) > 0 {
		return
	}
	lines := s.preamble
	for at := s.start; scan.HasToken(s.text[at:], "#"); {
		end, next := s.base.CutLine(s.text[at:])
		if s.label = labelSize(s.text[at : at+end]); s.label > 0 {
			s.preamble, s.start = lines, at+s.label
			s.note(record.OptHeader, Shown, "a label says that this line names the fields")
			if s.given.Header = new(true); s.given.Delimiter == nil && !bytes.ContainsAny(s.text[s.start:at+end], "\t,;|") {
				s.note(record.OptDelimiter, Shown, "it separates the names after the label")
				s.given.Delimiter = new(" ")
			}
			s.given.Skip = new(len(lines))
			return
		}
		if s.given.Skip != nil {
			return
		}
		at += next
		lines = append(lines, Omitted{at, Comment})
	}
}

// passRemarks finds the end of the blank lines, comments and lines with # that
// the text opens with, and reports whether anything in it could be a record.
func (s *detector) passRemarks() (anyRecord bool) {
	for s.body = s.start; s.body < len(s.text); {
		rest := s.text[s.body:]
		end, next := s.base.CutLine(rest)
		if end > 0 && !s.given.Comments.Match(rest) {
			if anyRecord = true; rest[0] != '#' || s.body-s.start > SampleSize {
				break
			}
		}
		s.body += next
	}
	return anyRecord
}

// declaredDelimiter reads the line by which a file names its delimiter to Excel.
func declaredDelimiter(line []byte) string {
	const key = "sep="
	if len(line) > 2 && line[0] == '"' && line[len(line)-1] == '"' {
		line = line[1 : len(line)-1]
	}
	if len(line) <= len(key) || !bytes.EqualFold(line[:len(key)], []byte(key)) {
		return ""
	}
	value := line[len(key):]
	if string(value) == `\t` {
		return "\t"
	}
	first, size := utf8.DecodeRune(value)
	if isWordRune(first) || len(bytes.Trim(value[size:], " "+string(first))) > 0 {
		return ""
	}
	return string(first)
}

// findLayout takes rows for titles only if a clear header stands below them.
func (c *candidate) findLayout(g Given) {
	c.layout = layout{columns: len(c.dialect.Widths), header: g.Header != nil && *g.Header}
	if len(c.rows) == 0 {
		c.header = false
		return
	}
	usual := commonestCount(c.rows)
	if top := c.headerBelowPairs(g); top > 0 {
		if c.layout = c.layoutFrom(top, g); !c.mayBeginInValue() {
			return
		}
	}
	top := slices.IndexFunc(c.rows, func(r row) bool { return !c.likeTitle(r, usual) })
	if top > 0 && g.mayHaveTitles() && beginsTable(c.rows[top:]) {
		if c.layout = c.layoutFrom(top, g); c.names.clear && !c.mayBeginInValue() && (!slices.ContainsFunc(c.rows[:top], c.mayBeInTable) || c.outranksRecord()) {
			return
		}
	}
	c.layout = c.layoutFrom(0, g)
}

// mayBeginInValue reports whether the titles may be damaged records, and the header a line of one of their
// values. That is so if some have stray qualifiers, unless more rows below make a steady table.
func (c *candidate) mayBeginInValue() bool {
	damaged := count(c.rows[:c.top+1], func(r row) bool { return r.damaged })
	return damaged > 0 && (damaged >= len(c.table()) || !c.isSteady())
}

// headerBelowPairs finds a proven header below lines that are narrower than it, such as
// keys and their values, and that are no table of their own. Or it returns 0.
func (c *candidate) headerBelowPairs(g Given) int {
	if !g.mayHaveTitles() || c.dialect.Positional() || c.dialect.Delimiter == " " {
		return 0
	}
	widest := 0
	for top, r := range c.rows[:len(c.rows)-1] {
		if top > 0 && r.filled > max(widest, 1) && r.spaced < r.count-1 || top > 0 && c.isSetOff(top) && r.filled > 1 {
			below := c.rows[top+1]
			if (below.count == r.count || below.count == r.count+1) && !c.isPair(top-1, r) && c.mayBeNames(r) && c.provesHeader(top, g) {
				return top
			}
		}
		switch {
		case r.filled <= 1, c.batch.Raw[r.Start] == '#', r.spaced == r.count-1 && c.rows[len(c.rows)-1].spaced == 0:
		case c.opensTable(top):
			return 0
		default:
			widest = max(widest, r.filled)
		}
	}
	return 0
}

// isSetOff reports whether a blank line or an empty row stands above a row.
func (c *candidate) isSetOff(i int) bool {
	return c.rows[i-1].filled == 0 || c.rows[i-1].Next < c.rows[i].Start
}

// isPair reports whether a row has just the header's form, and no gap between them, so that it may be the header itself.
func (c *candidate) isPair(above int, header row) bool {
	r := c.rows[above]
	return !c.isSetOff(above+1) && r.filled > 1 && !isKey(c.value(c.fields(r)[0])) && 2*r.filled > header.filled+1 &&
		(c.batch.Raw[r.Start] != '#' || r.count == header.count)
}

func (c *candidate) provesHeader(top int, g Given) bool {
	names := c.layoutFrom(top, g).names
	above := c.rows[top-1]
	return names.proven && (above.filled > 1 || names.named+names.usual > 2) || names.clear && c.isSetOff(top)
}

// opensTable reports whether a row of several cells is a record, or a header with a record below it.
// Two cells are a key and its value, unless they are both usual names, or stand above a column of numbers.
func (c *candidate) opensTable(i int) bool {
	r, cells := c.rows[i], c.cells(c.rows[i])
	if len(cells) < 2 || isKey(cells[0]) {
		return false
	}
	alike := 0
	for j := i + 1; j < len(c.rows) && c.rows[j].count == r.count && !c.isSetOff(j) && c.rows[j].filled > 0 && (r.filled > 2 || c.rows[j].filled <= 2); j++ {
		alike++
	}
	if r.filled > 2 || !isWord(cells[0]) {
		return alike > 0 || !isWord(cells[0]) && r.filled < r.count
	}
	if alike == 0 || !areNames(slices.DeleteFunc(slices.Clone(cells), isMissing)) {
		return false
	}
	v := c.judge(r, c.rows[i+1:i+1+alike], layout{columns: r.count})
	return v.usual == 2 || v.named > 0 && alike > 1 && !isCoded(cells[len(cells)-1]) || alike > judgedRows
}

// beginsTable reports whether the first row is more than an odd line in a list of lone values.
func beginsTable(rows []row) bool {
	return 2*count(rows[1:], func(r row) bool { return r.count > 1 }) >= len(rows[1:])
}

// likeTitle reports whether a row holds at most one cell. The commas of a
// sentence, or of a remark after #, divide nothing where the table differs.
func (c *candidate) likeTitle(r row, usual int) bool {
	switch last := c.rows[len(c.rows)-1]; {
	case r.filled <= 1:
		return true
	case c.dialect.Positional():
		return r.filled < r.count && r.End-r.Start < last.End-last.Start
	case r.spaced == r.count-1:
		return r.count != usual || last.spaced == 0
	}
	return r.count != usual && c.batch.Raw[r.Start] == '#'
}

// mayBeInTable reports whether a title could as well be a record or the header.
func (c *candidate) mayBeInTable(r row) bool { return r.count > 1 && c.batch.Raw[r.Start] != '#' }

// outranksRecord reports whether the header is firm enough to displace such a row. Two words
// above numbers are too little, unless a gap sets the title apart or it stands above numbers itself.
func (c *candidate) outranksRecord() bool {
	above := c.rows[c.top-1]
	return above.filled == 0 || above.Next < c.rows[c.top].Start || c.names.named > 0 && c.isHeading(above) ||
		c.names.proven && (c.names.usual > 0 || above.filled == 1 && (c.names.named > 2 || c.judge(above, c.records(), c.layout).named > 0))
}

// isHeading reports whether a row's one cell is a sentence or speaks of the file, as no value below it does.
func (c *candidate) isHeading(r row) bool {
	readsSo := func(cell []byte) bool {
		return isSentence(cell) || bytes.Contains(cell, []byte(" ")) && hasWordOf(noteWords, cell)
	}
	return r.filled == 1 && readsSo(c.value(c.fields(r)[0])) &&
		!slices.ContainsFunc(c.appendColumn(nil, c.bodyOf(c.rows[c.top], c.records(), c.layout), 0), readsSo)
}

func (g Given) mayHaveTitles() bool { return g.Skip == nil && g.mayHaveHeader() }

// linesAbove lists every line before the table's first record.
func (s *detector) linesAbove(c *candidate, columns int) []Omitted {
	lines, tableStart := s.preamble, len(s.text)
	if c.top < len(c.rows) {
		tableStart = int(c.rows[c.top].Start)
	}
	// In a one-column table a blank line is a record, or the header if that must come first.
	blanksAreRecords := columns == 1 && (!c.header || s.given.Skip != nil) && !s.base.Positional()
	for at := s.start; at < tableStart; {
		end, next := s.base.CutLine(s.text[at:])
		why := Title
		switch line := s.text[at : at+end]; {
		case s.given.Comments.Match(line), scan.HasToken(line, "#"):
			why = Comment
		case end == 0 && blanksAreRecords:
			return lines
		case len(bytes.TrimSpace(line)) == 0:
			why = Blank
		case strings.Trim(string(line), c.dialect.Delimiter+c.dialect.Quote) == "":
			why = EmptyRow
		case Rule.matches(line):
			why = Rule
		case slices.ContainsFunc(c.rows[:c.top], func(r row) bool { return int(r.Start) == at && r.filled == 2 && r.spaced == 0 }):
			why = KeyValue
		}
		at += next
		lines = append(lines, Omitted{at, why})
	}
	return lines
}

func (s *detector) explainPreamble(c *candidate, preamble []Omitted) {
	if s.explainLinesAbove(preamble); c.laterHeader() > 0 {
		line := s.lineAt(c.rows[c.laterHeader()].Start)
		s.note(record.OptSkip, Assumed, "line %d looks like the header; if it is, give %v", line, record.OptSkip.To(strconv.Itoa(line-1)))
	}
}

func (s *detector) explainLinesAbove(preamble []Omitted) {
	var kinds []string
	for _, line := range preamble {
		if !slices.Contains(kinds, string(line.Why)) {
			kinds = append(kinds, string(line.Why))
		}
	}
	if len(kinds) > 0 {
		s.note(record.OptSkip, Shown, "above the table: %s", strings.Join(kinds, ", "))
	} else {
		s.note(record.OptSkip, Shown, "no line stands above the table")
	}
}

// laterHeader finds a clear header below rows that are too full to be titles, or returns 0.
func (c *candidate) laterHeader() int {
	usual := commonestCount(c.table())
	later := c.top + slices.IndexFunc(c.table(), func(r row) bool { return r.count == usual && r.filled == usual })
	if later > c.top && c.rows[c.top].filled < usual && c.layoutFrom(later, Given{}).names.clear {
		return later
	}
	return 0
}

func (s *detector) lineAt(offset uint32) int {
	return 1 + bytes.Count(s.text[:offset], []byte(s.base.LineBreak()))
}
