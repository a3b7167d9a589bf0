package aligned

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

const (
	horizontals = "-=─━═"
	verticals   = "│┃║"
)

// IsRule reports whether a line has only dashes, blanks and what may cross them.
func IsRule(line []byte) bool {
	return !bytes.ContainsFunc(line, func(r rune) bool { return !strings.ContainsRune("-=+|:,;\t ", r) && (r < '─' || r > '╿') }) &&
		bytes.ContainsAny(line, horizontals)
}

// Under returns the grid that a rule gives the header above it and the rows below, or nil.
func Under(header, rule []byte, rows [][]byte) *Grid {
	g := &Grid{Rule: string(rule), Padded: true}
	var crossings []int
	var crossing rune
	for column, r := range []rune(g.Rule) {
		if r != ' ' && r != ':' && !strings.ContainsRune(horizontals, r) {
			crossings, crossing = append(crossings, column), r
		}
	}
	switch {
	case strings.ContainsRune(",;\t", crossing):
		g.Borders = string(crossing)
	case bytes.ContainsAny(header, verticals):
		g.Borders = verticals
	case bytes.Contains(header, []byte("|")) && (crossing != 0 || header[0] == '|'):
		g.Borders = "|"
	case crossing == 0:
		return g.blankSeparated(header, rows)
	default:
		return nil
	}
	bare, own := bytes.Trim(header, " "), columnsOf(header, bordersOf(header, g.Borders, true))
	g.Edged = !strings.ContainsAny(g.Borders, ",;\t") && len(own) > 1 && bordersOf(bare, g.Borders, true)[0] == 0
	g.markdown = crossing == '|' && len(crossings) == len(own) && (g.Edged || bytes.ContainsAny(rule, " :"))
	if g.cuts = crossings; g.markdown || crossing == 0 || crossing == '|' && g.Edged {
		g.cuts, g.Padded = own, !g.markdown || slices.Equal(own, crossings)
	}
	if g.Columns = len(g.cuts) + 1; g.Edged {
		g.Columns -= 2
	}
	if g.Columns < 1 || !g.fits(header) {
		return nil
	}
	if crossing == '+' || crossing >= '─' {
		if g.Margins = true; !g.fits(header) {
			g.Margins = false
		} else if !g.Edged {
			g.markAt = record.Width(g.Rule)
		}
	} else if !g.Edged && !g.markdown && !g.showsPadding(header, rows) {
		return nil
	}
	g.Unmarked = g.Edged && g.Padded && !bytes.ContainsAny(rule, " :") && g.centres(header)
	return g
}

// centres reports whether each name stands in the middle of its cell, between blanks.
func (g *Grid) centres(header []byte) bool {
	return !slices.ContainsFunc(g.cut(nil, header), func(cell span) bool {
		text := header[cell.start:cell.end]
		left, right := len(text)-len(bytes.TrimLeft(text, " ")), len(text)-len(bytes.TrimRight(text, " "))
		return left == 0 || right != left && right != left+1
	})
}

// showsPadding tells a padded table from a delimited one whose names are underlined.
func (g *Grid) showsPadding(header []byte, rows [][]byte) bool {
	isPadded := func(line []byte) bool {
		return slices.ContainsFunc(g.cut(nil, line), func(cell span) bool { return len(trim(line, cell)) < cell.end-cell.start })
	}
	return g.places(header, false) != nil &&
		(isPadded(header) && (len(rows) == 0 || g.fits(rows[0])) || slices.ContainsFunc(rows, isPadded) && g.fitsAll(rows))
}

func (g *Grid) fits(line []byte) bool { return g.cut(nil, line) != nil }

func (g *Grid) fitsAll(lines [][]byte) bool {
	return !slices.ContainsFunc(lines, func(line []byte) bool { return !g.fits(line) })
}

func columnsOf(line []byte, offsets []int) []int {
	columns, from, width := make([]int, len(offsets)), 0, 0
	for i, at := range offsets {
		width += record.Width(string(line[from:at]))
		columns[i], from = width, at
	}
	return columns
}

// blankSeparated takes the columns from the runs of dashes, which values may overhang.
func (g *Grid) blankSeparated(header []byte, rows [][]byte) *Grid {
	runs, lines := wordsOf([]byte(g.Rule)), append([][]byte{header}, rows...)
	g.Columns, g.markAt = len(runs), runs[len(runs)-1].end+1
	if g.Columns == 1 {
		// A blank at each side of the name is a margin.
		if g.Margins = header[0] == ' ' && g.Rule[0] != ' ' && !slices.ContainsFunc(rows, func(row []byte) bool { return row[0] != ' ' }); g.Margins {
			g.markAt--
		}
		return g
	}
	used := inkOf(lines)
	for i := range runs[1:] {
		cut, ok := used.gutter(runs[i].end, runs[i+1].start)
		if !ok {
			cut = runs[i].end // the scanner names the line that crosses it
		}
		g.cuts = append(g.cuts, cut)
	}
	isDelimited := !slices.ContainsFunc(lines, func(line []byte) bool {
		return bytes.Count(line, []byte(" ")) != g.Columns-1 || len(bytes.Fields(line)) != g.Columns
	})
	if !g.fits(header) || isDelimited && !g.fitsAll(rows) {
		return nil
	}
	return g
}

// Unruled returns the grid of rows that keep to the columns of a header, with only blanks between them, or nil.
// Names are two blanks apart, or one where numbers end below the first.
func Unruled(header []byte, rows [][]byte) *Grid {
	g, words, used := &Grid{Padded: true}, wordsOf(header), inkOf(rows)
	endNumbers := func(at int) bool {
		return !slices.ContainsFunc(rows, func(row []byte) bool { return at > len(row) || !scan.IsDigit(row[at-1]) })
	}
	// Row labels have no name. They end before the first column, unlike a word of a long value that is set to the right.
	if start := slices.Index(used, true); start >= 0 && start < words[0].start {
		if cut, ok := used.gutter(start, words[0].start); ok && (!used.at(cut-1) || !used.at(cut+1) || endNumbers(words[0].end) && areLabels(rows, cut)) {
			g.cuts = append(g.cuts, cut)
		}
	}
	for i := range words[1:] {
		from, to := words[i].end, words[i+1].start
		switch cut, ok := used.gutter(from, to); {
		case to-from > 1 && !ok:
			return nil
		case to-from > 1, ok && used.within(words[i+1]) && endNumbers(from):
			g.cuts = append(g.cuts, cut)
		case ok && used.at(to) && len(rows) > 0 && !slices.ContainsFunc(rows, func(row []byte) bool { return len(row) <= to || row[to] == ' ' }):
			return nil // one name or two
		}
	}
	if g.Columns = len(g.cuts) + 1; g.Columns < 2 || !g.fits(header) {
		return nil
	}
	return g
}

// areLabels reports whether the text before a single blank is shown to be no part of the numbers after it, as a
// date would be of a time: it numbers the rows, or some of it is padded. Each row must reach the cut.
func areLabels(rows [][]byte, cut int) bool {
	numbered := true
	for i, row := range rows {
		label := string(bytes.TrimSpace(row[:cut]))
		if label != "" && row[cut-1] == ' ' {
			return true
		}
		numbered = numbered && label == strconv.Itoa(i+1)
	}
	return numbered
}

// JoinsColumns reports whether some value has several blanks in a row, as if it were two.
func (g *Grid) JoinsColumns(row []byte) bool { return slices.ContainsFunc(g.Names(row), IsPadded) }

// JoinsNames reports whether some name may be two: no row crosses the blank within it, and values end before and stand after that.
func (g *Grid) JoinsNames(header []byte, rows [][]byte) bool {
	words, used, next := wordsOf(header), inkOf(rows), 0
	for _, name := range g.Names(header) {
		first := next
		next += len(appendRuns(nil, name, 1))
		for i := first; i+1 < min(next, len(words)); i++ {
			if end := words[i].end; used.at(end-1) && !used.at(end) && used.within(words[i+1]) {
				return true
			}
		}
	}
	return false
}

// IsPadded reports whether text has several blanks in a row between its words.
func IsPadded(text []byte) bool { return bytes.Contains(bytes.TrimSpace(text), []byte("  ")) }

// ByGaps returns the grid in which gap blanks or more end a cell, if that gives each line the same number, or nil.
// It serves where the cells do not line up, or names are only a blank apart.
func ByGaps(header []byte, rows [][]byte, gap int) *Grid {
	g := &Grid{Columns: len(appendRuns(nil, header, gap)), gap: gap}
	if g.Columns < 2 || !g.fitsAll(rows) || !slices.ContainsFunc(rows, IsPadded) {
		return nil
	}
	return g
}

// wordsOf returns the screen columns of each run of text between blanks.
func wordsOf(line []byte) (words []span) {
	for column, used := range inkOf([][]byte{line}) {
		if last := len(words) - 1; used && last >= 0 && words[last].end == column {
			words[last].end++
		} else if used {
			words = append(words, span{column, column + 1})
		}
	}
	return words
}

// An ink marks the screen columns in which some line has text.
type ink []bool

// inkOf goes by the lines whose measure is certain, if there are any beside the first.
func inkOf(lines [][]byte) (used ink) {
	isCertain := func(line []byte) bool { return record.Width(string(line)) == len(line) }
	anyCertain := len(lines) > 1 && slices.ContainsFunc(lines[1:], isCertain)
	for _, line := range lines {
		if anyCertain && !isCertain(line) {
			continue
		}
		column := 0
		for _, r := range string(line) {
			for range byWidth(r, 0) {
				if column == len(used) {
					used = append(used, false)
				}
				used[column] = used[column] || r != ' '
				column++
			}
		}
	}
	return used
}

func (used ink) at(column int) bool { return column < len(used) && used[column] }

func (used ink) within(columns span) bool {
	return slices.Contains(used[min(columns.start, len(used)):min(columns.end, len(used))], true)
}

// gutter returns a column of [from, to) that is blank in every line, where it leaves both sides most room.
// Of several blank stretches, only one may be wider than a blank between words.
func (used ink) gutter(from, to int) (cut int, ok bool) {
	var blanks []span
	for column := from; column < to; column++ {
		if last := len(blanks) - 1; !used.at(column) && last >= 0 && blanks[last].end == column {
			blanks[last].end++
		} else if !used.at(column) {
			blanks = append(blanks, span{column, column + 1})
		}
	}
	if len(blanks) > 1 {
		blanks = slices.DeleteFunc(blanks, func(s span) bool { return s.end-s.start == 1 })
	}
	switch {
	case len(blanks) != 1:
		return 0, false
	case blanks[0].end == to:
		return to - 1, true
	}
	return blanks[0].start, true
}

// Names returns the cells of the header.
func (g *Grid) Names(header []byte) (names [][]byte) {
	for _, cell := range g.cut(nil, header) {
		names = append(names, trim(header, cell))
	}
	return names
}
